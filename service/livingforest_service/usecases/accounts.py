"""Showing an account, and changing it and its tables' copies of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypedDict

from livingforest_engine.language import current_language
from livingforest_engine.text.names import plain
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.names import LONGEST_NAME, checked_name, look_of, name_key, taken
from livingforest_service.model.orders.on_account import away_days_left
from livingforest_service.model.tables.following import FOLLOWED, FOLLOWED_EVERYWHERE
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import OPEN
from livingforest_service.model.times import rfc3339
from livingforest_service.model.user import DEFAULT_NOTICES, AccountChange, User, checked_email
from livingforest_service.model.work.account_notices import mover_holder
from livingforest_service.store.receipts import Receipt
from livingforest_service.store.users import following_work
from livingforest_service.translation import _
from livingforest_service.usecases import blocks, following, links
from livingforest_service.usecases.service import Service


class Account(TypedDict):
    name: str | None
    email: str
    language: str | None
    time_zone: str
    notices: dict[str, object]
    away_until: str | None
    away_autopilot: bool
    away_days_left: int
    moving_to: str | None
    blocked: list[str]
    script: bool


def show(service: Service, user: User) -> Account:
    now = service.now()
    notices: dict[str, object] = {**DEFAULT_NOTICES, **user.notices}
    if hook := user.notices.get("webhook"):
        notices["webhook"] = {**hook, "secret": links.webhook_secret(service, user, hook)}
    is_away = user.away_until > now
    return {
        "name": user.name,
        "email": user.email,
        "language": user.language,
        "time_zone": user.time_zone,
        "notices": notices,
        "away_until": rfc3339(user.away_until) if is_away else None,
        "away_autopilot": is_away and user.away_autopilot,
        "away_days_left": int(away_days_left(user, now)),
        "moving_to": moving_to(service, user),
        "blocked": blocks.names_blocked(service, user),
        "script": user.script,
    }


def moving_to(service: Service, user: User) -> str | None:
    """The new address, for as long as its code works."""
    return user.moving_to if user.moving_to and service.store.logins.live_nonce(mover_holder(user.id)) else None


def named(service: Service, who: str) -> User:
    """By name or address, for the host."""
    users = service.store.users
    if not (user := users.by_email(checked_email(who)) if "@" in who else users.by_name(plain(who))):
        raise Problem("not_found", _('No account has the name or address "{who}".', who=plain(who[:80])))
    return user


def check_name_is_free(service: Service, user: User, name: str) -> None:
    if name != user.name and service.store.users.has_name_like(name, besides=user.id):
        raise taken(name)


def change_settings(service: Service, user: User, change: AccountChange) -> User:
    """The player's own choice, which no repeat of an earlier request may undo."""
    return update(service, user, change | {"settings_changed": service.now()})


def note_locale(service: Service, user: User) -> None:
    """Mails follow the locale in which someone sets or joins a table, until they choose a language."""
    if user.speaks != current_language():
        update(service, user, {"locale": current_language()})


def add_user(service: Service, name: str, address: str) -> str:
    """Make a verified account and return its token. For an account that exists just so, make another token."""
    users, email = service.store.users, checked_email(address)
    namesake, addressed = users.by_name(name), users.by_email(email)
    is_anothers = (namesake.email != email) if namesake else users.has_name_like(checked_name(name))
    if is_anothers:
        raise taken(name.strip())
    if addressed and addressed.name and not namesake:
        raise Problem("invalid", _('{email} already has an account, named "{name}".', email=email, name=addressed.name))
    return users.add_token(with_name(service, users.at_address(email, "en"), name))


def with_name(service: Service, user: User, wanted: str | None) -> User:
    """Name an account that has no name yet: as wanted, or else after its address."""
    if user.name:
        return user
    return update(service, user, {"name": wanted or _free_name(service, user.email.partition("@")[0])})


def any_name(service: Service, user: User, suggested: str) -> str:
    """For someone who cannot be asked: as suggested if that will do, and never after their address."""
    with suppress(Problem):
        if name_key(name := checked_name(suggested)) != user.email.partition("@")[0]:
            return _free_name(service, name)
    return _free_name(service, f"{_('player')}-{tokens.new_id(4)}")


def update(service: Service, user: User, change: AccountChange, steps: Sequence[following.Step] = ()) -> User:
    if "name" in change and change["name"] != user.name:
        name = checked_name(change["name"])
        look = look_of(name)
        change = change | {"name": name, "looks_like": None if look == name_key(name) else look}
    if change.keys() & FOLLOWED_EVERYWHERE:
        steps = [*steps, following.Step.EVERYWHERE]
    owed = following_work(user.id) if steps or change.keys() & FOLLOWED else None
    changed = service.store.users.update(user.id, lambda stored: stored.apply(change), owed, steps)
    if owed:
        following.follow(service, owed, steps)
    return changed


def at_each_table(service: Service, user: User, change: Callable[[Table], None]) -> None:
    """For a caller that is tried again if it is cut short."""
    for game_id in service.store.tables.ids_of(user.id, up_to=OPEN):
        try:
            service.store.tables.commit(game_id, Receipt.for_request(user.id, None), change)
        except Problem as problem:
            if problem.code != "not_found":  # the user has left it since it was listed
                raise


def _free_name(service: Service, stem: str) -> str:
    name = stem = stem[: LONGEST_NAME - 5]
    while name == "bot" or service.store.users.has_name_like(name):
        name = f"{stem}-{tokens.new_id(4)}"
    return name
