"""A person or a bot at one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from livingforest_engine.view import Habit, Left, Unknown
from livingforest_service.model.stored import Stored
from livingforest_service.model.user import User


class Dropped(TypedDict):
    """Standing orders that failed when their turn came."""

    verb: str  # "auto" or "plan"
    orders: str
    refusal: dict[str, Any]  # from `Refusal.as_data`


class LineAhead(TypedDict):
    """The draws of the next round, made before it opens."""

    moves: list[str]
    waiting: str | None  # the orders that a pause has left for the round
    waits_for: Unknown | None


@dataclass(slots=True)
class Member(Stored):
    """Stored as a row, so a new field goes at the end."""

    number: int  # the place in the invitation, which is known from the start and never given to another; 0 is the host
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
    dropped: Dropped | None = None  # in the open turn
    wants_reveal: bool = False
    # The clock of the open turn, or else of the last one, which `undo` can reopen.
    deadline: float | None = None
    counted: float = 0  # downtime before this moment has been given back
    reminded: bool = False
    piloted: bool = False  # the autopilot plays the open turn
    timeouts: int = 0  # in a row
    nudged: float = 0
    left: Left | None = None
    away_until: float = 0
    away_autopilot: bool = False
    last_turn: str | None = None  # the latest in which the person sent moves themselves
    says: int = 0
    opened_at_step: int = 0  # tells a turn from the same one opened again after another's `undo`
    # The mail that the open turn, or the invitation, waits for.
    unsent_since: float = 0  # it cannot leave, and the clock is stopped
    stopped: float = 0  # the seconds given back for mail, which have a limit
    resend_at: float = 0  # it did not arrive, and goes again
    returns: int = 0  # how often it has come back in a report
    # How many of the table's lines of chat have been mailed, and had been before the latest mail that held any.
    heard: int = 0
    heard_before: int = 0
    mailed_at_step: int = 0  # the `opened_at_step` of a turn that was mailed while another's `undo` could close it
    declined: bool = False
    ahead: LineAhead | None = None
    draws_ahead: Habit | None = None
    plan_notes: Sequence[dict[str, Any]] = ()  # what a plan did while its player was not there, from `Refusal.as_data`
    waiting_from: str = "ahead"  # or `auto` or `plan`, whose removal takes the orders that wait in `ahead` with it
    by_link: bool = False  # they took an open seat, and may be a stranger to the others
    suspended: bool = False  # their account is
    lent: bool = False  # a bot has the seat only until that ends
    blocked: Sequence[str] = ()  # accounts that theirs has blocked
    last_said: int = 0  # the table's count of chat after their latest line
    script: bool = False

    @property
    def is_host(self) -> bool:
        return self.number == 0

    @property
    def has_seen_ahead(self) -> bool:
        return self.ahead is not None and bool(self.ahead["moves"])

    def pause_left(self, now: float) -> float:
        return 0 if self.away_autopilot else max(self.away_until - now, 0)

    def follow(self, user: User) -> None:
        """Copy what a table must know of an account, since a commit reads only the table."""
        self.name = user.name or self.name  # one that comes with `join` reaches the table first
        self.wants_reveal, self.script = bool(user.notices.get("reveal")), user.script


def name_as_seen(viewer: Member | None, name: str) -> str:
    """Someone invited by mail goes by their address until they have a name, and that is not for strangers."""
    return without_address(name) if viewer is None or viewer.by_link else name


def without_address(name: str) -> str:
    return f"{name[0]}…" if "@" in name else name
