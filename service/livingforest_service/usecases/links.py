"""All that is signed for a browser or a webhook. Whoever holds a link can do the one thing that it names."""

from typing import Any, NamedTuple

from itsdangerous import BadData, URLSafeSerializer

from livingforest_service import tokens
from livingforest_service.model.user import User, Webhook
from livingforest_service.usecases.service import Service

ADDRESS_LINK_SECONDS = 7 * 86400
SEAT_LINK_SECONDS = 14 * 86400
WATCH_LINK_SECONDS = 365 * 86400


class Link(NamedTuple):
    url: str
    expires: int


class GameLinks(NamedTuple):
    seat: Link
    watch: Link


class Traced(NamedTuple):
    owner: User
    subject: Any
    is_live: bool


def to_game(service: Service, user: User, game_id: str) -> GameLinks:
    member = service.store.tables.load(game_id).member_for(user.id)
    return GameLinks(seat_link(service, user, game_id, member.number), watch_link(service, user, game_id))


def seat_link(service: Service, user: User, game_id: str, member: int) -> Link:
    return _link(service, "seat", user, SEAT_LINK_SECONDS, [game_id, member])


def watch_link(service: Service, user: User, game_id: str) -> Link:
    return _link(service, "watch", user, WATCH_LINK_SECONDS, game_id)


def season_link(service: Service, user: User, season_id: str) -> Link:
    """It opens that one season as its owner, who may have been invited by mail and never have signed in."""
    return _link(service, "season", user, SEAT_LINK_SECONDS, season_id)


def unsubscribe_url(service: Service, user: User) -> str:
    """It neither expires nor can be revoked: an old mail must still be able to stop new ones."""
    return f"{service.settings.base_url}/mail/unsubscribe/{signer(service, 'unsubscribe').dumps(user.id)}"


def unsubscriber(service: Service, link: str) -> User | None:
    try:
        return service.store.users.get(signer(service, "unsubscribe").loads(link))
    except BadData:
        return None


def address_url(service: Service, user: User, other: str) -> str:
    return f"{service.settings.base_url}/mail/address/{issue(service, 'address', user, ADDRESS_LINK_SECONDS, other)}"


def sign_in_url(service: Service, holder: str, nonce: str, then: str) -> str:
    return f"{service.settings.base_url}/sign-in/{signer(service, 'sign-in').dumps([holder, nonce, then])}"


def form_token(service: Service, user: User, game_id: str) -> str:
    """The same for all of a seat's links, so opening a newer mail does not break a page that is open."""
    return tokens.signature(service.store.secret(), "csrf", user.id, user.revocations, game_id).hex()[:32]


def browser_form_token(service: Service, cookie: str) -> str:
    return tokens.signature(service.store.secret(), "form", tokens.hashed(cookie)).hex()[:32]


def webhook_secret(service: Service, user: User, hook: Webhook) -> str:
    return tokens.signature(service.store.secret(), "webhook", user.id, hook["url"]).hex()[:40]


def issue(service: Service, purpose: str, user: User, seconds: int, subject: Any) -> str:
    return signer(service, purpose).dumps([user.id, user.revocations, int(service.now()) + seconds, subject])


def read(service: Service, purpose: str, link: str) -> tuple[User, Any] | None:
    """The link's owner and subject, unless it is forged, expired or revoked, or its owner is suspended."""
    found = trace(service, purpose, link)
    return (found.owner, found.subject) if found and found.is_live and not found.owner.suspension else None


def trace(service: Service, purpose: str, link: str) -> Traced | None:
    """Also of a link that has expired or was revoked, whose owner can be mailed a new one."""
    try:
        user_id, revocations, expires, subject = signer(service, purpose).loads(link)
    except BadData:
        return None
    user = service.store.users.get(user_id)
    return Traced(user, subject, user.revocations == revocations and service.now() < expires) if user else None


def _link(service: Service, purpose: str, user: User, seconds: int, subject: Any) -> Link:
    expires = int(service.now()) + seconds
    return Link(f"{service.settings.base_url}/{purpose}/{issue(service, purpose, user, seconds, subject)}", expires)


def signer(service: Service, purpose: str) -> URLSafeSerializer:
    return URLSafeSerializer(service.store.secret(), salt=purpose)
