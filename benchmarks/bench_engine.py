"""Moves a CPU second in random self-play, against python-chess's. Both list the legal moves before every move."""

import sys
import time
from functools import partial
from random import Random
from statistics import median

import chess

from benchmarks.pairs import compare, report
from livingforest_engine import Game

MOVES = 10_000
PLAYERS = ["winter", "spring"]
LONGEST_CHESS_GAME = 300  # Cheaper for the baseline than asking `is_game_over` at every move.


def forest(rng: Random) -> None:
    """Through the public `Game`, as a program that plays against itself would."""
    game = Game(PLAYERS, seed=rng.getrandbits(64))
    for _ in range(MOVES):
        if not (waiting := game.waiting_for):
            game = Game(PLAYERS, seed=rng.getrandbits(64))
            waiting = game.waiting_for
        game.play(waiting[0], rng.choice(game.legal_moves(waiting[0])))


def python_chess(rng: Random) -> None:
    board = chess.Board()
    for _ in range(MOVES):
        while board.ply() >= LONGEST_CHESS_GAME or not (moves := list(board.legal_moves)):
            board = chess.Board()
        board.push(rng.choice(moves))


def main() -> int:
    subject, baseline = partial(forest, Random(0)), partial(python_chess, Random(0))
    comparison = compare(f"{MOVES:,} moves, in CPU time", subject, baseline, target=1 / 2.5, clock=time.process_time)
    ours, theirs = (MOVES / median(seconds) for seconds in zip(*comparison.seconds, strict=True))
    print(f"Moves a CPU second: {ours:,.0f}, against {theirs:,.0f} for python-chess {chess.__version__}")
    return report([comparison])


if __name__ == "__main__":
    sys.exit(main())
