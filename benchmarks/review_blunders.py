"""Whether the review finds a planted blunder: `python -m benchmarks.review_blunders --games 30`.

Bots play a game, which is then taken back to where a blunder was possible. It is played, and the bots finish again.
"""

import argparse
import sys
from collections.abc import Callable
from itertools import count, islice
from multiprocessing import Pool
from random import Random
from typing import NamedTuple

from benchmarks.bot_games import new_game, play_out
from livingforest_engine import Game, Move, replay
from livingforest_engine import components as box
from livingforest_engine.bots import BOTS
from livingforest_engine.reviewing import Reviewer
from livingforest_engine.rules.moves import DRAW, PASS

TARGET = 0.9
NEEDLESS_RISK = 0.6


def wins_to_pass_up(game: Game) -> list[int]:
    """The start of the winner's last turn, if that is what took them to 12."""
    record = game.record()
    for after, (position, (seat, _)) in enumerate(zip(replay(record), record["moves"], strict=False)):
        if (position.round, position.phase, [seat]) == (game.round, "action", game.winners):
            return [after] if max(position.view()["seats"][seat]["score"].values()) < box.WINNING_SCORE else []
    return []


def stops_at_high_risk(game: Game) -> list[int]:
    """Where no Fragment could have undone a bust."""
    record, found = game.record(), []
    for after, (position, (seat, move)) in enumerate(zip(replay(record), record["moves"], strict=False)):
        if move == "stop" and DRAW in position.legal_moves(seat):
            view = position.view(seat)
            is_covered = view["seats"][seat]["fragments"] and not box.RULE_SETS[view["rules"]].third_solitary_stays
            if view["you"]["odds"]["bust"] >= NEEDLESS_RISK and not is_covered:
                found.append(after)
    return found


class Blunder(NamedTuple):
    places: Callable[[Game], list[int]]  # each as the number of moves before it
    move: Move


BLUNDERS = {"a win passed up": Blunder(wins_to_pass_up, PASS), "a needless draw": Blunder(stops_at_high_risk, DRAW)}


class Trial(NamedTuple):
    is_found: bool
    chance: int  # the blunderer's, in percent, when it was last forecast


def planted(blunder: Blunder, bots: list[str], seed: str) -> tuple[Game, int] | None:
    """The finished game, and how many moves came before the blunder."""
    rng = Random(seed)
    clean, game = play_out(new_game(bots, seed), rng), new_game(bots, seed)
    if not (places := blunder.places(clean)):
        return None
    after, moves = rng.choice(places), clean.record()["moves"]
    for seat, move in islice(moves, after):
        game.play(seat, move)
    game.play(moves[after][0], blunder.move)
    return play_out(game, rng), after


def trial(blunder: str, bot: str, number: int, series: str = "check") -> Trial:
    bots = [bot] * box.PLAYER_COUNTS[number % len(box.PLAYER_COUNTS)]
    attempts = (planted(BLUNDERS[blunder], bots, f"{series} {number} {again}") for again in count())
    game, after = next(filter(None, attempts))
    record = game.record()
    findings, seat = Reviewer(record).findings(), record["moves"][after][0]
    chance = [point.percents[seat] for point in findings["points"] if point.after <= after][-1]
    return Trial(any(mistake.after == after for mistake in findings["mistakes"]), chance)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30, help="for each blunder")
    parser.add_argument("--bot", choices=BOTS, default="expert", help="which plays all the other moves")
    options, all_met = parser.parse_args(), True
    with Pool() as pool:
        for blunder in BLUNDERS:
            trials = pool.starmap(trial, [(blunder, options.bot, number) for number in range(options.games)], 1)
            missed = sorted(each.chance for each in trials if not each.is_found)
            found = len(trials) - len(missed)
            all_met &= found / len(trials) >= TARGET
            print(
                f"{blunder} among {options.bot} bots: in the top three in {found} of {len(trials)}."
                f" Where it was not, the player's chance stood at {missed}.",
                flush=True,
            )
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
