"""The review of a record, a decision at a time, so that a worker can lay it aside. docs/bots.md has the method."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from livingforest_engine import rules
from livingforest_engine.advice.chances import chances
from livingforest_engine.advice.findings import Draft, Findings, Mistake, Point
from livingforest_engine.advice.judging import judge
from livingforest_engine.game import replay
from livingforest_engine.record import Record, read_script
from livingforest_engine.rules.moves import DRAW_VERBS, Move
from livingforest_engine.rules.state import Stage, State
from livingforest_engine.view import View
from livingforest_engine.viewing import view_of

# These two keep a stored review within 2 KB, however long its game.
MISTAKES_EACH = 3
MOST_POINTS = 64
EVEN_RISK = 50  # percent


class _Decision(NamedTuple):
    after: int
    seat: int
    view: View
    played: list[Move]  # one draw move, or a whole action turn


class _Moment(NamedTuple):
    after: int
    round: int
    state: State  # at the start of an action turn, or after the round's last
    is_reveal: bool


class Reviewer:
    """Raises DamagedRecord or IllegalMove, as `replay` does. A record that ends early is reviewed as far as it goes."""

    def __init__(self, record: Record, draft: Draft | None = None) -> None:
        for _ in replay(record):  # for its refusals, which are in words
            pass
        self._decisions, self._moments = _read_game(record)
        self._seats = range(len(record["players"]))
        self.total = len(self._decisions)
        self.done = draft["done"] if draft else 0
        start = Point(0, 1, _percents([1 / len(self._seats) for _ in self._seats]))
        self._points = [Point(*row) for row in draft["points"]] if draft else [start]
        self._mistakes = [Mistake.read(row) for row in draft["mistakes"]] if draft else []
        self._lost = draft["lost"][:] if draft else [0.0 for _ in self._seats]
        self._lost_drawing = draft["lost_drawing"][:] if draft else [0.0 for _ in self._seats]

    def step(self) -> None:
        """Judge the next decision. That takes at most about as long as a move of `expert` takes, twice."""
        after, seat, view, played = self._decisions[self.done]
        self.done += 1
        self._forecast(after + len(played))
        if verdict := judge(view, played):
            self._lost[seat] += verdict.loss
            self._lost_drawing[seat] += verdict.loss * (view["phase"] == "draw")
            moves, better = ("; ".join(map(str, each)) for each in (played, verdict.better))
            loss = max(round(verdict.loss, 3), 0.001)
            self._note(Mistake(after, view["round"], seat, moves, better, loss, list(verdict.reasons)))

    def draft(self) -> Draft:
        return {
            "done": self.done,
            "total": self.total,
            "points": self._points[:],
            "mistakes": self._mistakes[:],
            "lost": self._lost[:],
            "lost_drawing": self._lost_drawing[:],
        }

    def findings(self) -> Findings:
        """Judges whatever is left first."""
        while self.done < self.total:
            self.step()
        points = self.points()
        return {
            "points": _thinned(points),
            "mistakes": sorted(self._mistakes, key=lambda mistake: -mistake.loss),
            "lost": [round(each, 2) for each in self._lost],
            "luck": [round(self._luck(seat, points), 2) + 0.0 for seat in self._seats],  # which is never -0.0
        }

    def points(self) -> list[Point]:
        """The chances at the start, at each reveal and after each action turn. They need no decision judged."""
        self._forecast(inf)
        return self._points[:]

    def _forecast(self, up_to: float) -> None:
        for moment in self._moments[len(self._points) - 1 :]:
            if moment.after <= up_to:
                self._points.append(Point(moment.after, moment.round, _percents(chances(moment.state))))

    def _luck(self, seat: int, points: list[Point]) -> float:
        """How the reveals moved its chance. A line drawn badly is no bad luck, and no good luck for the others."""
        steps = zip(self._moments, pairwise(point.percents[seat] for point in points), strict=True)
        swing = sum(after - before for moment, (before, after) in steps if moment.is_reveal) / 100
        own = self._lost_drawing[seat]
        return swing + own - (sum(self._lost_drawing) - own) / (len(self._seats) - 1)

    def _note(self, mistake: Mistake) -> None:
        self._mistakes.append(mistake)
        own = [each for each in self._mistakes if each.seat == mistake.seat]
        if len(own) > MISTAKES_EACH:
            self._mistakes.remove(least_telling(own))


def least_telling(mistakes: Sequence[Mistake]) -> Mistake:
    """By cost, but a player looks for a plain blunder in their review even if it lost them little."""
    by_cost = sorted(mistakes, key=lambda each: -each.loss)
    wins_passed_up = [each for each in by_cost if each.reasons[0].kind == "wins"]
    rash_draws = [each for each in by_cost if each.reasons[0].kind == "risk" and each.reasons[0].number > EVEN_RISK]
    return max(by_cost, key=[*wins_passed_up, by_cost[0], *rash_draws[:1], *by_cost].index)


def _read_game(record: Record) -> tuple[list[_Decision], list[_Moment]]:
    script, is_sealed = read_script(record), record.get("options", {}).get("draws") != "open"
    state = State.set_up(len(script.players), script.rules, script.deal)
    decisions, moments = list[_Decision](), list[_Moment]()
    under_way: _Decision | None = None
    for after, (seat, move) in enumerate(script.moves):
        under_way = under_way or _Decision(after, seat, view_of(state, seat, sealed=is_sealed), [])
        under_way.played.append(move)
        rules.play(state, seat, move)
        if state.stage is Stage.ACTION and state.turn.seat == seat:
            continue
        decisions.append(under_way)
        under_way = None
        if state.stage is Stage.DRAW:
            continue
        if state.stage is Stage.REVEAL:
            rules.reveal(state)
        standing = state.copy()
        rules.resolve(state)
        moments.append(_Moment(after + 1, state.round, standing, move.verb in DRAW_VERBS))
    return decisions, moments


def _percents(shares: Sequence[float]) -> list[int]:
    """They add up to 100."""
    percents = [int(100 * share) for share in shares]
    shortest = sorted(range(len(shares)), key=lambda seat: percents[seat] - 100 * shares[seat])
    for seat in shortest[: 100 - sum(percents)]:
        percents[seat] += 1
    return percents


def _thinned(points: list[Point]) -> list[Point]:
    """Drops the points that a line between their neighbours would miss least."""
    points = points[:]

    def bend(place: int) -> int:
        before, here, after = (point.percents for point in points[place - 1 : place + 2])
        return max(abs(2 * middle - left - right) for left, middle, right in zip(before, here, after, strict=True))

    while len(points) > MOST_POINTS:
        del points[min(range(1, len(points) - 1), key=bend)]
    return points
