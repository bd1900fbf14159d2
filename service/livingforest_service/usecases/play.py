"""Playing a message of orders, from whichever channel it came."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from livingforest_engine import rules
from livingforest_engine.language import current_language, speaking
from livingforest_engine.orders.kinds import Command, Order
from livingforest_engine.orders.parse import parse
from livingforest_engine.rules.refusals import UnreadableOrder
from livingforest_engine.text import guide
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.orders import at_table, on_account
from livingforest_service.model.tables import attendance
from livingforest_service.model.tables.table import Member, Table
from livingforest_service.model.tables.views import view_for
from livingforest_service.model.user import User
from livingforest_service.store.tables import Outcome, Receipt
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, lobby
from livingforest_service.usecases.service import Service

GUIDES = {"help": guide.orders_help, "rules": guide.rules_summary}


class Played(NamedTuple):
    table: Table
    user: User  # as the orders have left the account
    moves: list[str]
    notes: list[str]
    guides: list[str]  # the keys of GUIDES that were asked for
    opens_turn: bool = False


def read(text: str) -> list[Order]:
    try:
        return parse(text)
    except UnreadableOrder as refusal:
        raise at_table.as_problem(refusal) from None


def play(
    service: Service,
    user: User,
    game_id: str,
    text: str,
    position: str | None,
    key: str | None,
    turn: str | None = None,
) -> Played:
    """`turn` is the turn that a reply by mail answers."""

    is_repeat = True

    def change(table: Table) -> Outcome:
        nonlocal is_repeat
        is_repeat = False
        member, now = table.member_for(user.id), service.now()
        orders = read(text)
        _check_position(table, member, position)
        if turn is not None:
            at_table.check_turn(table, member, orders, turn)
        if service.settings.rate_limits:
            limits.count_message(table, member, orders)
        if not member.joined and Command("join") in orders:
            lobby.check_room_to_play(service, user)
        open_turn = member.turn
        with speaking(on_account.chosen_language(orders) or current_language()):
            fields, notes = on_account.changes(user, orders, now)
            _limit_absences(service, user, fields)
            result = at_table.receive(table, user, orders, now)
        table.settle(now)
        # A reply that opens its sender's turn, as `join` can, is answered with that turn's mail.
        if opens_turn := turn is not None and member.turn != open_turn and table.is_asked(member):
            member.told = member.turn
        verbs = list(dict.fromkeys(order.verb for order in orders if isinstance(order, Command)))
        return {
            "played": result.played,
            "notes": result.notes + notes,
            "refused": result.refused,
            "verbs": verbs,
            "account": fields,
            "opens_turn": opens_turn,
        }

    receipt = Receipt.for_request(user.id, key, "orders", game_id, text, position)
    table, outcome = service.store.tables.commit(game_id, receipt, change)
    if outcome["refused"]:
        raise Problem(*outcome["refused"], played=outcome["played"])
    if is_repeat and outcome["account"] and outcome["account"]["settings_changed"] < user.settings_changed:
        outcome["account"] = {}  # the player has changed their mind since the first request
    return _reach_beyond_table(service, user, table, outcome)


def dry_run(service: Service, user: User, game_id: str, text: str, position: str | None) -> Played:
    table = service.store.tables.load(game_id)
    member = table.member_for(user.id)
    orders = read(text)
    _check_position(table, member, position)
    return Played(table, user, at_table.rehearse(table, member, orders), [], [])


def order_account(service: Service, user: User, text: str) -> tuple[User, list[str]]:
    """The orders that need no game."""
    orders = read(text)
    verbs = [order.verb for order in orders if isinstance(order, Command) and order.verb in on_account.VERBS]
    if len(verbs) < len(orders):
        raise Problem("invalid", _("Only `language`, `notify`, `away` and `back` work without a game."))
    with speaking(on_account.chosen_language(orders) or current_language()):
        fields, notes = on_account.changes(user, orders, service.now())
    _limit_absences(service, user, fields)
    return _change_account(service, user, fields, verbs), notes


def notes_with_guides(played: Played) -> list[str]:
    if not played.guides:
        return played.notes
    with speaking(played.user.language or current_language()):
        sections = [section for name in played.guides for section in GUIDES[name]()]
    return played.notes + [line for title, lines in sections for line in (f"{title}:", *lines)]


def _check_position(table: Table, member: Member, position: str | None) -> None:
    if position is not None and table.ended is None and position != table.position(member):
        raise Problem("stale", _("The game has moved on since that position. Look again before you play."), played=[])


def _reach_beyond_table(service: Service, user: User, table: Table, outcome: Outcome) -> Played:
    """What one table's transaction cannot hold. A repeated request does it again, in case a crash cut it short."""
    verbs, notes = outcome["verbs"], list(outcome["notes"])
    if outcome["account"]:
        user = _change_account(service, user, outcome["account"], verbs)
        table = service.store.tables.load(table.id)
    with speaking(user.language or current_language()):
        if "rematch" in verbs:
            table = lobby.rematch(service, user, table)
            notes.append(_("The rematch is game {id}.", id=table.rematch))
        if "hint" in verbs:
            notes.append(_hint(service, table, table.member_for(user.id)))
    return Played(
        table, user, outcome["played"], notes, [verb for verb in verbs if verb in GUIDES], outcome["opens_turn"]
    )


def _limit_absences(service: Service, user: User, fields: on_account.Fields) -> None:
    """Each one writes to all the player's games, and mails all their tables."""
    if fields.get("away_until"):
        service.limit(f"away:{user.id}", limits.ABSENCES, _("You have sent `away` as often as a day allows."))


def _change_account(service: Service, user: User, fields: on_account.Fields, verbs: Sequence[str]) -> User:
    user = accounts.update(service, user, fields)
    if "back" in verbs:

        def take_back(table: Table) -> None:
            attendance.take_seat_back(table, table.member_for(user.id))

        accounts.at_each_table(service, user, take_back)
    return user


def _hint(service: Service, table: Table, member: Member) -> str:
    from livingforest_engine.text.hints import hint  # loads the bots, which most requests do without

    if not table.is_asked(member):
        return _("There is nothing for you to decide just now.")
    try:
        service.hints.count(str(member.user))
    except Problem as problem:  # the rest of the message has been played, and must not seem refused
        return problem.detail
    return hint(view_for(table, member), rules.legal_moves(table.game, table.seat_of(member)), Random(member.steps))
