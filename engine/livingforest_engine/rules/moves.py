"""A move, and its one spelling in records and lists."""

from typing import Any, NamedTuple

from livingforest_engine.components import CARDS, CELLS, TILE_KINDS, TREES
from livingforest_engine.rules.refusals import UnreadableOrder

DRAW_VERBS = frozenset(("draw", "dismiss", "stop"))


class Move(NamedTuple):
    """One move, such as `Move("plant", ("sun2", "b2"))`. `str()` gives its spelling, and `parse` reads it."""

    verb: str
    args: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return " ".join((self.verb, *map(str, self.args))) if self.args else self.verb

    @classmethod
    def parse(cls, text: str) -> "Move":
        """Read a move as records spell it, or raise UnreadableOrder."""
        verb, *words = text.split() or [""]
        numeric = bool(words) and all(word.isascii() and word.isdecimal() and len(word) < 5 for word in words)
        match verb, words:
            case _, [] if verb in BARE_MOVES:
                return cls(verb)
            case "attract", [_, *_] if all(word in CARDS for word in words):
                return cls(verb, tuple(words))
            case "plant", [tree, cell] if tree in TREES and cell in CELLS:
                return cls(verb, (tree, cell))
            case "steal", [kind] if kind in TILE_KINDS:
                return cls(verb, (kind,))
            case ("extinguish", _) | ("move", [_]) if numeric:
                return cls(verb, tuple(map(int, words)))
        raise UnreadableOrder("not_a_move", text=text[:80])


DRAW, DISMISS, STOP, FRAGMENT, SKIP, PASS = map(Move, ("draw", "dismiss", "stop", "fragment", "skip", "pass"))
BARE_MOVES = {move.verb: move for move in (DRAW, DISMISS, STOP, FRAGMENT, SKIP, PASS)}
