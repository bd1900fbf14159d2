"""Who came where in a game."""

from collections.abc import Sequence
from typing import NamedTuple

from livingforest_engine.view import GameSummary


class Placed(NamedTuple):
    place: int | None  # a game that ended in an earlier release has none
    name: str
    score: dict[str, int]
    is_first: bool
    is_you: bool
    has_forfeited: bool


def by_place(players: Sequence[str], places: Sequence[int]) -> list[int]:
    """The seats, the best first. With no places yet, as they sit."""
    return sorted(range(len(players)), key=lambda seat: places[seat] if places else 0)


def placed(game: GameSummary) -> list[Placed]:
    """For the home page. By places, since whoever forfeits is last even if they won by the rules."""
    rows = []
    for seat, score in enumerate(game["scores"]):
        place = game["places"][seat] if game["places"] else None
        is_first = place == 1 if place else seat in game["winners"]
        rows.append(
            Placed(place, game["players"][seat], score, is_first, seat == game["seat"], seat in game["forfeits"])
        )
    return sorted(rows, key=lambda row: (row.place or 0, not row.is_first))
