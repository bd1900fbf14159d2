"""The entry point of RQ's jobs. A job carries only the name of its work."""

from functools import partial

from livingforest_service.model.work.names import Work
from livingforest_service.model.work.queues import is_task
from livingforest_service.usecases import notify, owed_work
from livingforest_service.usecases.service import Service
from livingforest_service.usecases.side_by_side import PATIENCE_SECONDS, SideBySide

_service: Service
_senders: SideBySide


def bind(service: Service, patience: float | None = PATIENCE_SECONDS) -> SideBySide:
    """Give this process's jobs their service: RQ can pass them nothing but JSON."""
    global _service, _senders
    _service, _senders = service, SideBySide(partial(owed_work.do, service), patience)
    return _senders


def run(name: str) -> None:
    """Queued jobs name this function, so it cannot move."""
    if is_task(work := Work.named(name)):
        owed_work.do(_service, work)
    else:
        _senders.take(work, notify.destination_of(_service, work))
