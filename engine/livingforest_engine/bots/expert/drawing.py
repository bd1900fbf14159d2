"""Draw, dismiss or stop, by the expected chance to win over the cards that can come."""

from collections import Counter
from math import tanh
from random import Random
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.bots.expert.judge import Judge
from livingforest_engine.bots.expert.outlook import SAFE_SOLITARY
from livingforest_engine.odds import next_cards
from livingforest_engine.rules import draw
from livingforest_engine.rules.moves import DISMISS, DRAW, STOP, Move
from livingforest_engine.rules.state import Seat, State

_WORTH_DISMISSING = frozenset(name for name, card in box.CARDS.items() if card.solitary > 0 or min(card.elements) < 0)


class Care(NamedTuple):
    depth: int  # risky draws looked ahead
    samples: int  # of the draws that carry no risk
    tables: int  # samples of the rivals' lines


CAREFUL = Care(depth=4, samples=48, tables=12)


class _OverBudget(Exception):
    pass


def obvious_move(seat: Seat, moves: list[Move]) -> Move | None:
    if DISMISS in moves and seat.line[-1] in _WORTH_DISMISSING:
        return DISMISS if seat.line[-1] == box.VARAN else None
    if DRAW not in moves:
        return STOP
    # Even a safe card can take away the twelfth flower.
    return DRAW if seat.solitary < SAFE_SOLITARY and seat.score()["flower"] < box.WINNING_SCORE else None


def chances(state: State, index: int, moves: list[Move], judge: Judge, rng: Random, care: Care) -> dict[Move, float]:
    """The chance to win after each move, from the deepest look-ahead that fits the budget."""
    lookahead, seat = Lookahead(state, index, judge, rng, care), state.seats[index]
    found = {moves[0]: 0.0}
    try:
        for depth in range(1, care.depth + 1):
            found = {move: lookahead.after(move, seat, depth) for move in moves}
    except _OverBudget:
        pass
    return found


class Lookahead:
    def __init__(self, state: State, index: int, judge: Judge, rng: Random, care: Care) -> None:
        self.state, self.index, self.judge, self.care = state.copy(), index, judge, care
        self.order = state.turn_order()
        self.seed = rng.getrandbits(32)
        self.oppositions = [self._opposition(rng) for _ in range(care.tables)]
        self._known: dict[tuple[object, ...], float] = {}

    def after(self, move: Move, seat: Seat, depth: int) -> float:
        if move == STOP:
            return self.stopping(seat)
        if move == DISMISS:
            return self._going_on(_dismissing(seat), depth, self.care.samples)
        if seat.solitary < SAFE_SOLITARY:
            return self._going_on(seat, depth, self.care.samples)
        return self._risking(seat, depth)

    def _opposition(self, rng: Random) -> float:
        table = self.state.copy()
        table.seats = [seat if seat.closed and seat.line else _drawn_safely(seat, rng) for seat in table.seats]
        return self.judge.opposition(table, self.index, self.order)

    def stopping(self, seat: Seat) -> float:
        key = (seat.fragments, len(seat.deck), *sorted(seat.line))
        if self.judge.budget <= 0:
            raise _OverBudget
        if key in self._known:
            self.judge.budget -= 1  # reaching a line costs about as much as rating it
        else:
            self.state.seats[self.index] = seat
            strength = self.judge.strength(self.state, self.index, self.order)
            leads = [tanh((strength - opposition) / 2) for opposition in self.oppositions]
            self._known[key] = (1 + sum(leads) / len(leads)) / 2
        return self._known[key]

    def _going_on(self, seat: Seat, depth: int, samples: int) -> float:
        if draw.why_no_draw(seat):
            return self.stopping(seat)
        if seat.solitary < SAFE_SOLITARY:
            rng = Random(self.seed)  # the same shuffles for each choice, so that luck cancels out
            return sum([self.stopping(_drawn_safely(seat, rng)) for _ in range(samples)]) / samples
        return max(self.stopping(seat), self._risking(seat, depth)) if depth else self.stopping(seat)

    def _risking(self, seat: Seat, depth: int) -> float:
        cards, total = next_cards(seat), 0.0
        samples = self.care.samples // 6 + 1
        for card, copies in Counter(cards).items():
            drawn = seat.copy()
            _take(drawn, card)
            chance = self._going_on(drawn, depth - 1, samples)
            if card in _WORTH_DISMISSING and not draw.why_no_dismissal(self.state, drawn):
                chance = max(chance, self._going_on(_dismissing(drawn), depth - 1, samples))
            total += copies * chance
        return total / len(cards)


def _take(seat: Seat, card: str) -> None:
    if not seat.deck:
        seat.deck, seat.discard = seat.discard, []
    seat.deck.remove(card)
    seat.known = max(seat.known - 1, 0)
    seat.line.append(card)
    seat.count_card(card)
    seat.just_drew = True


def _dismissing(seat: Seat) -> Seat:
    seat = seat.copy()
    if (card := seat.line.pop()) != box.VARAN:
        seat.discard.append(card)
    seat.fragments -= 1
    seat.recount()
    return seat


def _drawn_safely(seat: Seat, rng: Random) -> Seat:
    """One way in which the line may go on to two solitary symbols, with Varans dismissed."""
    seat = seat.copy()
    while seat.solitary < SAFE_SOLITARY and (cards := seat.deck or seat.discard):
        _take(seat, cards[-1] if seat.known else cards[int(rng.random() * len(cards))])
        if seat.fragments and seat.line[-1] == box.VARAN:
            seat = _dismissing(seat)
    return seat
