"""Signing in with a code or a link, which makes the account if it is new."""

from typing import NamedTuple, TypedDict

from itsdangerous import BadData

from livingforest_engine.language import current_language
from livingforest_service.errors import Problem
from livingforest_service.model.limits import DAY
from livingforest_service.model.names import checked_name
from livingforest_service.model.user import ADDRESS_WORKS, User, checked_email
from livingforest_service.model.work.account_notices import Code
from livingforest_service.store.users import token_id
from livingforest_service.usecases import accounts, codes, links, open_seats
from livingforest_service.usecases.service import Service

HOSTS_ADDRESS = "host@localhost"  # until they give their own
# The holders of links that were not mailed. No address looks like them.
_HOST, _ACCOUNT = "host", "account:"


class IssuedToken(TypedDict):
    token: str
    id: str
    name: str | None
    is_name_made_up: bool


class SignInLink(NamedTuple):
    holder: str
    then: str
    is_live: bool

    @property
    def email(self) -> str:
        """If it was mailed."""
        return self.holder if "@" in self.holder else ""


def request_code(service: Service, address: str, then: str = "") -> None:
    """`then` is the page that follows. If it is a table's link, that counts as an invitation."""
    vouched = open_seats.is_open(service, then)
    codes.send(service, Code(checked_email(address), current_language(), vouched, then))


def trade_code(service: Service, address: str, code: str, name: str | None, invite: str = "") -> IssuedToken:
    email = checked_email(address)
    name = checked_name(name) if name else None
    codes.check(service, email, email, code)
    user = _admitted(service, email, invite)
    is_made_up = not (user.name or name)
    # Named first, so that a taken name does not use the code up.
    user = _use_up(service, email, accounts.with_name(service, user, name))
    accounts.note_locale(service, user)
    token = service.store.users.add_token(user)
    return {"token": token, "id": token_id(token), "name": user.name, "is_name_made_up": is_made_up}


def browser_by_code(service: Service, address: str, code: str, then: str) -> str:
    """Gives the browser's token. A new account has no name yet."""
    email = checked_email(address)
    codes.check(service, email, email, code)
    return service.store.users.add_token(_use_up(service, email, _admitted(service, email, then)), is_browser=True)


def browser_by_link(service: Service, link: SignInLink) -> str:
    users = service.store.users
    if link.email:
        user: User | None = _admitted(service, link.email, link.then)
    elif link.holder == _HOST:
        users.note_host(user := users.host() or users.at_address(HOSTS_ADDRESS, current_language()))
    else:
        user = users.get(link.holder.removeprefix(_ACCOUNT))
    if user is None:
        raise codes.wrong()
    user.refuse_if_suspended()
    return users.add_token(_use_up(service, link.holder, user), is_browser=True)


def unmailed_link(service: Service, user: User | None = None, then: str = "") -> str:
    """For whoever runs the service to hand over. With no account named, it is for their own."""
    holder = _ACCOUNT + user.id if user else _HOST
    return links.sign_in_url(service, holder, service.store.logins.begin_unmailed(holder, DAY), then)


def read_link(service: Service, text: str) -> SignInLink | None:
    """Reading one does not use it up."""
    try:
        holder, nonce, then = links.signer(service, "sign-in").loads(text)
    except BadData:
        return None
    return SignInLink(holder, then, is_live=service.store.logins.opens(holder, nonce))


def _admitted(service: Service, email: str, invite: str) -> User:
    users = service.store.users
    if user := users.by_email(email):
        user.refuse_if_suspended()
        return user
    if not (service.settings.open_signup or open_seats.table_of(service, invite)):
        raise codes.wrong()
    user = users.at_address(email, current_language())
    if not service.settings.open_signup:
        try:  # the seat is their invitation, so a link admits no more people than it has seats
            open_seats.reserve(service, user, invite)
        except Problem:
            users.delete(user.id)
            raise
    return user


def _use_up(service: Service, holder: str, user: User) -> User:
    if not service.store.logins.use_up(holder):
        raise codes.wrong()
    service.store.forget_count(codes.to_sign_in(user.email))  # a stranger may have used them up
    return accounts.update(
        service, user, ADDRESS_WORKS if user.name else ADDRESS_WORKS | {"locale": current_language()}
    )
