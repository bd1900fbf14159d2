"""What whoever runs the service can see of its accounts and games, and do to them. Its refusals are in English."""

from collections.abc import Callable
from typing import TypedDict

from livingforest_engine.text.names import plain
from livingforest_engine.view import Phase
from livingforest_service.errors import Problem
from livingforest_service.model.names import checked_name, name_key
from livingforest_service.model.tables import moderation, views
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.times import rfc3339
from livingforest_service.model.user import Suspension, User
from livingforest_service.store.receipts import Receipt
from livingforest_service.usecases import accounts, games
from livingforest_service.usecases.games import Sight
from livingforest_service.usecases.service import Service

LONGEST_REMARK = 200  # a suspension's reason or contact


class ListedUser(TypedDict):
    name: str | None
    email: str
    created_at: str
    open_games: int
    suspended: bool
    suspended_at: str | None
    reason: str | None
    contact: str | None


class ListedGame(TypedDict):
    id: str
    title: str | None
    phase: Phase
    round: int
    players: list[str]
    open_seats: int
    waiting_for: list[str]
    created_at: str
    ended_at: str | None


def list_users(service: Service) -> list[ListedUser]:
    users = sorted(service.store.users.every(), key=lambda user: (user.name is None, name_key(user.shown_name)))
    return [describe_user(service, user) for user in users]


def describe_user(service: Service, user: User) -> ListedUser:
    suspension = user.suspension
    return {
        "name": user.name,
        "email": user.email,
        "created_at": rfc3339(user.created),
        "open_games": service.store.tables.count_open(user.id),
        "suspended": suspension is not None,
        "suspended_at": rfc3339(suspension["since"]) if suspension else None,
        "reason": suspension["reason"] if suspension else None,
        "contact": suspension["contact"] if suspension else None,
    }


def rename(service: Service, user: User, name: str) -> User:
    accounts.check_name_is_free(service, user, name := checked_name(name))
    return accounts.change_settings(service, user, {"name": name})


def suspend(service: Service, user: User, reason: str | None, contact: str | None) -> User:
    """A repeat changes only the remarks that it gives."""
    suspension = (user.suspension or Suspension(since=service.now(), reason=None, contact=None)).copy()
    if reason is not None:
        suspension["reason"] = _checked_remark(reason)
    if contact is not None:
        suspension["contact"] = _checked_remark(contact)
    return accounts.update(service, user, {"suspension": suspension})


def restore(service: Service, user: User) -> User:
    return accounts.update(service, user, {"suspension": None})


def list_games(service: Service, player: User | None = None) -> list[ListedGame]:
    """The open ones first, and then the newest."""
    tables = service.store.tables
    found = filter(None, map(tables.find, tables.ids_of(player.id))) if player else tables.every()
    listed = sorted(map(describe_game, found), key=lambda game: (game["created_at"], game["id"]), reverse=True)
    return sorted(listed, key=lambda game: game["ended_at"] is not None)


def describe_game(table: Table) -> ListedGame:
    view = views.view_for(table, None)
    names = [seat["name"] for seat in view["seats"]]
    invited = [seat["name"] for seat in view["seats"] if view["phase"] == "lobby" and not seat["joined"]]
    return {
        "id": table.id,
        "title": view["title"],
        "phase": view["phase"],
        "round": view["round"],
        "players": names,
        "open_seats": view["open_seats"],
        "waiting_for": invited or [names[seat] for seat in view["waiting_for"]],
        "created_at": rfc3339(table.created),
        "ended_at": None if table.ended is None else rfc3339(table.ended),
    }


def watch(service: Service, game_id: str) -> Sight:
    _check_exists(service, game_id)
    return games.look(service, None, game_id)


def replace(service: Service, game_id: str, who: str) -> Table:
    return _change(
        service, game_id, lambda table: moderation.replace(table, _seated(service, table, who), service.now())
    )


def cancel(service: Service, game_id: str) -> Table:
    return _change(service, game_id, moderation.cancel)


def _change(service: Service, game_id: str, change: Callable[[Table], None]) -> Table:
    _check_exists(service, game_id)
    return service.store.tables.commit(game_id, Receipt.for_request("host", None), change).table


def _check_exists(service: Service, game_id: str) -> None:
    if not (game_id.isascii() and service.store.tables.find(game_id)):
        raise Problem("not_found", f'No game has the id "{plain(game_id[:80])}". See: forest-server game list')


def _seated(service: Service, table: Table, who: str) -> Member:
    """By name, by address or by number."""
    users = service.store.users
    account = users.by_email(who.strip().lower()) if "@" in who else users.by_name(plain(who))
    named = [each for each in table.members if name_key(each.name) == name_key(who)]
    owned = [each for each in table.members if account and each.user == account.id]
    numbered = [each for each in table.members if str(each.number) == who]
    if named and numbered and named[0] is not numbered[0]:
        detail = f"\"{who}\" is one player's name and another's number. Give an address from: forest-server user list"
        raise Problem("invalid", detail)
    if found := named or owned or numbered:
        return found[0]
    detail = f'Nobody at this table is "{plain(who[:80])}". See: forest-server game show {table.id}'
    raise Problem("not_found", detail)


def _checked_remark(text: str) -> str | None:
    remark = " ".join(text.split())
    if len(remark) > LONGEST_REMARK or not remark.isprintable():
        raise Problem("invalid", f"A reason or a contact takes at most {LONGEST_REMARK} printable characters.")
    return remark or None
