"""Ratings, by openskill's Plackett-Luce model, and the ledger from which they can be built again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from livingforest_service import tokens
from livingforest_service.model.stored import Stored

FIRST_MU, FIRST_SIGMA = 25.0, 25 / 3  # the model's own
FIRST_RATING, POINTS_A_MU = 1500, 40
PROVISIONAL_GAMES = 10
_DECIMALS = 3  # so that a ledger is small, and gives the same ratings on any machine


@dataclass(slots=True)
class Rating(Stored):
    mu: float = FIRST_MU
    sigma: float = FIRST_SIGMA
    games: int = 0
    wins: int = 0

    @property
    def number(self) -> int:
        """From the skill alone and not its doubt, so that a win never lowers it and a loss never raises it."""
        return round(FIRST_RATING + POINTS_A_MU * (self.mu - FIRST_MU))

    @property
    def is_provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES

    def after(self, seat: "RatedSeat") -> "Rating":
        return replace(self, mu=seat.mu, sigma=seat.sigma, games=self.games + 1, wins=self.wins + (seat.place == 1))


class RatedSeat(NamedTuple):
    """A seat's line in the ledger, with the skill that the game left it."""

    player: str | None  # an alias. None for a deleted account, which counts as a newcomer
    place: int
    mu: float
    sigma: float

    @classmethod
    def from_stored(cls, row: Sequence[Any]) -> "RatedSeat":
        return cls(*row[: len(cls._fields)])


def alias_of(user_id: str) -> str:
    """For what outlives an account. Once the account's id is erased, nothing leads from this to a person."""
    return tokens.hashed(f"alias {user_id}")[:12]


def rate(users: Sequence[str | None], ratings: Sequence[Rating], places: Sequence[int]) -> list[RatedSeat]:
    from openskill.models import PlackettLuce  # slow to load, and only a worker needs it

    model = PlackettLuce(mu=FIRST_MU, sigma=FIRST_SIGMA)
    teams = model.rate([[model.rating(each.mu, each.sigma)] for each in ratings], ranks=list(map(float, places)))
    seats = []
    for user, place, before, (skill,) in zip(users, places, ratings, teams, strict=True):
        # To the model a shared place is a draw, which would pay for a forfeit and charge for a win.
        mu = max(skill.mu, before.mu) if place == 1 else min(skill.mu, before.mu) if place == len(places) else skill.mu
        seats.append(RatedSeat(user and alias_of(user), place, round(mu, _DECIMALS), round(skill.sigma, _DECIMALS)))
    return seats
