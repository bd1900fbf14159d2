"""What the seat to act can afford and where it can go."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from livingforest_engine import components as box
from livingforest_engine.rules.state import Seat, State

T = TypeVar("T")

REGULAR_ACTIONS = ("fragment", "attract", "extinguish", "plant", "move")
ELEMENT_OF = {"attract": box.SUN, "extinguish": box.WATER, "plant": box.SPROUT, "move": box.WIND}
_CARD_COSTS = {name: card.cost for name, card in box.CARDS.items()}
_TREE_COSTS = {name: tree.cost for name, tree in box.TREES.items()}


class Journey(NamedTuple):
    rock: int
    victims: list[int]  # one entry for each steal owed, in the order jumped


def budget(state: State, verb: str) -> int:
    """The total of the action's element, with what a corner's bonus adds."""
    return state.seats[state.turn.seat].elements[ELEMENT_OF[verb]] + state.turn.bonus.get(verb, 0)


def open_actions(state: State) -> list[str]:
    """The actions that the turn allows now, affordable or not."""
    turn = state.turn
    if turn.bonus:
        return list(turn.bonus)
    if turn.steals or not turn.left:
        return []
    if not turn.used or box.TWICE in state.seats[turn.seat].forest.values():
        return list(REGULAR_ACTIONS)
    return [verb for verb in REGULAR_ACTIONS if verb not in turn.used]


def has_use(state: State, verb: str) -> bool:
    if verb == "fragment":
        return state.fragments > 0
    if verb == "attract":
        return bool(cards_within(state))
    if verb == "extinguish":
        return bool(state.fires) and state.fires[0] <= budget(state, verb)
    if verb == "plant":
        return bool(trees_within(state)) and len(state.seats[state.turn.seat].forest) < len(box.CELLS) - 1
    return budget(state, verb) > 0


def cards_within(state: State) -> list[str]:
    """The reserve cards that are affordable on their own."""
    sun = budget(state, "attract")
    return [name for row in state.reserve for name in row if _CARD_COSTS[name] <= sun]


def dearest_cards_within(state: State) -> list[str]:
    return sorted(cards_within(state), key=lambda name: -_CARD_COSTS[name])


def trees_within(state: State) -> list[str]:
    sprout = budget(state, "plant")
    return [name for name, copies in state.trees.items() if _TREE_COSTS[name] <= sprout and copies]


def free_cells(seat: Seat) -> list[str]:
    planted = (box.START_CELL, *seat.forest)
    beside: set[str] = set()
    for cell in planted:
        beside |= box.NEIGHBOURS[cell]
    return sorted(beside.difference(planted))


def card_sets(state: State) -> list[tuple[str, ...]]:
    names = sorted(cards_within(state))
    return _sets_within(names, [_CARD_COSTS[name] for name in names], budget(state, "attract"))


def fire_sets(state: State) -> list[tuple[int, ...]]:
    return list(_fire_sets(tuple(state.fires), min(budget(state, "extinguish"), sum(state.fires))))


def most_fires(state: State) -> tuple[int, ...]:
    """As many tiles as the water allows, then the highest sum. Empty if none is affordable."""
    return max(fire_sets(state), key=lambda fires: (len(fires), sum(fires)), default=())


def journey(state: State, steps: int) -> Journey:
    """Where `steps` steps take the seat to act, and whom it robs on the way."""
    mover = state.turn.seat
    holders = {seat.rock: index for index, seat in enumerate(state.seats) if index != mover}
    rock = state.seats[mover].rock
    victims: list[int] = []
    for _ in range(steps):
        rock = (rock + 1) % box.ROCKS
        while rock in holders:
            jumped = holders[rock]
            if victims.count(jumped) < sum(state.seats[jumped].tiles.values()):
                victims.append(jumped)
            rock = (rock + 1) % box.ROCKS
    return Journey(rock, victims)


def stealable(state: State) -> list[str]:
    return [kind for kind, count in state.seats[state.turn.steals[0]].tiles.items() if count]


@cache  # The centre can hold only 120 different sets of Fires.
def _fire_sets(fires: tuple[int, ...], water: int) -> tuple[tuple[int, ...], ...]:
    return tuple(_sets_within(fires, fires, water))


def _sets_within(items: Sequence[T], costs: Sequence[int], most: int) -> list[tuple[T, ...]]:
    """Every set of one or more items that costs at most `most`. Equal items give equal sets, listed once."""
    left_after: dict[tuple[T, ...], int] = {(): most}
    for item, cost in zip(items, costs, strict=True):
        for chosen, left in list(left_after.items()):
            if cost <= left:
                left_after[*chosen, item] = left - cost
    return list(left_after)[1:]
