"""Blocking a player: whom a name means, and whom an account has blocked."""

from collections.abc import Iterable

from livingforest_engine.orders.commands import Block, Unblock
from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.limits import Limit
from livingforest_service.model.names import name_key
from livingforest_service.model.tables import blocking
from livingforest_service.model.tables.member import without_address
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.translation import _
from livingforest_service.usecases.service import Service


def names_blocked(service: Service, user: User) -> list[str]:
    return sorted((name for _other, name in _blocked(service, user)), key=name_key)


def find_player(service: Service, user: User, table: Table | None, order: Block | Unblock) -> tuple[str, str]:
    """An account and its name. A finished game keeps the names that it had, so its players can be found by those."""

    def among(players: Iterable[tuple[str, str]]) -> tuple[str, str] | None:
        return next((player for player in players if name_key(player[1]) == name_key(order.player)), None)

    def met_at(tables: Iterable[Table]) -> tuple[str, str] | None:
        met = (blocking.people_met(each, each.member_for(user.id)) for each in tables)
        return among((other, name) for people in met for name, other in people.items())

    namesake = service.store.users.by_name(order.player)
    found = (
        among(_blocked(service, user) if isinstance(order, Unblock) else ())
        or met_at([table] if table else [])
        or ((namesake.id, namesake.shown_name) if namesake else None)
        or met_at(service.store.tables.page(user.id)[0])
    )
    if found is None:
        detail = _(
            'No player is named "{name}". Write the name as your game or invitation shows it.',
            name=plain(order.player[:80]),
        )
        raise Problem("invalid", detail)
    if found[0] == user.id:
        raise Problem("invalid", _("That is your own name. Name the other player."))
    return found


def within_limits(service: Service, user: User, change: dict[str, bool]) -> dict[str, bool]:
    """The change, which also drops the accounts that have been deleted."""
    living = {other for other, _name in _blocked(service, user)}
    change = {other: False for other in user.blocked if other not in living} | change
    if sum((dict.fromkeys(living, True) | change).values()) > limits.BLOCKED_PLAYERS:
        detail = _("You can block at most {most} players. Unblock one first.", most=limits.BLOCKED_PLAYERS)
        raise Problem("invalid", detail)
    refusal = _("You have blocked and unblocked as often as a day allows. Try again tomorrow.")
    service.enforce(Limit(f"blocks:{user.id}", limits.BLOCKINGS), refusal)  # each writes to all the player's games
    return change


def _blocked(service: Service, user: User) -> list[tuple[str, str]]:
    return [(other.id, without_address(other.shown_name)) for other in service.store.users.several(user.blocked)]
