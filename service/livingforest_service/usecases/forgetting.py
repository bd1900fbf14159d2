"""Erasing the addresses that were invited and never joined."""

from functools import partial
from itertools import chain

from livingforest_service.model.limits import DAY, INVITATION_KEPT
from livingforest_service.model.tables import following as tables_following
from livingforest_service.model.tables.views import LEFT
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.owed import upkeep
from livingforest_service.usecases import following
from livingforest_service.usecases.service import Service

_TABLES, _ACCOUNTS = "tables", "accounts"


def forget_invitations(service: Service, work: Work) -> None:
    service.store.tables.perform(work, tables_following.forget_invitations)


def begin_daily_sweep(service: Service) -> None:
    if (day := int(service.now() // DAY)) != service.day_swept:
        service.store.queues.add_once(Work(Task.SWEEP, f"{_TABLES}{day}", step="0"), service.now(), within=DAY)
        service.day_swept = day


def sweep(service: Service, work: Work) -> None:
    """A batch of tables, or after those of accounts. Going through all finds what an earlier release has left too."""
    is_of_tables = work.subject.startswith(_TABLES)
    cursor = (_sweep_tables if is_of_tables else _sweep_accounts)(service, int(work.step))
    if cursor or is_of_tables:
        subject = work.subject if cursor else work.subject.replace(_TABLES, _ACCOUNTS)
        service.store.queues.add_once(Work(Task.SWEEP, subject, step=str(cursor)), service.now(), within=DAY)
    service.store.queues.finish(work)


def _sweep_tables(service: Service, cursor: int) -> int:
    cursor, tables = service.store.tables.scan(cursor)
    for table in tables:
        for work, due in upkeep(table).items():
            service.store.queues.make_sure_of(work, due, service.now())
    return cursor


def _sweep_accounts(service: Service, cursor: int) -> int:
    cursor, users = service.store.users.scan(cursor)
    for user in users:
        if not user.name and (owed := service.store.users.delete_unused(user.id, partial(_is_unused, service))):
            following.follow(service, owed)
    return cursor


def _is_unused(service: Service, user: User) -> bool:
    # A day late, so that its tables have forgotten it by themselves, as they do an address that has a player.
    tables, long_ago = service.store.tables, service.now() - INVITATION_KEPT - DAY
    seasons = map(service.store.seasons.find, service.store.seasons.ids_of(user.id))
    last_needed = chain(
        (season.began or season.ended or service.now() for season in seasons if season),
        (
            table.ended or (service.now() if table.seats(user.id) else table.renewed)
            for table in map(tables.find, tables.ids_of(user.id, up_to=LEFT))
            if table
        ),
    )
    return user.created < long_ago and all(moment < long_ago for moment in last_needed)
