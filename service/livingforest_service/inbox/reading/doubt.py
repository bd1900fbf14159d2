"""Whether a sentence that is not understood may be about a move, and so stops its message, or is only prose.

Where that cannot be told it is doubted: being asked costs a minute, and a wrong move cannot be taken back.
"""

import re
from collections.abc import Sequence

from livingforest_engine import components as box
from livingforest_engine.orders.everyday.clauses import NEVER_PLAYS, UNSAID
from livingforest_engine.orders.everyday.tokens import Token, tokens_of
from livingforest_engine.orders.verbs import GAME_VERBS, STANDING_VERBS, VERBS
from livingforest_engine.orders.vocabulary import MEANINGS, one_slip_from, spellings_of
from livingforest_service.inbox.reading import cues

_MOVE_VERBS = frozenset((*GAME_VERBS, "undo", "ROB"))
_PIECES = frozenset((*box.CARDS, *box.TREES, *box.CELLS, "varans", "busts", "PICTURE", "SOME_ANIMAL"))
_EVERYDAY_PIECES = frozenset(
    ("CARD", "CARDS", "TILE", "STEP", "BONUS", "SPIRIT", "DECK", "FIRES", "fire", "tree", "risk")
)
_HEDGES = frozenset(NEVER_PLAYS) - {"PAST", "SORRY"}  # those two are common in small talk
_OTHER_GAME_WORDS = frozenset(("safe", "covered", "STAY", "DONE", "MORE", "ANOTHER", "AGAIN", *STANDING_VERBS))
_BEFORE_A_CLAUSE = frozenset(("PAUSE", "PERIOD", "THEN", "FIRST", "LEAD", "YES", "and", "or"))
_DETERMINERS = frozenset(("THE", "A", "AN", "THOSE", "ALL"))
_ASIDES = UNSAID | {"SORRY", "LAUGH"}
_VAGUE_VERBS = frozenset(("TAKE", "DEAL", "PUT", "GO", "USE", "END", "FORGO", "STAY"))
_AMOUNTS = frozenset(("over", "FORWARD", "max", "MORE", "ANOTHER", "AGAIN", "BOTH", "HERE", "turn"))
_SPELLINGS_OF_MOVES = spellings_of(*GAME_VERBS, *STANDING_VERBS, *box.CARDS)
_SHORT = 10  # words; a longer sentence may mention anything in passing
_HAS_DIGIT = re.compile(r"[a-z]*\d[a-z\d-]*")  # a cell, tree, span, date or id, right or wrong


def move_word_in(sentence: str, *, is_signature: bool) -> str | None:
    """The word for which the sentence may be meant as a move, or ask about one, or deny one."""
    tokens = [token for token in tokens_of(cues.without_idioms(sentence)) if token.meaning not in _ASIDES]
    found = _in_a_garbled_order(tokens, sentence)
    if not found and not _is_about_something_else(tokens, sentence):
        found = _verb_in_use(tokens, is_signature)
    if not found and not (cues.is_remark(sentence) and _HEDGES.isdisjoint(token.meaning for token in tokens)):
        found = _piece_named(tokens, is_signature)
    return found.spelt if found else None


def follows_on(orders: str) -> bool:
    """Whether they begin as "then stop" does, and so take something before them for an order."""
    first = next((token.meaning for token in tokens_of(orders) if token.meaning not in (*_ASIDES, "PERIOD")), "")
    return first in ("THEN", "and")


def opens_with_a_move(text: str) -> bool:
    meanings = [token.meaning for token in tokens_of(text) if token.meaning not in (*_ASIDES, "LEAD")]
    return bool(meanings) and meanings[0] in _MOVE_VERBS | {"TAKE"}


def has_hedge(sentence: str) -> bool:
    return any(token.meaning in _HEDGES for token in tokens_of(sentence))


