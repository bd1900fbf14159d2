"""Playing a message of orders, from whichever channel it came."""

from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import NotRequired, TypedDict, assert_never

from livingforest_engine import rules
from livingforest_engine.language import current_language, speaking
from livingforest_engine.orders.commands import Back, Help, Hint, Join, Rematch, Rules, Status
from livingforest_engine.text import guide
from livingforest_engine.text.guide import Guide
from livingforest_engine.view import line_ahead
from livingforest_engine.viewing import as_if_drawing, state_seen
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.limits import Limit
from livingforest_service.model.orders import at_table, guards, on_account
from livingforest_service.model.orders.result import DrewAhead
from livingforest_service.model.orders.sorting import SortedOrders, read_orders
from livingforest_service.model.tables import attendance
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import is_line_id
from livingforest_service.model.tables.views import view_for
from livingforest_service.model.user import AccountChange, User
from livingforest_service.store.tables import Receipt
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, lobby
from livingforest_service.usecases.service import Service


@dataclass
class Message:
    game_id: str
    text: str
    position: str | None = None  # play only if this is still the sender's
    key: str | None = None  # a repeat with the same one plays nothing more
    turn: str | None = None  # that a reply by mail answers
    _orders: SortedOrders | None = field(default=None, init=False)

    @property
    def orders(self) -> SortedOrders:
        """Read on first use, so that a stranger to the game is refused as one whatever they wrote."""
        if self._orders is None:
            self._orders = read_orders(self.text)
        return self._orders


@dataclass
class Played:
    table: Table
    user: User  # as the orders have left the account
    moves: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    guides: list[Guide] = field(default_factory=list)
    opens_turn: bool = False
    risked: list[str] = field(default_factory=list)  # the cards of a reply by mail that risked a bust
    drew_ahead: DrewAhead | None = None


class _Outcome(TypedDict):
    """Kept in the receipt, for a repeat of the request."""

    played: list[str]
    notes: list[str]
    refused: tuple[str, str] | None
    verbs: list[str]  # for a process of an earlier release that gets the repeat
    account: AccountChange
    opens_turn: bool
    risked: NotRequired[list[str]]
    drew_ahead: NotRequired[DrewAhead]


def play(service: Service, user: User, message: Message) -> Played:
    receipt = Receipt.for_request(user.id, message.key, "orders", message.game_id, message.text, message.position)
    change = partial(_play_at_table, service, user, message)
    table, outcome, is_repeat = service.store.tables.commit(message.game_id, receipt, change)
    if outcome["refused"]:
        raise Problem(*outcome["refused"], played=outcome["played"])
    played = Played(table, user, outcome["played"], list(outcome["notes"]), opens_turn=outcome["opens_turn"])
    played.risked, played.drew_ahead = outcome.get("risked", []), outcome.get("drew_ahead")

    # The rest is beyond one table's transaction. A repeat does it again, in case a crash cut it short.
    settings = outcome["account"]
    is_outdated = is_repeat and settings.get("settings_changed", 0) < user.settings_changed
    if settings and not is_outdated:
        played.user = _change_account(service, user, settings, message.orders)
        played.table = service.store.tables.load(table.id)
    if message.orders.commands:
        with speaking(played.user.language or current_language()):
            _answer_commands(service, message.orders, played)
    return played


def dry_run(service: Service, user: User, message: Message) -> Played:
    table = service.store.tables.load(message.game_id)
    member, orders = table.member_for(user.id), message.orders
    guards.check_position(table, member, orders, message.position)
    return Played(table, user, at_table.rehearse(table, member, orders))


def order_account(service: Service, user: User, text: str) -> tuple[User, list[str]]:
    """The orders that need no game."""
    orders = read_orders(text)
    if len(orders.settings) < len(orders.all):
        raise Problem("invalid", _("Only `language`, `notify`, `away` and `back` work without a game."))
    with speaking(on_account.chosen_language(orders.settings) or current_language()):
        settings, notes = on_account.changes(user, orders.settings, service.now())
    _limit_absences(service, user, settings)
    return _change_account(service, user, settings, orders), notes


