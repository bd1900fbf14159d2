"""The whole position, hidden cards included, and its set-up."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.events import Event, RulesEvent
from livingforest_engine.shuffle import Deal
from livingforest_engine.view import Phase


class Stage(StrEnum):
    DRAW = "draw"
    REVEAL = "reveal"
    ACTION = "action"
    ROUND_END = "round_end"
    OVER = "over"


_PHASES: dict[Stage, Phase] = {
    Stage.DRAW: "draw",
    Stage.REVEAL: "resolving",
    Stage.ACTION: "action",
    Stage.ROUND_END: "resolving",
    Stage.OVER: "over",
}


def _gifts(elements: tuple[int, ...]) -> list[tuple[int, int]]:
    """Each element that a card or tree changes, with the amount. Most leave the rest alone."""
    return [(element, amount) for element, amount in enumerate(elements) if amount]


_CARD_GIFTS = {name: _gifts(card.elements) for name, card in box.CARDS.items()}
_TREE_GIFTS = {name: _gifts(tree.elements) for name, tree in box.TREES.items()}


def forest_elements(forest: dict[str, str]) -> list[int]:
    totals = [0] * len(box.ELEMENTS)
    for tree in forest.values():
        for element, amount in _TREE_GIFTS[tree]:
            totals[element] += amount
    planted = forest.keys()
    for line in box.FOREST_LINES:
        if planted >= line.cells:
            totals[line.element] += line.amount
    return totals


@dataclass(slots=True)
class Seat:
    rock: int
    deck: list[str]  # top last
    discard: list[str] = field(default_factory=list)
    line: list[str] = field(default_factory=list)
    forest: dict[str, str] = field(default_factory=dict)
    tiles: dict[str, int] = field(default_factory=lambda: dict.fromkeys(box.TILE_KINDS, 1))
    fragments: int = 0
    extinguished: int = 0
    shuffles: int = 1
    known: int = 0  # how many cards on top of the deck its owner put there
    closed: bool = False
    just_drew: bool = False
    # Totals over the line and the forest, kept up to date since every move reads them.
    solitary: int = 0
    elements: list[int] = field(default_factory=lambda: [0] * len(box.ELEMENTS))

    def recount(self) -> None:
        self.solitary = 0
        self.elements = forest_elements(self.forest)
        for name in self.line:
            self.count_card(name)

    def count_card(self, name: str) -> None:
        self.solitary += box.CARDS[name].solitary
        for element, amount in _CARD_GIFTS[name]:
            self.elements[element] += amount

    def score(self) -> dict[str, int]:
        return {
            "tree": len(set(self.forest.values())) + 1 + self.tiles["tree"],
            "fire": self.extinguished + self.tiles["fire"],
            "flower": self.elements[box.FLOWER] + self.tiles["flower"],
        }

    def copy(self) -> "Seat":
        return Seat(
            self.rock, self.deck[:], self.discard[:], self.line[:], self.forest.copy(), self.tiles.copy(),
            self.fragments, self.extinguished, self.shuffles, self.known, self.closed, self.just_drew,
            self.solitary, self.elements[:],
        )  # fmt: skip


@dataclass(slots=True)
class ActionTurn:
    seat: int = 0
    left: int = 0
    used: list[str] = field(default_factory=list)
    bonus: dict[str, int] = field(default_factory=dict)
    steals: list[int] = field(default_factory=list)

    def copy(self) -> "ActionTurn":
        return ActionTurn(self.seat, self.left, self.used[:], self.bonus.copy(), self.steals[:])


class Opening(NamedTuple):
    """What drawing changes, as the round began: all that others see of it while draws are sealed."""

    fragments: int
    varans: int
    seats: list[tuple[int, list[str], int]]  # each seat's deck size, discard pile and Fragments


@dataclass(slots=True)
class State:
    rules: box.RuleSet
    deal: Deal
    seats: list[Seat]
    piles: list[list[str]]  # top first
    reserve: list[list[str]]
    trees: dict[str, int]
    fires: list[int] = field(default_factory=lambda: [2])  # sorted
    fragments: int = box.FRAGMENTS
    varans: int = box.VARANS
    attracted: list[int] = field(default_factory=lambda: [0, 0, 0])  # this round, by pile
    round: int = 1
    first: int = 0
    stage: Stage = Stage.DRAW
    turn: ActionTurn = field(default_factory=ActionTurn)
    winners: list[int] = field(default_factory=list)
    opening: Opening | None = None  # set from the start of a round until its reveal
    events: list[Event] = field(default_factory=list, compare=False)

    @classmethod
    def set_up(cls, players: int, rule_set: str, deal: Deal) -> "State":
        rules = box.RULE_SETS[rule_set]
        seats = [
            Seat(rock, deal.deck(seat, 0, box.STARTING_DECK)[::-1])
            for seat, rock in enumerate(rules.starting_rocks[players])
        ]
        trees = {name: tree.copies[players] for name, tree in box.TREES.items()}
        state = cls(rules, deal, seats, deal.piles(), [[], [], []], trees)
        state.refill_reserve()
        state.open_round()
        return state

    @property
    def resolving(self) -> bool:
        return _PHASES[self.stage] == "resolving"

    @property
    def phase(self) -> Phase:
        return _PHASES[self.stage]

    @property
    def waiting_for(self) -> list[int]:
        phase = _PHASES[self.stage]
        if phase == "draw":
            return [index for index, seat in enumerate(self.seats) if not seat.closed]
        return [self.turn.seat] if phase == "action" else []

    def turn_order(self) -> list[int]:
        return [*range(self.first, len(self.seats)), *range(self.first)]

    def refill_reserve(self) -> None:
        for row, pile in zip(self.reserve, self.piles, strict=True):
            gaps = box.ROW_SIZE - len(row)
            if gaps:
                row[:] = sorted(row + pile[:gaps])
                del pile[:gaps]

    def open_round(self) -> None:
        self.stage = Stage.DRAW
        seats = [(len(seat.deck), seat.discard[:], seat.fragments) for seat in self.seats]
        self.opening = Opening(self.fragments, self.varans, seats)
        self.log({"type": "round_began", "round": self.round, "seat": self.first})

    def log(self, event: RulesEvent) -> None:
        self.events.append(event)

    def take_events(self) -> list[Event]:
        events, self.events = self.events, []
        return events

    def copy(self) -> "State":
        return State(
            self.rules, self.deal, [seat.copy() for seat in self.seats], [pile[:] for pile in self.piles],
            [row[:] for row in self.reserve], self.trees.copy(), self.fires[:], self.fragments, self.varans,
            self.attracted[:], self.round, self.first, self.stage, self.turn.copy(), self.winners[:], self.opening,
        )  # fmt: skip
