"""What a letter is made of. Every string is plain text, and each kind of item has a layout in text and in HTML."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from livingforest_engine.language import current_language
from livingforest_engine.text.facts import Fact


class Lines(NamedTuple):
    """Short sentences, one to a line."""

    lines: Sequence[str]


class Facts(NamedTuple):
    """Lines such as "Help Line: owl, bee", whose labels stand out."""

    facts: Sequence[Fact]


class Alert(NamedTuple):
    text: str


class Reply(NamedTuple):
    """Orders, ready to send."""

    orders: str
    detail: str = ""
    mailto: str | None = None


class Command(NamedTuple):
    command: str
    detail: str = ""


class Link(NamedTuple):
    label: str
    url: str


class Button(NamedTuple):
    """The one link that a mail leads with."""

    label: str
    url: str


class Scores(NamedTuple):
    rows: list[list[str]]  # the first row and the first column are headings
    in_words: list[str]


class Forest(NamedTuple):
    rows: list[list[tuple[str, str]]]  # each cell's name, and its tree or ""
    in_words: str


Item = str | Lines | Facts | Alert | Reply | Command | Link | Button | Scores | Forest


class Part(NamedTuple):
    title: str  # may be empty
    items: Sequence[Item]


class Sheet(NamedTuple):
    """A CSV file, to attach."""

    name: str
    text: str


@dataclass(frozen=True)
class Letter:
    subject: str
    gist: str  # for the inbox's preview. It comes before our address, so it must hold no player's text
    opening: str
    parts: list[Part]
    language: str = field(default_factory=current_language)
    sheet: Sheet | None = None


def shell_last(parts: Sequence[Part]) -> list[Part]:
    """Few readers have a shell."""
    return sorted(parts, key=lambda part: any(isinstance(item, Command) for item in part.items))
