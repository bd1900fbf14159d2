"""What follows the last action turn: the end of the game, or Onibi's attacks and a new round."""

from collections import Counter
from collections.abc import Mapping, Sequence

from livingforest_engine import components as box
from livingforest_engine.rules.state import Stage, State


def close_round(state: State) -> None:
    if winners := winners_now(state):
        state.winners = winners
        state.stage = Stage.OVER
        state.log({"type": "game_over", "round": state.round, "seat": None, "winners": winners[:]})
        return
    attack_players(state)
    open_next_round(state)


def open_next_round(state: State) -> None:
    if kindled := new_fires(state.fires, state.attracted):
        state.fires = sorted(state.fires + kindled)
        state.log({"type": "fires_kindled", "round": state.round, "seat": None, "fires": kindled})
    state.attracted = [0, 0, 0]
    state.refill_reserve()
    for seat in state.seats:
        seat.discard += seat.line
        seat.line = []
        seat.closed = False
        seat.recount()
    state.first = (state.first + 1) % len(state.seats)
    state.round += 1
    state.open_round()


def winners_now(state: State) -> list[int]:
    """Who would win if the round closed now. Empty if the game would go on."""
    scores = [seat.score().values() for seat in state.seats]
    contenders = [index for index, score in enumerate(scores) if max(score) >= box.WINNING_SCORE]
    if not contenders and state.round >= box.LAST_ROUND:
        contenders = list(range(len(scores)))
    best = max((sum(scores[index]) for index in contenders), default=0)
    return [index for index in contenders if sum(scores[index]) == best]


def merit(score: Mapping[str, int]) -> tuple[bool, int]:
    """Of a final score, for the places after the first too: a 12 comes before any sum, and then the higher sum."""
    return max(score.values()) >= box.WINNING_SCORE, sum(score.values())


def is_exposed(water: int, fires: Sequence[int]) -> bool:
    return bool(fires) and water < sum(fires)


def new_fires(fires: Sequence[int], attracted: Sequence[int]) -> list[int]:
    """The Fires that join the centre, given how many cards were attracted from each pile."""
    kindled = [value for value, count in zip(box.FIRE_BY_PILE, attracted, strict=True) for _ in range(count)]
    return kindled[: box.MOST_FIRES - len(fires)] if fires or kindled else [box.FIRE_BY_PILE[0]]


def varans_due(state: State) -> dict[int, int]:
    """By seat, in turn order. A short supply is dealt round one at a time."""
    exposed = [index for index in state.turn_order() if is_exposed(state.seats[index].elements[box.WATER], state.fires)]
    return Counter((exposed * len(state.fires))[: state.varans])


def attack_players(state: State) -> None:
    for index, count in varans_due(state).items():
        state.varans -= count
        state.seats[index].discard += [box.VARAN] * count
        state.log({"type": "took_varans", "round": state.round, "seat": index, "count": count})
