"""Who is looking at which table, and what they see of it."""

from typing import NamedTuple

from livingforest_service.model.user import User
from livingforest_service.usecases import games, links
from livingforest_service.usecases.games import Sight
from livingforest_service.usecases.service import Service


class Visit(NamedTuple):
    service: Service
    game: str
    path: str  # of the table's page
    user: User | None = None  # None for an onlooker
    is_signed_in: bool = False  # and not merely holding the seat's link

    def look(self) -> Sight:
        return games.look(self.service, self.user, self.game)

    @property
    def csrf_token(self) -> str:
        assert self.user
        return links.form_token(self.service, self.user, self.game)
