"""Orders that are known by their opening phrase. Anywhere else in a statement, its words mean what they always do."""

import re
import unicodedata
from typing import NamedTuple

from livingforest_engine.orders.verbs import ORDERS
from livingforest_engine.orders.vocabulary import fold

QUOTES = "\"'`´“”„«»‘’‹›"
_OPENINGS = {
    tuple(fold(phrase).split()): (verb, language)
    for verb, entry in ORDERS.items()
    if entry.openings
    for language, phrases in zip(("en", "es"), entry.openings.split("/"), strict=True)
    for phrase in phrases.split(",")
}
_LONGEST = max(map(len, _OPENINGS))
_PLEASE = "please|pls|por favor|porfa"
_BEFORE = re.compile(rf"[\s¡¿{QUOTES}]*(?:(?:{_PLEASE})[\s,]+)?", re.IGNORECASE)
_WORD = re.compile(r"[\s-]*([\w\u0300-\u036f]{1,40})")
_AFTER = re.compile(rf"\s*[:,]\s*|\s+|[.!?{QUOTES}]*$")
_SMILE = re.compile(r" [:;=]-?[DP()]+$")
_PICTURES = ("So", "Sk", "Cf", "Cn")  # emoji and their parts
_COURTESY = re.compile(rf"(?:^|[\s,])(?:{_PLEASE}|thanks|thank you|gracias)[.!]*$", re.IGNORECASE)


class Phrased(NamedTuple):
    verb: str
    language: str
    opening: str  # as typed, with its colon if it has one
    text: str  # all that follows, as typed, but for a closing courtesy, smile or full stop


def phrased_in(text: str) -> Phrased | None:
    """By the longest opening that the text begins with."""
    before = _BEFORE.match(text)
    start = end = before.end() if before else 0
    words: tuple[str, ...] = ()
    found = None
    while len(words) < _LONGEST and (word := _WORD.match(text, end)):
        words, end = (*words, fold(word[1])), word.end()
        if words in _OPENINGS and (after := _AFTER.match(text, end)):
            rest = " ".join(text[after.end() :].split())
            if any(quote in text[:start] for quote in QUOTES):  # the whole order is quoted, as a mail shows it
                rest = rest.rstrip(".").rstrip(QUOTES)
            if _OPENINGS[words][0] not in ("name", "title"):
                rest = _without_smiles(rest)
            rest = _COURTESY.sub("", rest).rstrip(" ,.")
            found = Phrased(*_OPENINGS[words], text[start : after.end()].strip(), rest)
    return found


def _without_smiles(text: str) -> str:
    end = len(text)
    while end and (text[end - 1] in " \ufe0f" or _is_picture(text[end - 1])):
        end -= 1
    return _SMILE.sub("", f" {text[:end]}").strip()


def _is_picture(character: str) -> bool:
    return character not in QUOTES and unicodedata.category(character) in _PICTURES
