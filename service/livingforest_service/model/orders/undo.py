"""Taking back an action, by replaying the turn up to it."""

from livingforest_engine import rules, snapshot
from livingforest_engine.rules.moves import Move
from livingforest_service.errors import Problem
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.work import notices
from livingforest_service.translation import _


def undo(table: Table, member: Member, now: float) -> list[str]:
    """Returns the moves taken back."""
    table.refuse_if_ended()
    point = table.undo_point
    if member.has_seen_ahead:
        raise Problem("illegal", _("undo: you have seen cards of your next round, so your actions stand."))
    if point is None or not table.can_undo(member):
        raise Problem(
            "illegal",
            _("undo: you can take back only your own action, and only until someone moves or the round ends."),
        )
    if member.turn is None and member.deadline and now >= member.deadline:
        raise Problem("illegal", _("undo: the time for that turn has run out."))
    for other in table.members:
        if other is not member and other.dropped:  # their plan failed on a table that will now be another
            other.action_plan = other.action_plan or other.dropped["orders"]
        if other is not member and other.turn and other.mailed_at_step == other.opened_at_step:
            notices.owe(table, other, notices.TakenBack())
    taken_back = point.actions.pop()
    table.state = snapshot.load(point.snapshot)
    for action in point.actions:
        for move in action:
            rules.play(table.state, table.seat_of(member), Move.parse(move))
    table.log({"type": "undid", **table.person(member), "moves": taken_back})
    # The same turn goes on: its clock is not reset, and its player needs no mail about it.
    member.turn = member.told = point.turn
    member.steps += 1
    member.ahead = None  # orders that paused before their first card
    return taken_back
