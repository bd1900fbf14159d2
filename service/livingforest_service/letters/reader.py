"""What a mail about a game is written from."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from livingforest_engine.club import SeasonView
from livingforest_engine.events import Event
from livingforest_engine.text.guide import Guide
from livingforest_engine.view import GameSummary, View

# What an order has asked to see.
Shown = Guide | Literal["games"]


class ListedGame(NamedTuple):
    summary: GameSummary
    seat_url: str | None
    reply_to: str | None  # None unless a new mail to it plays


class AccountReader(NamedTuple):
    """Someone who is mailed about no game, and may have no account yet."""

    name: str | None
    base_url: str | None
    reply_to: str | None
    can_tap: bool
    games: Sequence[ListedGame] = ()
    time_zone: str = "UTC"
    now: float = 0


class Reader(NamedTuple):
    """One player, and the game as they may see it."""

    view: View
    recent: list[Event]  # what has happened since their own last move
    email: str
    host: str  # the name of the player who set the table
    base_url: str | None  # None if the service cannot be reached from where its mail is read
    reply_to: str | None  # None if the service takes no replies
    can_tap: bool  # whether a new mail to `reply_to` plays, so that mailto: links work
    address_url: Callable[[str], str] | None  # makes the link that moves their account to another address
    time_zone: str = "UTC"
    seat_url: str | None = None
    has_name: bool = True
    games: Callable[[], Sequence[ListedGame]] = tuple
    now: float = 0


class SeasonReader(NamedTuple):
    """One of a season's people, and the season as they may see it."""

    account: AccountReader
    season: SeasonView
    url: str | None  # opens the season for them


class ReplyOutcome(NamedTuple):
    """What came of a reply."""

    played: list[str]  # moves, in English
    notes: list[str]  # finished sentences
    refusal: str | None
    guides: list[Shown]
    # Of a reply with an unclear line, in English: its likely readings, and the orders of its other lines.
    likely: Sequence[str] = ()
    rest: str = ""
