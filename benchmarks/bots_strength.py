"""Win rates and thinking times: `python -m benchmarks.bots_strength expert,greedy expert,planter --games 200`.

Seats rotate, and the games are split evenly between the rule sets. No seed here is used in tuning.
"""

import argparse
import time
from random import Random
from statistics import mean, quantiles

from benchmarks.bots_styles import STYLES
from livingforest_engine import components as box
from livingforest_engine import sim
from livingforest_engine.bots import BOTS, Bot
from livingforest_engine.rules.moves import Move
from livingforest_engine.view import View

PLAYERS = BOTS | STYLES


def timed(bot: Bot, seconds: list[float]) -> Bot:
    def choose(view: View, moves: list[Move], rng: Random) -> Move:
        began = time.process_time()
        move = bot(view, moves, rng)
        seconds.append(time.process_time() - began)
        return move

    return choose


def play_match(names: list[str], games: int, seed: int) -> None:
    seconds: list[float] = []
    bots = [timed(PLAYERS[names[0]], seconds), *(PLAYERS[name] for name in names[1:])]
    each = games // len(box.RULE_SETS)
    tally, by_rules = sim.Tally(), []
    for number, rules in enumerate(box.RULE_SETS):
        part = sim.play_series(bots, rules, seed, range(number * each, (number + 1) * each))
        tally.add(part)
        by_rules.append(f"{rules} {part.wins[0]}")
    low, high = tally.interval(0)
    ways = ", ".join(f"{way} {sum(tally.ways[bot, way] for bot in range(len(bots)))}" for way in sim.WAYS)
    print(
        f"{','.join(names)}: the first won {tally.wins[0]} of {tally.games} ({', '.join(by_rules)});"
        f" 95% interval {low:.1%} to {high:.1%}; {tally.ties} ties\n"
        f"  wins of each: {', '.join(f'{name} {tally.wins[bot]}' for bot, name in enumerate(names))}\n"
        f"  all wins by way: {ways}\n"
        f"  its CPU ms a move: mean {1000 * mean(seconds):.1f},"
        f" 99th percentile {1000 * quantiles(seconds, n=100)[-1]:.0f}, most {1000 * max(seconds):.0f}",
        flush=True,
    )


def match(text: str) -> list[str]:
    names = text.split(",")
    if len(names) not in box.PLAYER_COUNTS or not PLAYERS.keys() >= set(names):
        raise argparse.ArgumentTypeError(f"name 2 to 4 of {', '.join(PLAYERS)}, joined by commas")
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="+", type=match)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for names in options.matches:
        play_match(names, options.games, options.seed)


if __name__ == "__main__":
    main()
