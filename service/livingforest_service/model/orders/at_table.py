"""What one message of orders does to a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import cast

from livingforest_engine.orders.kinds import Action, Command, GameOrder, Order, Standing
from livingforest_engine.orders.parse import LIMIT_REASONS
from livingforest_engine.rules.refusals import GameOver, NotYourTurn, Refusal, UnreadableOrder
from livingforest_engine.rules.state import Stage
from livingforest_engine.text import names
from livingforest_engine.text.refusals import explain
from livingforest_engine.text.table import why_bot_plays
from livingforest_service.errors import Problem
from livingforest_service.model.orders import standing
from livingforest_service.model.orders.undo import undo
from livingforest_service.model.tables import attendance, lobby
from livingforest_service.model.tables.table import Member, Table
from livingforest_service.model.user import User
from livingforest_service.translation import _

_TABLE_COMMANDS = ("undo", "join", "decline", "resign", "back", "nudge", "rematch")
_CODES = {UnreadableOrder: "unreadable", NotYourTurn: "not_your_turn", GameOver: "game_over"}


@dataclass(slots=True)
class Result:
    played: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    refused: tuple[str, str] | None = None  # a problem's code and detail, where cards were drawn before it


def as_problem(refusal: Refusal, players: Sequence[str] = ()) -> Problem:
    code = "too_large" if refusal.reason in LIMIT_REASONS else _CODES.get(type(refusal), "illegal")
    return Problem(code, explain(refusal, players), played=[])


def check_turn(table: Table, member: Member, orders: Sequence[Order], turn: str) -> None:
    """Moves by mail were chosen from the table of one turn, and play in no other."""
    if table.ended is not None or not member.joined:
        return
    if Command("undo") in orders and table.undo_point and table.can_undo(member):
        if table.undo_point.turn != turn:
            raise Problem("stale", _("`undo` works only in reply to the turn that it undoes, so nothing was done."))
    elif turn != member.turn and any(isinstance(order, GameOrder) for order in orders):
        _check_seat_is_theirs(table, member)
        if member.turn:
            raise Problem("stale", _("That answered an earlier mail, so nothing was played. Reply to this one."))
        raise Problem(
            "not_your_turn",
            _("It is not your turn, so nothing was played. With `plan` before them, orders wait for it."),
        )


def receive(table: Table, user: User, orders: Sequence[Order], now: float) -> Result:
    """Raises a Problem, after which the table must be thrown away, unless a card has been drawn by then.

    A drawn card is never put back. So then the moves stand, the rest of the message does not, and the result says why.
    """
    member, result = table.member_for(user.id), Result()
    try:
        _play_in_order(table, member, user, orders, now, result)
    except (Refusal, Problem) as error:
        problem = error if isinstance(error, Problem) else as_problem(error, table.names)
        if "draw" not in result.played:
            raise problem from None
        detail = problem.detail
        if not all(isinstance(order, GameOrder) for order in orders):
            detail += " " + _("The cards drawn stay, and the message's other orders were not carried out.")
        return Result(result.played, refused=(problem.code, detail))
    for order in orders:
        if isinstance(order, Standing):
            result.notes += standing.store(member, order)
        elif isinstance(order, Command) and order.verb == "say":
            table.tell("said", member, text=order.args[0])
    if member.turn and not member.bot:
        result.played += _follow_up(table, member, orders)
    if result.played and table.seat_of(member) not in table.game.waiting_for:
        member.timeouts = 0
    return result


def _play_in_order(
    table: Table, member: Member, user: User, orders: Sequence[Order], now: float, result: Result
) -> None:
    """The table is settled after each step, so that the next one sees whose turn it is."""
    steps = [order for order in orders if isinstance(order, GameOrder) or order.verb in _TABLE_COMMANDS]
    for are_moves, group in groupby(steps, lambda order: isinstance(order, GameOrder)):
        if are_moves:
            _run(table, member, cast(Iterable[GameOrder], group), result)
            table.settle(now)
            continue
        for command in group:
            result.notes += _command(table, member, user, cast(Command, command), now, result.played)
            table.settle(now)
    if any(isinstance(order, Standing) for order in orders):
        _check_seat_is_theirs(table, member)


def _run(table: Table, member: Member, orders: Iterable[GameOrder], result: Result) -> None:
    _check_seat_is_theirs(table, member)
    run = table.run_for(member)
    try:
        for order in orders:
            run.play(order)
    finally:
        result.played += table.adopt(member, run)
        if run.moves:
            member.last_turn = member.turn
            standing.forgo_plan(member)


def rehearse(table: Table, member: Member, orders: Sequence[Order]) -> list[str]:
    """A dry run, on a table that will not be stored. Only actions qualify, since they show nothing hidden."""
    actions = [order for order in orders if isinstance(order, Action)]
    if len(actions) < len(orders):
        raise Problem("invalid", _("A dry run takes only action orders."), played=[])
    run = table.run_for(member)
    try:
        for action in actions:
            run.play(action)
    except Refusal as refusal:
        raise as_problem(refusal, table.names) from None
    table.state = run.state
    if run.seat not in run.state.waiting_for:
        member.turn = None
    return list(map(str, run.moves))


def _check_seat_is_theirs(table: Table, member: Member) -> None:
    table.refuse_if_ended()
    if member.left:
        raise Problem("forbidden", why_bot_plays(member.left))


def _command(table: Table, member: Member, user: User, order: Command, now: float, played: list[str]) -> list[str]:
    match order.verb:
        case "undo":
            del played[-len(undo(table, member, now)) :]
            return [_("Your last action was taken back.")]
        case "join":
            lobby.join(table, user, None)
            return [_("You have joined.")]
        case "decline":
            lobby.decline(table, user)
            return [_("You have declined, and the game is cancelled.")]
        case "resign":
            attendance.resign(table, member, order.args[0])
            return [_("You have resigned, and a bot plays your seat.")]
        case "nudge":
            return [_("You nudged {who}.", who=names.together(attendance.nudge(table, member, now)))]
        case "rematch":
            lobby.ask_rematch(table, member)
            return []
    return [_("You play your seat again.")] if attendance.take_seat_back(table, member) else []


def _follow_up(table: Table, member: Member, orders: Sequence[Order]) -> list[str]:
    """If the turn is still open, play the standing orders that this message has made due, so its answer is final."""
    is_acting = table.game.stage is Stage.ACTION
    if any(isinstance(order, GameOrder) for order in orders):
        # A plan that comes with this turn's own moves is for the next turn.
        return standing.play_due(table, member, with_plan=False)
    stored = [order for order in orders if isinstance(order, Standing)]
    planned = [inner for order in stored if order.verb == "plan" for inner in order.orders]
    if any(isinstance(inner, Action) == is_acting for inner in planned):
        return standing.play_due(table, member)
    if not is_acting and any(order.verb == "auto" for order in stored):
        return standing.play_due(table, member, with_plan=member.standing_due)
    return []
