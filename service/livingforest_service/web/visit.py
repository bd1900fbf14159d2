"""Who is looking at which table, and what they see of it."""

import re
from typing import NamedTuple

from livingforest_engine.events import Event
from livingforest_engine.view import View
from livingforest_service import fast_json, tokens
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import events_for, view_for
from livingforest_service.model.user import User
from livingforest_service.usecases.service import Service

_ADDRESS = re.compile(r"(\S)\S*@[^\s,]+")


class Sight(NamedTuple):
    table: Table
    log: list[Event]
    view: View
    events: list[Event]

    @property
    def version(self) -> str:
        """Made only of what the viewer sees, so a sealed draw does not change it."""
        return tokens.hashed(fast_json.dumps([self.view, len(self.events)]).decode())[:16]


class Visit(NamedTuple):
    service: Service
    game: str
    path: str  # of the table's page
    user: User | None = None  # None for an onlooker

    def look(self) -> Sight:
        table, log = self.service.store.tables.load_with_log(self.game)
        member = table.member_for(self.user.id) if self.user else None
        view, events = view_for(table, member), events_for(table, member, log)
        if member is None:
            _hide_addresses([*view["seats"], *events])
        return Sight(table, log, view, events)

    @property
    def csrf_token(self) -> str:
        """The same for all of a seat's links, so opening a newer mail does not break a page that is open."""
        assert self.user
        secret = self.service.store.secret()
        return tokens.signature(secret, "csrf", self.user.id, self.user.revocations, self.game).hex()[:32]


def _hide_addresses(things: list[Event]) -> None:
    """Someone invited by mail goes by their address until they have a name, and that is not for onlookers."""
    for thing in things:
        if "name" in thing:
            thing["name"] = _ADDRESS.sub(r"\1…", thing["name"])
