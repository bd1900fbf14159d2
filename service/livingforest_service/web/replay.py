"""A finished game, step by step. Each request plays its record once, and no record is longer than 100 rounds."""

from collections.abc import Iterator
from typing import NamedTuple

from livingforest_engine import rules
from livingforest_engine.events import Event
from livingforest_engine.record import Record, read_script
from livingforest_engine.rules.refusals import Refusal
from livingforest_engine.rules.state import Stage, State
from livingforest_engine.view import View
from livingforest_engine.viewing import view_of
from livingforest_service.model.tables.views import record_for
from livingforest_service.usecases.games import Sight


class Past(NamedTuple):
    step: int
    last: int
    view: View
    latest: list[Event]  # of this step alone
    round_starts: list[int]  # steps
    scores: list[list[dict[str, int]]]  # by round, then seat, as each round closed

    @property
    def is_back(self) -> bool:
        return self.step < self.last

    @property
    def round_before(self) -> int:
        return max((start for start in self.round_starts if start < self.step), default=0)

    @property
    def round_after(self) -> int:
        return min((start for start in self.round_starts if start > self.step), default=self.last)


def look_back(sight: Sight, wanted: int | None) -> Past | None:
    """The step wanted, or else the last. None if the rules have been corrected since, and refuse the record."""
    record = record_for(sight.table, sight.table.members[0], sight.log)
    steps: list[list[Event]] = []
    starts: list[int] = []
    scores: dict[int, list[dict[str, int]]] = {}
    seen = None
    try:
        for step, (state, events) in enumerate(_steps(record)):
            steps.append(events)
            if state.stage is Stage.DRAW:
                starts.append(step)
            scores[state.round] = [seat.score() for seat in state.seats]
            if wanted is not None and step == max(wanted, 0) and state.stage is not Stage.OVER:
                seen = step, _named(view_of(state), sight.view)
    except Refusal:
        return None
    step, view = seen or (len(steps) - 1, sight.view)
    return Past(step, len(steps) - 1, view, steps[step], starts, list(scores.values()))


def _steps(record: Record) -> Iterator[tuple[State, list[Event]]]:
    """A round's draws are one step. Unlike the engine's `replay`, this stops before the Help Lines are cleared."""
    script = read_script(record)
    state = State.set_up(len(script.players), script.rules, script.deal)
    yield state, state.take_events()
    events: list[Event] = []
    for seat, move in script.moves:
        is_action = state.stage is Stage.ACTION
        events += rules.play(state, seat, move)
        if is_action:
            yield state, events
            events = []
        if state.phase == "resolving":
            yield state, events + rules.resolve(state)
            events = []


def _named(view: View, final: View) -> View:
    for seat, ended in zip(view["seats"], final["seats"], strict=True):
        seat["name"] = ended["name"]
    view["your_turn"] = False
    return view
