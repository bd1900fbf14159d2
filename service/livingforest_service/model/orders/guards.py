"""Reasons to refuse a whole message before any of it is played."""

from livingforest_engine.orders.commands import Hint, Join, Undo
from livingforest_engine.orders.kinds import DrawOrder, Plan
from livingforest_engine.rules.refusals import NotYourTurn
from livingforest_engine.rules.state import Stage
from livingforest_engine.text.refusals import pointer_to_ahead
from livingforest_engine.text.table import why_bot_plays
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.orders.sorting import SortedOrders, as_problem
from livingforest_service.model.tables import next_line
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import NO_TURN, is_draw_turn, is_line_id, round_of
from livingforest_service.translation import _


def check_position(table: Table, member: Member, orders: SortedOrders, position: str | None) -> None:
    """An `ahead` was written for a line, so the mere opening of that line's round does not make it stale."""
    if position in (None, table.position(member)) or table.ended is not None:
        return
    if not (orders.only_draws_ahead and _has_only_opened(member) and position == table.position(member, ago=1)):
        raise Problem("stale", _("The game has moved on since that position. Look again before you play."), played=[])


def check_turn(table: Table, member: Member, orders: SortedOrders, turn: str) -> None:
    """Moves by mail were chosen from the table of one turn, and play in no other."""
    if table.ended is not None or not member.joined:
        return
    if is_late(table, member, turn) and any(isinstance(order, Plan) and order.orders for order in orders.standing):
        raise Problem(
            "stale",
            _("That answered the mail of an earlier round, so nothing was played or stored. Reply to this one."),
        )
    if Undo() in orders.commands and table.undo_point and table.can_undo(member):
        if table.undo_point.turn != turn:
            raise Problem("stale", _("`undo` works only in reply to the turn that it undoes, so nothing was done."))
    elif orders.only_draws_ahead and table.state:
        check_seat_is_theirs(table, member)
        if not _is_for_this_line(table, member, turn):
            raise Problem(
                "stale", _("Your line has moved on since that mail, so nothing was played. Reply to this one.")
            )
    elif turn != member.turn and orders.moves:
        check_seat_is_theirs(table, member)
        if member.turn:
            raise Problem("stale", _("That answered an earlier mail, so nothing was played. Reply to this one."))
        detail = _("It is not your turn, so nothing was played. With `plan` before them, orders wait for it.")
        if isinstance(orders.moves[0], DrawOrder):
            detail += " " + pointer_to_ahead()
        raise Problem("not_your_turn", detail)


def _is_for_this_line(table: Table, member: Member, turn: str) -> bool:
    if is_line_id(turn):
        return turn == next_line.id_now(table, member)
    return round_of(turn) == table.round or (round_of(turn) == table.round - 1 and _has_only_opened(member))


def _has_only_opened(member: Member) -> bool:
    """Whether their turn to draw is open, with nothing drawn since, not even by a standing order."""
    return is_draw_turn(member.turn) and member.steps == member.opened_at_step


def check_ahead_is_in_time(table: Table, member: Member, orders: SortedOrders) -> None:
    """On its own and before the actions it is refused. Beside other orders it makes none of them fail."""
    if orders.ahead and not (orders.steps or orders.standing):
        check_seat_is_theirs(table, member)
        if table.game.stage is not Stage.DRAW and not next_line.has_acted(table, member):
            refusal = NotYourTurn("ahead_too_soon")
            refusal.order = str(orders.ahead)
            raise as_problem(refusal)


def is_late(table: Table, member: Member, turn: str) -> bool:
    """Whether a reply answers a mail of an earlier round. If its round is unknown, whether it may, and would move."""
    if turn == NO_TURN:
        return table.round > 1 and member.turn is not None
    return round_of(turn) < table.round


def check_yes_has_a_question(table: Table, member: Member, orders: SortedOrders) -> None:
    """Someone who answers "yes" to a reading that we offered must not think that it was played."""
    match orders.all:
        case [Join(is_mere_yes=True)] if member.joined and table.state:
            detail = _("A yes only answers an invitation, so nothing was played. Send the orders themselves.")
            raise Problem("unreadable", detail, played=[])


def check_hint_is_allowed(table: Table, orders: SortedOrders) -> None:
    if table.options.rated and Hint() in orders.questions:
        detail = _("A rated game has no hints, so nothing was done. `status` shows the table, and `rules` the rules.")
        raise Problem("forbidden", detail, played=[])


def check_seat_is_theirs(table: Table, member: Member) -> None:
    table.refuse_if_ended()
    if member.left:
        raise Problem("forbidden", why_bot_plays(member.left))


def count_against_limits(table: Table, member: Member, orders: SortedOrders) -> None:
    """Each order that logs an event and can be repeated at will, since a game's history must not grow without end."""
    member.says += len(orders.chat)
    if orders.chat and member.says > limits.SAYS_A_GAME:
        detail = _("You can say {most} things in one game, and you have.", most=limits.SAYS_A_GAME)
        raise limits.refusal(detail, limits.DAY)
    undos = orders.commands.count(Undo())
    if undos and (point := table.undo_point) and table.can_undo(member):
        point.undos += undos
        if member.turn is None:
            point.reopenings += 1
        if point.undos > limits.UNDOS_A_TURN or point.reopenings > limits.REOPENINGS_A_TURN:
            raise limits.refusal(_("You have used `undo` as often as one turn allows."), limits.DAY)
