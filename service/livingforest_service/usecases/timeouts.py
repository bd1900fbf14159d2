"""What the passing of time does to games."""

from collections.abc import Callable

from livingforest_service.model.tables import deadlines
from livingforest_service.model.tables.table import Member, Table
from livingforest_service.model.work.names import Work
from livingforest_service.usecases.service import Service


def beat(service: Service, role: str) -> None:
    """Show that the web or the clock is up. After an outage, every running deadline is moved."""
    now = service.now()
    if service.store.uptime.beat(role, now):
        service.store.queues.add_once(Work("give_back", f"{role}{now}", step="0"), now)


def tick(service: Service) -> int:
    beat(service, "clock")
    return service.store.queues.enqueue_due(service.now())


def remind(service: Service, work: Work) -> None:
    _after_giving_back(service, work, deadlines.remind)


def time_out(service: Service, work: Work) -> None:
    _after_giving_back(service, work, deadlines.time_out)


def expire_lobby(service: Service, work: Work) -> None:
    service.store.tables.perform(work, deadlines.expire_lobby)


def give_back(service: Service, work: Work) -> None:
    """A batch of deadlines, so that players see the new ones. A deadline that falls due first does this for itself."""
    cursor, timeouts = service.store.queues.scan("timeout", int(work.step))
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
