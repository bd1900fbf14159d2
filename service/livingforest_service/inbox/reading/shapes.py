"""Whether a line that opens with a word such as `name` or `new` is that order. Prose and signatures open so too."""

import re
from collections.abc import Sequence
from enum import IntEnum

from livingforest_engine.orders.everyday.tokens import tokens_of
from livingforest_engine.orders.openings import Phrased
from livingforest_engine.orders.phrased import BETWEEN_PLAYERS, WITH
from livingforest_engine.orders.statements import Statement, statements
from livingforest_engine.orders.steps import exact_steps
from livingforest_engine.orders.verbatim import BOT, is_quoted, words_in
from livingforest_engine.orders.verbs import ORDERS, VERBS, Scope
from livingforest_engine.orders.vocabulary import fold
from livingforest_engine.rules.refusals import UnreadableOrder
from livingforest_service.inbox.reading import cues

FIRST_LINE_ONLY = ("new", "name", "invite", "replace", "title")
_LONGEST_ORDER = 5  # words that might be prose
_IN_A_NAME = frozenset(("a", "an", "al", "un", "de", "del", "la", "las", "los", "y", "van", "von", "da", "off", "no"))
# An address, an option, a zone's name, a seat, a game's id or hours: what no sentence has.
_TECHNICAL = re.compile(r".+[@=].+|[A-Za-z]{3,}/[\w/+-]+|\d|(?=\w*\d)(?=\w*[a-z])\w{8}|\d[\d:.apm]*[-–][\d:.apm]+")
_NOT_IN_A_NAME = re.compile(r"[:|?()•·]|^/$|^\d{3}")
_LONGEST_LINE = 1000  # characters


class Shape(IntEnum):
    """A line with several orders has the least of their shapes."""

    PROSE = 0  # "Name your price"
    DOUBTFUL = 1  # "New phone", or an order that is refused
    LIKE_A_SIGNATURE = 2  # "Name: Ana", "New Ana", "Games"
    ORDER = 3


def shape_of(text: str) -> Shape:
    found = [_shape(each, each.phrased) for each in statements(text[:_LONGEST_LINE]) if each.phrased]
    # Beside one that is plainly meant, another is no prose.
    return max(min(found), Shape.DOUBTFUL) if Shape.ORDER in found else min(found, default=Shape.PROSE)


def openings_in(text: str) -> list[Phrased]:
    return [each.phrased for each in statements(text) if each.phrased]


def as_prose(statement: Statement) -> Statement:
    return statement._replace(phrased=None)


def _shape(statement: Statement, phrased: Phrased) -> Shape:
    is_label, is_lower_case = phrased.opening.endswith(":"), phrased.opening[0].islower()
    words = words_in(phrased.text)
    is_new = phrased.verb == "new"
    joints = BETWEEN_PLAYERS if is_new else WITH if phrased.verb == "replace" else ()
    loose = [word for word in words if not _is_technical(word)]
    is_technical = len(loose) < len(words)
    # A phone puts the capital in "New game with ana".
    is_deliberate = is_lower_case or (is_new and " " in phrased.opening)
    loose = [word for word in loose if fold(word) not in joints and word not in _IN_A_NAME]
    is_readable = _is_readable(statement)
    if phrased.verb == "quiet" and is_readable:
        loose = []

    if _is_sentence(loose, phrased):
        is_terse = len(loose) <= _LONGEST_ORDER and not is_new and ORDERS[phrased.verb].takes_text
        return Shape.DOUBTFUL if (is_deliberate or is_label) and (is_technical or is_terse) else Shape.PROSE
    if not is_readable:
        is_bare = not loose and not statement.text.endswith(("!", ":"))
        return Shape.DOUBTFUL if is_bare or is_technical or (is_deliberate and len(loose) < 2) else Shape.PROSE
    if is_deliberate:
        return Shape.ORDER
    if not is_label and any(word.islower() for word in (loose[:1] if phrased.verb == "title" else loose)):
        return Shape.DOUBTFUL if len(loose) < 3 else Shape.PROSE
    if is_label or (is_new and not is_technical) or ORDERS[phrased.verb].scope is Scope.QUESTION:
        return Shape.LIKE_A_SIGNATURE
    return Shape.ORDER


def _is_readable(statement: Statement) -> bool:
    try:
        return bool(exact_steps(statement))
    except UnreadableOrder:
        return False


def _is_technical(word: str) -> bool:
    return is_quoted(word) or any(pattern.fullmatch(word.rstrip(".!")) for pattern in (BOT, _TECHNICAL))


def _is_sentence(words: Sequence[str], phrased: Phrased) -> bool:
    """Or a part of an address, or anything else that no name is."""
    if phrased.verb == "title":
        if "|" in words or any(word.endswith(":") for word in words):
            return True
        words = [] if words and not words[0].islower() else words  # past its capital, a title may say anything
    elif any(map(_NOT_IN_A_NAME.search, words)) and phrased.verb != "timezone":
        return True
    if phrased.verb == "new" and cues.is_set_phrase(" ".join(words)):
        return True
    lower_case = " ".join(word for word in words if word.islower() or word == "I" or phrased.opening.isupper())
    is_grammar = any(token.meaning.isupper() or token.meaning in ("and", "or", "at") for token in tokens_of(lower_case))
    has_verb = any(token.meaning in VERBS for token in tokens_of(" ".join(words)))
    return is_grammar or has_verb or cues.has_function_word(lower_case)
