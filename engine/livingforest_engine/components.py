"""What is in the box: cards, trees, the Circle and the forest board."""

import csv
import os
from typing import NamedTuple

ELEMENTS = ("sun", "water", "sprout", "wind", "flower")
SUN, WATER, SPROUT, WIND, FLOWER = range(5)
TILE_KINDS = ("tree", "fire", "flower")
PLAYER_COUNTS = (2, 3, 4)

VARAN = "varan"
TWICE = "twice"
VARANS = 23
FRAGMENTS = 20
ROW_SIZE = 4
MOST_FIRES = 7
FIRE_BY_PILE = (2, 3, 4)
SOLITARY_LIMIT = 3
WINNING_SCORE = 12
LAST_ROUND = 100


class Card(NamedTuple):
    name: str
    pile: str  # "start", "1", "2", "3" or "varan"
    cost: int
    solitary: int  # 1 for a solitary symbol, -1 for a gregarious one
    elements: tuple[int, ...]  # in the order of ELEMENTS


class Tree(NamedTuple):
    name: str
    cost: int
    elements: tuple[int, ...]
    copies: dict[int, int]  # by number of players


def _rows(name: str) -> list[dict[str, str]]:
    # Not importlib.resources, whose import alone would double the engine's.
    with open(os.path.join(os.path.dirname(__file__), "data", name), encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _elements(row: dict[str, str]) -> tuple[int, ...]:
    return tuple(int(row[element]) for element in ELEMENTS)


_SYMBOLS = {"solitary": 1, "gregarious": -1, "": 0}
CARDS = {
    row["name"]: Card(row["name"], row["pile"], int(row["cost"]), _SYMBOLS[row["symbol"]], _elements(row))
    for row in _rows("cards.csv")
}
TREES = {
    row["name"]: Tree(
        row["name"], int(row["cost"]), _elements(row), {n: int(row[f"copies_{n}p"]) for n in PLAYER_COUNTS}
    )
    for row in _rows("trees.csv")
}
STARTING_DECK, *PILES = (
    tuple(sorted(card.name for card in CARDS.values() if card.pile == pile)) for pile in ("start", "1", "2", "3")
)

ROCK_BONUSES = ("plant", "fragment", "attract", "fragment", "extinguish", "fragment") * 2
ROCKS = len(ROCK_BONUSES)

COLUMNS, ROWS = "abcde", "123"
CELLS = tuple(column + row for column in COLUMNS for row in ROWS)
START_CELL = "c2"
CORNER_CELLS = ("a1", "a3", "e1", "e3")
NEIGHBOURS = {
    cell: frozenset(
        other for other in CELLS if sum(abs(ord(a) - ord(b)) for a, b in zip(cell, other, strict=True)) == 1
    )
    for cell in CELLS
}


class ForestLine(NamedTuple):
    """A row or column that gives an element once all its cells are planted."""

    name: str
    cells: frozenset[str]  # without the starting tree's
    element: int
    amount: int


FOREST_LINES = tuple(
    ForestLine(name, frozenset(cell for cell in CELLS if name in cell) - {START_CELL}, element, amount)
    for name, element, amount in (("2", FLOWER, 2), ("b", WATER, 1), ("c", SUN, 1), ("d", WIND, 1))
)


class Corner(NamedTuple):
    fragments: int
    bonus: dict[str, int]  # the actions on offer, each with what it adds to its element


class RuleSet(NamedTuple):
    """All that the rule sets differ in."""

    name: str
    starting_rocks: dict[int, tuple[int, ...]]  # by number of players
    corners: dict[str, Corner]
    third_solitary_stays: bool  # a Fragment cannot dismiss it, unless it is a Varan


HOUSE = RuleSet(
    "house",
    starting_rocks={2: (0, 6), 3: (2, 6, 10), 4: (0, 3, 6, 9)},
    corners=dict.fromkeys(CORNER_CELLS, Corner(2, {"attract": 3, "extinguish": 2})),
    third_solitary_stays=True,
)
PRINTED = RuleSet(
    "printed",
    starting_rocks=HOUSE.starting_rocks | {4: (0, 6, 9, 3)},
    corners={
        "a1": Corner(0, {"attract": 3}),
        "a3": Corner(2, {}),
        "e1": Corner(2, {}),
        "e3": Corner(0, {"extinguish": 2}),
    },
    third_solitary_stays=False,
)
RULE_SETS = {rules.name: rules for rules in (HOUSE, PRINTED)}
RULE_SET_NAMES = tuple(RULE_SETS)
DEFAULT_RULES = HOUSE.name
