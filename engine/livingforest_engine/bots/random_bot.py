"""The `random` bot: cautious at drawing, aimless at acting."""

from random import Random

from livingforest_engine.components import VARAN
from livingforest_engine.rules.moves import DISMISS, DRAW, STOP, Move
from livingforest_engine.view import View, own_seat

LAST_RESORTS = frozenset(("fragment", "skip", "pass"))


def choose(view: View, moves: list[Move], rng: Random) -> Move:
    own = view["seats"][own_seat(view)]
    if DISMISS in moves and own["line"][-1] == VARAN:
        return DISMISS
    if DRAW in moves and (own["solitary"] < 2 or STOP not in moves):
        return DRAW
    if STOP in moves:
        return STOP
    return rng.choice([move for move in moves if move.verb not in LAST_RESORTS] or moves)
