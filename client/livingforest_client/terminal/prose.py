"""Sentences and headings, wrapped and coloured."""

import re
from collections.abc import Iterable

from livingforest_client.terminal.ink import Ink, Line, width_of
from livingforest_client.terminal.layout import cut, window, wrap
from livingforest_engine import components as box
from livingforest_engine.text import names
from livingforest_engine.text.facts import Section
from livingforest_engine.text.guide import Chapter

SYMBOL_STYLES = {"!": "danger", "+": "good"}
_TERM = re.compile(r"([^\W\d]+(?:[!+](?!\d)| ?[-+]?\d+)?)")


def lit(text: str) -> Ink:
    """With amounts of an element, trees and marked cards in their colours."""
    elements = {names.word(element): element for element in box.ELEMENTS}
    line = Ink()
    for piece in filter(None, _TERM.split(text)):
        style = elements.get(piece.rstrip("0123456789+- "), "")
        line += Ink(piece, SYMBOL_STYLES.get(piece[-1], style) if piece[0].isalpha() else "")
    return line


def paragraphs(sentences: Iterable[str], indent: str = "", style: str = "") -> list[Line]:
    lines = [line for sentence in sentences for line in wrap(sentence, indent, indent + "  ")]
    return [Ink(line, style) if style else lit(line) for line in lines]


def heading(title: str) -> Ink:
    start = Ink("── ", "faint") + Ink(cut(title, window() - 5), "strong") + " "
    return start + Ink("─" * (window() - width_of(start)), "faint")


def sections(parts: Iterable[Section | Chapter]) -> list[Line]:
    return [line for title, lines in parts for line in (heading(title), *paragraphs(map(str, lines), "  "))]
