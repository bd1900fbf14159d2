"""The one error of the client, and the exit code of each of its kinds."""

from collections.abc import Sequence

from livingforest_engine.view import View

FAULT = 1
_CODES_BY_EXIT = {
    2: ("usage", "unreadable", "invalid", "too_large", "key_reused"),
    3: ("illegal", "unverified"),
    4: ("unauthenticated", "forbidden", "not_found", "rate_limited"),
    5: ("not_your_turn", "stale", "not_over", "no_hint"),
    6: ("unreachable", "unavailable"),
    7: ("timed_out",),
    8: ("game_over",),
}


class ForestError(Exception):
    """A stable `code`, the server's or our own, a sentence, and the moves `played` before the refusal."""

    def __init__(self, code: str, detail: str, played: Sequence[str] = ()) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.played = list(played)

    @property
    def exit_code(self) -> int:
        return next((number for number, codes in _CODES_BY_EXIT.items() if self.code in codes), FAULT)

    @property
    def is_outage(self) -> bool:
        return self.code in ("unreachable", "unavailable")


class GameEnded(ForestError):
    """It keeps the view, from which the next step is suggested."""

    def __init__(self, view: View, detail: str) -> None:
        super().__init__("game_over", detail)
        self.view = view
