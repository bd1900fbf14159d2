"""The `forest` command (docs/client.md), and a typed client for Python programs (docs/python.md)."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from livingforest_client.public import (
        Account,
        Chances,
        Client,
        ForestError,
        GameSummary,
        Hint,
        Mistake,
        OpenTable,
        Outcome,
        Profile,
        Rated,
        Review,
        SeasonSummary,
        SeasonView,
        Seat,
        View,
    )

__all__ = [
    "Account",
    "Chances",
    "Client",
    "ForestError",
    "GameSummary",
    "Hint",
    "Mistake",
    "OpenTable",
    "Outcome",
    "Profile",
    "Rated",
    "Review",
    "SeasonSummary",
    "SeasonView",
    "Seat",
    "View",
]


def __getattr__(name: str) -> object:
    """Load on first use: the command imports this package before it can catch Ctrl-C."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from livingforest_client import public

    return getattr(public, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
