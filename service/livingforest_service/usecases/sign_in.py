"""Codes by mail, the tokens that they buy, and knowing a caller by their token."""

import hmac
import re
from typing import NamedTuple, TypedDict

from livingforest_engine.language import current_language
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables.table import Table
from livingforest_service.model.times import rfc3339
from livingforest_service.model.user import ADDRESS_WORKS, User, checked_email, checked_name
from livingforest_service.model.work.notices import Code
from livingforest_service.store.tables import table_from
from livingforest_service.store.users import token_id
from livingforest_service.translation import _
from livingforest_service.usecases import accounts
from livingforest_service.usecases.service import Service


class Caller(NamedTuple):
    user: User
    token: str
    stored_table: bytes | None

    def table(self) -> Table:
        """The game that `identify` was asked to read."""
        return table_from(self.stored_table)


class IssuedToken(TypedDict):
    token: str
    id: str
    name: str | None


class ListedToken(TypedDict):
    id: str
    created_at: str
    current: bool


def identify(service: Service, token: str, game_id: str | None = None) -> Caller | None:
    """Most requests are about a game, so one can be read in the same round trip."""
    user, stored_table = service.store.users.by_token(token, game_id)
    return Caller(user, token, stored_table) if user else None


def request_code(service: Service, address: str, *, vouched: bool = False) -> None:
    """Does the same for every address. Only the worker that mails the code looks for an account, unless `vouched`."""
    email = checked_email(address)
    if wait := service.store.wait_for_room(Limit(f"codes:{limits.mailbox_of(email)}", limits.CODES)):
        detail = _("Too many codes were asked for this address. Try again in {minutes} min.", minutes=wait // 60 + 1)
        raise limits.refusal(detail, wait)
    service.store.logins.begin(Code(email, current_language(), vouched))


def check_code(service: Service, email: str, code: str) -> None:
    nonce = service.store.logins.live_nonce(email, tries=1)
    typed = re.sub(r"[\s-]", "", code).encode()
    if not nonce or not hmac.compare_digest(typed, tokens.login_code(service.store.secret(), email, nonce).encode()):
        raise _wrong_code()


def trade_code(service: Service, address: str, code: str, name: str | None) -> IssuedToken:
    """Makes the account if it is new."""
    email = checked_email(address)
    name = checked_name(name) if name else None
    store = service.store
    check_code(service, email, code)
    if not (service.settings.open_signup or store.users.by_email(email)):
        raise _wrong_code()
    # Named first, so that a taken name does not use the code up.
    user = accounts.with_name(service, store.users.at_address(email, current_language()), name)
    if not store.logins.use_up(email):
        raise _wrong_code()
    user = accounts.update(service, user, ADDRESS_WORKS | {"locale": current_language()})
    token = store.users.add_token(user)
    return {"token": token, "id": token_id(token), "name": user.name}


def list_tokens(service: Service, caller: Caller) -> list[ListedToken]:
    return [
        {"id": token.id, "created_at": rfc3339(token.created), "current": token.id == token_id(caller.token)}
        for token in service.store.users.tokens_of(caller.user)
    ]


def revoke_token(service: Service, user: User, wanted_id: str) -> None:
    for token in service.store.users.tokens_of(user):
        if token.id == wanted_id:
            service.store.users.revoke(user, token)
            return
    raise Problem("not_found", _("You have no token with that id."))


def _wrong_code() -> Problem:
    return Problem("unauthenticated", _("That code is wrong, used or expired. Ask for a new one."))
