"""A member's Help Line of the next round: whether they may draw it yet, and how it stands.

Only its moves are stored. They are played again on a copy of the position whenever the line is wanted.
"""

from livingforest_engine import rules, snapshot
from livingforest_engine.rules import draw, next_round
from livingforest_engine.rules.moves import BARE_MOVES
from livingforest_engine.rules.next_round import Foresight
from livingforest_engine.rules.refusals import NotYourTurn, Refusal
from livingforest_engine.rules.state import Stage
from livingforest_engine.view import AheadView
from livingforest_engine.viewing import view_ahead
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import line_id


def has_acted(table: Table, member: Member) -> bool:
    if table.state is None or table.ended is not None or member.bot:
        return False
    return next_round.has_acted(table.state, table.seat_of(member))


def why_not_yet(table: Table, member: Member) -> Refusal | None:
    if not has_acted(table, member):
        return NotYourTurn("ahead_too_soon")
    state, undoer = table.game, table.other_who_may_undo(member)
    if undoer is not None and next_round.acts_before(state, undoer, table.seat_of(member)):
        return NotYourTurn("turn_may_return", seat=undoer)
    return Refusal("no_next_round") if next_round.is_last_round(state) else None


def foresee(table: Table, member: Member) -> Foresight:
    """With the moves made ahead so far. What another player can still undo is not counted on."""
    seat, state = table.seat_of(member), table.game
    if table.undo_point and table.other_who_may_undo(member) is not None:
        state = snapshot.load(table.undo_point.snapshot)
    foresight = next_round.foresee(state, seat)
    for move in member.ahead["moves"] if member.ahead else ():
        rules.play(foresight.state, seat, BARE_MOVES[move])
    return foresight


def view(table: Table, member: Member) -> AheadView | None:
    if member.ahead is None or table.ended is not None:
        return None
    return view_ahead(foresee(table, member), table.seat_of(member), **member.ahead)


def can_go_on(table: Table, member: Member, line: AheadView | None) -> bool:
    if not has_acted(table, member) or (line and (line["closed"] or line["paused"])):
        return False
    return why_not_yet(table, member) is None


def id_now(table: Table, member: Member) -> str:
    """Of the line that `ahead` would go on with. It stays the same when the line's round opens."""
    if table.game.stage is Stage.DRAW:
        return line_id(table.round, draw.moves_made(table.game, table.seat_of(member)))
    return line_id(table.round + 1, len(member.ahead["moves"]) if member.ahead else 0)
