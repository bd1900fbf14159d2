"""The orders of the club: open tables, ratings, members and seasons."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

from livingforest_engine.orders.command import GAME_ID
from livingforest_engine.orders.phrased import OFF, ForNamedGame, PhrasedCommand, players_and_options
from livingforest_engine.orders.verbatim import player_in, unquoted
from livingforest_engine.orders.vocabulary import CLUB_WORDS, fold
from livingforest_engine.rules.refusals import UnreadableOrder

SEASON_OPTIONS = ("table_size", "games_each", "rated", "turn_limit", "on_timeout", "rules", "draws")
SeasonStep = Literal["list", "show", "join", "decline", "leave", "start", "cancel", "new"]
_WRITTEN_STEPS: tuple[SeasonStep, ...] = ("join", "decline", "leave", "start", "cancel", "new")
_STEPS = {spelling: step for step in _WRITTEN_STEPS for spelling in (step, CLUB_WORDS[step])}
_FIRST_WORD = re.compile(r"([^\s:,]*)[\s:,]*(.*)")
_TITLED = re.compile(r"(.*):(?: |$)(.*)")  # no name holds a colon, so the last one ends the title


class Lobby(PhrasedCommand):
    verb = "lobby"


class Sit(ForNamedGame):
    verb = "sit"


@dataclass(frozen=True)
class Ratings(PhrasedCommand):
    verb = "ratings"
    of_scripts: bool = False

    @classmethod
    def from_text(cls, text: str) -> Self:
        if (word := fold(text).strip("?! ").removeprefix("de ")) not in ("", "scripts", CLUB_WORDS["scripts"]):
            raise UnreadableOrder("needs_ranking")
        return cls(bool(word))

    def spelt(self, write: Callable[[str], str]) -> str:
        return "ratings scripts" if self.of_scripts else "ratings"


@dataclass(frozen=True)
class Player(PhrasedCommand):
    verb = "player"
    name: str = ""  # none for the sender

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(player_in(text.rstrip("? ")))

    def spelt(self, write: Callable[[str], str]) -> str:
        return f"player {write(self.name)}" if self.name else "player"


@dataclass(frozen=True)
class Script(PhrasedCommand):
    verb = "script"
    is_script: bool

    @classmethod
    def from_text(cls, text: str) -> Self:
        if (word := fold(text).rstrip("!")) not in ("on", "yes", fold(CLUB_WORDS["on"]), *OFF):
            raise UnreadableOrder("needs_switch")
        return cls(word not in OFF)

    def spelt(self, write: Callable[[str], str]) -> str:
        return "script on" if self.is_script else "script off"


@dataclass(frozen=True)
class Season(PhrasedCommand):
    verb = "season"
    step: SeasonStep = "list"
    id: str = ""
    # Of a new one. The players are as in `New`.
    title: str = ""
    players: tuple[str, ...] = ()
    options: tuple[tuple[str, str], ...] = ()

    @classmethod
    def from_text(cls, text: str) -> Self:
        if not text:
            return cls()
        step, rest = season_step_in(text)
        if step == "new":
            title, listed = titled.groups() if (titled := _TITLED.fullmatch(rest)) else ("", rest)
            players, options = players_and_options(listed, SEASON_OPTIONS, "needs_entrants")
            return cls(step, "", unquoted(title.strip()), players, options)
        if not GAME_ID.fullmatch(season := fold(unquoted(rest)).rstrip("!")):
            raise UnreadableOrder("needs_season")
        return cls(step, season)

    def spelt(self, write: Callable[[str], str]) -> str:
        step = "" if self.step in ("list", "show") else self.step
        words = ["season", step, self.id, self.title and f"{write(self.title)}:", *map(write, self.players)]
        return " ".join([*filter(None, words), *(f"{key}={value}" for key, value in self.options)])


def season_step_in(text: str) -> tuple[SeasonStep, str]:
    """What the text after `season` asks for, and the rest of it."""
    found = _FIRST_WORD.match(text)
    return (_STEPS[fold(found[1])], found[2]) if found and fold(found[1]) in _STEPS else ("show", text)
