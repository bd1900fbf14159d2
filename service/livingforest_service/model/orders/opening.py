"""Resolving, and opening a round with the lines that were drawn ahead."""

from livingforest_engine import rules
from livingforest_engine.rules.moves import BARE_MOVES
from livingforest_engine.rules.state import Stage
from livingforest_service.model.orders import standing
from livingforest_service.model.tables.table import Table


def resolve(table: Table, now: float) -> None:
    """One commit opens the round and plays those lines, so that no order can come between and put a card back."""
    table.resolve()
    lines = [(member, member.ahead) for member in table.members if member.ahead]
    for member, _line in lines:
        member.ahead = None
    if not lines or table.game.stage is not Stage.DRAW:
        return
    for member, line in lines:
        for move in line["moves"]:
            table.new_events += rules.play(table.game, table.seat_of(member), BARE_MOVES[move])
    table.settle(now)
    for member, line in lines:
        standing.go_on_with_line(table, member, line["waiting"])
