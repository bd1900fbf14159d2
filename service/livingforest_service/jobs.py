"""The entry point of RQ's jobs. A job carries only the name of its work."""

from livingforest_service.model.work.names import Work
from livingforest_service.usecases import owed_work
from livingforest_service.usecases.service import Service

_service: Service


def bind(service: Service) -> None:
    """Give this process's jobs their service: RQ can pass them nothing but JSON."""
    global _service
    _service = service


def run(name: str) -> None:
    """Queued jobs name this function, so it cannot move."""
    owed_work.do(_service, Work.named(name))
