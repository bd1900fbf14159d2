"""The orders of the club. `check` tries them on copies, so that a refused message has done nothing."""

from dataclasses import dataclass, field
from typing import assert_never

from livingforest_engine.orders.commands import Lobby, Player, Ratings, Season, Sit
from livingforest_engine.orders.vocabulary import fold
from livingforest_engine.text import names
from livingforest_service.errors import Problem
from livingforest_service.letters.reader import Look
from livingforest_service.model.club import entering
from livingforest_service.model.club.entering import SeasonPlan
from livingforest_service.model.club.season import Season as StoredSeason
from livingforest_service.model.orders.sorting import SortedOrders
from livingforest_service.model.tables import seating
from livingforest_service.model.tables.lobby import checked_title
from livingforest_service.model.tables.options import chosen_by_hand
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.translation import _
from livingforest_service.usecases import club, lobby, seasons
from livingforest_service.usecases.service import Service

MOST_A_MESSAGE = 3  # each is answered at length, and Gmail cuts a long mail short
_ONESELF = ("me", "yo")


@dataclass
class Visit:
    notes: list[str] = field(default_factory=list)
    looks: list[Look] = field(default_factory=list)
    sat_at: Table | None = None


def check(service: Service, user: User, orders: SortedOrders) -> None:
    if len(asked := _of_the_club(orders)) > MOST_A_MESSAGE:
        detail = _("A message takes at most {most} orders for the club. Send the rest in another.", most=MOST_A_MESSAGE)
        raise Problem("invalid", detail)
    changed = [order.id for order in asked if isinstance(order, Season) and order.id and order.step != "show"]
    if len(set(changed)) < len(changed):  # in a repeat, the first would be refused for what the second did
        raise Problem("invalid", _("A message does one thing to a season. Send one for each."))
    for order in asked:
        match order:
            case Sit(game):
                _try_sitting(service, user, game)
            case Player(name):
                club.player(service, user, name)
            case Season("new"):
                seasons.guests_of(service, user, _plan(service, user, order))
            case Season(id=season_id) if season_id:
                _try_step(service.store.seasons.load(season_id), user, order, service.now())


def carry_out(service: Service, user: User, orders: SortedOrders, key: str | None) -> Visit:
    """Safe to repeat."""
    visit = Visit()
    for place, order in enumerate(_of_the_club(orders)):
        try:
            _carry_out(service, user, order, key and f"club {place} {key}", visit)
        except Problem as problem:  # a limit, or someone came first since the check
            if problem.code == "unavailable" or len(orders.all) == 1:
                raise
            visit.notes.append(problem.detail)  # the rest of the message stands, and must not seem refused
    visit.looks = list(dict.fromkeys(visit.looks))
    return visit


_Asked = Lobby | Ratings | Player | Sit | Season


def _of_the_club(orders: SortedOrders) -> list[_Asked]:
    return list(dict.fromkeys(order for order in orders.commands if isinstance(order, _Asked)))


def _carry_out(service: Service, user: User, order: _Asked, key: str | None, visit: Visit) -> None:
    match order:
        case Lobby():
            visit.looks.append(Look("lobby"))
        case Ratings(of_scripts):
            visit.looks.append(Look("scripts" if of_scripts else "ratings"))
        case Player(name):
            visit.looks.append(Look("player", name))
        case Sit(game):
            if (table := lobby.join(service, user, game, None, key)).seats(user.id):  # they may have left by a repeat
                visit.sat_at = table
                visit.notes.append(_("You have a seat in game {id}.", id=game))
        case Season():
            season_id, note = _take_step(service, user, order, key)
            visit.looks.append(Look("season", season_id) if season_id else Look("seasons"))
            visit.notes += [note] if note else []
        case _:
            assert_never(order)


def _try_sitting(service: Service, user: User, game_id: str) -> None:
    table = service.store.tables.find(game_id)
    if not (table and (table.listed or table.seats(user.id)) and seating.is_offered_to(table, user)):
        raise Problem("not_found", _("No open table has that id. `lobby` lists those that are open."))
    seating.take_open_seat(table, user, service.now())
    table.refuse_if_ended()
    if not table.member_for(user.id).joined:
        lobby.check_room_to_play(service, user)


def _try_step(season: StoredSeason, user: User, order: Season, now: float) -> None:
    season.check_is_known_to(user)
    match order.step:
        case "join":
            entering.join(season, user)
        case "decline" | "leave" if not _is_out_of(season, user):
            entering.leave(season, user, even_if_begun=order.step == "leave")
        case "start":
            entering.start(season, user, now)
        case "cancel":
            entering.cancel(season, user, now)


def _take_step(service: Service, user: User, order: Season, key: str | None) -> tuple[str, str]:
    """The season to show, and what to say."""
    match order.step:
        case "list" | "show":
            return order.id, ""
        case "new":
            made = seasons.create(service, user, _plan(service, user, order), key)["id"]
            return made, _("Your new season is {id}, and its players are invited.", id=made)
        case "join":
            seasons.join(service, user, order.id)
            return order.id, _("You have joined the season.")
        case "decline" | "leave":
            if not _is_out_of(service.store.seasons.load(order.id), user):
                seasons.leave(service, user, order.id, even_if_begun=order.step == "leave")
            if seasons.show(service, user, order.id)["answer"] == "left":
                return order.id, _("You have left the season, and resigned your games in it.")
            return order.id, _("You have declined the season.")
        case "start":
            seasons.start(service, user, order.id)
            return order.id, _("The season has begun.")
        case "cancel":
            seasons.cancel(service, user, order.id)
            return order.id, _("You have cancelled the season. Any games under way go on, and no longer count for it.")
        case _:
            assert_never(order.step)


def _is_out_of(season: StoredSeason, user: User) -> bool:
    """Their going may have ended the season, and a repeat must not be refused for that."""
    entrant = season.entrant_for(user.id)
    return entrant is not None and entrant["answer"] in ("declined", "left")


def _plan(service: Service, user: User, order: Season) -> SeasonPlan:
    chosen = dict(order.options)
    size, games_each = (_number(name, chosen.pop(name, None)) for name in ("table_size", "games_each"))
    players = [user.email if fold(each) in _ONESELF else each for each in lobby.players_in(service, order.players)]
    return SeasonPlan(
        checked_title(order.title), players, chosen_by_hand(chosen), 2 if size is None else size, games_each
    )


def _number(option: str, value: str | None) -> int | None:
    if value is not None and not (value.isascii() and value.isdecimal() and len(value) < 5):
        detail = _(
            '{option} cannot be "{value}". Try {allowed}.',
            option=option,
            value=names.plain(value[:40]),
            allowed=names.either("234"),
        )
        raise Problem("invalid", detail)
    return None if value is None else int(value)