def _in_a_garbled_order(tokens: Sequence[Token], sentence: str) -> Token | None:
    """Each word is one of ours, or a slip away from one: `atract wolf`, `two more`, `or not`."""
    words = [token for token in tokens if token.meaning not in ("PAUSE", "PERIOD")]
    if len(words) > _SHORT:
        return None
    # A capitalised word on its own is more often a name, such as Joan, than a slip.
    spellings = _SPELLINGS_OF_MOVES if len(words) == 1 and sentence.istitle() else MEANINGS
    meanings = []
    for token in words:
        if token.is_known or _HAS_DIGIT.fullmatch(token.meaning):
            meanings.append(token.meaning)
        elif meant := one_slip_from(token.meaning, spellings):
            meanings.append(MEANINGS[meant])
        else:
            return None
    telling = _MOVE_VERBS | _PIECES | _EVERYDAY_PIECES | _HEDGES | _OTHER_GAME_WORDS
    for place, (token, meaning) in enumerate(zip(words, meanings, strict=True)):
        if (
            meaning in telling
            or (place == 0 and meaning in VERBS and meaning != "say")
            or (len(words) < 4 and _is_small_number(token))
        ):
            return token
    return None


def _is_about_something_else(tokens: Sequence[Token], sentence: str) -> bool:
    """As "plant sale on Saturday" is: its one verb has a strange object, and nothing else is of the game."""
    verbs = [place for place, token in enumerate(tokens) if token.meaning in _MOVE_VERBS]
    if len(verbs) != 1 or tokens[verbs[0]].meaning in ("attract", "extinguish", "fragment") or cues.is_vague(sentence):
        return False
    following = (token for token in tokens[verbs[0] + 1 :] if token.meaning not in (*_DETERMINERS, "at", "TO"))
    has_strange_object = not next(following, tokens[verbs[0]]).is_known
    is_of_the_game = any(_is_object(token.meaning) or token.meaning in (*_HEDGES, *box.ELEMENTS) for token in tokens)
    return has_strange_object and not is_of_the_game and sum(not token.is_known for token in tokens) > 1


def _verb_in_use(tokens: Sequence[Token], is_signature: bool) -> Token | None:
    meanings = ["PERIOD", *(token.meaning for token in tokens), "PERIOD"]
    is_telling = not _HEDGES.isdisjoint(meanings) or (len(tokens) <= _SHORT and not is_signature)
    for place, token in enumerate(tokens):
        before, following = meanings[place], meanings[place + 2 : place + 5]
        has_object, begins_clause = any(map(_is_object, following)), before in _BEFORE_A_CLAUSE
        if token.meaning in _MOVE_VERBS:
            is_in_use = before != "PAST" and (is_telling or begins_clause or has_object)
        elif token.meaning in _VAGUE_VERBS:
            takes_a_thing = is_telling and token.meaning in ("TAKE", "DEAL", "USE") and following[0] in _DETERMINERS
            is_aimed = has_object or takes_a_thing or following[0] in _AMOUNTS
            is_in_use = "turn" in following[:2] or (is_aimed and (begins_clause or before in ("le", "me")))
        elif token.meaning in STANDING_VERBS:
            is_in_use = before == "PERIOD" and tokens[-1].spelt == ":"  # else the orders under it would play at once
        else:
            is_in_use = token.meaning in ("join", "decline") and begins_clause and following[0] in _BEFORE_A_CLAUSE
        if is_in_use:
            return token
    return None


def _piece_named(tokens: Sequence[Token], is_signature: bool) -> Token | None:
    words = [token for token in tokens if token.meaning not in ("PAUSE", "PERIOD")]
    for token, following in zip(words, [*words[1:], None], strict=False):
        if token.meaning in _PIECES or (token.meaning in _EVERYDAY_PIECES and len(words) <= _SHORT + 5):
            return token
        pair = (token, following) if following else ()
        if not is_signature and any(map(_is_small_number, pair)) and any(each.meaning in box.ELEMENTS for each in pair):
            return token
    ends_in_count = 0 < len(words) < 5 and _is_small_number(words[-1])  # "hop three"
    return words[-1] if ends_in_count and not is_signature else None


def _is_object(meaning: str) -> bool:
    return meaning in _PIECES or meaning in _EVERYDAY_PIECES or meaning in ("safe", "max") or meaning.isdecimal()


def _is_small_number(token: Token) -> bool:
    return token.is_known and token.meaning.isdecimal()
