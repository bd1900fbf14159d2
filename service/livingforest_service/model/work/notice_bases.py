"""What every notice must say of itself. notices.py has the notices, and usecases/notify.py sends them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, Self

from livingforest_engine.text.table import headline
from livingforest_service.letters.parts import Letter
from livingforest_service.letters.reader import Look, Reader
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import view_for
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Work


class Occasion(NamedTuple):
    """A notice about a game, at the moment when it would be sent."""

    work: Work
    table: Table
    member: Member
    user: User
    is_still_derived: bool  # whether owed.py gives this work for the table as it now stands


class Parent(NamedTuple):
    """The reply that a mail answers."""

    turn: str
    message_id: str


@dataclass(frozen=True)
class Notice(ABC):
    """Its fields are the facts that it is stored with. A new one needs a default."""

    kind: ClassVar[str]  # stored in the name of its work, so it never changes
    queue: ClassVar[str] = "notify"
    most_failures: ClassVar[int] = 700  # about a week of retries

    def looks(self) -> Sequence[Look]:
        """What its letter shows of the club."""
        return ()

    def stored(self) -> object:
        return {field.name: getattr(self, field.name) for field in fields(self)} or None

    @classmethod
    def from_stored(cls, stored: Any) -> Self:
        """Facts that a later release added are passed over, and stay in the store."""
        return cls(**{field.name: stored[field.name] for field in fields(cls) if field.name in (stored or {})})


class GameNotice(Notice):
    """To one player, about one game. It goes by mail, and to their webhook."""

    # An answer to the player's own mail goes by mail alone, even in quiet hours or with notices off.
    is_answer: ClassVar[bool] = False
    # Whether its letter shows an open turn, so that the turn needs no mail of its own.
    shows_turn: ClassVar[bool] = False
    # Whether a player needs it to go on, so that their clock stops while it cannot leave.
    stops_clock: ClassVar[bool] = False
    # Whether its mail has the game's review made, and waits a little for it.
    waits_for_review: ClassVar[bool] = False

    @abstractmethod
    def still_matters(self, occasion: Occasion) -> bool: ...

    @abstractmethod
    def limit(self, user: User, member: Member) -> Limit | None:
        """Needed if other people can cause the notice at will. An answer is counted when owed, any other when sent."""

    @abstractmethod
    def letter(self, reader: Reader) -> Letter: ...

    def in_one_line(self, occasion: Occasion) -> str:
        """For a webhook."""
        return headline(view_for(occasion.table, occasion.member))

    def parent(self) -> Parent | None:
        return None
