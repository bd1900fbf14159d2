"""A seat's next round, seen before it opens: whether it may look, and what the others could still change."""

from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.rules import draw, round_end
from livingforest_engine.rules.state import Stage, State
from livingforest_engine.view import Unknown


class Foresight(NamedTuple):
    """Only the one seat of `state` is true to the round as it will open, and only but for what is `unknown`."""

    state: State
    unknown: frozenset[Unknown]

    def knows_next_cards(self, seat: int) -> bool:
        """Varans join the discards, so they matter only to a draw from an empty deck."""
        own = self.state.seats[seat]
        return bool(own.deck or draw.why_no_draw(own)) or "varans" not in self.unknown


def has_acted(state: State, seat: int) -> bool:
    """Whether the seat's action turn of this round is over, or was skipped."""
    return state.stage is Stage.ROUND_END or (state.stage is Stage.ACTION and acts_before(state, seat, state.turn.seat))


def acts_before(state: State, seat: int, other: int) -> bool:
    return (seat - state.first) % len(state.seats) < (other - state.first) % len(state.seats)


def is_last_round(state: State) -> bool:
    """Whether it is certain already. Until all have acted, a score of 12 can still be stolen from."""
    return state.round >= box.LAST_ROUND or (state.stage is Stage.ROUND_END and bool(round_end.winners_now(state)))


def foresee(state: State, seat: int) -> Foresight:
    """For a seat that has acted, from a position that nobody else can take back."""
    coming = state.copy()
    unknown: set[Unknown] = set()
    if state.stage is Stage.ROUND_END:
        round_end.attack_players(coming)
    else:
        unknown.add("fires")
        # Until the attack the Fires can only grow fewer, so whoever is safe stays safe.
        if state.varans and round_end.is_exposed(state.seats[seat].elements[box.WATER], state.fires):
            unknown.add("varans")
    round_end.open_next_round(coming)
    coming.take_events()
    return Foresight(coming, frozenset(unknown))
