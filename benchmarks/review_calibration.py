"""Whether the review's chances come true: `python -m benchmarks.review_calibration`.

All fitting uses the series `tuning`, that of the forecast from the scores alone too. Nothing is fitted to `check`.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from math import exp, log
from multiprocessing import Pool
from random import Random
from statistics import fmean, quantiles
from typing import NamedTuple

from benchmarks.bot_games import mixed_game
from livingforest_engine import replay
from livingforest_engine.advice.chances import TRUST_IN_STRENGTH
from livingforest_engine.reviewing import Reviewer

TENTHS = 10
TOLERANCE = 0.07
RESAMPLES = 1000


class Forecast(NamedTuple):
    """At one point of a game, by seat."""

    chances: list[float]
    scores: list[tuple[int, int]]  # the highest of the three, and their sum
    won: list[float]


Forecaster = Callable[[Forecast], Sequence[float]]


def forecasts(series: str, number: int) -> list[Forecast]:
    """Without the last point, which only repeats the result."""
    game = mixed_game(series, number)
    record = game.record()
    chances = {point.after: [percent / 100 for percent in point.percents] for point in Reviewer(record).points()[:-1]}
    won = [(seat in game.winners) / len(game.winners) for seat in range(len(game.players))]
    found = []
    for after, position in enumerate(replay(record)):
        if after in chances:
            scores = [seat["score"].values() for seat in position.view()["seats"]]
            found.append(Forecast(chances[after], [(max(score), sum(score)) for score in scores], won))
    return found


def softmax(strengths: Sequence[float]) -> list[float]:
    weights = [exp(strength - max(strengths)) for strength in strengths]
    return [weight / sum(weights) for weight in weights]


def by_scores(highest: float, total: float) -> Forecaster:
    return lambda forecast: softmax([highest * best + total * summed for best, summed in forecast.scores])


def tempered(factor: float) -> Forecaster:
    return lambda forecast: softmax([factor * log(max(chance, 0.003)) for chance in forecast.chances])


def brier(games: list[list[Forecast]], forecaster: Forecaster) -> float:
    """The mean squared error of a seat's chance."""
    pairs = (pair for game in games for each in game for pair in zip(forecaster(each), each.won, strict=True))
    return fmean((chance - won) ** 2 for chance, won in pairs)


def tallies(game: list[Forecast]) -> list[list[float]]:
    """For each tenth of the scale: how many chances fall in it, their sum, and the wins that followed."""
    rows = [[0.0, 0.0, 0.0] for _ in range(TENTHS)]
    for forecast in game:
        for chance, won in zip(forecast.chances, forecast.won, strict=True):
            row = rows[min(round(100 * chance) // TENTHS, TENTHS - 1)]
            row[:] = row[0] + 1, row[1] + chance, row[2] + won
    return rows


def print_table(games: list[list[Forecast]]) -> bool:
    by_game, rng, all_met = [tallies(game) for game in games], Random(0), True
    resamples = [rng.choices(by_game, k=len(by_game)) for _ in range(RESAMPLES)]

    def summed(sample: list[list[list[float]]], tenth: int) -> list[float]:
        return [sum(column) for column in zip(*(game[tenth] for game in sample), strict=True)]

    print("| Chance given | Forecasts | Their mean | Really won | 95% interval |")
    for tenth in range(TENTHS):
        count, given, won = summed(by_game, tenth)
        shares = [wins / total for total, _, wins in (summed(sample, tenth) for sample in resamples) if total]
        low, *_, high = quantiles(shares, n=40)
        is_met = abs(given - won) / count <= TOLERANCE or low <= given / count <= high
        all_met &= is_met
        print(
            f"| {10 * tenth} to {10 * tenth + 9 + (tenth == 9)}% | {count:,.0f} | {given / count:.1%}"
            f" | {won / count:.1%} | {low:.1%} to {high:.1%} |{'' if is_met else ' MISSED'}"
        )
    return all_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=360, help="of the series that is checked")
    parser.add_argument("--tuning-games", type=int, default=150)
    parser.add_argument("--fit", action="store_true", help="only find TRUST_IN_STRENGTH")
    options = parser.parse_args()
    with Pool() as pool:
        tuning = pool.starmap(forecasts, [("tuning", number) for number in range(options.tuning_games)])
        factor = min((step / 50 for step in range(25, 76)), key=lambda factor: brier(tuning, tempered(factor)))
        print(f"The best TRUST_IN_STRENGTH for the tuning games is {factor * TRUST_IN_STRENGTH:.2f}.", flush=True)
        if options.fit:
            return 0
        games = pool.starmap(forecasts, [("check", number) for number in range(options.games)])
    grid = [(highest / 20, total / 20) for highest in range(13) for total in range(9)]
    weights = min(grid, key=lambda weights: brier(tuning, by_scores(*weights)))
    is_met = print_table(games)
    print(
        f"Brier score over {len(games)} games: {brier(games, lambda forecast: forecast.chances):.3f}."
        f" From the scores alone, with weights {weights}: {brier(games, by_scores(*weights)):.3f}."
        f" With equal chances for all: {brier(games, by_scores(0, 0)):.3f}."
    )
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
