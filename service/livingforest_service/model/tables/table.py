"""A table: who sits at it, the game on it, and whose turn is open."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict, cast

from livingforest_engine import rules, snapshot
from livingforest_engine.events import Event, Person, PersonEvent, PersonEventType
from livingforest_engine.orders.run import Run
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.state import Stage, State
from livingforest_engine.snapshot import Snapshot
from livingforest_engine.view import Phase
from livingforest_service.errors import Problem
from livingforest_service.model.names import FORMER_PLAYER
from livingforest_service.model.stored import NOT_STORED, Stored
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.turn_ids import is_action_turn, turn_id
from livingforest_service.model.work.names import Work
from livingforest_service.translation import _


@dataclass(slots=True)
class UndoPoint(Stored):
    """The start of the latest action turn, and its actions so far, each as its moves."""

    member: int
    turn: str
    snapshot: Snapshot
    actions: list[list[str]]
    undos: int = 0
    reopenings: int = 0


class FormerGuest(TypedDict):
    """Someone who has left the lobby, and whose name its log still holds."""

    number: int
    user: str | None
    was_unseated: bool  # by the host
    by_address: NotRequired[bool]  # they never joined, so the log may hold their address


@dataclass(slots=True)
class Table(Stored):
    id: str
    options: Options
    members: list[Member]  # in seat order once the game has begun
    seed: str
    created: float
    state: State | None = None
    cancelled: bool = False
    ended: float | None = None
    undo_point: UndoPoint | None = None
    rematch: str | None = None  # the id of the next game
    said: int = 0  # lines of chat, less any that format 1 logged without counting
    title: str | None = None
    titled_by: str | None = None  # an account, with which the title goes
    open_seats: int = 0  # for whoever has the table's link
    former: list[FormerGuest] = field(default_factory=list)
    renewed: float = 0  # when a seat last changed hands, which starts the lobby's time again
    rematch_askers: Sequence[int] = ()  # by number
    began: float | None = None  # format 1 did not keep it
    listed: bool = False  # any member may take an open seat
    season: str | None = None
    results: Sequence[Sequence[Any]] = ()  # a `club.results.SeatResult` for each seat, once the game has been counted
    # What has happened since loading. The commit carries these out, and does not store them with the table.
    new_events: list[Event] = field(default_factory=list, metadata=NOT_STORED)
    new_notices: list[tuple[Work, object]] = field(default_factory=list, metadata=NOT_STORED)  # with their facts
    took_risk: bool = field(default=False, metadata=NOT_STORED)
    forgetting: Sequence[int] = field(default=(), metadata=NOT_STORED)  # whose names and words leave the log

    @property
    def phase(self) -> Phase:
        if self.cancelled:
            return "cancelled"
        return self.state.phase if self.state else "lobby"

    @property
    def game(self) -> State:
        """The position of a game that has begun and was not cancelled."""
        if self.cancelled:
            raise Problem("game_over", _("This game was cancelled."))
        if self.state is None:
            raise Problem("not_your_turn", _("This game has not begun: not everyone has joined."))
        return self.state

    @property
    def is_uncounted(self) -> bool:
        """Whether it is over and has yet to be added to its players' records."""
        return self.ended is not None and not (self.results or self.cancelled)

    @property
    def is_contest(self) -> bool:
        """Whether more than this game hangs on it."""
        return self.options.rated or self.season is not None

    @property
    def names(self) -> list[str]:
        return [member.name for member in self.members]

    def member_for(self, user_id: str) -> Member:
        for member in self.members:
            if member.user == user_id:
                return member
        if any(guest["user"] == user_id for guest in self.former):
            raise no_longer_seated()
        raise no_such_game()

    def seats(self, user_id: str) -> bool:
        return any(member.user == user_id for member in self.members)

    @property
    def next_number(self) -> int:
        return len(self.members) + len(self.former)

    def has_number(self, number: int) -> bool:
        """A guest can leave a lobby while work for them is still owed."""
        return any(member.number == number for member in self.members)

    def user_numbered(self, number: int) -> str | None:
        """Also of someone who has left."""
        users = {guest["number"]: guest["user"] for guest in self.former}
        return (users | {member.number: member.user for member in self.members}).get(number)

    def numbered(self, number: int) -> Member:
        return next(member for member in self.members if member.number == number)

    def seat_of(self, member: Member) -> int:
        return [seated.number for seated in self.members].index(member.number)

    def position(self, member: Member, ago: int = 0) -> str:
        return f"{self.id}-{member.number}-{member.steps - ago}"

    def is_asked(self, member: Member) -> bool:
        """Whether the game is waiting for this person to decide."""
        return member.turn is not None and member.bot is None and not (member.standing_due or member.piloted)

    def turn_work(self, kind: str, member: Member) -> Work:
        return Work(kind, self.id, member.number, f"{member.turn}.{member.opened_at_step}")

    def can_undo(self, member: Member) -> bool:
        return self.may_undo(member) and not member.has_seen_ahead

    def other_who_may_undo(self, member: Member) -> int | None:
        """Their seat."""
        seats = (seat for seat, other in enumerate(self.members) if self.may_undo(other))
        return None if self.may_undo(member) else next(seats, None)

    def may_undo(self, member: Member) -> bool:
        """As far as the others can tell, who must not learn of a line drawn ahead."""
        point = self.undo_point
        return point is not None and point.member == member.number and bool(point.actions) and self.ended is None

    def refuse_if_ended(self) -> None:
        if self.cancelled or self.ended is not None:
            raise Problem("game_over", _("This game was cancelled.") if self.cancelled else _("This game is over."))

    @property
    def round(self) -> int:
        return self.state.round if self.state else 0

    def log(self, event: Event) -> None:
        """Add to the game's history. That mails nobody: work/notices.py does."""
        self.new_events.append(event)

    def person(self, member: Member) -> Person:
        """What each event about a person has."""
        seat = self.seat_of(member) if self.state else None
        return {"round": self.round, "seat": seat, "name": member.name, "member": member.number}

    def log_about(self, member: Member, what: PersonEventType) -> PersonEvent:
        event = cast(PersonEvent, {"type": what, **self.person(member)})
        self.log(event)
        return event

    def erase_forgotten(self, log: list[Event]) -> None:
        """By key and not by type, so that it also cleans the events of a later release."""
        if not self.forgetting:
            return
        blank = {"name": FORMER_PLAYER, "text": ""}
        for event in cast(list[dict[str, object]], log):
            if event.get("member") in self.forgetting:
                event.update({key: value for key, value in blank.items() if key in event})

    def play(self, member: Member, move: Move) -> None:
        """A bot's move, which nobody can take back."""
        for event in rules.play(self.game, self.seat_of(member), move):
            if member.left or member.piloted:
                event["by_bot"] = True
            self.log(event)
        self.undo_point = None
        member.steps += 1

    def run_for(self, member: Member) -> Run:
        """Draws change the table's position as they are run, and actions only once the run is adopted."""
        return Run(self.game, self.seat_of(member))

    def adopt(self, member: Member, run: Run) -> list[str]:
        if run.actions:
            self._keep_for_undo(member, run)
        if run.moves:
            member.steps += len(run.moves)
            self.state = run.state
            self.new_events += run.events
            self.took_risk |= run.took_risk
        return list(map(str, run.moves))

    def _keep_for_undo(self, member: Member, run: Run) -> None:
        point = self.undo_point
        if point is None or point.member != member.number:
            point = self.undo_point = UndoPoint(member.number, str(member.turn), snapshot.dump(self.game), [])
        for action in run.actions:
            if action[0].verb != "steal" or not point.actions:  # a steal is part of its move
                point.actions.append([])
            point.actions[-1] += map(str, action)

    def resolve(self) -> None:
        self.new_events += rules.resolve(self.game)
        self.undo_point = None

    def settle(self, now: float) -> None:
        """Bring the open turns up to date with the position. Every change ends with this."""
        state = None if self.cancelled else self.state
        waiting = state.waiting_for if state else []
        for seat, member in enumerate(self.members):
            turn = turn_id(state.round, is_acting=state.stage is Stage.ACTION) if state and seat in waiting else None
            if turn != member.turn:
                member.turn, member.dropped, member.told = turn, None, None
                member.standing_due = member.piloted = False
                if turn:
                    self._open_turn(member, now)
        if state and self.began is None and state.round == 1:
            self.began = now
        if self.ended is None and (self.cancelled or (state and state.stage is Stage.OVER)):
            self.ended = now
            for member in self.members:  # their digits would be a tenth of what is stored
                member.since, member.deadline, member.counted = 0, None, 0

    def _open_turn(self, member: Member, now: float) -> None:
        member.steps = member.opened_at_step = member.steps + 1
        member.since, member.counted, member.reminded = now, now + member.pause_left(now), False
        member.unsent_since = member.stopped = member.resend_at = member.returns = 0
        limit = self.options.seconds_a_turn
        member.deadline = limit and member.counted + limit
        if not member.bot:
            stored = member.action_plan if is_action_turn(member.turn) else member.draw_plan or member.auto
            member.standing_due = bool(stored)
            member.piloted = member.away_autopilot and member.away_until > now


def no_longer_seated() -> Problem:
    return Problem("not_found", _("You no longer have a seat at this table. Its host can invite you again."))


def no_such_game() -> Problem:
    """A stranger gets this too, and so cannot tell which games exist."""
    return Problem("not_found", _("You have no game with that id. Look for it in the list of your games."))
