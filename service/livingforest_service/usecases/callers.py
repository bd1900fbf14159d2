"""The tokens that scripts and browsers hold, and knowing a caller by theirs."""

from typing import Literal, NamedTuple, TypedDict

from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables.table import Table
from livingforest_service.model.times import rfc3339
from livingforest_service.model.user import User
from livingforest_service.store.tables import table_from
from livingforest_service.store.users import token_id
from livingforest_service.translation import _
from livingforest_service.usecases.service import Service


class Caller(NamedTuple):
    user: User
    token: str
    stored_table: bytes | None = None

    def table(self) -> Table:
        """The game that `identify` was asked to read."""
        return table_from(self.stored_table)


class ListedToken(TypedDict):
    id: str
    kind: Literal["browser", "script"]
    created_at: str
    current: bool


def identify(service: Service, token: str, game_id: str | None = None) -> Caller | None:
    """Most requests are about a game, so one can be read in the same round trip."""
    user, stored_table = service.store.users.by_token(token, game_id)
    return Caller(user, token, stored_table) if user else None


def identify_browser(service: Service, token: str) -> Caller | None:
    user = service.store.users.by_browser(token) if token else None
    return Caller(user, token) if user else None


def add_token(service: Service, user: User) -> str:
    service.enforce(Limit(f"tokens:{user.id}", limits.NEW_TOKENS), _("You have made as many tokens as a day allows."))
    return service.store.users.add_token(user)


def list_tokens(service: Service, caller: Caller) -> list[ListedToken]:
    return [
        {
            "id": token.id,
            "kind": "browser" if token.is_browser else "script",
            "created_at": rfc3339(token.created),
            "current": token.id == token_id(caller.token),
        }
        for token in service.store.users.tokens_of(caller.user)
    ]


def revoke_token(service: Service, user: User, wanted_id: str) -> None:
    for token in service.store.users.tokens_of(user):
        if token.id == wanted_id:
            service.store.users.revoke(user, token)
            return
    raise Problem("not_found", _("You have no token with that id."))


def sign_out(service: Service, caller: Caller) -> None:
    revoke_token(service, caller.user, token_id(caller.token))
