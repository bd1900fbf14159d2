"""Playing a message of orders, from whichever channel it came."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import TYPE_CHECKING, NotRequired, TypedDict

from livingforest_engine import rules
from livingforest_engine.language import current_language, speaking
from livingforest_engine.orders.commands import Hint, Join, Rematch
from livingforest_engine.orders.kinds import Order
from livingforest_engine.text import names
from livingforest_engine.view import line_ahead
from livingforest_engine.viewing import as_if_drawing, state_seen
from livingforest_service.errors import Problem
from livingforest_service.letters import outcomes
from livingforest_service.model.orders import at_table, guards, on_account
from livingforest_service.model.orders.result import DrewAhead
from livingforest_service.model.orders.sorting import SortedOrders, read_orders
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import is_line_id
from livingforest_service.model.tables.views import view_for
from livingforest_service.model.user import AccountChange, User
from livingforest_service.store.receipts import Receipt
from livingforest_service.translation import _
from livingforest_service.usecases import account_orders, lobby
from livingforest_service.usecases.account_orders import Done
from livingforest_service.usecases.service import Service

if TYPE_CHECKING:
    from livingforest_engine.text import hints

MOST_NOTES = 20  # a receipt keeps them for a day


@dataclass
class Message:
    game_id: str
    text: str
    position: str | None = None  # play only if this is still the sender's
    key: str | None = None  # a repeat with the same one plays nothing more
    turn: str | None = None  # that a reply by mail answers
    sender_name: str = ""  # for an account that has none yet
    _orders: SortedOrders | None = field(default=None, init=False)

    @classmethod
    def of(cls, game_id: str, orders: Sequence[Order]) -> "Message":
        """From a form, whose fields may hold any text."""
        message = cls(game_id, repr(orders))
        message._orders = SortedOrders(orders)
        return message

    def receipt(self, user: User) -> Receipt:
        return Receipt.for_request(user.id, self.key, "orders", self.game_id, self.text, self.position)

    @property
    def orders(self) -> SortedOrders:
        """Read on first use, so that a stranger to the game is refused as one whatever they wrote."""
        if self._orders is None:
            self._orders = read_orders(self.text)
        return self._orders


@dataclass(kw_only=True)
class Played(Done):
    table: Table
    moves: list[str] = field(default_factory=list)
    opens_turn: bool = False
    risked: list[str] = field(default_factory=list)  # the cards of a reply by mail that risked a bust
    drew_ahead: DrewAhead | None = None
    hint: "hints.Hint | None" = None  # its sentence is among the notes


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
    change = partial(_play_at_table, service, user, message)
    table, outcome, is_repeat = service.store.tables.commit(message.game_id, message.receipt(user), change)
    if outcome["refused"]:
        raise Problem(*outcome["refused"], played=outcome["played"])
    played = Played(
        user, list(outcome["notes"]), table=table, moves=outcome["played"], opens_turn=outcome["opens_turn"]
    )
    played.risked, played.drew_ahead = outcome.get("risked", []), outcome.get("drew_ahead")

    # The rest is beyond one table's transaction. A repeat does it again, in case a crash cut it short.
    settings = outcome["account"]
    is_outdated = is_repeat and settings.get("settings_changed", 0) < user.settings_changed
    if settings and not is_outdated:
        played.user = account_orders.change_account(service, user, settings, message.orders)
        played.table = service.store.tables.load(table.id)
    if message.orders.commands:
        with speaking(on_account.chosen_language(message.orders.settings) or current_language()):
            _answer_commands(service, message, played)
    return played


def dry_run(service: Service, user: User, message: Message) -> Played:
    table = service.store.tables.load(message.game_id)
    member, orders = table.member_for(user.id), message.orders
    guards.check_position(table, member, orders, message.position)
    return Played(user, table=table, moves=at_table.rehearse(table, member, orders))


def _play_at_table(service: Service, user: User, message: Message, table: Table) -> _Outcome:
    member, orders, now = table.member_for(user.id), message.orders, service.now()
    if message.turn is not None and is_line_id(message.turn):
        orders = orders.with_draws_ahead()
    guards.check_position(table, member, orders, message.position)
    if message.turn is not None:
        guards.check_turn(table, member, orders, message.turn)
    guards.check_hint_is_allowed(table, orders)
    if service.settings.rate_limits:
        guards.count_against_limits(table, member, orders)
    if is_joining := not member.joined and Join() in orders.commands:
        lobby.check_room_to_play(service, user)
    if Rematch() in orders.commands:
        lobby.check_is_in_rematch(service, user, table)
    next_number = table.next_number
    turn_before, is_late = member.turn, message.turn is not None and guards.is_late(table, member, message.turn)
    with speaking(on_account.chosen_language(orders.settings) or current_language()):
        settings, notes = account_orders.foresee(service, user, orders, message.sender_name, table)
        if is_joining and user.speaks != current_language():
            settings["locale"] = current_language()
        if "name" in settings:
            user = replace(user, name=settings["name"])
        result = at_table.receive(table, user, orders, now, partial(lobby.invited_by, service, user), is_late=is_late)
    if invited := [guest for guest in table.members if guest.number >= next_number]:
        lobby.give_accounts(service, invited, {each.user for each in table.members if each not in invited})
    table.settle(now)
    # A reply that opens its sender's turn, as `join` can, is answered with that turn's mail.
    opens_turn = message.turn is not None and member.turn != turn_before and table.is_asked(member)
    if opens_turn:
        member.told = member.turn
    outcome: _Outcome = {
        "played": result.played,
        "notes": (result.notes + notes)[-MOST_NOTES:],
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


def _answer_commands(service: Service, message: Message, played: Played) -> None:
    orders = message.orders
    if Rematch() in orders.commands:
        played.table = lobby.rematch(service, played.user, played.table)
        played.notes.append(_("The rematch is game {id}.", id=played.table.rematch))
    account_orders.set_table(service, played, orders, message.key, is_by_mail=message.turn is not None)
    account_orders.visit_club(service, played, orders, message.key)
    if Hint() in orders.questions:
        answer = _hint(service, played.user, played.table)
        played.hint = None if isinstance(answer, str) else answer
        played.notes.append(str(answer))
    played.guides = account_orders.asked_to_see(orders)
    played.refused_verbs = outcomes.closed_to(played.table.options.as_json())


def _hint(service: Service, user: User, table: Table) -> "hints.Hint | str":
    """Or why there is none."""
    from livingforest_engine.text.hints import hint  # loads the bots, which most requests do without

    if not table.seats(user.id):  # the same message has declined
        return _("There is nothing for you to decide just now.")
    member = table.member_for(user.id)
    view = view_for(table, member)
    line = line_ahead(view) if view["you"]["can_draw_ahead"] else None
    if line:
        view = as_if_drawing(view, line)
        state = state_seen(view)
    elif table.is_asked(member):
        state = table.game
    elif view["you"]["can_draw_ahead"]:
        first = names.order("ahead draw")
        return _('A hint for your next Help Line needs its first card. Send "{order}", and ask again.', order=first)
    else:
        return _("There is nothing for you to decide just now.")
    try:
        service.hints.count(user.id)
    except Problem as problem:  # the rest of the message has been played, and must not seem refused
        return problem.detail
    moves = rules.legal_moves(state, table.seat_of(member))
    if not moves:
        return _("There is nothing for you to decide just now.")
    return hint(view, moves, Random(member.steps), is_ahead=line is not None)
