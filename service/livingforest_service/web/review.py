"""A finished game's review, as its page shows it: made, being made or refused."""

from types import ModuleType
from typing import NamedTuple

from flask import request

from livingforest_engine.review import Mistake, Review
from livingforest_service.errors import Problem
from livingforest_service.usecases import reviews
from livingforest_service.usecases.games import Sight
from livingforest_service.usecases.reviews import Progress
from livingforest_service.web.visit import Visit


class Standing(NamedTuple):
    """One of the three, or none for a game that is not over."""

    made: Review | None = None
    progress: Progress | None = None
    refusal: str | None = None

    @property
    def mistakes(self) -> list[Mistake]:
        """In the order of the game."""
        return sorted(self.made["mistakes"], key=lambda mistake: mistake["after"]) if self.made else []

    def mistake_asked_for(self) -> Mistake | None:
        after = request.args.get("after", type=int)
        return next((mistake for mistake in self.mistakes if mistake["after"] == after), None)


def words() -> ModuleType:
    from livingforest_engine.text import review  # loads the bots, which most pages do without

    return review


def standing(visit: Visit, sight: Sight) -> Standing:
    if sight.view["phase"] != "over":
        return Standing()
    try:
        found = reviews.look(visit.service, sight.table, visit.user)
    except Problem as problem:
        return Standing(refusal=problem.detail)
    return Standing(progress=found) if isinstance(found, Progress) else Standing(made=found)
