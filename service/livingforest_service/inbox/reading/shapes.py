"""How much a line that opens with a word such as `name` looks like that order. Prose and signatures open so too."""

import re
from collections.abc import Sequence
from enum import IntEnum

from livingforest_engine.orders.club import season_step_in
from livingforest_engine.orders.everyday.tokens import tokens_of
from livingforest_engine.orders.openings import Phrased
from livingforest_engine.orders.phrased import BETWEEN_PLAYERS, OFF, WITH
from livingforest_engine.orders.statements import Statement, statements
from livingforest_engine.orders.steps import exact_steps
from livingforest_engine.orders.verbatim import BOT, is_quoted, words_in
from livingforest_engine.orders.verbs import CLUB_VERBS, ORDERS, VERBS
from livingforest_engine.orders.vocabulary import fold
from livingforest_engine.rules.refusals import UnreadableOrder
from livingforest_service.inbox.reading import cues
from livingforest_service.tokens import ID_ALPHABET, ID_LENGTH

FREE_TEXT = ("name", "title")  # the service takes any words for these, and checks those of the others
_JOINTS = {"new": BETWEEN_PLAYERS, "invite": BETWEEN_PLAYERS, "replace": WITH, "title": OFF}
_IN_A_NAME = frozenset(("a", "an", "al", "un", "de", "del", "la", "las", "los", "y", "van", "von", "da"))
_NOT_IN_A_NAME = re.compile(r"[:|()•·]|^/$|^\d{3}")
# What no sentence has after that verb: an address or an option, a seat, a zone, an hour, or an id, even if mistyped.
_PLAYER = rf"(?i:{BOT.pattern})|.+[@=].+"
_GAME = rf"(?=\w*\d)\w{{5,}}|(?!\w*day|whatever|whenever)[{ID_ALPHABET}]{{{ID_LENGTH}}}"
_TECHNICAL = {
    "new": _PLAYER,
    "invite": _PLAYER,
    "replace": rf"{_PLAYER}|\d",
    "timezone": r"[A-Za-z]{3,}/[\w/+-]+",
    "quiet": r"\d.*",
    "start": _GAME,
    "cancel": _GAME,
}
_ID = re.compile(rf"(?!\d+$)[{ID_ALPHABET}]{{{ID_LENGTH}}}")
_LONGEST_NAME = 5  # words
LONGEST_SHAPED = 1000  # characters of a line that are looked at


class Shape(IntEnum):
    """A line with several orders has the least of their shapes."""

    PROSE = 0  # "Name your price", "New York"
    DOUBTFUL = 1  # meant as an order, but perhaps not all of it: "new bot if you like", "name the wolf"
    LIKE_PROSE = 2  # "new luis", "New phone", "Start"
    LIKE_A_SIGNATURE = 3  # "Name: Ana", "New Ana", "Games"
    ORDER = 4  # even if it is refused, as "quiet 22" is


def shape_of(text: str) -> Shape:
    found = [_shape(each, each.phrased) for each in statements(text[:LONGEST_SHAPED]) if each.phrased]
    # Beside one that is plainly meant, another is no prose.
    return max(min(found), Shape.DOUBTFUL) if Shape.ORDER in found else min(found, default=Shape.PROSE)


def openings_in(text: str) -> list[Phrased]:
    return [each.phrased for each in statements(text) if each.phrased]


def as_prose(statement: Statement) -> Statement:
    return statement._replace(phrased=None)


def is_label(phrased: Phrased) -> bool:
    return phrased.opening.endswith(":")


def is_deliberate(phrased: Phrased) -> bool:
    """No sentence or signature begins in lower case, or as "New game with" does."""
    is_new_game = phrased.verb == "new" and " " in phrased.opening and not phrased.opening.endswith(",")
    return phrased.opening[0].islower() or (is_new_game and bool(phrased.text))


def is_club_prose(text: str) -> bool:
    """As "Player of the year" is, which the parser would take for an order."""
    return any(each.verb in CLUB_VERBS for each in openings_in(text)) and shape_of(text) is not Shape.ORDER


def sets_a_season(phrased: Phrased) -> bool:
    return phrased.verb == "season" and season_step_in(phrased.text)[0] == "new"


def _shape(statement: Statement, phrased: Phrased) -> Shape:
    if phrased.verb in CLUB_VERBS:
        return _shape_in_the_club(statement, phrased)
    verb, is_readable = phrased.verb, _is_readable(statement)
    words = [word for word in words_in(phrased.text) if fold(word) not in _JOINTS.get(verb, ())]
    words = [] if verb == "quiet" and is_readable else [word for word in words if word not in _IN_A_NAME]
    plain = [word for word in words if not _is_technical(word, verb)]
    is_technical = len(plain) < len(words)

    if not _could_be_names(plain, phrased):
        return Shape.DOUBTFUL if _is_meant_all_the_same(words, plain, phrased) else Shape.PROSE
    if not is_readable:
        if is_technical or (is_deliberate(phrased) and not plain):
            return Shape.ORDER
        is_exclaimed = statement.text.endswith(("!", ":"))
        return Shape.LIKE_PROSE if len(plain) <= is_deliberate(phrased) and not is_exclaimed else Shape.PROSE
    if _is_like_prose(plain, phrased) and not (is_technical or is_label(phrased)):
        return Shape.LIKE_PROSE if len(plain) < 3 and ORDERS[verb].takes_text else Shape.PROSE
    if is_deliberate(phrased):
        return Shape.ORDER
    is_a_heading = verb in ("new", "title", "games", "cards") and not is_technical and phrased.text not in OFF
    return Shape.LIKE_A_SIGNATURE if is_label(phrased) or is_a_heading else Shape.ORDER


