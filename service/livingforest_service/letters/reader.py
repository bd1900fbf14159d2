"""What a mail about a game is written from."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from livingforest_engine.club import OpenTable, Profile, Rated, SeasonSummary, SeasonView
from livingforest_engine.events import Event
from livingforest_engine.review import Review
from livingforest_engine.text.guide import Guide
from livingforest_engine.view import GameSummary, View

# What an order has asked to see.
Shown = Guide | Literal["games"]


class Look(NamedTuple):
    """What an order has asked to see of the club. An answer keeps this, and looks when it is sent."""

    at: Literal["lobby", "ratings", "scripts", "player", "seasons", "season"]
    which: str = ""  # a player's name, or a season's id


class OpenTables(NamedTuple):
    tables: list[OpenTable]
    has_more: bool


class Ranking(NamedTuple):
    players: list[Rated]
    has_more: bool
    of_scripts: bool
    own: Rated | None


class OneMember(NamedTuple):
    profile: Profile


class Seasons(NamedTuple):
    seasons: Sequence[SeasonSummary]
    has_more: bool = False


class OneSeason(NamedTuple):
    season: SeasonView
    url: str | None = None  # opens it for the reader


Sight = OpenTables | Ranking | OneMember | Seasons | OneSeason


def season_shown(sights: Sequence[Sight]) -> str | None:
    """A mail that shows one season is about it, and a plain `join` in reply can mean nothing else."""
    shown = [sight.season["id"] for sight in sights if isinstance(sight, OneSeason)]
    return shown[0] if len(shown) == 1 else None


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
    seasons: Sequence[SeasonSummary] = ()  # the open ones
    sights: Sequence[Sight] = ()  # that this mail is to show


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
    season_url: str | None = None
    sights: Sequence[Sight] = ()  # that this mail is to show
    review: Review | None = None  # of a finished game, once it is made
    can_be_reviewed: bool = False


class SeasonReader(NamedTuple):
    """One of a season's people, and the season as they may see it."""

    account: AccountReader
    season: SeasonView
    url: str | None  # opens the season for them
    email: str
    standings_csv: Callable[[], str]


class ReplyOutcome(NamedTuple):
    """What came of a reply."""

    played: list[str]  # moves, in English
    notes: list[str]  # finished sentences
    refusal: str | None
    guides: list[Shown]
    # Of a reply with an unclear line, in English: its likely readings, and the orders of its other lines.
    likely: Sequence[str] = ()
    rest: str = ""
    looks: Sequence[Look] = ()
    hinted: str = ""  # the orders of a hint, in English

    def stored(self) -> Sequence[object]:
        """Without the later fields while they are empty, as earlier releases wrote it."""
        if self.hinted:
            return self
        return self[:-1] if self.looks else self[:-2] if self.likely or self.rest else self[:-4]

    @classmethod
    def from_stored(cls, row: Sequence[Any]) -> "ReplyOutcome":
        outcome = cls(*row[: len(cls._fields)])
        return outcome._replace(looks=tuple(Look._make(look[: len(Look._fields)]) for look in outcome.looks))
