"""A season as it is stored, and the questions that everyone asks of one."""

from dataclasses import dataclass, field
from typing import TypedDict

from livingforest_engine.club import Answer, SeasonPhase
from livingforest_engine.view import GameOptions
from livingforest_service.errors import Problem
from livingforest_service.model.limits import DAY
from livingforest_service.model.stored import NOT_STORED, Stored
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Work
from livingforest_service.translation import _

LOBBY_SECONDS = 14 * DAY
ORGANISER = 99  # in place of an entrant's number, for an organiser who does not play


class Entrant(TypedDict):
    """Its number is its place in `Season.entrants`. Names are read from the accounts, so no copy can be out of date."""

    user: str | None  # None once the account is deleted
    answer: Answer  # it stays "invited" if the season began without one
    address: str | None  # by which they were invited, until they join or the lobby ends


class Fixture(TypedDict):
    """A game that has been set up, or that too few of its players were left for."""

    game: str | None
    players: list[int]  # entrants, in seat order
    absent: list[int]  # those who were to play too, and count as beaten
    is_done: bool
    # By seat, unless it was cancelled.
    places: list[int]
    points: list[float]
    scores: list[dict[str, int]]
    round: int
    forfeits: list[int]  # seats


@dataclass(slots=True)
class Season(Stored):
    id: str
    title: str | None
    organiser: str | None  # an account, with which the title goes
    table_size: int
    games_each: int
    options: GameOptions
    entrants: list[Entrant]
    created: float
    began: float | None = None
    ended: float | None = None
    cancelled: bool = False
    fixtures: list[Fixture] = field(default_factory=list)
    to_come: list[list[int]] = field(default_factory=list)  # each game's entrants
    new_notices: list[tuple[Work, object]] = field(default_factory=list, metadata=NOT_STORED)  # with their facts

    @property
    def phase(self) -> SeasonPhase:
        if self.ended is not None:
            return "cancelled" if self.cancelled else "over"
        return "lobby" if self.began is None else "running"

    @property
    def begins_by(self) -> float | None:
        return self.created + LOBBY_SECONDS if self.phase == "lobby" else None

    @property
    def users(self) -> list[str]:
        """Each account that it names, once."""
        return list(dict.fromkeys(filter(None, [self.organiser, *(each["user"] for each in self.entrants)])))

    @property
    def running(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if not fixture["is_done"]]

    def entrant_for(self, user_id: str) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant["user"] == user_id), None)

    def number_of(self, user_id: str) -> int:
        return next((number for number, each in enumerate(self.entrants) if each["user"] == user_id), ORGANISER)

    def user_numbered(self, number: int) -> str | None:
        if number == ORGANISER:
            return self.organiser
        return self.entrants[number]["user"] if number < len(self.entrants) else None

    def includes(self, user_id: str) -> bool:
        """Whether it is on their list: as its organiser, as one of its players, or while it awaits their answer."""
        answer = entrant["answer"] if (entrant := self.entrant_for(user_id)) else None
        is_awaited = answer == "invited" and self.phase == "lobby"
        return user_id == self.organiser or answer in ("joined", "left") or is_awaited

    def is_hidden_from(self, user: User) -> bool:
        """Whether an organiser whom they have blocked invited them, to whom the invitation just goes unanswered."""
        entrant = self.entrant_for(user.id)
        return self.organiser in user.blocked and entrant is not None and entrant["answer"] == "invited"

    def check_is_known_to(self, user: User) -> None:
        if user.id not in self.users or self.is_hidden_from(user):
            raise no_such_season()


def no_such_season() -> Problem:
    """A stranger gets this too, and so cannot tell which seasons exist."""
    return Problem("not_found", _("You have no season with that id. Look for it in the list of your seasons."))
