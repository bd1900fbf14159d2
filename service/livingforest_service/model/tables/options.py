"""A game's options."""

import re
from dataclasses import dataclass

SECONDS_BY_UNIT = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
TURN_LIMIT_PATTERN = r"^(none|[1-9][0-9]{0,5}[smhdw])$"
DRAWS = ("sealed", "open")
ON_TIMEOUT = ("autopilot", "remind")
# Longer limits are as good as none, and would run past the year 9999.
_LONGEST_LIMIT = 100 * 365 * 86400


@dataclass(slots=True)
class Options:
    rules: str = "house"
    draws: str = "sealed"
    turn_limit: str = "3d"
    on_timeout: str = "autopilot"

    @property
    def seconds_a_turn(self) -> int | None:
        if self.turn_limit == "none":
            return None
        return min(int(self.turn_limit[:-1]) * SECONDS_BY_UNIT[self.turn_limit[-1]], _LONGEST_LIMIT)

    def as_json(self) -> dict[str, str]:
        return {"rules": self.rules, "draws": self.draws, "turn_limit": self.turn_limit, "on_timeout": self.on_timeout}


def is_turn_limit(text: str) -> bool:
    return re.fullmatch(TURN_LIMIT_PATTERN, text) is not None
