"""What one message of orders does to a table."""

from collections.abc import Sequence
from typing import assert_never

from livingforest_engine.orders.commands import (
    Back,
    Decline,
    HostOrder,
    Join,
    Nudge,
    Rematch,
    Resign,
    Say,
    Undo,
)
from livingforest_engine.orders.kinds import Action, AheadChoice, Auto, GameOrder
from livingforest_engine.rules.refusals import Refusal
from livingforest_engine.rules.state import Stage
from livingforest_engine.text import names
from livingforest_engine.text.refusals import explain
from livingforest_service.errors import Problem
from livingforest_service.model.orders import ahead, guards, hosting, standing
from livingforest_service.model.orders.hosting import FindGuest
from livingforest_service.model.orders.result import Result
from livingforest_service.model.orders.sorting import SortedOrders, as_problem
from livingforest_service.model.orders.undo import undo
from livingforest_service.model.tables import attendance, chat, lobby, seating
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import is_draw_turn
from livingforest_service.model.user import User
from livingforest_service.translation import _

PlayerOrder = Undo | Join | Decline | Resign | Nudge | Rematch | Say | Back


def receive(
    table: Table, user: User, orders: SortedOrders, now: float, find_guest: FindGuest, *, is_late: bool = False
) -> Result:
    """Raises a Problem, after which the table must be thrown away, unless a card has been drawn by then.

    A drawn card is never put back. So then the moves stand, the rest of the message does not, and the result says why.
    A message that `is_late` was written for an earlier round, so the `auto` that it stores does not play in this turn.
    """
    member, result = table.member_for(user.id), Result()
    guards.check_yes_has_a_question(table, member, orders)
    guards.check_ahead_is_in_time(table, member, orders)
    has_moved, drawing_ahead = bool(orders.moves), orders.ahead
    try:
        for step in orders.steps:
            if isinstance(step, list):
                _run(table, member, step, result)
            elif isinstance(step, HostOrder):
                result.notes.append(hosting.carry_out(table, user, step, now, find_guest))
            else:
                _carry_out(table, user, step, now, result)
            table.settle(now)  # so that the next step sees whose turn it is
        if orders.standing or drawing_ahead:
            guards.check_seat_is_theirs(table, member)
        if drawing_ahead and not has_moved and table.game.stage is Stage.DRAW:
            # Their sender has not seen how the last round ended, so their next mail still tells it.
            _run(table, member, ahead.as_ordinary_draws(table, member, orders), result, has_caught_up=False)
            table.settle(now)
            has_moved, drawing_ahead = True, None
    except (Refusal, Problem) as error:
        problem = error if isinstance(error, Problem) else as_problem(error, table.names)
        if "draw" not in result.played:
            raise problem from None
        detail = problem.detail
        if not orders.are_all_moves:
            detail += " " + _("The cards drawn stay, and the message's other orders were not carried out.")
        return Result(result.played, refused=(problem.code, detail))
    for stored in orders.standing:
        result.notes += standing.store(member, stored)
    for said in orders.chat:
        _carry_out(table, user, said, now, result)
    if is_late and not has_moved and _would_draw(member, orders):
        result.notes.append(_("That answered the mail of an earlier round, so nothing has been drawn for you yet."))
    elif member.turn and not member.bot:
        standing.follow_up(table, member, orders, result, has_moved=has_moved)
    if drawing_ahead:
        ahead.draw(table, member, drawing_ahead, result)
    elif has_moved or AheadChoice("always") in orders.standing:
        ahead.draw_by_habit(table, member, result)
    if result.played and table.seat_of(member) not in table.game.waiting_for:
        member.timeouts = 0
    result.notes += [explain(remark, table.names) for remark in result.remarks]
    seating.free_declined(table, now)
    return result


def rehearse(table: Table, member: Member, orders: SortedOrders) -> list[str]:
    """A dry run, on a table that will not be stored. Only actions qualify, since they show nothing hidden."""
    if not all(isinstance(order, Action) for order in orders.all):
        raise Problem("invalid", _("A dry run takes only action orders."), played=[])
    run = table.run_for(member)
    try:
        for action in orders.moves:
            run.play(action)
    except Refusal as refusal:
        raise as_problem(refusal, table.names) from None
    table.state = run.state
    if run.seat not in run.state.waiting_for:
        member.turn = None
    return list(map(str, run.moves))


def _would_draw(member: Member, orders: SortedOrders) -> bool:
    has_new_auto = bool(member.auto) and any(isinstance(order, Auto) for order in orders.standing)
    return has_new_auto and is_draw_turn(member.turn)


def _run(
    table: Table, member: Member, orders: Sequence[GameOrder], result: Result, *, has_caught_up: bool = True
) -> None:
    guards.check_seat_is_theirs(table, member)
    run = table.run_for(member)
    try:
        for order in orders:
            run.play(order)
    finally:
        result.played += table.adopt(member, run)
        if run.moves:
            standing.forgo_plan(member)
        if run.moves and has_caught_up:
            member.last_turn, member.plan_notes = member.turn, ()


def _carry_out(table: Table, user: User, order: PlayerOrder, now: float, result: Result) -> None:
    member, notes = table.member_for(user.id), result.notes
    match order:
        case Undo():
            taken_back = undo(table, member, now)
            del result.played[-len(taken_back) :]
            notes.append(_("Your last action was taken back."))
        case Join(is_mere_yes=True) if member.joined and table.state:
            pass
        case Join():
            lobby.join(table, user, None)
            notes.append(_("You have joined."))
        case Decline():
            lobby.decline(table, member)
            notes.append(
                _("You have declined, and the game is cancelled.") if table.cancelled else _("You have left the table.")
            )
        case Resign(game):
            attendance.resign(table, member, game)
            notes.append(_("You have resigned, and a bot plays your seat."))
        case Nudge():
            notes.append(_("You nudged {who}.", who=names.together(attendance.nudge(table, member, now))))
        case Rematch():
            lobby.ask_rematch(table, member)
        case Say(text):
            chat.say(table, member, text)
        case Back():
            if attendance.take_seat_back(table, member):
                notes.append(_("You play your seat again."))
        case _:
            assert_never(order)
