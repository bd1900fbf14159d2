"""Setting a season, answering its invitation, and looking at it."""

from collections.abc import Callable
from typing import TypedDict

from livingforest_engine.club import SeasonSummary, SeasonView
from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.club import entering, season_views
from livingforest_service.model.club.entering import SeasonPlan
from livingforest_service.model.club.season import Entrant, Season
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables.member import Member
from livingforest_service.model.user import User
from livingforest_service.store.receipts import Receipt
from livingforest_service.store.seasons import PAGE, moving_on
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, lobby, season_work
from livingforest_service.usecases.service import Service


class Page(TypedDict):
    seasons: list[SeasonSummary]
    next: str | None


def create(service: Service, organiser: User, plan: SeasonPlan, key: str | None) -> SeasonView:
    guests = guests_of(service, organiser, plan)
    receipt = Receipt.for_request(organiser.id, key, "season", *plan, plan.options.as_json())
    if not (key and service.store.tables.has_receipt(receipt)):
        refusal = _("You have set as many seasons as a day allows. Try again tomorrow.")
        service.enforce(Limit(f"seasons:{organiser.id}", limits.NEW_SEASONS), refusal)
        lobby.count_invitations(service, organiser, sum(guest.user != organiser.id for guest in guests))
    addresses = [None if guest.user else guest.name for guest in guests]
    lobby.give_accounts(service, guests, set())
    _introduce(service, organiser)
    entrants = [
        Entrant(user=guest.user, answer="invited", address=address)
        for guest, address in zip(guests, addresses, strict=True)
    ]
    season = entering.open_season(organiser, plan, entrants, service.now())
    return show(service, organiser, service.store.seasons.create(season, receipt))


def guests_of(service: Service, organiser: User, plan: SeasonPlan) -> list[Member]:
    """Changes nothing, and refuses a season that cannot be set."""
    entering.checked_games_each(plan)
    guests, named = [], set()
    for number, player in enumerate(plan.players):
        guests.append(guest := lobby.guest_named(service, number, player.strip()))
        if guest.bot:
            raise Problem("invalid", _("A season has no built-in bots. Name people, or accounts that are scripts."))
        if (name := organiser.shown_name if guest.name == organiser.email else guest.name) in named:
            raise Problem("invalid", _("{name} is named twice. Name each player once.", name=plain(name)))
        named.add(name)
    return guests


def join(service: Service, user: User, season_id: str) -> SeasonView:
    _introduce(service, user)
    return _change(service, user, season_id, lambda season: entering.join(season, user))


def leave(service: Service, user: User, season_id: str, *, even_if_begun: bool = True) -> SeasonView:
    return _change(service, user, season_id, lambda season: entering.leave(season, user, even_if_begun=even_if_begun))


def start(service: Service, user: User, season_id: str) -> SeasonView:
    return _change(service, user, season_id, lambda season: entering.start(season, user, service.now()))


def cancel(service: Service, user: User, season_id: str) -> SeasonView:
    return _change(service, user, season_id, lambda season: entering.cancel(season, user, service.now()))


def show(service: Service, user: User, season_id: str) -> SeasonView:
    store = service.store
    (season := store.seasons.load(season_id)).check_is_known_to(user)
    people = store.users.several(season.users)
    tables = store.tables.several([str(fixture["game"]) for fixture in season.running])
    return season_views.view_for(season, user, {each.id: each for each in people}, {each.id: each for each in tables})


def standings_csv(service: Service, user: User, season_id: str) -> str:
    return season_views.as_csv(show(service, user, season_id)["standings"])


def page(service: Service, user: User, cursor: str | None = None) -> Page:
    """Invitations first, then the other open seasons, then those that have ended."""
    listed: list[SeasonSummary] = []
    while True:  # so that hidden invitations, which lapse with their lobbies, push nothing off the first page
        found, cursor = service.store.seasons.page(user.id, cursor)
        listed += [season_views.summary_for(season, user) for season in found if not season.is_hidden_from(user)]
        if cursor is None or len(listed) >= PAGE:
            return {"seasons": listed, "next": cursor}


def _introduce(service: Service, user: User) -> None:
    """Without a name, their address would stand at each table."""
    accounts.note_locale(service, user)
    if not user.name:
        accounts.update(service, user, {"name": accounts.any_name(service, user, "")})


def _change(service: Service, user: User, season_id: str, change: Callable[[Season], None]) -> SeasonView:
    owed = moving_on(season_id)
    service.store.seasons.commit(season_id, lambda season, _accounts: change(season), owed, user.id)
    season_work.move_on(service, owed)
    return show(service, user, season_id)
