"""The orders that set up a game or an account. Each reads the text after its opening phrase, as it was typed."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from livingforest_engine.orders.command import GAME_ID, BaseCommand
from livingforest_engine.orders.reader import Reader
from livingforest_engine.orders.statements import statements
from livingforest_engine.orders.verbatim import BOT, is_address_or_bot, is_quoted, player_in, quoted, unquoted, words_in
from livingforest_engine.orders.verbs import ORDERS, Scope
from livingforest_engine.orders.vocabulary import fold
from livingforest_engine.rules.refusals import UnreadableOrder

GAME_OPTIONS = ("rules", "draws", "turn_limit", "on_timeout", "on_decline", "open_seats", "listed", "rated")
OFF = ("off", "no")
WITH = ("with", "by", "por", "con")
BETWEEN_PLAYERS = ("with", "against", "vs", "and", "&", "+", "con", "contra", "y", "e")
_BEFORE_A_BOT = ("a", "the", "un", "el")
# "Block her!" is table talk, even if a player has taken that word as a name.
_NO_NAMES = (
    *("me", "you", "him", "her", "it", "us", "them", "this", "that", "all", "everyone", "everybody"),
    *("mi", "ti", "el", "ella", "ellos", "ellas", "eso", "esto", "todos", "todas"),
)
_STREET = re.compile(r"\d\w*,? \S")  # "Block 12 Main Road", in a signature
_OPTION = re.compile(r"([\w-]+)=([^@]*)")
_VALUE = re.compile(r"[\w.:-]*\w")
_TIME = r"(\d{1,2})(?:[:.h](\d\d))? ?(?:([ap])\.? ?m\.?|h)?"
_SPAN = re.compile(
    rf"(?:(?:from|between|de|desde|entre) )?(?:las? )?{_TIME}"
    rf"(?: ?[-–—] ?| (?:to|until|till|and|a|hasta|y) )(?:las? )?{_TIME}"
)


@dataclass(frozen=True)
class PhrasedCommand(BaseCommand):
    @classmethod
    def read(cls, reader: Reader) -> Self:
        assert reader.statement.phrased
        text = reader.statement.phrased.text
        if text.endswith("?") and ORDERS[cls.verb].scope is not Scope.QUESTION and cls is not Title:
            raise reader.refusal("question", word="?")
        try:
            return cls.from_text(text)
        except UnreadableOrder as refusal:
            raise reader.refusal(refusal.reason, **refusal.facts) from None

    @classmethod
    def from_text(cls, text: str) -> Self:
        if text.strip("?! "):
            raise UnreadableOrder("unexpected_word", word=text.split()[0][:40])
        return cls()

    def spelt(self, write: Callable[[str], str]) -> str:
        """With `write` applied to each text of the player's own."""
        return self.verb

    def __str__(self) -> str:
        """With quotes only if it would read as something else without."""
        plain = self.spelt(str)
        with suppress(UnreadableOrder):
            if self.read(Reader(next(statements(plain)))) == self:
                return plain
        return self.spelt(quoted)


class Games(PhrasedCommand):
    verb = "games"


class Cards(PhrasedCommand):
    verb = "cards"


@dataclass(frozen=True)
class New(PhrasedCommand):
    verb = "new"
    players: tuple[str, ...]  # a word each, unless quoted: only the service knows which words make one name
    options: tuple[tuple[str, str], ...] = ()

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(*players_and_options(text, GAME_OPTIONS, "needs_players"))

    def spelt(self, write: Callable[[str], str]) -> str:
        return " ".join(["new", *map(write, self.players), *(f"{key}={value}" for key, value in self.options)])


@dataclass(frozen=True)
class Name(PhrasedCommand):
    verb = "name"
    text: str

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(_needed(unquoted(text), "needs_name"))

    def spelt(self, write: Callable[[str], str]) -> str:
        return f"name {write(self.text)}"


@dataclass(frozen=True)
class TimeZone(PhrasedCommand):
    verb = "timezone"
    zone: str

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(_needed(unquoted(text), "needs_zone"))

    def spelt(self, write: Callable[[str], str]) -> str:
        return f"timezone {write(self.zone)}"


@dataclass(frozen=True)
class Quiet(PhrasedCommand):
    verb = "quiet"
    span: str | None  # "HH:MM-HH:MM", or None for no quiet hours

    @classmethod
    def from_text(cls, text: str) -> Self:
        if (text := fold(unquoted(text)).rstrip("!")) in OFF:
            return cls(None)
        if not (span := _SPAN.fullmatch(text)):
            raise UnreadableOrder("needs_hours")
        times = span.groups("")
        start, end = _time(*times[:3]), _time(*times[3:])
        if times[2] or times[5]:  # in "10-8am" the first may be morning or night
            is_unclear = not (times[2] and times[5]) and 0 < int(times[3 if times[2] else 0]) <= 12
        else:  # and "10-8" is hardly 22 hours
            is_unclear = not (times[1] and times[4]) and 0 < int(times[3]) < int(times[0]) <= 12
        if is_unclear or start == end:
            raise UnreadableOrder("needs_hours")
        return cls(f"{start}-{end}")

    def spelt(self, write: Callable[[str], str]) -> str:
        return f"quiet {self.span or 'off'}"


