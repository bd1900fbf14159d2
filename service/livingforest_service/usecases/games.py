"""Looking at games: the list, a view, the history and the record."""

from functools import partial
from typing import NamedTuple, TypedDict

from livingforest_engine.events import Event
from livingforest_engine.record import Record
from livingforest_engine.view import ENDED, GameSummary, View
from livingforest_service.errors import Problem
from livingforest_service.model.tables import views
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table, no_such_game
from livingforest_service.model.user import User
from livingforest_service.translation import _
from livingforest_service.usecases import open_seats
from livingforest_service.usecases.service import Service
from livingforest_service.usecases.waiting import wait_for

MOST_LISTED, MOST_ENDED_LISTED = 30, 3  # in the answer to `games`


class Page(TypedDict):
    games: list[GameSummary]
    next: str | None


class Entry(NamedTuple):
    """A game on its player's home page."""

    game: GameSummary
    number: int
    others: list[str]


class Sight(NamedTuple):
    """A game at one moment, and what one viewer sees of it."""

    table: Table
    log: list[Event]
    view: View
    events: list[Event]


def page(service: Service, user: User, cursor: str | None = None, wait: float = 0) -> Page:
    """With `wait`, holds that long until a game is waiting for the player or none is left open."""

    def read() -> Page:
        tables, following = service.store.tables.page(user.id, cursor)
        return {"games": [views.summary_for(table, table.member_for(user.id)) for table in tables], "next": following}

    def is_ready(found: Page) -> bool:
        return all(game["your_turn"] or game["phase"] in ENDED for game in found["games"][:1])

    return wait_for(service, user.id, wait, read, is_ready) if wait else read()


def in_brief(service: Service, user: User) -> list[Table]:
    """The open games, and the latest that have ended."""
    tables, _following = service.store.tables.page(user.id)
    open_games = sum(table.ended is None for table in tables)
    return tables[: min(open_games + MOST_ENDED_LISTED, MOST_LISTED)]


def entries(service: Service, user: User, cursor: str | None = None) -> tuple[list[Entry], str | None]:
    """A page of the list, with the most urgent game first, and the cursor of the next."""

    def entry(table: Table) -> Entry:
        member = table.member_for(user.id)
        game = views.summary_for(table, member)
        others = [name for name, seated in zip(game["players"], table.members, strict=True) if seated is not member]
        return Entry(game, member.number, others)

    def urgency(each: Entry) -> tuple[bool, str]:
        return not each.game["your_turn"], (each.game["your_turn"] and each.game["deadline"]) or "no limit"

    tables, following = service.store.tables.page(user.id, cursor)
    return sorted(map(entry, tables), key=urgency), following


def count_waiting(service: Service, user: User, besides: str) -> int:
    return sum(game_id != besides for game_id in service.store.tables.ids_of(user.id, up_to=views.YOUR_TURN))


def seat_number(service: Service, user: User, game_id: str) -> int:
    return service.store.tables.load(game_id).member_for(user.id).number


def view(service: Service, user: User, table: Table, wait: float = 0) -> View:
    """With `wait`, holds that long until it is the player's move or the game has ended."""

    def is_ready(latest: Table) -> bool:
        return latest.is_asked(latest.member_for(user.id)) or latest.ended is not None

    if _member_or_watcher(service, user, table) and wait and not is_ready(table):
        table = wait_for(service, user.id, wait, partial(service.store.tables.load, table.id), is_ready)
    return own_view(service, user, table)


def own_view(service: Service, user: User, table: Table) -> View:
    """With what only the account and the service know."""
    member = next((member for member in table.members if member.user == user.id), None)
    seen = views.view_for(table, member) if member else _watched(user, table, views.seatless_view(table))
    seen["you"]["language"] = user.language
    if table.open_seats and seen["you"]["is_host"]:
        seen["invite_url"] = open_seats.url_of(service, table)
    return seen


def moves(user: User, table: Table) -> list[str]:
    return views.moves_for(table, table.member_for(user.id))


def events(service: Service, user: User, game_id: str, after: int = 0) -> list[Event]:
    table, log = service.store.tables.load_with_log(game_id)
    return [event for event in _events_for(service, user, table, log) if event["n"] > after]


def record(service: Service, user: User, game_id: str) -> Record:
    table, log = service.store.tables.load_with_log(game_id)
    return views.record_for(table, _member_or_watcher(service, user, table), log)


def look(service: Service, user: User | None, game_id: str) -> Sight:
    """As a player, or with None as an onlooker."""
    table, log = service.store.tables.load_with_log(game_id)
    member = table.member_for(user.id) if user else None
    seen = own_view(service, user, table) if user else views.view_for(table, None)
    return Sight(table, log, seen, views.events_for(table, member, log))


def watch(service: Service, user: User, game_id: str) -> Sight:
    """A game of one of the user's seasons, as an onlooker."""
    table, log = service.store.tables.load_with_log(game_id)
    _check_may_watch(service, user, table)
    return Sight(table, log, _watched(user, table, views.view_for(table, None)), _without_talk(table, log))


def check_may_see(service: Service, user: User, table: Table) -> None:
    _member_or_watcher(service, user, table)


def refuse_if_onlooker(service: Service, user: User, game_id: str, **extra: object) -> None:
    """Someone who is shown a game must not be told that it does not exist."""
    table = service.store.tables.find(game_id)
    if table and not table.seats(user.id) and _may_watch(service, user, table):
        detail = _("You have no seat in this game, so you can only watch it: forest status {id}", id=table.id)
        raise Problem("forbidden", detail, **extra)


def _member_or_watcher(service: Service, user: User, table: Table) -> Member | None:
    if table.seats(user.id) or not table.season:
        return table.member_for(user.id)
    _check_may_watch(service, user, table)
    return None


def _may_watch(service: Service, user: User, table: Table) -> bool:
    season = service.store.seasons.find(table.season) if table.season else None
    return season is not None and season.includes(user.id)


def _check_may_watch(service: Service, user: User, table: Table) -> None:
    if not _may_watch(service, user, table):
        raise no_such_game()


def _events_for(service: Service, user: User, table: Table, log: list[Event]) -> list[Event]:
    member = _member_or_watcher(service, user, table)
    return views.events_for(table, member, log) if member else _without_talk(table, log)


def _without_talk(table: Table, log: list[Event]) -> list[Event]:
    """Those at a table did not choose who watches it."""
    return [event for event in views.events_for(table, None, log) if event["type"] != "said"]


def _watched(user: User, table: Table, seen: View) -> View:
    return seen | {"title": None} if table.titled_by in user.blocked else seen
