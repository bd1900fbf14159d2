"""What one line is when taken alone. Every word is judged by the engine's vocabulary and parser."""

import re
from collections import Counter
from enum import Enum, auto

from livingforest_engine.orders.parse import parse
from livingforest_engine.orders.statements import Statement, Word, is_order_word, statements
from livingforest_engine.orders.verbs import GAME_VERBS, STANDING_VERBS, VERBS
from livingforest_engine.orders.vocabulary import MEANINGS, fold, near_misses
from livingforest_engine.rules.refusals import UnreadableOrder

_PLAYING_VERBS = (*GAME_VERBS, *STANDING_VERBS)
_ORDER_WORDS = tuple(dict.fromkeys(MEANINGS.values()))
_MOST_TYPOS = 4  # in a line; looking for near misses is slow
_NUMBER_SIGN = re.compile(r"#(?=\S)")  # as in "Stop #1", where it starts no comment
_SHORT_WITH_DIGIT = re.compile(r"[a-z]{0,7}\d[\d-]{0,9}[a-z]?")  # a cell, tree, span or date, right or wrong


class Kind(Enum):
    ORDERS = auto()  # or mistyped orders
    FRAGMENT = auto()  # order words with no verb in front: the rest of an order, or a name
    DOUBTFUL = auto()  # prose, but so like an order that it may have been meant as one
    PROSE = auto()


class Wording:
    def __init__(self, text: str) -> None:
        self.text = text
        found = list(statements(_NUMBER_SIGN.sub("\ufffd", text)))
        self._statements = [each for each in found if each.said is None]
        self.words = [word for each in self._statements for word in each.words]
        self.said = found[-1].said if found else None
        # "Say hi to Ana" is prose: by mail, `say` needs its colon.
        self.lacks_colon = self.said is not None and not text[: len(text) - len(self.said)].rstrip().endswith(":")

    @property
    def plays(self) -> bool:
        return any(word.meaning in _PLAYING_VERBS for word in self.words)

    @property
    def stores(self) -> bool:
        """Whether it takes the orders after it, which would otherwise play at once."""
        return any(word.meaning in STANDING_VERBS for word in self.words)

    @property
    def share_of_order_words(self) -> float:
        return sum(map(is_order_word, self.words)) / max(len(self.words), 1)

    def kind(self) -> Kind:
        if not self.words:
            return Kind.ORDERS if self.said is not None and not self.lacks_colon else Kind.PROSE
        if not self.lacks_colon:
            if all(is_readable(each.text) for each in self._statements):
                return Kind.ORDERS
            if self._is_all_order_words():
                first = self.words[0]
                is_verb = first.meaning in VERBS or (not is_order_word(first) and _resembles(first, VERBS))
                return Kind.ORDERS if is_verb and not self._is_sign_off() else Kind.FRAGMENT
        return Kind.DOUBTFUL if any(map(self._is_like_an_order, self._statements)) else Kind.PROSE

    def corrected(self) -> str:
        """The words, each near miss replaced by what it may have been meant as."""
        guesses = ([] if is_order_word(word) else near_misses(word.typed, _ORDER_WORDS) for word in self.words)
        return " ".join(found[0] if found else word.typed for word, found in zip(self.words, guesses, strict=True))

    def _is_sign_off(self) -> bool:
        """A capitalised word on its own is a mistyped verb only if one slip explains it: "Regards" is not `reglas`."""
        if len(self.words) > 1 or not self.text.istitle() or is_order_word(self.words[0]):
            return False
        typed = self.words[0].typed
        verb = fold(near_misses(typed, VERBS)[0])
        extra, missing = Counter(typed) - Counter(verb), Counter(verb) - Counter(typed)
        return not verb.startswith(typed) and max(extra.total(), missing.total()) > 1

    def _is_all_order_words(self) -> bool:
        unknown = [word for word in self.words if not is_order_word(word)]
        return len(unknown) <= _MOST_TYPOS and all(
            _SHORT_WITH_DIGIT.fullmatch(word.typed) or _resembles(word, _ORDER_WORDS) for word in unknown
        )

    def _is_like_an_order(self, statement: Statement) -> bool:
        first, *rest = statement.words
        introduces = self.text.endswith(":")
        if _resembles(first, STANDING_VERBS) and (introduces or any(_resembles(w, GAME_VERBS) for w in rest[:2])):
            return True
        if introduces or (first.meaning in VERBS and first.meaning not in _PLAYING_VERBS):
            return False
        known = sum(map(is_order_word, statement.words))
        if not _resembles(first, _PLAYING_VERBS):
            return 2 * known > len(statement.words) and self.plays
        openings = (" ".join(word.typed for word in statement.words[:length]) for length in (2, 3))
        return 2 * known >= len(statement.words) or any(map(is_readable, openings))


def is_readable(text: str) -> bool:
    try:
        parse(text)
    except UnreadableOrder:
        return False
    return True


def _resembles(word: Word, wanted: tuple[str, ...]) -> bool:
    return word.meaning in wanted if is_order_word(word) else bool(near_misses(word.typed, wanted))
