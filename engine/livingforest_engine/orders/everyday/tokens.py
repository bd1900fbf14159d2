"""A text cut into phrases and marks, each with its meaning."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.orders.everyday.phrases import PHRASES
from livingforest_engine.orders.statements import statements
from livingforest_engine.orders.vocabulary import MEANINGS, SPANISH, fold

_PIECE = re.compile(
    r"""(?<!\w)(?:[:;=]-?[DP()]+|xD+)(?!\w)  # a smile
      | (?<=[^\W\d])-(?=\w)  # a hyphen
      | (?P<word>(?:(?<![\w-])-)?\d+(?:[-./]\d+)*(?!\w)|\w[\w\u0300-\u036f]*(?:['’´`](?:ll|d|m|s|t|ve|re)\b)?)
      | (?P<mark>\.\.+|[-=]>|\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_LABEL = re.compile(
    r"^\s*(?:bonus|bono|acci[oó]n [12]|action [12]|(?:first|second) action|second|(?:primera|segunda) acci[oó]n) ?:",
    re.IGNORECASE,
)
# The accents that matter, composed or not: "pasó" is not "paso", nor "sí" "si".
_PAST_ENDING = re.compile(r"(?:[óò]|o[\u0300\u0301])(?!\S)", re.IGNORECASE)
_YES = ("sí", "si\u0301")
_APOSTROPHES = str.maketrans("", "", "'’´`")
_MARKS = {
    mark: meaning
    for marks, meaning in {
        ",:()-–—": "PAUSE",
        ".!¡…;": "PERIOD",
        "?¿❓❔⁉‽": "QUESTION",
        "&+": "and",
        "%": "PERCENT",
        "→➡⮕➜⇒👉": "ARROW",
        "←⬅↩👈": "BACKWARD",
        "🛑✋": "PAUSE DONE",
        "🤔🤷": "MAYBE",
        "❌❎🚫⛔👎🙅": "NOT",
    }.items()
    for mark in marks
}
_UNSPOKEN = "\"'`´“”„«»‘’‹›*\0\x1a"
_PICTURES = ("So", "Sk", "Mn", "Me", "Cf", "Cn")  # emoji and their parts, those newer than this Python included
_LONGEST_PHRASE = max(map(len, PHRASES))
_LANGUAGE_OF = {fold(spanish): "es" for spanish in SPANISH.values()} | dict.fromkeys(SPANISH, "en")
_IN_BOTH = {english for english, spanish in SPANISH.items() if english == fold(spanish)}


class Token(NamedTuple):
    meaning: str  # for a word outside the vocabulary, the word itself, folded
    spelt: str
    is_known: bool = True
    language: str = ""


def has_more_pieces(text: str, most: int) -> bool:
    """Than `most` words and marks, which is known without reading any."""
    return len(text) > most and next(islice(_PIECE.finditer(text), most, None), None) is not None


def tokens_of(text: str) -> list[Token]:
    found: list[Token] = []
    words: list[str] = []
    for line in text.splitlines():
        for piece in _PIECE.finditer(_LABEL.sub("", line)):
            if piece["word"]:
                words.append(piece[0])
            elif piece["mark"] and (marks := _mark(piece[0])):
                found += [*_phrases(words), *marks]
                words = []
        found += [*_phrases(words), Token("PAUSE", "")]
        words = []
    return _with_pictures(found[:-1])


def language_in(tokens: Sequence[Token]) -> str:
    """The language of most of these, or nothing for a tie."""
    counts = Counter(token.language for token in tokens)
    return "" if counts["en"] == counts["es"] else max("en", "es", key=counts.__getitem__)


def language_of_orders(orders: str) -> str:
    """Of an order such as `name` only the opening tells, since the rest is names."""
    found = list(statements(orders))
    openings = [Token(each.phrased.verb, "", language=each.phrased.language) for each in found if each.phrased]
    for line in (line for each in found if each.phrased for line in each.lines):
        orders = orders.replace(line, "", 1)
    return language_in([*openings, *tokens_of(orders)])


def _mark(mark: str) -> list[Token]:
    if meaning := "ARROW" if mark.endswith(("->", "=>")) else _MARKS.get(mark[0]):
        return [Token(word, mark) for word in meaning.split()]
    if mark in _UNSPOKEN:
        return []
    if unicodedata.category(mark) not in _PICTURES:
        return [Token(mark, mark, is_known=False)]
    animal = unicodedata.name(mark, "").lower().removesuffix(" face")
    return [Token("PICTURE", animal)] if animal in box.CARDS and animal != "owl" else []  # there are two owls


def _with_pictures(tokens: list[Token]) -> list[Token]:
    """An animal's picture only adorns a text that names it."""
    named = {token.meaning for token in tokens}
    return [token for token in tokens if not (token.meaning == "PICTURE" and token.spelt in named)]


def _phrases(words: list[str]) -> Iterator[Token]:
    folded = [fold(word.translate(_APOSTROPHES)) for word in words]
    place = 0
    while place < len(words):
        lengths = range(min(_LONGEST_PHRASE, len(words) - place), 1, -1)
        length = next((n for n in lengths if tuple(folded[place : place + n]) in PHRASES), 1)
        yield from _meaning_of(tuple(folded[place : place + length]), " ".join(words[place : place + length]))
        place += length


def _meaning_of(phrase: tuple[str, ...], spelt: str) -> list[Token]:
    if phrase not in PHRASES:
        word = phrase[0]
        is_known = word in MEANINGS or (word.isdecimal() and len(word) < 3)
        return [
            Token(MEANINGS.get(word, word), spelt, is_known, "" if word in _IN_BOTH else _LANGUAGE_OF.get(word, ""))
        ]
    meaning, language = PHRASES[phrase]
    if _PAST_ENDING.search(spelt):
        meaning = f"PAST {meaning.removeprefix('PAST ')}"
    elif spelt.lower() in _YES:
        meaning = "YES"
    return [Token(word, spelt, language=language) for word in meaning.split()]
