"""Deadlines: reminding, timing out, expiring a lobby, and giving downtime back."""

from collections.abc import Callable

from livingforest_service.model.tables import deadlines
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.work.names import Task, Work
from livingforest_service.usecases.service import Service


def remind(service: Service, work: Work) -> None:
    _after_giving_back(service, work, deadlines.remind)


def time_out(service: Service, work: Work) -> None:
    _after_giving_back(service, work, deadlines.time_out)


def expire_lobby(service: Service, work: Work) -> None:
    service.store.tables.perform(work, deadlines.expire_lobby)


def give_back(service: Service, work: Work) -> None:
    """A batch of deadlines, so that players see the new ones. A deadline that falls due first does this for itself."""
    cursor, timeouts = service.store.queues.scan(Task.TIMEOUT, int(work.step))
    for timeout in timeouts:
        _after_giving_back(service, timeout, lambda *_: None)
    if cursor:
        service.store.queues.add_once(work._replace(step=str(cursor)), service.now())
    service.store.queues.finish(work)


def _after_giving_back(service: Service, work: Work, act: Callable[[Table, Member, float], None]) -> None:
    now = service.now()
    outages = service.store.uptime.outages(now)

    def change(table: Table) -> None:
        member = table.numbered(work.member)
        deadlines.give_back(member, outages)
        act(table, member, now)

    service.store.tables.perform(work, change)
