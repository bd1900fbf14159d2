"""The rules of Living Forest, with no I/O. docs/python.md is the manual.

>>> game = Game(["winter", "spring"], seed=1)
>>> [str(move) for move in game.legal_moves(0)]
['draw']
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from livingforest_engine.components import CARDS, ELEMENTS, TREES, Card, Tree
    from livingforest_engine.game import Game, read_record, replay, verify
    from livingforest_engine.rules.moves import Move
    from livingforest_engine.rules.refusals import (
        DamagedRecord,
        FailedVerification,
        GameOver,
        IllegalMove,
        NotYourTurn,
        Refusal,
        UnreadableOrder,
    )

__all__ = [
    "CARDS",
    "ELEMENTS",
    "TREES",
    "Card",
    "DamagedRecord",
    "FailedVerification",
    "Game",
    "GameOver",
    "IllegalMove",
    "Move",
    "NotYourTurn",
    "Refusal",
    "Tree",
    "UnreadableOrder",
    "read_record",
    "replay",
    "verify",
]
_HOMES = ("components", "rules.moves", "rules.refusals", "game")


def __getattr__(name: str) -> object:
    """Load on first use: every run of `forest` needs the table of orders, and few need the rules."""
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
