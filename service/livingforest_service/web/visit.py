"""Who is looking at which table, and what they see of it."""

from typing import NamedTuple

from livingforest_service.model.tables.table import no_such_game
from livingforest_service.model.user import User
from livingforest_service.usecases import games, links
from livingforest_service.usecases.games import Sight
from livingforest_service.usecases.service import Service


class Watcher(NamedTuple):
    """An onlooker who is let in as one of a season."""

    user: User
    season: str


class Visit(NamedTuple):
    service: Service
    game: str
    path: str  # of the table's page
    user: User | None = None  # None for an onlooker
    is_signed_in: bool = False  # and not merely holding the seat's or the season's link
    watcher: Watcher | None = None

    @property
    def reader(self) -> User | None:
        return self.watcher.user if self.watcher else self.user

    def look(self) -> Sight:
        if not self.watcher:
            return games.look(self.service, self.user, self.game)
        sight = games.watch(self.service, self.watcher.user, self.game)
        if sight.table.season != self.watcher.season:  # one season's link must not show its owner's other seasons
            raise no_such_game()
        return sight

    @property
    def csrf_token(self) -> str:
        assert self.user
        return links.form_token(self.service, self.user, self.game)
