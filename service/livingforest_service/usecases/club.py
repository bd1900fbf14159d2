"""Looking at the club: its open tables, its ratings and its members."""

from typing import TypedDict

from livingforest_engine.club import OpenSeat, OpenTable, Profile, Rated
from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.model.club import tallies
from livingforest_service.model.tables import seating
from livingforest_service.model.tables.member import Member, without_address
from livingforest_service.model.tables.table import Table
from livingforest_service.model.times import rfc3339
from livingforest_service.model.user import User
from livingforest_service.store.club import Ranked
from livingforest_service.translation import _
from livingforest_service.usecases.service import Service


class Lobby(TypedDict):
    games: list[OpenTable]
    next: str | None


class Ratings(TypedDict):
    players: list[Rated]
    next: str | None


def lobby(service: Service, user: User, cursor: str | None = None) -> Lobby:
    tables, following = service.store.tables.lobby(cursor)
    tables = [table for table in tables if seating.is_offered_to(table, user)]
    joined = {member.user for table in tables for member in table.members if member.user and member.joined}
    ratings = service.store.club.ratings_of(list(joined))

    def seat(member: Member) -> OpenSeat:
        # An invited guest's would tell whose an address is.
        rating = ratings.get(member.user) if member.joined and not member.suspended else None
        return {
            "name": without_address(member.name),
            "bot": member.bot is not None,
            "script": member.script,
            "rating": rating.number if rating else None,
            "provisional": bool(rating and rating.is_provisional),
        }

    def listed(table: Table) -> OpenTable:
        seats = list(map(seat, table.members))
        return {
            "id": table.id,
            "title": None if table.titled_by in user.blocked else table.title,
            "players": [each["name"] for each in seats],
            "seats": seats,
            "open_seats": table.open_seats,
            "options": table.options.as_json(),
            "created_at": rfc3339(table.created),
            "joined": any(member.user == user.id and member.joined for member in table.members),
        }

    return {"games": list(map(listed, tables)), "next": following}


def ratings(service: Service, cursor: str | None = None, *, scripts: bool = False) -> Ratings:
    if cursor and not (cursor.isascii() and cursor.isdecimal() and len(cursor) < 10):
        raise Problem("invalid", _("That is no page of the ratings. Begin again at the first."))
    ranked, following = service.store.club.ranking(int(cursor or 0), scripts=scripts)
    return {"players": list(map(_rated, ranked)), "next": str(following) if following else None}


def cursor_near(service: Service, user: User) -> int:
    """Of the page of ratings that begins a few rows above them, to show who is just ahead."""
    return max((service.store.club.index_of(user) or 0) - 3, 0)


def player(service: Service, viewer: User, name: str | None = None) -> Profile:
    """By name alone, never by address. With none, the viewer's own."""
    user, club = service.store.users.by_name(name) if name else viewer, service.store.club
    if user is None or user.suspension:
        detail = _(
            'No member is named "{name}". Write the name as the ratings or a game show it.', name=plain(str(name)[:80])
        )
        raise Problem("not_found", detail)
    own, ranked = club.tally(user), club.ranked(user)
    return {
        "name": without_address(user.shown_name),
        "script": user.script,
        "games": own.get("games", 0),
        "wins": own.get("wins", 0),
        "against_bots": {"games": own.get("bots:games", 0), "wins": own.get("bots:wins", 0)},
        "won_by": tallies.won_by(own),
        "seconds_to_move": tallies.seconds_to_move(own),
        "rated": _rated(ranked) if ranked else None,
        "against_you": None if user.id == viewer.id else club.meetings(user, viewer),
    }


def _rated(ranked: Ranked) -> Rated:
    rank, user, rating = ranked
    return {
        "rank": rank,
        "name": without_address(user.shown_name),
        "rating": rating.number,
        "games": rating.games,
        "wins": rating.wins,
        "provisional": rating.is_provisional,
        "script": user.script,
    }
