"""Text with styles beside it, never in it: so it can be measured, and nobody's words can become an escape code."""

import os
import unicodedata
from typing import Any, TextIO

import typer

from livingforest_client.translation import plain

# Mid tones of the 256-colour palette, which stand out from both white and black. Themes change the first 16.
COLOURS = {
    "sun": 136, "water": 32, "sprout": 28, "tree": 28, "wind": 98, "flower": 168, "fire": 166,
    "danger": 196, "good": 28, "faint": 244,
}  # fmt: skip
_STYLES: dict[str, dict[str, Any]] = {name: {"fg": colour} for name, colour in COLOURS.items()} | {
    "strong": {"bold": True}
}
_ASCII = {"■": "#", "◆": "T", "·": ".", "─": "-", "…": "~", "¿": "", "¡": "", "«": '"', "»": '"'}


class Ink:
    """One line, as pieces that each have a style or none."""

    def __init__(self, text: str = "", style: str = "") -> None:
        self.pieces = [(plain(text), style)] if text else []

    def __add__(self, other: "Line") -> "Ink":
        joined = Ink()
        joined.pieces = self.pieces + (other if isinstance(other, Ink) else Ink(other)).pieces
        return joined

    def __radd__(self, other: str) -> "Ink":
        return Ink(other) + self

    def __str__(self) -> str:
        return "".join(text for text, _style in self.pieces)


Line = str | Ink


def width_of(line: Line) -> int:
    """The columns that a terminal gives it."""
    text = str(line)
    return len(text) if text.isascii() else sum(map(_columns, text))


def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def has_cursor(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return os.environ.get("FORCE_COLOR", "") not in ("", "0") or has_cursor(stream)


def render(line: Line, *, colour: bool) -> str:
    if not (colour and isinstance(line, Ink)):
        return plain(str(line))
    return "".join(typer.style(text, **_STYLES[style]) if style else text for text, style in line.pieces)


def encodable(text: str, encoding: str | None) -> str:
    """The nearest that the encoding has, column for column."""

    def fits(part: str) -> bool:
        try:
            part.encode(encoding or "utf-8")
        except UnicodeError:
            return False
        return True

    def nearest(character: str) -> str:
        bare = unicodedata.normalize("NFD", character)[0]
        return _ASCII.get(character, bare if bare.isascii() else "?" * _columns(character))

    return text if fits(text) else "".join(c if fits(c) else nearest(c) for c in text)
