"""A view, which is a plain dict, and the questions that everyone asks of one. docs/api.md explains each key.

The engine fills in the `Dealt...` part of each type, and the service the `Served...` part. So a view lacks the first
in the lobby and the second without a server, and an onlooker's has no `you`.
"""

from typing import Literal, TypedDict

Phase = Literal["lobby", "draw", "action", "resolving", "over", "cancelled"]
Left = Literal["replaced", "resigned", "removed"]  # why a bot has a person's seat
Habit = Literal["always", "never"]  # of drawing ahead
Unknown = Literal["varans", "fires"]  # what a line drawn ahead can depend on
Forfeit = Literal["left", "autopilot"]  # why a seat is last whatever it scored
ENDED: tuple[Phase, ...] = ("over", "cancelled")


class DealtSeat(TypedDict):
    line: list[str]
    deck: int
    discard: list[str]
    solitary: int
    elements: dict[str, int]
    fragments: int
    rock: int
    forest: dict[str, str]
    tiles: dict[str, int]
    score: dict[str, int]


class ServedSeat(TypedDict):
    name: str
    number: int  # the place in the invitation
    bot: str | None
    script: bool
    joined: bool
    left: Left | None
    deadline: str | None


class SeatView(DealtSeat, ServedSeat):
    """An item of a view's `seats`."""


class Odds(TypedDict):
    bust: float


class Plans(TypedDict):
    draw: str | None
    action: str | None


class DroppedPlan(TypedDict):
    verb: str
    orders: str
    why: str


class LastMoved(TypedDict):
    """The latest turn in which the viewer sent moves themselves."""

    round: int
    phase: Literal["draw", "action"]


class AheadView(TypedDict):
    """The viewer's Help Line of the next round, and their cards as it leaves them."""

    round: int
    line: list[str]
    elements: dict[str, int]
    solitary: int
    odds: Odds | None
    moves: list[str]
    closed: bool
    paused: bool
    paused_for: Unknown | None
    waiting: str | None
    deck: list[str]
    top: list[str]
    discard: list[str]
    fragments: int
    can_dismiss: bool


class DealtYou(TypedDict):
    seat: int | None  # None in the lobby
    deck: list[str]
    top: list[str]
    odds: Odds
    can_dismiss: bool


class ServedYou(TypedDict):
    position: str
    joined: bool
    is_host: bool
    auto: str | None
    plan: Plans
    dropped_plan: DroppedPlan | None
    plan_notes: list[str]
    can_undo: bool
    can_draw_ahead: bool
    ahead: AheadView | None
    draws_ahead: Habit | None
    last_moved: LastMoved | None


class You(DealtYou, ServedYou):
    language: str | None  # in the API's answers


class Supply(TypedDict):
    fragments: int
    varans: int
    trees: dict[str, int]


class ActionView(TypedDict):
    left: int
    used: list[str]
    bonus: dict[str, int]
    steals: list[int]


class DealtView(TypedDict):
    round: int
    phase: Phase
    first: int | None
    waiting_for: list[int]
    winners: list[int]
    seats: list[SeatView]
    action: ActionView | None
    rules: str
    sealed: bool
    fires: list[int]
    reserve: list[list[str]]
    piles: list[int]
    attracted: list[int]
    supply: Supply


class GameOptions(TypedDict):
    rules: str
    draws: str
    turn_limit: str
    on_timeout: str
    on_decline: str
    rated: bool


class SeatResult(TypedDict):
    place: int
    forfeit: Forfeit | None
    rating_before: int | None
    rating_after: int | None


class ServedView(TypedDict):
    id: str
    title: str | None
    options: GameOptions
    open_seats: int
    listed: bool
    season: str | None
    results: list[SeatResult]  # by seat, once the game is over
    invite_url: str | None  # for the host, while a seat is open
    rematch: str | None
    seed_hash: str
    your_turn: bool


class View(DealtView, ServedView):
    """A game as one viewer may see it."""

    you: You


class GameSummary(TypedDict):
    """A game in its player's list."""

    id: str
    title: str | None
    phase: Phase
    round: int
    your_turn: bool
    invited: bool
    position: str
    deadline: str | None
    left: Left | None
    players: list[str]
    seat: int | None  # the player's own, which is None in the lobby
    open_seats: int
    rated: bool
    season: str | None
    began_at: str | None
    ended_at: str | None
    # Empty until the game is over.
    winners: list[int]
    scores: list[dict[str, int]]
    places: list[int]
    forfeits: list[int]  # seats


def your_seat(view: View) -> int | None:
    """None in the lobby, and for an onlooker."""
    return view["you"]["seat"] if "you" in view else None


def own_seat(view: View) -> int:
    """The seat of a viewer who is known to have one."""
    seat = view["you"]["seat"]
    if seat is None:
        raise ValueError("Nobody has a seat before the first deal.")
    return seat


def yours_first(view: View) -> list[int]:
    you = your_seat(view)
    return sorted(range(len(view["seats"])), key=lambda index: index != you)


def why_you_left(view: View) -> Left | None:
    you = your_seat(view)
    return None if you is None else view["seats"][you].get("left")


def is_your_move(view: View) -> bool:
    return your_seat(view) in view["waiting_for"] and not why_you_left(view)


def line_ahead(view: View) -> AheadView | None:
    return view["you"].get("ahead") if "you" in view else None


def is_offered_ahead(view: View) -> bool:
    """Whether to ask the viewer for draws ahead. Whoever has an open line is asked, whatever their habit."""
    if line := line_ahead(view):
        return not (line["closed"] or why_you_left(view))
    return "you" in view and view["you"].get("can_draw_ahead", False) and view["you"]["draws_ahead"] != "never"


def has_begun(view: View) -> bool:
    return bool(view["round"])


def has_ended(view: View) -> bool:
    return view["phase"] in ENDED


def is_sealed(view: View, seat: int) -> bool:
    return view["sealed"] and seat != your_seat(view)
