"""A game's options."""

import re
from dataclasses import dataclass

from livingforest_engine.components import DEFAULT_RULES
from livingforest_service.model.stored import Stored
from livingforest_service.model.times import seconds_in

TURN_LIMIT_PATTERN = r"^(none|[1-9][0-9]{0,5}[smhdw])$"
DRAWS = ("sealed", "open")
ON_TIMEOUT = ("autopilot", "remind")
# Longer limits are as good as none, and would run past the year 9999.
_LONGEST_LIMIT = 100 * 365 * 86400


@dataclass(slots=True)
class Options(Stored):
    rules: str = DEFAULT_RULES
    draws: str = "sealed"
    turn_limit: str = "3d"
    on_timeout: str = "autopilot"

    @property
    def seconds_a_turn(self) -> int | None:
        return None if self.turn_limit == "none" else min(seconds_in(self.turn_limit), _LONGEST_LIMIT)

    def as_json(self) -> dict[str, str]:
        return {"rules": self.rules, "draws": self.draws, "turn_limit": self.turn_limit, "on_timeout": self.on_timeout}


def is_turn_limit(text: str) -> bool:
    return re.fullmatch(TURN_LIMIT_PATTERN, text) is not None
