"""A table: who sits at it, the game on it, and whose turn is open."""

from dataclasses import dataclass, field
from typing import Any

from livingforest_engine import rules, snapshot
from livingforest_engine.events import Event
from livingforest_engine.orders.run import Run
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.state import Stage, State
from livingforest_engine.snapshot import Snapshot
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.turn_ids import is_action_turn, turn_id
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Work
from livingforest_service.translation import _


@dataclass(slots=True)
class Member:
    """Stored as a row, so a new field goes at the end, with a default."""

    number: int  # the place in the invitation, which unlike the seat is known from the start; 0 is the host
    name: str
    user: str | None = None
    bot: str | None = None  # the kind of bot that plays this seat
    joined: bool = False
    entropy: str = ""
    own_entropy: bool = False
    steps: int = 0  # counts the seat's turns and moves, for its position
    turn: str | None = None  # the id of the open turn
    since: float = 0  # when that turn opened
    told: str | None = None  # a turn that the player already knows of, so that it needs no mail
    # Standing orders, in their English spelling.
    auto: str | None = None
    draw_plan: str | None = None
    action_plan: str | None = None
    standing_due: bool = False  # a worker is about to play them
    dropped: dict[str, Any] | None = None  # the ones that failed in the open turn, and the refusal
    wants_reveal: bool = False
    # The clock of the open turn, or else of the last one, which `undo` can reopen.
    deadline: float | None = None
    counted: float = 0  # downtime before this moment has been given back
    reminded: bool = False
    piloted: bool = False  # the autopilot plays the open turn
    timeouts: int = 0  # in a row
    nudged: float = 0
    left: str | None = None  # why a bot has a person's seat: "replaced" or "resigned"
    away_until: float = 0
    away_autopilot: bool = False
    last_turn: str | None = None  # the latest in which the person sent moves themselves
    says: int = 0
    opened_at_step: int = 0  # tells a turn from the same one opened again after another's `undo`

    def pause_left(self, now: float) -> float:
        return 0 if self.away_autopilot else max(self.away_until - now, 0)

    def follow(self, user: User) -> None:
        """Copy what a table must know of an account, since a commit reads only the table."""
        self.name = user.shown_name
        self.wants_reveal = bool(user.notices.get("reveal"))


@dataclass(slots=True)
class UndoPoint:
    """The start of the latest action turn, and its actions so far, each as its moves."""

    member: int
    turn: str
    snapshot: Snapshot
    actions: list[list[str]]
    undos: int = 0
    reopenings: int = 0


@dataclass(slots=True)
class Table:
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
    news: list[Event] = field(default_factory=list)  # events since loading, which the commit adds to the log
    outbox: list[tuple[Work, Any]] = field(default_factory=list)  # likewise, notices with their details
    forgetting: int | None = None  # likewise, the member whose name and words the commit takes out of the log

    @property
    def phase(self) -> str:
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
    def names(self) -> list[str]:
        return [member.name for member in self.members]

    def member_for(self, user_id: str) -> Member:
        for member in self.members:
            if member.user == user_id:
                return member
        raise no_such_game()

    def numbered(self, number: int) -> Member:
        return next(member for member in self.members if member.number == number)

    def seat_of(self, member: Member) -> int:
        return next(seat for seat, seated in enumerate(self.members) if seated is member)

    def position(self, member: Member) -> str:
        return f"{self.id}-{member.number}-{member.steps}"

    def is_asked(self, member: Member) -> bool:
        """Whether the game is waiting for this person to decide."""
        return member.turn is not None and member.bot is None and not (member.standing_due or member.piloted)

    def turn_work(self, kind: str, member: Member) -> Work:
        return Work(kind, self.id, member.number, f"{member.turn}.{member.opened_at_step}")

    def can_undo(self, member: Member) -> bool:
        point = self.undo_point
        return point is not None and point.member == member.number and bool(point.actions) and self.ended is None

    def refuse_if_ended(self) -> None:
        if self.cancelled or self.ended is not None:
            raise Problem("game_over", _("This game was cancelled.") if self.cancelled else _("This game is over."))

    def tell(self, kind: str, member: Member | None = None, /, **facts: Any) -> None:
        """An event about a person has their name, since the lobby has no seats, and their number, to forget them by."""
        seat = self.seat_of(member) if member and self.state else None
        who = {"name": member.name, "member": member.number} if member else {}
        self.news.append({"type": kind, "round": self.state.round if self.state else 0, "seat": seat, **who, **facts})

    def without_forgotten(self, log: list[Event]) -> list[Event]:
        if self.forgetting is None:
            return log
        blank = {"name": self.numbered(self.forgetting).name, "text": ""}
        return [
            {key: blank.get(key, value) for key, value in event.items()}
            if event.get("member") == self.forgetting
            else event
            for event in log
        ]

    def announce(self, kind: str, member: Member, /, **facts: Any) -> None:
        """An event that the other players should not have to wait for their turn to hear of."""
        self.tell(kind, member, **facts)
        for other in self.members:
            if other is not member and other.joined and not other.bot:
                self.send("news", other, self.news[-1])

    def send(self, kind: str, member: Member, details: Any = None) -> None:
        """A notice for this occasion, beside those that follow from the table's state."""
        self.outbox.append((Work(kind, self.id, member.number, f"{member.turn}.{tokens.new_id()}"), details))

    def play(self, member: Member, move: Move) -> None:
        """A bot's move, which nobody can take back."""
        self.news += rules.play(self.game, self.seat_of(member), move)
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
            self.news += run.events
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
        self.news += rules.resolve(self.game)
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
        if self.ended is None and (self.cancelled or (state and state.stage is Stage.OVER)):
            self.ended = now

    def _open_turn(self, member: Member, now: float) -> None:
        member.steps = member.opened_at_step = member.steps + 1
        member.since, member.counted, member.reminded = now, now + member.pause_left(now), False
        limit = self.options.seconds_a_turn
        member.deadline = limit and member.counted + limit
        if not member.bot:
            stored = member.action_plan if is_action_turn(member.turn) else member.draw_plan or member.auto
            member.standing_due = bool(stored)
            member.piloted = member.away_autopilot and member.away_until > now


def no_such_game() -> Problem:
    """A stranger gets this too, and so cannot tell which games exist."""
    return Problem("not_found", _("You have no game with that id. `forest games` lists yours."))
