"""The `greedy` bot: it rates each legal move by rules of thumb and plays the best, with no look-ahead."""

from collections.abc import Sequence
from operator import mul
from random import Random

from livingforest_engine import components as box
from livingforest_engine.odds import bust_chance
from livingforest_engine.rules import reach
from livingforest_engine.rules.moves import DISMISS, DRAW, STOP, Move
from livingforest_engine.rules.state import Seat, State
from livingforest_engine.view import View, own_seat
from livingforest_engine.viewing import state_seen

# Worths are in points: an early step towards one of the three scores is about 1.
FRAGMENT_WORTH = 0.3
SOLITARY_COST = 0.9
CORNER_WORTH = 0.8
WIN_WORTH = 20.0
RISK_TAKEN = 0.2
RISK_TAKEN_FOR_FLOWERS = 0.6


def choose(view: View, moves: list[Move], rng: Random) -> Move:
    return best_move(state_seen(view), own_seat(view), moves)


def best_move(state: State, index: int, moves: list[Move]) -> Move:
    if DRAW in moves or STOP in moves:
        return _drawing_move(state.seats[index], moves)
    return max(moves, key=_Rating(state, index).worth)


def cell_worth(seat: Seat, cell: str) -> float:
    """A corner is best, then a cell that fills a row or column, or opens the way to a corner."""
    if cell in box.CORNER_CELLS:
        return CORNER_WORTH
    lines = sum(
        0.2 * line.amount / len(line.cells - seat.forest.keys()) for line in box.FOREST_LINES if cell in line.cells
    )
    return lines + 0.15 * len(box.NEIGHBOURS[cell].intersection(box.CORNER_CELLS) - seat.forest.keys())


def _drawing_move(seat: Seat, moves: list[Move]) -> Move:
    if DISMISS in moves and (seat.line[-1] == box.VARAN or seat.solitary >= box.SOLITARY_LIMIT):
        return DISMISS
    if DRAW not in moves or STOP not in moves:
        return DRAW if DRAW in moves else STOP
    flowers = seat.score()["flower"]
    if flowers >= box.WINNING_SCORE:
        return STOP
    within_reach = flowers + _flowers(seat.deck or seat.discard) >= box.WINNING_SCORE
    return DRAW if bust_chance(seat) <= (RISK_TAKEN_FOR_FLOWERS if within_reach else RISK_TAKEN) else STOP


def _flowers(cards: Sequence[str]) -> int:
    return sum(box.CARDS[name].elements[box.FLOWER] for name in cards)


def _progress(seat: Seat) -> dict[str, float]:
    """The three scores, with the flowers that an ordinary Help Line would show in place of this round's."""
    score = seat.score()
    usual = score["flower"] - _flowers(seat.line) + 0.6 * _flowers(seat.deck + seat.discard + seat.line)
    return {**score, "flower": usual}


def _urgency(progress: float) -> float:
    """A point counts for more the nearer its score is to winning."""
    return 0.7 + 3 * (min(max(progress, 0), box.WINNING_SCORE) / box.WINNING_SCORE) ** 2


class _Rating:
    def __init__(self, state: State, index: int) -> None:
        self.state, self.seat = state, state.seats[index]
        self.rivals = [seat for seat in state.seats if seat is not self.seat]
        self.score = self.seat.score()
        self.urgency = {kind: _urgency(value) for kind, value in _progress(self.seat).items()}
        self.rival_fire = _urgency(max(rival.score()["fire"] for rival in self.rivals))
        tree, fire, flower = (self.urgency[kind] for kind in box.TILE_KINDS)
        self.element_worths = (0.1, 0.25 * fire, 0.22 * tree, 0.35, 0.45 * flower)
        self.card_worths = {name: self._card(name) for row in state.reserve for name in row}

    def worth(self, move: Move) -> float:
        match move.verb:
            case "attract":
                return sum(self.card_worths[name] for name in move.args)
            case "extinguish":
                return self._extinguishing(move.args)
            case "plant":
                return self._tree(move.args[0]) + cell_worth(self.seat, move.args[1])
            case "move":
                return self._journey(move.args[0])
            case "steal":
                return self._theft(self.state.turn.steals[0], move.args[0])
            case "fragment":
                return FRAGMENT_WORTH
        return -0.01 if move.verb == "pass" else 0

    def _points(self, kind: str, count: int) -> float:
        wins = self.score[kind] < box.WINNING_SCORE <= self.score[kind] + count
        return count * self.urgency[kind] + WIN_WORTH * wins

    def _elements(self, elements: Sequence[int]) -> float:
        return float(sum(map(mul, elements, self.element_worths)))

    def _card(self, name: str) -> float:
        # Each card attracted kindles a Fire, which a rival may be waiting for.
        kindling = 0.2 * max(self.rival_fire - self.urgency["fire"], 0)
        return self._elements(box.CARDS[name].elements) - SOLITARY_COST * box.CARDS[name].solitary - kindling

    def _extinguishing(self, fires: Sequence[int]) -> float:
        denied = 0.2 * self.rival_fire * len(fires)
        return self._points("fire", len(fires)) + denied + 0.01 * sum(fires)

    def _tree(self, name: str) -> float:
        is_new = name not in self.seat.forest.values()
        gift = 1.5 * is_new if name == box.TWICE else self._elements(box.TREES[name].elements)
        return gift + self._points("tree", is_new)

    def _theft(self, victim: int, kind: str) -> float:
        theirs = self.state.seats[victim].score()[kind]
        blocking = _urgency(theirs) / len(self.rivals) + WIN_WORTH * (theirs == box.WINNING_SCORE)
        return self._points(kind, 1) + blocking

    def _journey(self, steps: int) -> float:
        rock, victims = reach.journey(self.state, steps)
        loot = sum(
            max(self._theft(victim, kind) for kind, held in self.state.seats[victim].tiles.items() if held)
            for victim in victims
        )
        return loot + self._bonus(box.ROCK_BONUSES[rock])

    def _bonus(self, verb: str) -> float:
        if verb == "plant":
            return max(map(self._tree, reach.trees_within(self.state)), default=0)
        if verb == "extinguish":
            return self._extinguishing(reach.most_fires(self.state))
        if verb == "attract":
            return max((self.card_worths[name] for name in reach.cards_within(self.state)), default=0)
        return FRAGMENT_WORTH
