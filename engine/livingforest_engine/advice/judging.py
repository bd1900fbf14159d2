"""One decision, judged from its player's view alone. Nothing else reaches this module, so no hidden card can count."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from livingforest_engine import rules
from livingforest_engine.advice import reasons
from livingforest_engine.advice.chances import Forecaster, chance_of
from livingforest_engine.advice.reasons import Ending, Reason
from livingforest_engine.bots import expert
from livingforest_engine.bots.expert import drawing, turns
from livingforest_engine.bots.expert.guess import guessed_state
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.state import State
from livingforest_engine.view import View, own_seat

LEAST_LOSS = 0.002
ERROR_WHEN_EVEN = 0.01  # the judge's own, in chance to win. It shrinks as the game is decided
LATE_ROUND = 20  # few games get so far, and from here a smaller search keeps the longest from costing much more
SECOND_LOOK = drawing.Care(depth=4, samples=160, tables=32)


class Verdict(NamedTuple):
    better: Sequence[Move]
    loss: float  # in chance to win
    reasons: Sequence[Reason]

    @property
    def missed_a_win(self) -> bool:
        return self.reasons[0].kind in ("wins", "should_win")


def judge(view: View, played: Sequence[Move]) -> Verdict | None:
    """`played` is one draw move or a whole action turn. None if it was sound."""
    state, rng = as_judged(view)
    haste = 1 if view["round"] < LATE_ROUND else 4
    if view["phase"] == "action":
        return _judge_actions(state, played, haste)
    return _judge_draw(state, own_seat(view), played[0], rng, haste)


def as_judged(view: View) -> tuple[State, Random]:
    rng = Random(0)
    return guessed_state(view, rng), rng


def best_turn(state: State, haste: int = 1) -> turns.Plan:
    """Hints ask for it too, of the same guess, so that a review never faults the action turn of a hint."""
    return turns.best_plan(state, Forecaster(expert.ACTION_BUDGET // haste))


def _judge_actions(state: State, played: Sequence[Move], haste: int) -> Verdict | None:
    best = best_turn(state, haste)
    search = turns.Search(state, Forecaster(), turns.NARROW)
    plans = [search.plan_of(moves) for moves in (best.moves, played)]
    if plans[0].state == plans[1].state:
        return None
    # The best of many plans is often one whose answer was missed, so a mistake must stand up to a second look.
    for width in (turns.NARROW, turns.MIDDLING)[: 1 if haste > 1 else None]:
        better, other = (Ending(plan, turns.after_replies(plan.state, search.judge, width)) for plan in plans)
        chances = [chance_of(search.answered(*ending).odds) for ending in (better, other)]
        verdict = Verdict(best.moves, chances[0] - chances[1], reasons.for_actions(search, better, other))
        if not _is_clear(*chances) and not (verdict.missed_a_win and verdict.loss > 0):
            return None
    return verdict


def _judge_draw(state: State, index: int, played: Move, rng: Random, haste: int) -> Verdict | None:
    moves = rules.legal_moves(state, index)
    if len(moves) == 1 or played == drawing.obvious_move(state.seats[index], moves):
        return None
    for care, budgets in ((drawing.CAREFUL, 1), (SECOND_LOOK, 3))[: 1 if haste > 1 else None]:
        chances = drawing.chances(state, index, moves, Forecaster(budgets * expert.DRAW_BUDGET), rng, care)
        better = max(chances, key=chances.__getitem__)
        if played not in chances or not _is_clear(chances[better], chances[played]):
            return None
        moves = [better, played]
    reason = reasons.for_drawing(state, index, Forecaster(), better, played)
    return Verdict([better], chances[better] - chances[played], [reason, *reasons.when_drawing(state, index)])


def _is_clear(better: float, played: float) -> bool:
    return better - played >= max(LEAST_LOSS, ERROR_WHEN_EVEN * 4 * played * (1 - played))
