"""A hint: the rest of the turn as a bot would play it, ready to send, with the reason that decided it."""

from random import Random
from typing import NamedTuple

from livingforest_engine.advice.whole_turn import advise
from livingforest_engine.language import _
from livingforest_engine.rules.moves import Move
from livingforest_engine.text import names, reasons
from livingforest_engine.view import View


class Hint(NamedTuple):
    orders: str  # in English
    why: str  # in the current language

    def __str__(self) -> str:
        return _('Try "{order}". {reason}', order=names.order(self.orders), reason=self.why)


def hint(view: View, moves: list[Move], rng: Random, *, is_ahead: bool = False) -> Hint:
    """`moves` are the seat's legal moves, of which it must have one."""
    advice = advise(view, moves, rng)
    players = [seat["name"] for seat in view["seats"] if "name" in seat]
    return Hint(f"ahead {advice.orders}" if is_ahead else advice.orders, reasons.why(advice.reasons, players))
