"""A message cut into statements, one for each order, with the noise of typing taken out."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.orders.openings import QUOTES, Phrased, phrased_in
from livingforest_engine.orders.verbs import AFTER_DISMISS, ORDERS, STANDING_VERBS, VERBS
from livingforest_engine.orders.vocabulary import LANGUAGE_NAMES, MEANINGS, PARTICLES, PARTICLES_AFTER, fold
from livingforest_engine.rules.refusals import UnreadableOrder

MOST_WORDS = 200

_LIST_MARK = re.compile(r"^\s*(?:[-*•·–—]|\d{1,3}[.)])\s+(?=\S)")
_PART = re.compile(r"[^;]+")
_NOISE = str.maketrans(dict.fromkeys(QUOTES + ",%\0\x1a", " "))
# A statement's first word, which may be `say`, and what separates it from the rest.
_FIRST_WORD = re.compile(rf"[\s{QUOTES}]*([^\s:;,#{QUOTES}]+)\s*[:,]?\s*")
# In ASCII, or a dotless i would match here and still be no `say`.
_BEFORE_SAY = re.compile(r"(?:[.,!]|\b(?:and|y)\s)(?=\s{0,9}(?a:say|decir) ?:)", re.IGNORECASE)
_LONGEST_VERB = 40  # characters, with any invisible ones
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


def statements(message: str, most_characters: int = sys.maxsize) -> Iterator[Statement]:
    """Raises UnreadableOrder rather than read past `most_characters`. Chat, comments and extra spaces do not count."""
    last: Statement | None = None
    last_line = 0
    for line, statement in _by_line(message, most_characters):
        if last and _continues(last, statement, new_line=line != last_line):
            text = f"{last.text} {statement.text}"[:200]
            last = last._replace(text=text, phrased=last.phrased and phrased_in(text))
            last.words.extend(statement.words)
            last.lines.extend(statement.lines)
        else:
            if last:
                yield last
            last = statement
        last_line = line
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


def _by_line(message: str, most_characters: int) -> Iterator[tuple[int, Statement]]:
    """Each with the number of its line."""
    size = 0
    for number, line in enumerate(filter(str.strip, message.splitlines())):
        for text, said in _parts_of(_LIST_MARK.sub("", line.lstrip("\ufeff"))):
            compact = " ".join(text.split())
            if (size := size + len(compact)) > most_characters:
                raise UnreadableOrder("message_too_long", limit=most_characters)
            if said is not None:
                yield number, Statement(text, [Word(fold(text), "say")], [], said)
            elif compact and (words := words_of(text)):
                yield number, Statement(compact[:200], words, [text], phrased=phrased_in(text))


def _parts_of(line: str) -> Iterator[tuple[str, str | None]]:
    """The text of each order, or a `say` and what it says."""
    for part in _PART.finditer(line):
        text, start = part[0], part.start()
        first = _FIRST_WORD.match(text)
        if first and len(first[1]) <= _LONGEST_VERB and MEANINGS.get(fold(first[1])) == "say":
            yield first[1], line[start + first.end() :].strip()
            return
        is_own_text = "#" in text and _takes_text(phrased_in(text))  # a title may well be "League #2"
        text, *comment = _SPACED_COMMENT.split(text, 1) if is_own_text else text.split("#", 1)
        saying = _BEFORE_SAY.search(text)
        yield text[: saying.start()] if saying else text, None
        if saying:
            yield from _parts_of(line[start + saying.end() :])
        if saying or comment:
            return


def _takes_text(phrased: Phrased | None) -> bool:
    return phrased is not None and ORDERS[phrased.verb].takes_text


def _continues(last: Statement, statement: Statement, *, new_line: bool) -> bool:
    """Whether a statement only completes the one before, as when a mail program has wrapped a long line."""
    if last.said is not None or statement.said is not None or _takes_text(last.phrased):
        return False
    if len(last.words) > MOST_WORDS:  # it is refused, however it goes on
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
