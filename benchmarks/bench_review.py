"""A review's CPU time, against that of a game between `expert` bots at a table of the same size.

The games reviewed are between `easy` bots: the longest that a level plays, and with the most mistakes to look at twice.
"""

import sys
import time
from itertools import count
from random import Random

from benchmarks.bot_games import new_game, play_out
from benchmarks.pairs import FEWEST_PAIRS, Comparison, compare, report
from livingforest_engine import components as box
from livingforest_engine.reviewing import Reviewer

TARGET = 3


def cost(players: int) -> Comparison:
    seeds = (f"cost {number}" for number in count())
    records = [play_out(new_game(["easy"] * players, next(seeds)), Random(0)).record() for _ in range(FEWEST_PAIRS + 1)]
    return compare(
        f"A review of {players} players",
        lambda: Reviewer(records.pop()).findings(),
        lambda: play_out(new_game(["expert"] * players, next(seeds)), Random(0)),
        target=TARGET,
        pairs=FEWEST_PAIRS,
        clock=time.process_time,
    )


if __name__ == "__main__":
    sys.exit(report([cost(players) for players in box.PLAYER_COUNTS]))
