"""The orders that are no moves. Each reads the words after its verb, and `str()` spells it in English again."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Self, get_args

from livingforest_engine.orders.club import Lobby as Lobby
from livingforest_engine.orders.club import Player as Player
from livingforest_engine.orders.club import Ratings as Ratings
from livingforest_engine.orders.club import Script as Script
from livingforest_engine.orders.club import Season as Season
from livingforest_engine.orders.club import Sit as Sit
from livingforest_engine.orders.command import GAME_ID, BaseCommand
from livingforest_engine.orders.phrased import Block as Block
from livingforest_engine.orders.phrased import Cancel as Cancel
from livingforest_engine.orders.phrased import Cards as Cards
from livingforest_engine.orders.phrased import Games as Games
from livingforest_engine.orders.phrased import Invite as Invite
from livingforest_engine.orders.phrased import Name as Name
from livingforest_engine.orders.phrased import New as New
from livingforest_engine.orders.phrased import Quiet as Quiet
from livingforest_engine.orders.phrased import Replace as Replace
from livingforest_engine.orders.phrased import Start as Start
from livingforest_engine.orders.phrased import TimeZone as TimeZone
from livingforest_engine.orders.phrased import Title as Title
from livingforest_engine.orders.phrased import Unblock as Unblock
from livingforest_engine.orders.reader import Reader
from livingforest_engine.orders.verbs import AFTER_NOTIFY
from livingforest_engine.orders.vocabulary import LANGUAGE_NAMES, TIME_UNITS

LONGEST_SAY = 1000
_DURATION = re.compile(r"([1-9][0-9]{0,5})([a-z]+)")


class Undo(BaseCommand):
    verb = "undo"


@dataclass(frozen=True)
class Join(BaseCommand):
    verb = "join"
    is_mere_yes: bool = field(default=False, compare=False)  # which means `join` only from someone who is invited


class Decline(BaseCommand):
    verb = "decline"


class Nudge(BaseCommand):
    verb = "nudge"


class Rematch(BaseCommand):
    verb = "rematch"


class Back(BaseCommand):
    verb = "back"


class Status(BaseCommand):
    verb = "status"


class Hint(BaseCommand):
    verb = "hint"


class Help(BaseCommand):
    verb = "help"


class Rules(BaseCommand):
    verb = "rules"


@dataclass(frozen=True)
class Say(BaseCommand):
    verb = "say"
    text: str

    @classmethod
    def read(cls, reader: Reader) -> Self:
        if not (said := reader.statement.said):
            raise reader.refusal("needs_text")
        if len(said) > LONGEST_SAY:
            raise reader.refusal("say_too_long", limit=LONGEST_SAY)
        return cls(said)

    def __str__(self) -> str:
        return f"say: {self.text}"  # the colon keeps one at the start of the text from being taken for it


@dataclass(frozen=True)
class Resign(BaseCommand):
    verb = "resign"
    game: str

    @classmethod
    def read(cls, reader: Reader) -> Self:
        if not GAME_ID.fullmatch(game := reader.typed()):
            raise reader.refusal("needs_game")
        reader.next()
        return cls(game)

    def __str__(self) -> str:
        return f"resign {self.game}"


@dataclass(frozen=True)
class Language(BaseCommand):
    verb = "language"
    code: str

    @classmethod
    def read(cls, reader: Reader) -> Self:
        if not (code := LANGUAGE_NAMES.get(reader.typed())):
            raise reader.refusal("needs_language")
        reader.next()
        return cls(code)

    def __str__(self) -> str:
        return f"language {self.code}"


@dataclass(frozen=True)
class Notify(BaseCommand):
    verb = "notify"
    what: str  # "turn", "reveal" or "confirm"
    is_wanted: bool

    @classmethod
    def read(cls, reader: Reader) -> Self:
        if reader.take("off"):
            return cls("turn", is_wanted=False)
        what = reader.expect(AFTER_NOTIFY, "needs_notice")
        return cls(what, is_wanted=not reader.take("off"))

    def __str__(self) -> str:
        if self.is_wanted:
            return f"notify {self.what}"
        return "notify off" if self.what == "turn" else f"notify {self.what} off"


@dataclass(frozen=True)
class Away(BaseCommand):
    verb = "away"
    when: date | str  # the last day, or a span such as "7d"
    autopilot: bool

    @classmethod
    def read(cls, reader: Reader) -> Self:
        when = _day(reader) if reader.take("until") else _span(reader)
        return cls(when, autopilot=bool(reader.take("autopilot")))

    def __str__(self) -> str:
        when = f"until {self.when}" if isinstance(self.when, date) else self.when
        return f"away {when} autopilot" if self.autopilot else f"away {when}"


# One for each scope of the table of orders. Whoever carries one out matches all its kinds.
HostOrder = Invite | Replace | Start | Cancel | Title
TableOrder = Undo | Join | Decline | Nudge | Rematch | Say | Resign | HostOrder
AccountOrder = Language | Notify | Away | Back | Name | TimeZone | Quiet | Block | Unblock | Script
Question = Status | Hint | Help | Rules | Games | Cards | Lobby | Ratings | Player
ClubOrder = Sit | Season
Command = TableOrder | AccountOrder | Question | New | ClubOrder

BY_VERB: dict[str, type[Command]] = {kind.verb: kind for kind in get_args(Command)}


def _day(reader: Reader) -> date:
    try:
        return date.fromisoformat(reader.next())
    except ValueError:
        raise reader.refusal("needs_absence") from None


def _span(reader: Reader) -> str:
    typed = reader.next() + reader.next() if reader.at_number() else reader.next()
    found = _DURATION.fullmatch(typed)
    if not found or found[2] not in TIME_UNITS:
        raise reader.refusal("needs_absence")
    return found[1] + TIME_UNITS[found[2]]
