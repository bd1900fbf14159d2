"""Looking at games: the list, a view, the history and the record."""

import re
from functools import partial
from typing import NamedTuple, TypedDict

from livingforest_engine.events import Event, is_about_person
from livingforest_engine.record import Record
from livingforest_engine.view import ENDED, GameSummary, View
from livingforest_service import fast_json, tokens
from livingforest_service.model.tables import views
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.usecases.service import Service
from livingforest_service.usecases.waiting import wait_for

_ADDRESS = re.compile(r"(\S)\S*@[^\s,]+")


class Page(TypedDict):
    games: list[GameSummary]
    next: str | None


class Sight(NamedTuple):
    """A game at one moment, and what one viewer sees of it."""

    table: Table
    log: list[Event]
    view: View
    events: list[Event]

    @property
    def version(self) -> str:
        """Made only of what the viewer sees, so a sealed draw does not change it."""
        return tokens.hashed(fast_json.dumps([self.view, len(self.events)]).decode())[:16]


def page(service: Service, user: User, cursor: str | None = None, wait: float = 0) -> Page:
    """With `wait`, holds that long until a game is waiting for the player or none is left open."""

    def read() -> Page:
        tables, following = service.store.tables.page(user.id, cursor)
        return {"games": [views.summary_for(table, table.member_for(user.id)) for table in tables], "next": following}

    def is_ready(found: Page) -> bool:
        return all(game["your_turn"] or game["phase"] in ENDED for game in found["games"][:1])

    return wait_for(service, user.id, wait, read, is_ready) if wait else read()


def view(service: Service, user: User, table: Table, wait: float = 0) -> View:
    """With `wait`, holds that long until it is the player's move or the game has ended."""

    def is_ready(latest: Table) -> bool:
        return latest.is_asked(latest.member_for(user.id)) or latest.ended is not None

    if wait and not is_ready(table):
        table = wait_for(service, user.id, wait, partial(service.store.tables.load, table.id), is_ready)
    return views.own_view(table, user)


def moves(user: User, table: Table) -> list[str]:
    return views.moves_for(table, table.member_for(user.id))


def events(service: Service, user: User, game_id: str, after: int = 0) -> list[Event]:
    table, log = service.store.tables.load_with_log(game_id)
    return views.events_for(table, table.member_for(user.id), log)[after:]


def record(service: Service, user: User, game_id: str) -> Record:
    table, log = service.store.tables.load_with_log(game_id)
    return views.record_for(table, table.member_for(user.id), log)


def look(service: Service, user: User | None, game_id: str) -> Sight:
    """As a player, or with None as an onlooker."""
    table, log = service.store.tables.load_with_log(game_id)
    member = table.member_for(user.id) if user else None
    sight = Sight(table, log, views.view_for(table, member), views.events_for(table, member, log))
    if member is None:
        _hide_addresses(sight)
    return sight


def _hide_addresses(sight: Sight) -> None:
    """Someone invited by mail goes by their address until they have a name, and that is not for onlookers."""
    for seat in sight.view["seats"]:
        seat["name"] = _ADDRESS.sub(r"\1…", seat["name"])
    for event in filter(is_about_person, sight.events):
        event["name"] = _ADDRESS.sub(r"\1…", event["name"])