def _shape_in_the_club(statement: Statement, phrased: Phrased) -> Shape:
    """These verbs are so common that only their exact forms are orders. One that is `LIKE_PROSE` must stand alone."""
    step, rest = season_step_in(phrased.text) if phrased.verb == "season" else ("show", phrased.text)
    words, is_plain = words_in(rest), is_deliberate(phrased) and not is_label(phrased)
    if step == "new" or (phrased.verb == "player" and words):
        is_listed = ": " in f"{rest} " or any(_is_technical(word, "new") for word in words)
        if (step == "new" and is_listed) or is_quoted(rest):
            return Shape.ORDER if is_plain else Shape.LIKE_PROSE
        names = [word for word in words if word not in (*_IN_A_NAME, *BETWEEN_PLAYERS, "me", "yo")]
        if not _could_be_names(names, phrased):
            return Shape.LIKE_PROSE if is_plain and step == "new" else Shape.PROSE
        return Shape.ORDER if is_plain and not _lower_case(names, phrased) else Shape.LIKE_PROSE
    named = fold(rest).rstrip("!")
    if not _is_readable(statement):  # its id may be missing or mistyped
        is_meant = bool(re.fullmatch(_GAME, named)) if named else statement.text[0].islower() or step != "show"
        return Shape.LIKE_PROSE if is_meant else Shape.PROSE
    if named and phrased.verb in ("sit", "season"):
        if not _ID.fullmatch(named):
            return Shape.LIKE_PROSE if re.fullmatch(_GAME, named) else Shape.PROSE
        # "Season extended" and "Sit whenever" have the letters of an id.
        is_an_act = step != "show" or (is_plain and phrased.verb == "sit")
        is_certain = not named.isalpha() or (is_an_act and re.fullmatch(_GAME, named))
        return Shape.ORDER if is_certain else Shape.LIKE_PROSE
    return Shape.ORDER if is_plain else Shape.LIKE_PROSE


def _is_readable(statement: Statement) -> bool:
    try:
        return bool(exact_steps(statement))
    except UnreadableOrder:
        return False


def _is_technical(word: str, verb: str) -> bool:
    return is_quoted(word) or bool(verb in _TECHNICAL and re.fullmatch(_TECHNICAL[verb], word.rstrip(".!?")))


def _is_like_prose(words: Sequence[str], phrased: Phrased) -> bool:
    """A name would have a capital."""
    if phrased.verb in FREE_TEXT and is_deliberate(phrased):
        return False
    if phrased.verb in ("block", "unblock") and is_deliberate(phrased) and len(words) == 1:
        return False
    if not ORDERS[phrased.verb].takes_text:
        return bool(words)
    return any(word.islower() for word in (words[:1] if phrased.verb == "title" else words))


def _could_be_names(words: Sequence[str], phrased: Phrased) -> bool:
    """And not the rest of a sentence, of an address or of a firm's name."""
    if phrased.verb == "title":
        if "|" in words or any(word.endswith(":") for word in words):
            return False
        if words and not words[0].islower():
            return True  # past its capital, a title may say anything
    elif phrased.verb != "timezone" and any(map(_NOT_IN_A_NAME.search, words)):
        return False
    if cues.is_set_phrase(f"{phrased.opening} {phrased.text}"):
        return False
    lower_case = _lower_case(words, phrased)
    is_grammar = any(token.meaning.isupper() or token.meaning in ("and", "or", "at") for token in tokens_of(lower_case))
    has_verb = any(token.meaning in VERBS for token in tokens_of(" ".join(words)))
    return not (is_grammar or has_verb or cues.has_function_word(lower_case))


def _is_meant_all_the_same(words: Sequence[str], plain: Sequence[str], phrased: Phrased) -> bool:
    if cues.has_function_word(_lower_case(plain, phrased)) and cues.is_remark(phrased.text):
        return False  # "New bot is tough"
    if phrased.verb in FREE_TEXT:
        is_terse = len(plain) <= _LONGEST_NAME and not cues.has_function_word(_lower_case(plain, phrased))
        return is_terse and (is_deliberate(phrased) or is_label(phrased))
    # "Invite my sister jo@example.org" must not be passed over, least of all above `start`.
    is_an_instruction = is_deliberate(phrased) or phrased.verb in ("invite", "replace")
    return bool(words) and (words[0] not in plain or (is_an_instruction and len(plain) < len(words)))


def _lower_case(words: Sequence[str], phrased: Phrased) -> str:
    """Those that show no sign of being names."""
    return " ".join(word for word in words if word.islower() or word == "I" or phrased.opening.isupper())
