"""Bringing a season up to date with its games and its accounts. Each step is safe to repeat, by any process."""

from collections.abc import Callable

from livingforest_service.model.club import fixtures
from livingforest_service.model.club.fixtures import Accounts
from livingforest_service.model.club.season import Season
from livingforest_service.model.tables import attendance
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.work.names import Work
from livingforest_service.store.receipts import Receipt
from livingforest_service.store.seasons import end_of_lobby, moving_on
from livingforest_service.usecases.service import Service


def move_on(service: Service, work: Work) -> None:
    """The request that changed the season does this itself, so that its answer shows the games."""
    _bring_up_to_date(service, work.subject)
    season = service.store.seasons.find(work.subject)
    if season and season.begins_by and work == end_of_lobby(season.id):  # this host's time is behind the clock's
        service.store.queues.put_off(work, season.begins_by)
    else:
        service.store.queues.finish(work)


def follow(service: Service, user_id: str) -> None:
    """After an account was deleted, suspended or restored."""
    store = service.store
    is_deleted = store.users.get(user_id) is None
    for season_id in store.seasons.ids_of(user_id):
        _bring_up_to_date(service, season_id, going=user_id if is_deleted else None)


def at_each_season(service: Service, user_id: str, change: Callable[[Season], None]) -> None:
    """For a change that begins and ends nothing, and a caller that is tried again if it is cut short."""
    for season_id in service.store.seasons.ids_of(user_id):
        service.store.seasons.commit(season_id, lambda season, _accounts: change(season), by=user_id)


def _bring_up_to_date(service: Service, season_id: str, going: str | None = None) -> None:
    store = service.store
    if not (season := store.seasons.find(season_id)):
        return
    if is_organiser_going := going is not None and going == season.organiser:
        for game_id in filter(None, (fixture["game"] for fixture in season.fixtures)):
            store.tables.follow(game_id, str(going), lambda _table: None)  # which takes the title off
    running = [str(fixture["game"]) for fixture in season.running]
    tables = {table.id: table for table in store.tables.several(running)}
    _resign_those_who_left(service, season, tables)
    ended = {game for game in running if game not in tables or tables[game].results or tables[game].cancelled}

    def change(current: Season, accounts: Accounts) -> Table | None:
        for fixture in current.running if current.ended is None else ():
            if fixture["game"] in ended:
                fixtures.take_in(fixture, tables.get(str(fixture["game"])))
        if is_organiser_going:
            fixtures.forget_organiser(current)
        return fixtures.move_on(current, accounts, service.now())

    # Following an account is not repeated once the season has forgotten it, so what remains to do is owed too.
    owed = moving_on(season_id) if going else None
    while store.seasons.find(season_id) and store.seasons.commit(season_id, change, owed):
        pass


def _resign_those_who_left(service: Service, season: Season, tables: dict[str, Table]) -> None:
    gone = {each["user"] for each in season.entrants if each["user"] and each["answer"] == "left"}

    def to_resign(table: Table) -> list[Member]:
        return [each for each in table.members if each.user in gone and each.left != "resigned" and table.ended is None]

    def resign(table: Table) -> None:
        for member in to_resign(table):
            member.lent = False
            attendance.hand_to_bot(table, member, "resigned")

    for table in filter(to_resign, tables.values()):
        service.store.tables.commit(table.id, Receipt.for_request(season.id, None), resign)
