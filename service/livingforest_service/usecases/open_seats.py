"""A table's link, with which anyone can take an open seat."""

import re

from livingforest_service.errors import Problem
from livingforest_service.model.tables import seating
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.store.receipts import Receipt
from livingforest_service.translation import _
from livingforest_service.usecases.service import Service

_LINK = re.compile(r"(?:.*/join/)?([a-z0-9]{8})-([a-z0-9]{1,40})/?")
_LONGEST_LINK = 500


def url_of(service: Service, table: Table) -> str | None:
    if not table.open_seats or table.ended is not None:
        return None
    return service.settings.base_url + path_of(table)


def path_of(table: Table) -> str:
    return f"/join/{table.id}-{seating.invite_code(table)}"


def table_of(service: Service, link: str) -> Table | None:
    """The link may be whole, or only its last part."""
    found = _LINK.fullmatch(link.strip()) if len(link) <= _LONGEST_LINK else None
    table = service.store.tables.find(found[1]) if found else None
    return table if found and table and seating.is_invite_code(table, found[2]) else None


def is_open(service: Service, link: str) -> bool:
    table = table_of(service, link)
    return bool(table and url_of(service, table))


def check_leads_to(service: Service, link: str, game_id: str | None = None) -> Table:
    table = table_of(service, link)
    if table is None or game_id not in (None, table.id):
        raise Problem("not_found", _("That link leads to no table. Ask its sender for the whole of it."))
    return table


def reserve(service: Service, user: User, link: str) -> None:
    """For someone who has yet to choose a name."""
    game_id, receipt = check_leads_to(service, link).id, Receipt.for_request(user.id, None)
    service.store.tables.commit(game_id, receipt, lambda table: seating.take_open_seat(table, user, service.now()))
