"""Whole games between bots, as records, for the measurements of the review."""

from collections.abc import Sequence
from random import Random

from livingforest_engine import Game
from livingforest_engine import components as box
from livingforest_engine.bots import BOTS
from livingforest_engine.text.levels import LEVELS


def new_game(bots: Sequence[str], seed: str) -> Game:
    """Its players are named after their bots."""
    return Game(bots, rules=Random(seed).choice(box.RULE_SET_NAMES), seed=seed)


def play_move(game: Game, seat: int, rng: Random) -> None:
    game.play(seat, BOTS[game.players[seat]](game.view(seat), game.legal_moves(seat), rng))


def play_out(game: Game, rng: Random) -> Game:
    while game.waiting_for:
        play_move(game, game.waiting_for[0], rng)
    return game


def mixed_game(series: str, number: int) -> Game:
    """Tables of two, three and four take turns, and each seat's bot is drawn from the levels and `greedy`."""
    rng = Random(f"{series} {number}")
    bots = rng.choices((*LEVELS, "greedy"), k=box.PLAYER_COUNTS[number % len(box.PLAYER_COUNTS)])
    return play_out(new_game(bots, f"{series} {number}"), rng)
