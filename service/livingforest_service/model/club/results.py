"""What a finished game comes to for each seat. It is worked out once, and kept with the table."""

from collections import defaultdict
from statistics import median
from typing import NamedTuple, cast

from livingforest_engine import components as box
from livingforest_engine.club import Way
from livingforest_engine.events import Event
from livingforest_engine.rules.history import move_of
from livingforest_engine.rules.moves import DRAW_VERBS
from livingforest_engine.rules.round_end import merit
from livingforest_engine.view import Forfeit
from livingforest_engine.view import SeatResult as ShownResult
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table

MOST_TURNS_PILOTED = 3


class SeatResult(NamedTuple):
    """Stored as a row, so a new field goes at the end."""

    place: int  # those who are level share the higher one, but whoever forfeits has the last
    forfeit: Forfeit | None
    seconds_to_move: int | None
    rating_before: int | None = None
    rating_after: int | None = None

    def unrated(self) -> "SeatResult":
        return self._replace(rating_before=None, rating_after=None)

    def as_shown(self) -> ShownResult:
        before, after = self.rating_before, self.rating_after
        return {"place": self.place, "forfeit": self.forfeit, "rating_before": before, "rating_after": after}


class _Turn(NamedTuple):
    round: int
    seat: int
    is_drawing: bool


def results_of(table: Table) -> list[SeatResult]:
    return [SeatResult(*row[: len(SeatResult._fields)]) for row in table.results]


def forfeits_of(table: Table) -> list[int]:
    return [seat for seat, result in enumerate(results_of(table)) if result.forfeit]


def worked_out(table: Table, log: list[Event]) -> list[SeatResult]:
    """Without the ratings, which depend on other games."""
    waits, by_bot = _turns_in(log)
    forfeits = [
        _forfeit(table, member, sum(turn.seat == seat for turn in by_bot)) for seat, member in enumerate(table.members)
    ]
    merits = [merit(seat.score()) for seat in table.game.seats]
    rivals = [each for each, forfeit in zip(merits, forfeits, strict=True) if not forfeit]
    own_waits = {turn: seconds for turn, seconds in waits.items() if turn not in by_bot}
    return [
        SeatResult(
            len(merits) if forfeit else 1 + sum(rival > own for rival in rivals), forfeit, _usual(seat, own_waits)
        )
        for seat, (own, forfeit) in enumerate(zip(merits, forfeits, strict=True))
    ]


def way_of_winning(table: Table, seat: int) -> Way:
    """Of a seat that is first."""
    score = table.game.seats[seat].score()
    best = max(box.TILE_KINDS, key=score.__getitem__)
    if seat not in table.game.winners:
        return "forfeit"
    return cast(Way, best) if score[best] >= box.WINNING_SCORE else "sum"


def _forfeit(table: Table, member: Member, turns_by_bot: int) -> Forfeit | None:
    if member.left or (member.bot and table.is_contest):  # a deleted player's seat is simply a bot's
        return "left"
    return "autopilot" if table.is_contest and turns_by_bot > MOST_TURNS_PILOTED else None


def _turns_in(log: list[Event]) -> tuple[dict[_Turn, int], set[_Turn]]:
    """For how long the table waited for each turn, if the log has times, and the turns in which a bot stood in."""
    waits, by_bot = {}, set()
    opened = latest = acting = None
    for event in log:
        seat, at = event["seat"], event.get("logged")
        if event["type"] == "round_began":
            opened = at
        elif event["type"] == "revealed":
            latest, acting = at, None
        elif seat is not None and (move := move_of(event)):
            turn = _Turn(event["round"], seat, move.verb in DRAW_VERBS)
            if not turn.is_drawing and seat != acting:
                opened, acting = latest, seat
            if opened is not None and at is not None:
                waits[turn] = max(at - opened, 0)
            if event.get("by_bot"):
                by_bot.add(turn)
            latest = at
    return waits, by_bot


def _usual(seat: int, waits: dict[_Turn, int]) -> int | None:
    """By the longer wait of each round, since a standing order often plays the other turn at once."""
    by_round: defaultdict[int, int] = defaultdict(int)
    for turn, seconds in waits.items():
        if turn.seat == seat:
            by_round[turn.round] = max(by_round[turn.round], seconds)
    return int(median(by_round.values())) if by_round else None
