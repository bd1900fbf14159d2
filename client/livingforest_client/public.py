"""What the package offers to Python programs."""

from typing import Self

from livingforest_client.api import Api
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.shapes import Account, Hint, Outcome
from livingforest_engine.club import OpenTable, Profile, Rated, SeasonSummary, SeasonView
from livingforest_engine.review import Chances, Mistake, Review
from livingforest_engine.view import GameSummary, View
from livingforest_engine.view import SeatView as Seat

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


class Client(Api):
    """One player's connection to one server. Every failure is a ForestError. Use one Client in each thread."""

    @classmethod
    def from_settings(cls, profile: str | None = None) -> Self:
        """Connect as `forest` would: by FOREST_URL and FOREST_TOKEN, else by the saved sign-in."""
        settings = Invocation()
        if profile is not None:
            settings.set_flag("profile", profile)
        return cls(settings.url, settings.token)
