"""Bots against each other. A game's seed decides all of it: seats, deal, and each bot's random numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from random import Random

from livingforest_engine import components as box
from livingforest_engine import rules as rulebook
from livingforest_engine.bots import Bot
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.refusals import Refusal
from livingforest_engine.rules.state import State
from livingforest_engine.shuffle import SeededDeal, digest
from livingforest_engine.viewing import view_of

ON_POINTS = "points"  # The last round closed with nobody at a winning score.
WAYS = (*box.TILE_KINDS, ON_POINTS)
_EVERY_ROTATION = 12  # A multiple of each number of players.
_Z_95 = 1.959964


class BotFailed(Exception):
    """A bot's answer was refused, or it raised: then `refusal` is None, and `__cause__` is what it raised."""

    def __init__(self, bot: int, seed: int, round_number: int, refusal: Refusal | None) -> None:
        super().__init__(bot, seed, round_number, refusal)
        self.bot, self.seed, self.round, self.refusal = bot, seed, round_number, refusal


@dataclass
class Tally:
    """Results, by a bot's place in the list of bots. A shared win is a tie, and nobody's win."""

    games: int = 0
    ties: int = 0
    moves: int = 0
    rounds: int = 0
    wins: Counter[int] = field(default_factory=Counter)
    ways: Counter[tuple[int, str]] = field(default_factory=Counter)  # A win can come in two ways at once.

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.ties += other.ties
        self.moves += other.moves
        self.rounds += other.rounds
        self.wins += other.wins
        self.ways += other.ways

    def interval(self, bot: int) -> tuple[float, float]:
        """Wilson's 95% interval for the bot's share of wins."""
        wins, games, square = self.wins[bot], self.games, _Z_95**2
        middle, margin = wins + square / 2, _Z_95 * sqrt(wins * (games - wins) / games + square / 4)
        return max(0.0, (middle - margin) / (games + square)), min(1.0, (middle + margin) / (games + square))


def game_seed(seed: int, number: int) -> int:
    """The seed of a series' game, counted from 0.

    The first has the series' own, so that any game can be repeated as a series of one. The others lie far from it,
    so that the series of seeds 1 and 2 share no games, and each moves the bots on by one seat.
    """
    leap = int(digest(f"series:{seed}")[:10], 16) * _EVERY_ROTATION if number else 0
    return seed + leap + number


def play_series(bots: Sequence[Bot], rules: str, seed: int, numbers: range) -> Tally:
    """Play these games of a series. However it is split up, the tallies add up to the same."""
    tally = Tally()
    for number in numbers:
        _play_game(bots, rules, game_seed(seed, number), tally)
    return tally


def _play_game(bots: Sequence[Bot], rules: str, seed: int, tally: Tally) -> None:
    seated = [(seed + seat) % len(bots) for seat in range(len(bots))]
    rngs = [Random(f"{seed}:{seat}") for seat in range(len(bots))]
    state = State.set_up(len(bots), rules, SeededDeal.from_seed(str(seed)))
    while not state.winners:
        for seat in state.waiting_for:
            tally.moves += _turn(state, seat, rngs[seat], bots, seated[seat], seed)
        rulebook.resolve(state)
    tally.games += 1
    tally.rounds += state.round
    if len(state.winners) > 1:
        tally.ties += 1
        return
    (winner,) = state.winners
    reached = [kind for kind, score in state.seats[winner].score().items() if score >= box.WINNING_SCORE]
    tally.wins[seated[winner]] += 1
    tally.ways.update((seated[winner], way) for way in reached or [ON_POINTS])


def _turn(state: State, seat: int, rng: Random, bots: Sequence[Bot], bot: int, seed: int) -> int:
    """Play a seat's whole turn, and count its moves."""
    count = 0
    while moves := rulebook.legal_moves(state, seat):
        view = view_of(state, seat, sealed=True)
        try:
            answer = str(bots[bot](view, moves, rng))
        except (Exception, SystemExit) as error:
            raise BotFailed(bot, seed, state.round, None) from error
        try:
            rulebook.play(state, seat, Move.parse(answer))
        except Refusal as refusal:
            raise BotFailed(bot, seed, state.round, refusal) from None
        count += 1
    return count
