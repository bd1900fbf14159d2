"""What the players saw, and the checks that hold the service to it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from livingforest_engine import DamagedRecord, FailedVerification, Refusal, replay, verify
from livingforest_service.model.incoming_mail import ReplyToken
from livingforest_service.model.tables.turn_ids import between_turns, round_of
from tests.chaos.audit import Books

LONGEST_STALL_SECONDS = 15
DRAW_VERBS = ("draw", "stop", "dismiss")


class ShownLine(NamedTuple):
    """A line drawn ahead, as an answer showed it."""

    round: int
    moves: int  # the draws and dismissals that led to it
    cards: list[str]


@dataclass
class Seat:
    number: int | None = None
    acknowledged: list[str] = field(default_factory=list)  # by a 200, or by the listener's 250
    draws_unseen: bool = False  # a standing order draws, and nobody acknowledges those moves
    awaited_mails: list[tuple[str, str]] = field(default_factory=list)  # address and turn, left open until mailed
    ahead: dict[int, int] = field(default_factory=dict)  # places in `acknowledged`, and the rounds that they await
    lines_shown: list[ShownLine] = field(default_factory=list)


@dataclass
class Game:
    signs_of_life: list[float]  # each moment at which a player saw the game move
    id: str | None = None
    seed_hash: str | None = None
    seats: list[Seat] = field(default_factory=list)
    record: dict | None = None  # once it is over
    last_round: int = 0  # likewise


@dataclass
class History:
    games: list[Game] = field(default_factory=list)
    mails: list = field(default_factory=list)
    downtime: list[tuple[float, float]] = field(default_factory=list)  # while no process of some kind was up
    surprises: list[str] = field(default_factory=list)  # answers and logs that a sound service never gives
    refusals: list[str] = field(default_factory=list)  # of moves that the service had offered
    unavailable: list[str] = field(default_factory=list)  # the detail of each 503
    repeats: list[str] = field(default_factory=list)  # the key of each write that was sent again
    books: Books = field(default_factory=Books)  # once play has stopped

    def findings(self):
        """A line for each broken promise."""
        found = self.surprises + self.refusals + self.books.findings()
        mailed = set(map(turn_of, self.mails))
        for game in self.games:
            found += [f"game {game.id}: {fault}" for fault in self._faults_of(game, mailed)]
        return found + [f"the mail for {turn} came with several Message-IDs" for turn in self._renamed_mails()]

    def figures(self):
        seats = [seat for game in self.games for seat in game.seats]
        differences = [_difference(seat, game) for game in self.games if game.record for seat in game.seats]
        return {
            "games": len(self.games),
            "games ended": sum(game.record is not None for game in self.games),
            **self.books.figures(),
            "moves recorded": sum(len(game.record["moves"]) for game in self.games if game.record),
            "moves acknowledged": sum(len(seat.acknowledged) for seat in seats),
            "moves acknowledged ahead": sum(len(seat.ahead) for seat in seats),
            "lines shown ahead": sum(len(seat.lines_shown) for seat in seats),
            "moves lost": sum(lost for lost, _ in differences),
            "moves doubled": sum(extra for _, extra in differences),
            "writes sent again": len(set(self.repeats)),
            "turns that awaited their mail": sum(len(seat.awaited_mails) for seat in seats),
            "mails": len(self.mails),
            "mails repeated": len(self.mails) - len({str(mail["Message-ID"]) for mail in self.mails}),
            "seconds with a part missing": round(sum(end - start for start, end in self.downtime), 1),
            "longest stall in seconds": round(max(map(self.longest_stall, self.games), default=0), 1),
        }

    def longest_stall(self, game):
        """The longest silence, less its downtime. It adds up across faults: a new one does not reset it."""
        return max(
            (
                end - start - sum(max(0, min(end, back) - max(start, gone)) for gone, back in self.downtime)
                for start, end in pairwise(sorted(game.signs_of_life))
            ),
            default=0,
        )

    def _faults_of(self, game, mailed):
        if (stall := self.longest_stall(game)) > LONGEST_STALL_SECONDS:
            yield f"stalled for {stall:.1f} s"
        for address, turn in (awaited for seat in game.seats for awaited in seat.awaited_mails):
            if (address, game.id, turn) not in mailed:
                yield f"turn {turn} was never mailed to {address}"
        if game.record is None:
            yield "did not end"
            return
        try:
            replayed = verify(game.record, game.seed_hash)
        except (Refusal, DamagedRecord, FailedVerification) as error:
            yield f"its record does not verify: {error}"
        else:
            if replayed.phase != "over":
                yield "its record stops before the end"
            for seat in game.seats:
                yield from _changed_lines(seat, game)
        for seat in game.seats:
            acknowledged, recorded = _comparable(seat, game)
            if acknowledged != recorded:
                lost, extra = _difference(seat, game)
                what = f"lost {lost} and doubled {extra}" if lost or extra else "has reordered"
                yield f"seat {seat.number} {what} moves"

    def _renamed_mails(self):
        ids = defaultdict(set)
        for mail in filter(turn_of, self.mails):
            ids[turn_of(mail), str(mail["In-Reply-To"])].add(str(mail["Message-ID"]))
        return [turn for (turn, _), theirs in ids.items() if len(theirs) > 1]


def turn_of(mail):
    """The address, game and turn that a mail is about. An answer may stand in for a turn's own mail.

    One that shows a line drawn ahead may not, so its "4d6" stays apart from "4d".
    """
    token = ReplyToken.find(str(mail["Reply-To"]))
    if token and token.turn != between_turns(round_of(token.turn)):
        return str(mail["To"]), token.game, token.turn
    return None


def lines_in(record, number):
    """A seat's line after each of its draws and dismissals, by round."""
    lines = defaultdict(list)
    for game, (mover, move) in zip(islice(replay(record), 1, None), record["moves"], strict=True):
        if mover == number and move in ("draw", "dismiss"):
            lines[game.round].append(game.view(number)["seats"][number]["line"])
    return lines


def _changed_lines(seat, game):
    lines = lines_in(game.record, seat.number) if seat.lines_shown else {}
    for shown in seat.lines_shown:
        recorded = [[], *lines[shown.round]][shown.moves : shown.moves + 1]
        if shown.round <= game.last_round and recorded != [shown.cards]:
            yield f"seat {seat.number} was shown {shown.cards} ahead, which round {shown.round} does not have"


def _comparable(seat, game):
    """Moves made ahead of a round that never opened are in no record."""
    recorded = [move for number, move in game.record["moves"] if number == seat.number]
    due = [move for place, move in enumerate(seat.acknowledged) if seat.ahead.get(place, 0) <= game.last_round]
    return [
        [move for move in moves if not (seat.draws_unseen and move.startswith(DRAW_VERBS))] for moves in (due, recorded)
    ]


def _difference(seat, game):
    acknowledged, recorded = map(Counter, _comparable(seat, game))
    return (acknowledged - recorded).total(), (recorded - acknowledged).total()
