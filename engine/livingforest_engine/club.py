"""What a service tells of its club, as plain dicts: open tables, ratings, players and seasons. See docs/club.md."""

from typing import Literal, TypedDict

from livingforest_engine.view import GameOptions, Phase

Way = Literal["tree", "fire", "flower", "sum", "forfeit"]  # of winning
SeasonPhase = Literal["lobby", "running", "over", "cancelled"]
Answer = Literal["invited", "joined", "declined", "left"]  # to a season's invitation


class OpenSeat(TypedDict):
    """Someone who is at an open table, or is invited to it."""

    name: str
    bot: bool
    script: bool
    rating: int | None
    provisional: bool


class OpenTable(TypedDict):
    id: str
    title: str | None
    players: list[str]  # the host first
    seats: list[OpenSeat]
    open_seats: int
    options: GameOptions
    created_at: str
    joined: bool  # whether the viewer has


class Rated(TypedDict):
    rank: int
    name: str
    rating: int
    games: int
    wins: int
    provisional: bool
    script: bool


class WinsOf(TypedDict):
    games: int
    wins: int


class Meetings(TypedDict):
    """How a player has placed, compared with the viewer."""

    games: int
    ahead: int
    behind: int
    level: int


class Profile(WinsOf):
    name: str
    script: bool
    against_bots: WinsOf  # those of the games in which they were the only person
    won_by: dict[Way, int]
    seconds_to_move: int | None
    rated: Rated | None
    against_you: Meetings | None  # None in one's own


class Entrant(TypedDict):
    name: str
    answer: Answer
    script: bool


class SeasonGame(TypedDict):
    id: str
    phase: Phase
    round: int
    players: list[str]  # in seat order, as are `scores` and `places`
    waiting_for: list[str]
    deadline: str | None  # the first of theirs
    scores: list[dict[str, int]]  # as an onlooker sees them
    places: list[int]  # empty until it is over
    forfeits: list[int]  # seats
    is_yours: bool


class Standing(TypedDict):
    place: int
    name: str
    games: int
    wins: int
    walkovers: int  # those of the wins for which nobody else was left to play
    points: float
    script: bool
    left: bool


class SeasonSummary(TypedDict):
    id: str
    title: str | None
    phase: SeasonPhase
    is_organiser: bool
    answer: Answer | None  # the viewer's. None for an organiser who does not play


class SeasonView(SeasonSummary):
    organiser: str | None
    table_size: int
    games_each: int
    options: GameOptions
    created_at: str
    begins_by: str | None
    began_at: str | None
    ended_at: str | None
    players: list[Entrant]
    waiting_for: list[str]
    games: list[SeasonGame]
    games_to_come: int
    standings: list[Standing]
