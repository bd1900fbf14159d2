"""What a mail about a game is written from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from livingforest_engine.events import Event
from livingforest_engine.text.guide import Guide
from livingforest_engine.view import View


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


class ReplyOutcome(NamedTuple):
    """What came of a reply."""

    played: list[str]  # moves, in English
    notes: list[str]  # finished sentences
    refusal: str | None
    guides: list[Guide]
    # Of a reply with an unclear line, in English: its likely readings, and the orders of its other lines.
    likely: Sequence[str] = ()
    rest: str = ""
