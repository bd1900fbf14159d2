"""What comes back to a season's mail: replies, in which a plain `join` means that season, and delivery reports."""

from typing import NamedTuple

from livingforest_engine.orders.commands import Decline
from livingforest_service.model.club.season import LOBBY_SECONDS, Season
from livingforest_service.model.incoming_mail import Incoming, ReplyToken
from livingforest_service.model.limits import HOUR
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.season_notices import SeasonInvitation
from livingforest_service.usecases import account_mail, addresses
from livingforest_service.usecases.service import Service


class Owner(NamedTuple):
    """The one of a season's people to whom a reply token was mailed."""

    user: User
    season: Season

    @property
    def answer(self) -> str | None:
        entrant = self.season.entrant_for(self.user.id)
        return entrant["answer"] if entrant else None


def owner(service: Service, incoming: Incoming) -> Owner | None:
    token = ReplyToken.find(incoming.token)
    season = service.store.seasons.find(token.game) if token else None
    user = service.store.users.get(season.user_numbered(token.member)) if token and season else None
    return Owner(user, season) if token and season and user and token.is_for(service.store.secret(), user) else None


def handle(service: Service, work: Work, incoming: Incoming) -> None:
    if not (found := owner(service, incoming)):
        return
    if incoming.kind == "bounce":
        paused = addresses.pause(service, found.user, incoming.words)
        _invite_again(service, found, f"bounce{paused.bounces}", paused.next_try)
        return
    # From someone who has joined, a "no" may be about anything.
    if incoming.is_mere_no and found.answer in ("invited", "declined"):
        incoming = incoming._replace(orders=str(Decline()), unclear=None)
    account_mail.carry_out(service, work, found.user, incoming, season=found.season.id)


def after_report(service: Service, report: Incoming) -> None:
    """Of a mail that came back from an address that is not dead."""
    if found := owner(service, report):
        _invite_again(service, found, "returned", service.now() + HOUR)


def _invite_again(service: Service, found: Owner, occasion: str, when: float) -> None:
    """Once for each occasion, if their answer is still awaited."""
    user, season = found
    if found.answer == "invited" and season.phase == "lobby":
        work = Work(SeasonInvitation.kind, season.id, season.number_of(user.id), occasion)
        service.store.queues.add_once(work, service.now(), SeasonInvitation(user.id, when).stored(), LOBBY_SECONDS)
