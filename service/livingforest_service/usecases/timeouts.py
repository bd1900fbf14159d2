"""Deadlines: reminding, timing out, expiring a lobby, and giving stopped time back."""

from collections.abc import Callable

from livingforest_service.model.tables import deadlines
from livingforest_service.model.tables.attendance import awaited_at
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.work.names import Task, Work
from livingforest_service.usecases import clocks
from livingforest_service.usecases.service import Service

LOOK_AGAIN_SECONDS = 0.5


class _ReplyMayBeWaiting(Exception):
    pass


def remind(service: Service, work: Work) -> None:
    _after_giving_back(service, work, deadlines.remind)


def time_out(service: Service, work: Work) -> None:
    def once_replies_are_played(table: Table, member: Member, now: float) -> None:
        _let_replies_play(service, table, member, now)
        deadlines.time_out(table, member, now)

    _after_giving_back(service, work, once_replies_are_played)


def expire_lobby(service: Service, work: Work) -> None:
    def change(table: Table, now: float) -> None:
        for member in awaited_at(table):
            clocks.give_back(service, table, member, now)
        for member in awaited_at(table):
            _let_replies_play(service, table, member, now)
        deadlines.expire_lobby(table, now)

    _perform(service, work, change)


def give_back(service: Service, work: Work) -> None:
    """A batch of deadlines, so that players see the new ones. A deadline that falls due first does this for itself."""
    cursor, timeouts = service.store.queues.scan(Task.TIMEOUT, int(work.step))
    for timeout in timeouts:
        _after_giving_back(service, timeout, lambda *_: None)
    if cursor:
        service.store.queues.add_once(work._replace(step=str(cursor)), service.now())
    service.store.queues.finish(work)


def _after_giving_back(service: Service, work: Work, act: Callable[[Table, Member, float], None]) -> None:
    def change(table: Table, now: float) -> None:
        member = table.numbered(work.member)
        clocks.give_back(service, table, member, now)
        act(table, member, now)

    _perform(service, work, change)


def _let_replies_play(service: Service, table: Table, member: Member, now: float) -> None:
    if now >= (deadlines.end_of(table, member) or now) and clocks.reply_may_be_waiting(service, table, member, now):
        raise _ReplyMayBeWaiting


def _perform(service: Service, work: Work, change: Callable[[Table, float], None]) -> None:
    now = service.now()
    try:
        service.store.tables.perform(work, lambda table: change(table, now))
    except _ReplyMayBeWaiting:
        service.store.queues.put_off(work, now + LOOK_AGAIN_SECONDS)
