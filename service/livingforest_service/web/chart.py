"""Where things stand on the chart of the chances. It is drawn at a phone's width, so a unit is a pixel there."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from livingforest_engine.review import Mistake, Review

WIDTH, LEFT, RIGHT = 340, 38, 326
PLOT_HEIGHT, AXIS_HEIGHT = 140, 24
PIN, PIN_GAP = 44, 3  # a thumb's width
PINS_IN_A_ROW = WIDTH // (PIN + PIN_GAP)
LABEL_WIDTH = 20


class Pin(NamedTuple):
    """A mistake's link. Mistakes can lie too close for a thumb, so each stands beside the plot, on a thread."""

    mistake: Mistake
    x: float  # of its centre
    y: float
    on_line: tuple[float, float]


class Chart:
    def __init__(self, review: Review, round_starts: Sequence[int]) -> None:
        """`round_starts` count moves, as `after` does."""
        self._points, self._round_starts = review["chances"], round_starts
        self._afters = [point["after"] for point in self._points]
        mistakes = sorted(review["mistakes"], key=lambda mistake: mistake["after"])
        above, below = (mistakes, []) if len(mistakes) <= PINS_IN_A_ROW else (mistakes[::2], mistakes[1::2])
        self.top = 14 + PIN * bool(above)
        self.bottom = self.top + PLOT_HEIGHT
        self.height = self.bottom + AXIS_HEIGHT + (PIN + PIN_GAP) * bool(below)
        pins = self._row(above, PIN / 2) + self._row(below, self.height - PIN / 2)
        self.pins = sorted(pins, key=lambda pin: pin.mistake["after"])

    def x(self, after: int) -> float:
        """Points are evenly spaced, or the many moves of the draws would crowd out the actions."""
        place, onward = self._among_points(after)
        return round(LEFT + (RIGHT - LEFT) * (place + onward) / (len(self._points) - 1), 1)

    def y(self, chance: float) -> float:
        return round(self.bottom - PLOT_HEIGHT * chance, 1)

    def line(self, seat: int) -> list[tuple[float, float]]:
        return [(self.x(point["after"]), self.y(point["chances"][seat])) for point in self._points]

    def rounds(self) -> list[tuple[int, float, float]]:
        """The number, start and middle of each round that has room for a label."""
        labelled: list[tuple[int, float, float]] = []
        for number, (start, end) in enumerate(pairwise([*map(self.x, self._round_starts), RIGHT]), 1):
            middle = round((start + end) / 2, 1)
            if not labelled or middle - labelled[-1][2] >= LABEL_WIDTH:
                labelled.append((number, start, middle))
        return labelled

    def _among_points(self, after: int) -> tuple[int, float]:
        """The point before, and the share of the way to the next."""
        place = min(bisect_right(self._afters, after), len(self._afters) - 1) - 1
        before, following = self._afters[place : place + 2]
        return place, (after - before) / (following - before)

    def _on_line(self, mistake: Mistake) -> tuple[float, float]:
        place, onward = self._among_points(mistake["after"])
        before, following = (point["chances"][mistake["seat"]] for point in self._points[place : place + 2])
        return self.x(mistake["after"]), self.y(before + onward * (following - before))

    def _row(self, mistakes: list[Mistake], y: float) -> list[Pin]:
        places = _spread([self.x(mistake["after"]) for mistake in mistakes])
        return [Pin(mistake, x, y, self._on_line(mistake)) for mistake, x in zip(mistakes, places, strict=True)]


def _spread(wanted: list[float]) -> list[float]:
    """In order, and pushed apart until no two pins touch and all are inside the chart."""
    places = wanted[:]
    for index in range(1, len(places)):
        places[index] = max(places[index], places[index - 1] + PIN + PIN_GAP)
    limit = WIDTH - PIN / 2
    for index in reversed(range(len(places))):
        places[index] = round(min(places[index], limit), 1)
        limit = places[index] - PIN - PIN_GAP
    return places
