"""A finished game, step by step. A request plays its record once or twice, and none is longer than 100 rounds."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple, cast

from livingforest_engine import rules
from livingforest_engine.events import Event
from livingforest_engine.record import Script, read_script
from livingforest_engine.review import Mistake
from livingforest_engine.rules.refusals import Refusal
from livingforest_engine.rules.state import Stage, State
from livingforest_engine.view import View
from livingforest_engine.viewing import view_of
from livingforest_service.model.tables.views import record_for
from livingforest_service.usecases.games import Sight


class Past(NamedTuple):
    step: int
    last: int
    after: int  # the record's moves before this position
    view: View
    latest: list[Event]  # of this step alone
    round_starts: list[int]  # steps
    moves_before_rounds: list[int]
    scores: list[list[dict[str, int]]]  # by round, then seat, as each round closed
    risk: float = 0  # at a mistake, that its player's next card is a third solitary

    @property
    def is_back(self) -> bool:
        return self.step < self.last

    @property
    def round_before(self) -> int:
        return max((start for start in self.round_starts if start < self.step), default=0)

    @property
    def round_after(self) -> int:
        return min((start for start in self.round_starts if start > self.step), default=self.last)


def look_back(
    sight: Sight, wanted: int | None, after: int | None = None, mistake: Mistake | None = None
) -> Past | None:
    """The position after that many moves, or else the step wanted, or else the last.

    A mistake's is as its player saw it. None if the rules have been corrected since, and refuse the record.
    """
    steps: list[list[Event]] = []
    moves: list[int] = []
    starts: list[int] = []
    scores: dict[int, list[dict[str, int]]] = {}
    seen = None
    try:
        script = read_script(record_for(sight.table, sight.table.members[0], sight.log))
        for step, (played, state, events) in enumerate(_steps(script)):
            steps.append(events)
            moves.append(played)
            if state.stage is Stage.DRAW:
                starts.append(step)
            scores[state.round] = [seat.score() for seat in state.seats]
            if wanted is not None and step == max(wanted, 0) and state.stage is not Stage.OVER:
                seen = step, _named(view_of(state), sight.view)
    except Refusal:
        return None
    step, view = seen or (len(steps) - 1, sight.view)
    rounds = [moves[start] for start in starts]
    past = Past(step, len(steps) - 1, moves[step], view, steps[step], starts, rounds, list(scores.values()))
    if after is None or not 0 <= after < moves[-1]:
        return past
    state, step = _position(script, after), bisect_right(moves, after) - 1
    if mistake:
        own = view_of(state, mistake["seat"], sealed=sight.table.options.draws == "sealed")
        past = past._replace(risk=own["you"]["odds"]["bust"])
        view = cast(View, {key: value for key, value in own.items() if key != "you"})  # anyone may be looking
    else:
        view = view_of(state)
    return past._replace(step=step, after=after, view=_named(view, sight.view), latest=steps[step])


def _steps(script: Script) -> Iterator[tuple[int, State, list[Event]]]:
    """A round's draws are one step. Unlike the engine's `replay`, this stops before the Help Lines are cleared."""
    state = State.set_up(len(script.players), script.rules, script.deal)
    yield 0, state, state.take_events()
    events: list[Event] = []
    for played, (seat, move) in enumerate(script.moves, 1):
        is_action = state.stage is Stage.ACTION
        events += rules.play(state, seat, move)
        if is_action:
            yield played, state, events
            events = []
        if state.phase == "resolving":
            yield played, state, events + rules.resolve(state)
            events = []


def _position(script: Script, after: int) -> State:
    state = State.set_up(len(script.players), script.rules, script.deal)
    for seat, move in script.moves[:after]:
        rules.play(state, seat, move)
        rules.resolve(state)
    return state


def _named(view: View, final: View) -> View:
    for seat, ended in zip(view["seats"], final["seats"], strict=True):
        seat["name"] = ended["name"]
    view["your_turn"] = False
    return view
