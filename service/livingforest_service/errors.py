"""The two ways the service says no: to a host starting it, and to a player using it."""

from typing import Any

STATUS_BY_CODE = {
    "unreadable": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "not_your_turn": 409,
    "stale": 409,
    "game_over": 409,
    "not_over": 409,
    "too_large": 413,
    "illegal": 422,
    "invalid": 422,
    "key_reused": 422,
    "rate_limited": 429,
    "fault": 500,
    "unavailable": 503,
}


class SetupError(Exception):
    """The service cannot run as configured. The message names the cause and the remedy."""


class Problem(Exception):
    """A refused request, with one of the stable codes. `extra` joins the problem document."""

    def __init__(self, code: str, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.code = code
        self.status = STATUS_BY_CODE[code]
        self.detail = detail
        self.extra = extra
