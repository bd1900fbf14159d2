"""Each seat's chance to win: `expert`'s judgement, tempered for tables where not everyone plays as it does."""

from collections.abc import Sequence
from math import exp, tanh

from livingforest_engine.bots.expert import turns
from livingforest_engine.bots.expert.judge import Judge, fitted_network
from livingforest_engine.rules.round_end import winners_now
from livingforest_engine.rules.state import Stage, State

# What a difference in strength counts for. `python -m benchmarks.review_calibration --fit` checks it.
TRUST_IN_STRENGTH = 0.9
UNLIMITED = 10**9  # as a budget, where the width of a search is what bounds it


class Forecaster(Judge):
    def __init__(self, budget: int = UNLIMITED) -> None:
        super().__init__(fitted_network(), budget)

    def strength(self, state: State, index: int, to_act: Sequence[int]) -> float:
        return TRUST_IN_STRENGTH * super().strength(state, index, to_act)


def chance_of(odds: float) -> float:
    return (1 + tanh(odds / 2)) / 2


def chances(state: State) -> list[float]:
    """By seat, at the start of an action turn or after the round's last.

    The round is played on, as it is when a decision is judged, so that the chances fall where a mistake was made.
    """
    forecaster, trust = Forecaster(), turns.TRUST_IN_REPLIES
    now = _as_it_stands(state, forecaster)
    if state.stage is not Stage.ACTION:
        return now
    later = _as_it_stands(turns.after_replies(state, forecaster, turns.NARROW), forecaster)
    return [before + trust * (after - before) for before, after in zip(now, later, strict=True)]


def _as_it_stands(state: State, forecaster: Forecaster) -> list[float]:
    seats, order = range(len(state.seats)), state.turn_order()
    to_act = order[order.index(state.turn.seat) :] if state.stage is Stage.ACTION else []
    if not to_act and (winners := winners_now(state)):
        return [(index in winners) / len(winners) for index in seats]
    strengths = [forecaster.strength(state, index, to_act) for index in seats]
    weights = [exp(strength - max(strengths)) for strength in strengths]
    return [weight / sum(weights) for weight in weights]
