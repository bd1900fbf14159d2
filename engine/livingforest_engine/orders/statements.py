"""A message cut into statements, one for each order, with the noise of typing taken out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.orders.openings import QUOTES, Phrased, phrased_in
from livingforest_engine.orders.verbs import AFTER_DISMISS, ORDERS, STANDING_VERBS, VERBS
from livingforest_engine.orders.vocabulary import LANGUAGE_NAMES, MEANINGS, PARTICLES, PARTICLES_AFTER, fold
from livingforest_engine.rules.refusals import UnreadableOrder

_LIST_MARK = re.compile(r"^\s*(?:[-*•·–—]|\d{1,3}[.)])\s+(?=\S)")
_NOISE = str.maketrans(dict.fromkeys(QUOTES + ",%\0\x1a", " "))
# A statement's first word, which may be `say`, and what separates it from the rest.
_FIRST_WORD = re.compile(rf"[\s{QUOTES}]*([^\s:;,#{QUOTES}]+)\s*[:,]?\s*")
_BEFORE_SAY = re.compile(r"(?:[.,!]|\b(?:and|y)\s)(?=\s{0,9}(?:say|decir) ?:)", re.IGNORECASE)
_SPACED_COMMENT = re.compile(r"(?<!\S)#(?!\S)")
_HORNED_OWL = re.compile(r"horned\sowl", re.IGNORECASE)
_NEVER_LAST = ("or", "and")
# A verb with the first word of its particle, in either language.
_WITH_PARTICLE = {
    (verb, spelling.split()[0])
    for verb, particles in PARTICLES_AFTER.items()
    for particle in particles
    for spelling in (particle, PARTICLES[particle])
}


class Word(NamedTuple):
    typed: str  # folded
    meaning: str  # the English word, or if there is none the same as `typed`
    spelt: str = ""  # with its case and accents, for quoting back


class Statement(NamedTuple):
    text: str  # as typed, for quoting back
    words: list[Word]
    lines: list[str]  # whole, with their marks
    said: str | None = None  # the text of a `say`
    phrased: Phrased | None = None  # if it opens as an order such as `name` does

    def refusal(self, reason: str, **facts: object) -> UnreadableOrder:
        refusal = UnreadableOrder(reason, **facts)
        refusal.order = self.text
        return refusal


def statements(message: str) -> Iterator[Statement]:
    last: Statement | None = None
    for line in message.splitlines():
        for place, statement in enumerate(_in_line(_LIST_MARK.sub("", line.lstrip("\ufeff")))):
            if last and _continues(last, statement, new_line=place == 0):
                text = f"{last.text} {statement.text}"[:200]
                last = last._replace(text=text, phrased=last.phrased and phrased_in(text))
                last.words.extend(statement.words)
                last.lines.extend(statement.lines)
                continue
            if last:
                yield last
            last = statement
    if last:
        yield last


def words_of(text: str) -> list[Word]:
    spelt = _HORNED_OWL.sub("hornedowl", text.translate(_NOISE)).split()
    pairs = [(typed, word) for word in spelt for typed in fold(word).translate(_NOISE).split()]
    if pairs:
        first, last = pairs[0][0], pairs[-1][0]
        if first.endswith(":") and MEANINGS.get(first[:-1]) in STANDING_VERBS:
            pairs[0] = (first[:-1], pairs[0][1])
        if last.endswith("."):
            pairs[-1] = (last.rstrip("."), pairs[-1][1].rstrip("."))
    return [Word(typed, MEANINGS.get(typed, typed), word) for typed, word in pairs if typed]


def is_order_word(word: Word) -> bool:
    return word.typed in MEANINGS or word.typed in LANGUAGE_NAMES or word.typed.lstrip("-").isdecimal()


def completes(above: str, line: str) -> bool:
    """Whether a line only goes on with the one above it."""
    earlier, first = list(statements(above)), next(statements(line), None)
    return bool(earlier and first and _continues(earlier[-1], first, new_line=True))


def _in_line(line: str) -> Iterator[Statement]:
    start = 0
    for part in line.split(";"):
        first = _FIRST_WORD.match(part)
        if first and MEANINGS.get(fold(first[1])) == "say":
            yield Statement(first[1], [Word(fold(first[1]), "say")], [], line[start + first.end() :].strip())
            return
        # A title may well be "League #2".
        text, *comment = _SPACED_COMMENT.split(part, 1) if _takes_text(phrased_in(part)) else part.split("#", 1)
        saying = _BEFORE_SAY.search(text)
        text = text[: saying.start()] if saying else text
        if words := words_of(text):
            yield Statement(" ".join(text.split())[:200], words, [text], phrased=phrased_in(text))
        if saying:
            yield from _in_line(line[start + saying.end() :])
        if saying or comment:
            return
        start += len(part) + 1


def _takes_text(phrased: Phrased | None) -> bool:
    return phrased is not None and ORDERS[phrased.verb].takes_text


def _continues(last: Statement, statement: Statement, *, new_line: bool) -> bool:
    """Whether a statement only completes the one before, as when a mail program has wrapped a long line."""
    if last.said is not None or statement.said is not None or _takes_text(last.phrased):
        return False
    first, *rest = (word.meaning for word in statement.words)
    if first == "dismiss" and rest and rest[0] in AFTER_DISMISS:
        return True
    if not new_line:
        return False
    if last.words[-1].meaning in _NEVER_LAST or (first not in VERBS and is_order_word(statement.words[0])):
        return True
    if (last.words[-1].meaning, statement.words[0].typed) in _WITH_PARTICLE or _ends_within_an_aim(last.words):
        return True
    # A steal belongs to its move, where it can be part of an alternative.
    steals = first == "steal" or (statement.words[0].typed == "robar" and bool(rest) and rest[0] in box.TILE_KINDS)
    return steals and any(word.meaning == "move" for word in last.words[-40:])


def _ends_within_an_aim(words: list[Word]) -> bool:
    """As `move to` does, which a verb can follow, and `atraer de`."""
    return (
        len(words) > 1
        and words[-2].meaning in ("move", "attract")
        and (words[-2].meaning, words[-1].typed) in _WITH_PARTICLE
    )
