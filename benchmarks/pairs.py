"""Timing against a baseline in interleaved pairs, so that a busy machine slows both alike."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median, quantiles
from typing import NamedTuple

FEWEST_PAIRS = 7

Task = Callable[[], object]
Measure = Callable[[], float]  # sets itself up, and gives the seconds that count
Clock = Callable[[], float]


class Comparison(NamedTuple):
    name: str
    target: float  # the highest ratio that passes
    seconds: list[tuple[float, float]]  # the subject's and the baseline's, for each pair

    @property
    def ratios(self) -> list[float]:
        return [subject / baseline for subject, baseline in self.seconds]

    @property
    def is_met(self) -> bool:
        return median(self.ratios) <= self.target

    def __str__(self) -> str:
        subject, baseline = (1000 * median(times) for times in zip(*self.seconds, strict=True))
        low, middle, high = quantiles(self.ratios)
        verdict = f" Target {self.target:.3g}: {'met' if self.is_met else 'MISSED'}"
        return (
            f"{self.name}: {middle:.2f} times the baseline (quartiles {low:.2f} to {high:.2f}; {subject:.3g} ms against"
            f" {baseline:.3g} ms; {len(self.seconds)} pairs).{verdict}"
        )


def compare(
    name: str, subject: Task, baseline: Task, *, target: float, pairs: int = 21, clock: Clock = time.perf_counter
) -> Comparison:
    """Time two tasks from start to end."""
    measures = (partial(_timed, task, clock) for task in (subject, baseline))
    return compare_measures(name, *measures, target=target, pairs=pairs)


def compare_measures(name: str, subject: Measure, baseline: Measure, *, target: float, pairs: int = 21) -> Comparison:
    """Each runs once uncounted, to warm caches. The two then take turns to go first."""
    if pairs < FEWEST_PAIRS:
        raise ValueError(f"A median needs at least {FEWEST_PAIRS} pairs.")
    subject()
    baseline()
    seconds = []
    for number in range(pairs):
        taken = {measure: measure() for measure in ((subject, baseline) if number % 2 else (baseline, subject))}
        seconds.append((taken[subject], taken[baseline]))
    return Comparison(name, target, seconds)


def report(comparisons: Sequence[Comparison]) -> int:
    """Print the results, and return an exit code: 1 if a target was missed."""
    print(*comparisons, sep="\n")
    return 0 if all(comparison.is_met for comparison in comparisons) else 1


def _timed(task: Task, clock: Clock) -> float:
    began = clock()
    task()
    return clock() - began
