"""The level of bot to offer a player."""

from collections.abc import Sequence

from livingforest_engine.text.levels import FIRST_LEVEL, LEVELS, next_game
from livingforest_service.model.user import User
from livingforest_service.usecases import games
from livingforest_service.usecases.games import Entry
from livingforest_service.usecases.service import Service


def suited_to(service: Service, user: User, listed: Sequence[Entry]) -> str:
    """What the ending of their latest game against bots alone suggested, or else its level, or else the first."""
    for entry in listed:
        if entry.game["phase"] == "over" and all(other.partition(":")[0] == "bot" for other in entry.others):
            view = games.look(service, user, entry.game["id"]).view
            if suggested := next_game(view):
                return suggested.level
            met = [seat["bot"] for seat in view["seats"] if not seat["left"]]
            return next((level for level in reversed(LEVELS) if level in met), FIRST_LEVEL)
    return FIRST_LEVEL
