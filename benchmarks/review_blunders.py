"""Whether the review finds a planted blunder: `python -m benchmarks.review_blunders --games 30`.

Bots play until a blunder is possible. It is played in their place, and they then finish the game.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from itertools import count
from multiprocessing import Pool
from random import Random
from typing import NamedTuple

from benchmarks.bot_games import new_game, play_move, play_out
from livingforest_engine import Game, Move, rules
from livingforest_engine import components as box
from livingforest_engine.bots import BOTS
from livingforest_engine.reviewing import Reviewer
from livingforest_engine.rules.moves import DRAW, PASS, STOP
from livingforest_engine.rules.round_end import winners_now
from livingforest_engine.rules.state import Stage
from livingforest_engine.viewing import state_seen

TARGET = 0.9
NEEDLESS_RISK = 0.6


def win_passed_up(game: Game, seat: int) -> Move | None:
    """By the round's last player, for whom one action would win, and passing would not."""
    view = game.view(seat)
    if not view["action"] or view["action"]["used"] or (seat + 1) % len(game.players) != view["first"]:
        return None

    def wins(move: Move) -> bool:
        state = state_seen(view)
        rules.play(state, seat, move)
        return state.stage in (Stage.ACTION, Stage.ROUND_END) and winners_now(state) == [seat]

    return PASS if not wins(PASS) and any(map(wins, game.legal_moves(seat))) else None


def needless_draw(game: Game, seat: int) -> Move | None:
    """From round 3, where the player was going to stop, and no Fragment could undo a bust."""
    view, moves = game.view(seat), game.legal_moves(seat)
    if game.round < 3 or DRAW not in moves or view["you"]["odds"]["bust"] < NEEDLESS_RISK:
        return None
    is_saved = view["seats"][seat]["fragments"] and not box.RULE_SETS[view["rules"]].third_solitary_stays
    return DRAW if not is_saved and BOTS[game.players[seat]](view, moves, Random(0)) == STOP else None


BLUNDERS: dict[str, Callable[[Game, int], Move | None]] = {
    "a win passed up": win_passed_up,
    "a needless draw": needless_draw,
}


class Trial(NamedTuple):
    is_found: bool
    chance: int  # the blunderer's, in percent, when it was last forecast


def planted(blunder: str, bots: list[str], seed: str) -> tuple[Game, int] | None:
    """The finished game, and how many moves came before the blunder."""
    game, rng = new_game(bots, seed), Random(seed)
    for after in count():
        if not game.waiting_for:
            break
        seat = game.waiting_for[0]
        if move := BLUNDERS[blunder](game, seat):
            game.play(seat, move)
            return play_out(game, rng), after
        play_move(game, seat, rng)
    return None


def trial(blunder: str, bot: str, number: int) -> Trial:
    bots = [bot] * box.PLAYER_COUNTS[number % len(box.PLAYER_COUNTS)]
    attempts: Iterator[tuple[Game, int] | None] = (planted(blunder, bots, f"{number} {again}") for again in count())
    game, after = next(filter(None, attempts))
    record = game.record()
    findings, seat = Reviewer(record).findings(), record["moves"][after][0]
    chance = [point.percents[seat] for point in findings["points"] if point.after <= after][-1]
    return Trial(any(mistake.after == after for mistake in findings["mistakes"]), chance)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30, help="for each blunder and bot")
    parser.add_argument("--bots", nargs="+", choices=BOTS, default=["expert", "hard"])
    options, all_met = parser.parse_args(), True
    with Pool() as pool:
        for bot in options.bots:
            for blunder in BLUNDERS:
                trials = pool.starmap(trial, [(blunder, bot, number) for number in range(options.games)])
                missed = sorted(each.chance for each in trials if not each.is_found)
                all_met &= len(missed) <= (1 - TARGET) * len(trials) + 1e-9
                print(
                    f"{blunder} among {bot} bots: in the top three in {len(trials) - len(missed)} of {len(trials)}."
                    f" Where it was not, the player's chance stood at {missed}.",
                    flush=True,
                )
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
