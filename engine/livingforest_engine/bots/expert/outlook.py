"""What a seat's cards, forest and rock promise for the rounds to come. A search asks often, so answers are cached."""

from functools import lru_cache
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.rules.state import forest_elements

SAFE_SOLITARY = box.SOLITARY_LIMIT - 1
_CACHED = 4096
_COLUMNS = {
    name: (*card.elements, card.solitary, name == box.VARAN, card.solitary < 0) for name, card in box.CARDS.items()
}


class Pile(NamedTuple):
    elements: list[int]
    solitary: int  # uncancelled
    varans: int
    gregarious: int


class Cards(NamedTuple):
    usual: list[float]  # the elements of an ordinary Help Line
    coming: list[float]  # and of next round's
    share: float  # of the cards, in an ordinary line
    varans: int
    gregarious: int


class Forest(NamedTuple):
    elements: list[int]
    kinds: frozenset[str]
    shape: tuple[int, ...]


class Road(NamedTuple):
    """The Circle ahead of a spirit, in steps."""

    to_plant: int
    to_extinguish: int
    to_attract: int
    jumps: list[tuple[int, int]]  # the steps needed and the seat jumped, nearest first


@lru_cache(_CACHED)
def cards(top: tuple[str, ...], deck: tuple[str, ...], used: tuple[str, ...], fragments: int) -> Cards:
    """Expected lines for a player who dismisses Varans and stops at two solitary symbols.

    `top` is drawn first, then `deck`, then `used` once it is shuffled.
    """
    known, *shuffled = piles = _pile(top), _pile(deck), _pile(used)
    varans = sum(pile.varans for pile in piles)
    dismissed = min(fragments / varans, 1) if varans else 0
    room = float(SAFE_SOLITARY - known.solitary)
    shares = []
    for pile in shuffled:
        solitary = pile.solitary - dismissed * pile.varans
        shares.append(1 if solitary < room > 0 else _share(room, solitary))
        room -= max(solitary, 0) if solitary >= room or room <= 0 else solitary
    share = _share(SAFE_SOLITARY, sum(pile.solitary for pile in piles) - dismissed * varans)
    by_element = list(zip(*(pile.elements for pile in piles), strict=True))
    usual = [share * sum(amounts) for amounts in by_element]
    coming = [first + shares[0] * second + shares[1] * third for first, second, third in by_element]
    return Cards(usual, coming, share, varans, sum(pile.gregarious for pile in piles))


def _share(room: float, solitary: float) -> float:
    """How much of a shuffled pile comes out before `room` solitary symbols have."""
    return min(room / max(solitary + 1, 1), 1) if room > 0 else 0


@lru_cache(_CACHED)
def _pile(names: tuple[str, ...]) -> Pile:
    if not names:
        return Pile([0] * len(box.ELEMENTS), 0, 0, 0)
    *elements, solitary, varans, gregarious = map(sum, zip(*map(_COLUMNS.__getitem__, names), strict=True))
    return Pile(elements, solitary, varans, gregarious)


@lru_cache(_CACHED)
def forest(planted: tuple[tuple[str, str], ...]) -> Forest:
    trees = dict(planted)
    corners = [cell for cell in box.CORNER_CELLS if cell not in trees]
    open_corners = sum(not box.NEIGHBOURS[cell].isdisjoint(trees) for cell in corners)
    row, *columns = (len(line.cells.difference(trees)) for line in box.FOREST_LINES)
    shape = (len(trees), len(corners), open_corners, open_corners > 0, row, columns.count(1))
    return Forest(forest_elements(trees), frozenset(trees.values()), shape)


@lru_cache(_CACHED)
def road(rocks: tuple[int, ...], index: int) -> Road:
    bonuses: list[str] = []
    jumps = []
    for distance in range(1, box.ROCKS + 1):
        rock = (rocks[index] + distance) % box.ROCKS
        if rock in rocks and rock != rocks[index]:
            jumps.append((len(bonuses) + 1, rocks.index(rock)))
        else:
            bonuses.append(box.ROCK_BONUSES[rock])
    plant, extinguish, attract = (
        bonuses.index(verb) + 1 if verb in bonuses else box.ROCKS for verb in ("plant", "extinguish", "attract")
    )
    return Road(plant, extinguish, attract, jumps)
