"""Reading a statement word by word. Whatever is not understood is refused with what would be."""

from collections.abc import Collection

from livingforest_engine.orders.statements import Statement
from livingforest_engine.orders.verbs import VERBS
from livingforest_engine.orders.vocabulary import PARTICLES, near_misses
from livingforest_engine.rules.refusals import UnreadableOrder


class Reader:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self._place = 0

    def peek(self, ahead: int = 0) -> str:
        """The meaning of a coming word, or nothing past the end."""
        words = self.statement.words
        return words[self._place + ahead].meaning if self._place + ahead < len(words) else ""

    def typed(self, ahead: int = 0) -> str:
        return self.statement.words[self._place + ahead].typed if self.peek(ahead) else ""

    def next(self) -> str:
        word = self.peek()
        self._place += 1
        return word

    def take(self, *wanted: str) -> str | None:
        return self.next() if self.peek() in wanted else None

    def at_particle(self, particle: str, ahead: int = 0) -> int:
        """The number of words that it takes up there, in either language, or 0."""
        for spelling in ([particle], PARTICLES[particle].split()):
            if all(self.typed(place) == word for place, word in enumerate(spelling, ahead)):
                return len(spelling)
        return 0

    def take_particle(self, particle: str) -> bool:
        self._place += (length := self.at_particle(particle))
        return bool(length)

    def expect(self, wanted: Collection[str], reason: str) -> str:
        if self.peek() in wanted:
            return self.next()
        raise self.unexpected(wanted, reason)

    def at_number(self) -> bool:
        digits = self.peek().removeprefix("-")
        return digits.isascii() and digits.isdecimal() and len(digits) < 5

    def number(self, least: int, most: int, reason: str) -> int:
        if not (self.at_number() and least <= int(self.peek()) <= most):
            raise self.refusal(reason)
        return int(self.next())

    def finish(self, could_follow: Collection[str] = ()) -> None:
        if self.peek() in VERBS:
            raise self.refusal("needs_separator", word=self._spelt())
        if self.peek():
            raise self.unexpected(could_follow, "unexpected_word")

    def unexpected(self, wanted: Collection[str], reason: str) -> UnreadableOrder:
        guesses = near_misses(self.typed(), list(wanted)) if self.peek() else []
        return self.refusal(reason, word=self._spelt(), guesses=guesses)

    def refusal(self, reason: str, **facts: object) -> UnreadableOrder:
        return self.statement.refusal(reason, **facts)

    def _spelt(self) -> str:
        return self.statement.words[self._place].spelt[:40] if self.peek() else ""