def notes_with_guides(played: Played) -> list[str]:
    if not played.guides:
        return played.notes
    with speaking(played.user.language or current_language()):
        return played.notes + [line for name in played.guides for line in guide.as_lines(name)]


def _play_at_table(service: Service, user: User, message: Message, table: Table) -> _Outcome:
    member, orders, now = table.member_for(user.id), message.orders, service.now()
    if message.turn is not None and is_line_id(message.turn):
        orders = orders.with_draws_ahead()
    guards.check_position(table, member, orders, message.position)
    if message.turn is not None:
        guards.check_turn(table, member, orders, message.turn)
    if service.settings.rate_limits:
        guards.count_against_limits(table, member, orders)
    if not member.joined and Join() in orders.commands:
        lobby.check_room_to_play(service, user)
    turn_before, is_late = member.turn, message.turn is not None and guards.is_late(table, member, message.turn)
    with speaking(on_account.chosen_language(orders.settings) or current_language()):
        settings, notes = on_account.changes(user, orders.settings, now)
        _limit_absences(service, user, settings)
        result = at_table.receive(table, user, orders, now, is_late=is_late)
    table.settle(now)
    # A reply that opens its sender's turn, as `join` can, is answered with that turn's mail.
    opens_turn = message.turn is not None and member.turn != turn_before and table.is_asked(member)
    if opens_turn:
        member.told = member.turn
    outcome: _Outcome = {
        "played": result.played,
        "notes": result.notes + notes,
        "refused": result.refused,
        "verbs": list(dict.fromkeys(order.verb for order in orders.commands)),
        "account": settings,
        "opens_turn": opens_turn,
    }
    if message.turn is not None and table.took_risk:
        outcome["risked"] = [event["card"] for event in table.new_events if event["type"] == "drew"]
    if result.drew_ahead:
        outcome["drew_ahead"] = result.drew_ahead
    return outcome


def _answer_commands(service: Service, orders: SortedOrders, played: Played) -> None:
    if Rematch() in orders.commands:
        played.table = lobby.rematch(service, played.user, played.table)
        played.notes.append(_("The rematch is game {id}.", id=played.table.rematch))
    for question in dict.fromkeys(orders.questions):
        match question:
            case Status():
                pass  # every answer shows the table
            case Hint():
                played.notes.append(_hint(service, played.user, played.table))
            case Help():
                played.guides.append("help")
            case Rules():
                played.guides.append("rules")
            case _:
                assert_never(question)


def _limit_absences(service: Service, user: User, settings: AccountChange) -> None:
    """Each one writes to all the player's games, and mails all their tables."""
    if settings.get("away_until"):
        refusal = _("You have sent `away` as often as a day allows.")
        service.enforce(Limit(f"away:{user.id}", limits.ABSENCES), refusal)


def _change_account(service: Service, user: User, settings: AccountChange, orders: SortedOrders) -> User:
    def take_back(table: Table) -> None:
        attendance.take_seat_back(table, table.member_for(user.id))

    changed = accounts.update(service, user, settings)
    if Back() in orders.settings:
        accounts.at_each_table(service, changed, take_back)
    return changed


def _hint(service: Service, user: User, table: Table) -> str:
    from livingforest_engine.text.hints import hint  # loads the bots, which most requests do without

    member = table.member_for(user.id)
    view = view_for(table, member)
    if (line := line_ahead(view)) and view["you"]["can_draw_ahead"]:
        view = as_if_drawing(view, line)
        state = state_seen(view)
    elif table.is_asked(member):
        state = table.game
    else:
        return _("There is nothing for you to decide just now.")
    try:
        service.hints.count(user.id)
    except Problem as problem:  # the rest of the message has been played, and must not seem refused
        return problem.detail
    return hint(view, rules.legal_moves(state, table.seat_of(member)), Random(member.steps))
