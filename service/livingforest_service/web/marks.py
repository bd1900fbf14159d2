"""The pieces that a turn's actions use, so that a page can mark them on the table."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from livingforest_engine import rules
from livingforest_engine.events import Event
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.refusals import Refusal
from livingforest_engine.view import View
from livingforest_engine.viewing import state_seen


@dataclass(slots=True)
class Marks:
    seat: int | None = None  # who acts
    cards: list[str] = field(default_factory=list)
    trees: dict[str, str] = field(default_factory=dict)  # by cell
    fires: list[int] = field(default_factory=list)
    rocks: list[int] = field(default_factory=list)
    tiles: list[tuple[int, str]] = field(default_factory=list)  # whose, and of which kind
    fragments: int = 0

    def has_fire(self, fires: list[int], place: int) -> bool:
        """Of equal Fires, only as many as are put out."""
        return fires[: place + 1].count(fires[place]) <= self.fires.count(fires[place])


def marks_of(view: View, moves: Iterable[str]) -> Marks:
    """They are played on a copy, since only the rules know where a move lands and whom it robs. Draws mark nothing."""
    if view["phase"] != "action":
        return Marks()
    state = state_seen(view)
    seat = state.turn.seat
    marks, events = Marks(seat), list[Event]()
    with suppress(Refusal):  # a stored review can outlive a rule
        for move in moves:
            events += rules.play(state, seat, Move.parse(move))
    for event in events:
        if event["type"] == "attracted":
            marks.cards += event["cards"]
        elif event["type"] == "planted":
            marks.trees[event["cell"]] = event["tree"]
        elif event["type"] == "extinguished":
            marks.fires += event["fires"]
        elif event["type"] == "moved":
            marks.rocks.append(event["rock"])
        elif event["type"] == "stole":
            marks.tiles.append((event["victim"], event["kind"]))
        elif event["type"] == "took_fragment":
            marks.fragments += 1
    return marks
