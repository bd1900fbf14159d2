"""The levels below `expert`. They use its judgement, but see less far and have likes and dislikes of their own."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.bots.expert import ACTION_BUDGET, DRAW_BUDGET, drawing, turns
from livingforest_engine.bots.expert.guess import guessed_state
from livingforest_engine.bots.expert.judge import Judge, fitted_network
from livingforest_engine.odds import bust_chance
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.state import Seat, State
from livingforest_engine.view import View, own_seat

# In log odds. However a level misjudges the rest, it knows that 12 is the goal.
TWELVE_WORTH = 3.0
PLAIN_RISK = 0.5  # over this, nobody misjudges a draw
_LIKED: tuple[object, ...] = (
    *box.CARDS,
    *box.TREES,
    *box.TILE_KINDS,
    *range(box.ROCKS),
    "extinguished",
    "fragments",
    "line",
)


class Level(NamedTuple):
    width: turns.Width
    care: drawing.Care
    whim: float  # how far off it is about each card, tree, tile, Fire or rock: a standard deviation, in log odds

    def choose(self, view: View, moves: list[Move], rng: Random) -> Move:
        if len(moves) == 1:
            return moves[0]
        state, index = guessed_state(view, rng), own_seat(view)
        if view["phase"] == "action":
            judge = _Misjudge(state, index, self.whim, ACTION_BUDGET)
            return turns.Search(state, judge, self.width, may_idle=False).plans()[0].moves[0]
        if obvious := drawing.obvious_move(state.seats[index], moves):
            return obvious
        whim = self.whim if bust_chance(state.seats[index]) <= PLAIN_RISK else 0
        chances = drawing.chances(state, index, moves, _Misjudge(state, index, whim, DRAW_BUDGET), rng, self.care)
        return max(chances, key=chances.__getitem__)


EASY = Level(turns.Width(1, 2, 1, 1, 1, 1), drawing.Care(depth=1, samples=4, tables=1), whim=0.8)
MEDIUM = Level(turns.NARROW, drawing.Care(depth=1, samples=8, tables=2), whim=0.5)
HARD = Level(turns.MIDDLING, drawing.Care(depth=2, samples=16, tables=4), whim=0.25)


class _Misjudge(Judge):
    def __init__(self, state: State, index: int, whim: float, budget: int) -> None:
        super().__init__(fitted_network(), budget)
        # A bot remembers nothing, and must like the same things for a whole turn to carry its plan out.
        mood = Random(f"{state.round} {index} {state.seats[index].line}")
        self._index, self._likes = index, {thing: mood.gauss(0, whim) for thing in _LIKED}
        self._is_acting = state.phase == "action"
        self._liking_now = self._liking(state.seats[index])

    def strength(self, state: State, index: int, to_act: Sequence[int]) -> float:
        strength, seat = super().strength(state, index, to_act), state.seats[index]
        if index != self._index:
            return strength
        has_twelve = max(seat.score().values()) >= box.WINNING_SCORE
        return strength + self._liking(seat) - self._liking_now + TWELVE_WORTH * has_twelve

    def _liking(self, seat: Seat) -> float:
        counts = {"extinguished": seat.extinguished, "fragments": seat.fragments, "line": len(seat.line) / 4}
        counts |= seat.tiles
        attracted = seat.deck[len(seat.deck) - seat.known :] if self._is_acting else []
        liking = sum([self._likes[thing] for thing in (*attracted, *seat.forest.values(), seat.rock)])
        return liking + sum([self._likes[kind] * count for kind, count in counts.items()])
