"""The `expert` bot: look-ahead over a value function fitted in self-play. docs/bots.md explains it."""

from random import Random

from livingforest_engine.bots.expert import drawing, turns
from livingforest_engine.bots.expert.guess import guessed_state
from livingforest_engine.bots.expert.judge import Judge, fitted_network
from livingforest_engine.rules.moves import Move
from livingforest_engine.view import View, own_seat

# Budgets for one move. A position counts once for each seat that is rated in it.
ACTION_BUDGET = 2600
DRAW_BUDGET = 1500


def choose(view: View, moves: list[Move], rng: Random) -> Move:
    if len(moves) == 1:
        return moves[0]
    state, index = guessed_state(view, rng), own_seat(view)
    if view["phase"] == "action":
        return turns.best_plan(state, Judge(fitted_network(), ACTION_BUDGET)).moves[0]
    if obvious := drawing.obvious_move(state.seats[index], moves):
        return obvious
    chances = drawing.chances(state, index, moves, Judge(fitted_network(), DRAW_BUDGET), rng, drawing.CAREFUL)
    return max(chances, key=chances.__getitem__)
