"""Erasing the addresses that were invited and never joined."""

from livingforest_service.model.limits import DAY, INVITATION_KEPT
from livingforest_service.model.tables import following as tables_following
from livingforest_service.model.tables.views import LEFT
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Task, Work
from livingforest_service.usecases import following
from livingforest_service.usecases.service import Service


def forget_invitations(service: Service, work: Work) -> None:
    service.store.tables.perform(work, tables_following.forget_invitations)


def begin_daily_sweep(service: Service) -> None:
    if (day := int(service.now() // DAY)) != service.day_swept:
        service.store.queues.add_once(Work(Task.SWEEP, f"day{day}", step="0"), service.now(), within=DAY)
        service.day_swept = day


def sweep(service: Service, work: Work) -> None:
    """A batch of accounts. Going through them all also finds those that an earlier release made."""
    store = service.store
    cursor, users = store.users.scan(int(work.step))
    for user in users:
        if _is_unused(service, user) and (owed := store.users.delete_unused(user.id)):
            following.follow(service, owed)
    if cursor:
        store.queues.add_once(work._replace(step=str(cursor)), service.now(), within=DAY)
    store.queues.finish(work)


def _is_unused(service: Service, user: User) -> bool:
    # A day late, so that its tables have forgotten it by themselves, as they do an address that has a player.
    tables, long_ago = service.store.tables, service.now() - INVITATION_KEPT - DAY
    if user.name or user.created > long_ago:
        return False
    return all(
        (table.ended or (service.now() if table.seats(user.id) else table.renewed)) < long_ago
        for table in map(tables.find, tables.ids_of(user.id, up_to=LEFT))
        if table
    )
