"""The service's answers, which are plain dicts and may gain keys. The engine has the types of views and events."""

from typing import Any, Literal, NotRequired, TypedDict

from livingforest_engine.view import View

Json = dict[str, Any]


class Hint(TypedDict):
    orders: str  # the rest of the turn, in English, ready to send
    why: str


class Outcome(TypedDict):
    """The answer to a message of orders. A dry run adds the `moves` that would then be legal, and `new` its game."""

    played: list[str]
    notes: list[str]
    view: View
    moves: NotRequired[list[str]]
    new_game: NotRequired[str]
    hint: NotRequired[Hint]


class Account(TypedDict):
    name: str
    email: str
    language: str | None
    time_zone: str
    notices: Json
    away_until: str | None
    away_autopilot: bool
    away_days_left: int
    moving_to: str | None
    blocked: list[str]
    script: bool


class AccountChange(TypedDict, total=False):
    name: str
    language: str | None
    time_zone: str
    notices: Json
    script: bool


class Token(TypedDict):
    id: str
    kind: Literal["script", "browser"]
    created_at: str
    current: bool