@dataclass(frozen=True)
class _AboutPlayer(PhrasedCommand):
    player: str

    @classmethod
    def from_text(cls, text: str) -> Self:
        player = player_in(text)
        is_prose = fold(player) in _NO_NAMES or _STREET.match(player)
        if not player or (is_prose and not is_quoted(text)):
            raise UnreadableOrder(f"needs_{cls.verb}ed")
        return cls(player)

    def spelt(self, write: Callable[[str], str]) -> str:
        return f"{self.verb} {write(self.player)}"


class Block(_AboutPlayer):
    verb = "block"


class Unblock(_AboutPlayer):
    verb = "unblock"


@dataclass(frozen=True)
class Invite(PhrasedCommand):
    verb = "invite"
    player: str

    @classmethod
    def from_text(cls, text: str) -> Self:
        player = _needed(player_in(text), "needs_guest")
        if not is_quoted(text) and len(words := words_in(player)) > 1 and any(map(is_address_or_bot, words)):
            raise UnreadableOrder("one_guest")
        return cls(player)

    def spelt(self, write: Callable[[str], str]) -> str:
        return f"invite {write(self.player)}"


@dataclass(frozen=True)
class Replace(PhrasedCommand):
    verb = "replace"
    seated: str  # a number, a name or an address
    player: str | None  # None frees the seat

    @classmethod
    def from_text(cls, text: str) -> Self:
        words = words_in(text)
        joint = next((place for place, word in enumerate(words) if fold(word) in WITH), len(words))
        seated, player = (player_in(" ".join(part)) for part in (words[:joint], words[joint + 1 :]))
        return cls(_needed(seated, "needs_seated"), _needed(player, "needs_seated") if words[joint:] else None)

    def spelt(self, write: Callable[[str], str]) -> str:
        return f"replace {write(self.seated)}" + (f" with {write(self.player)}" if self.player else "")


@dataclass(frozen=True)
class Title(PhrasedCommand):
    verb = "title"
    text: str  # empty for none

    @classmethod
    def from_text(cls, text: str) -> Self:
        if is_quoted(text):
            return cls(unquoted(text))
        return cls("" if fold(text) in OFF else _needed(text, "needs_title"))

    def spelt(self, write: Callable[[str], str]) -> str:
        return f"title {write(self.text) if self.text else 'off'}"


@dataclass(frozen=True)
class ForNamedGame(PhrasedCommand):
    """It cannot be taken back, so it must name its game."""

    game: str

    @classmethod
    def from_text(cls, text: str) -> Self:
        if not GAME_ID.fullmatch(game := fold(unquoted(text)).rstrip("!")):
            raise UnreadableOrder(f"needs_game_to_{cls.verb}")
        return cls(game)

    def spelt(self, write: Callable[[str], str]) -> str:
        return f"{self.verb} {write(self.game)}"


class Start(ForNamedGame):
    verb = "start"


class Cancel(ForNamedGame):
    verb = "cancel"


def players_and_options(
    text: str, known: Sequence[str], if_none: str
) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    """`if_none` is the reason for refusing a list that is empty or cut short."""
    words, players, options = words_in(text), [], []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if option := _OPTION.fullmatch(word):
            key, value = option[1].lower().replace("-", "_"), unquoted(option[2]).rstrip("!")
            if key not in known or not _VALUE.fullmatch(value):
                raise UnreadableOrder("no_such_option", word=word[:40], options=", ".join(known))
            options.append((key, value))
        elif fold(word) not in (*BETWEEN_PLAYERS, *(_BEFORE_A_BOT if BOT.match(following) else ())):
            players.append(player_in(word))
    if not (players or options) or not all(players) or fold(words[-1]) in BETWEEN_PLAYERS:
        raise UnreadableOrder(if_none)
    return tuple(players), tuple(options)


def _needed(text: str, reason: str) -> str:
    if not text:
        raise UnreadableOrder(reason)
    return text


def _time(hours: str, minutes: str, half: str) -> str:
    hour, minute = int(hours), int(minutes or 0)
    if minute > 59 or not (1 <= hour <= 12 if half else hour * 60 + minute <= 24 * 60):
        raise UnreadableOrder("needs_hours")
    return f"{hour % 12 + 12 * (half == 'p') if half else hour % 24:02}:{minute:02}"
