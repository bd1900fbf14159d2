"""Signing in, and changing an account and its tables' copies of it."""

import hmac
import re
from collections.abc import Callable
from typing import Any

from livingforest_engine.language import current_language
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.tables import deadlines
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import LONGEST_NAME, User, checked_email, checked_name
from livingforest_service.store.tables import Receipt
from livingforest_service.translation import _
from livingforest_service.usecases.service import Service


def request_code(service: Service, address: str, *, vouched: bool = False) -> None:
    """Does the same for every address. Only the worker that mails the code looks for an account, unless `vouched`."""
    email = checked_email(address)
    if wait := service.store.wait_for_room(f"codes:{limits.mailbox_of(email)}", limits.CODES):
        detail = _("Too many codes were asked for this address. Try again in {minutes} min.", minutes=wait // 60 + 1)
        raise limits.refusal(detail, wait)
    service.store.logins.begin(email, current_language(), vouched=vouched)


def may_sign_in(service: Service, email: str) -> bool:
    return service.settings.open_signup or service.store.users.by_email(email) is not None


def check_code(service: Service, email: str, code: str) -> None:
    nonce = service.store.logins.live_nonce(email, tries=1)
    typed = re.sub(r"[\s-]", "", code).encode()
    if not nonce or not hmac.compare_digest(typed, tokens.login_code(service.store.secret(), email, nonce).encode()):
        raise _wrong_code()


def _wrong_code() -> Problem:
    return Problem("unauthenticated", _("That code is wrong, used or expired. Ask for a new one."))


def sign_in(service: Service, address: str, code: str, name: str | None) -> tuple[User, str]:
    email = checked_email(address)
    name = checked_name(name) if name else None
    store = service.store
    check_code(service, email, code)
    if not may_sign_in(service, email):
        raise _wrong_code()
    # Named first, so that a taken name does not use the code up.
    user = with_name(service, store.users.at_address(email, current_language()), name)
    if not store.logins.use_up(email):
        raise _wrong_code()
    user = update(service, user, {"locale": current_language(), "bouncing": False})
    return user, store.users.add_token(user)


def note_locale(service: Service, user: User) -> None:
    """Mails follow the locale in which someone sets or joins a table, until they choose a language."""
    if user.speaks != current_language():
        update(service, user, {"locale": current_language()})


def add_user(service: Service, name: str, address: str) -> str:
    """Make a verified account and return its token. For an account that exists just so, make another token."""
    name, email = checked_name(name), checked_email(address)
    named, addressed = service.store.users.by_name(name), service.store.users.by_email(email)
    if named and named.email != email:
        raise Problem("invalid", _('"{name}" is taken. Choose another.', name=name))
    if addressed and addressed.name and not named:
        raise Problem("invalid", _('{email} already has an account, named "{name}".', email=email, name=addressed.name))
    return service.store.users.add_token(with_name(service, service.store.users.at_address(email, "en"), name))


def with_name(service: Service, user: User, wanted: str | None) -> User:
    """Name an account that has no name yet: as wanted, or else after its address."""
    if user.name:
        return user
    return update(service, user, {"name": wanted or _free_name(service, user.email.partition("@")[0])})


def update(service: Service, user: User, fields: dict[str, Any]) -> User:
    if "name" in fields:
        fields = fields | {"name": checked_name(fields["name"])}

    def change(stored: User) -> None:
        for key, value in fields.items():
            setattr(stored, key, stored.notices | value if key == "notices" else value)

    changed = service.store.users.update(user.id, change)

    def follow(table: Table) -> None:
        if (member := table.member_for(user.id)).joined:
            member.follow(changed)
            deadlines.follow_absence(table, member, changed, service.now())

    if fields.keys() & {"name", "notices", "away_until"}:
        at_each_table(service, user, follow)
    return changed


def at_each_table(service: Service, user: User, change: Callable[[Table], None], *, unfinished: bool = True) -> None:
    for game_id in service.store.tables.ids_of(user.id, unfinished=unfinished):
        try:
            service.store.tables.commit(game_id, Receipt.for_request(user.id, None), change)
        except Problem as problem:
            if problem.code != "not_found":  # the user has left it since it was listed
                raise


def _free_name(service: Service, stem: str) -> str:
    name = stem = stem[: LONGEST_NAME - 5]
    while name == "bot" or service.store.users.by_name(name):
        name = f"{stem}-{tokens.new_id(4)}"
    return name
