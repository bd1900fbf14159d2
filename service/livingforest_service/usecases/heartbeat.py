"""The pulse of the web and the clock. A gap in it is downtime, which no player pays for."""

from livingforest_service.model.work.names import Task, Work
from livingforest_service.usecases import forgetting
from livingforest_service.usecases.service import Service


def beat(service: Service, role: str) -> None:
    """Show that the web or the clock is up. After an outage, every running deadline is moved."""
    if service.store.uptime.beat(role, service.now()):
        end_outage(service, role)


def end_outage(service: Service, role: str) -> None:
    now = service.now()
    service.store.queues.add_once(Work(Task.GIVE_BACK, f"{role}{now}", step="0"), now)


def tick(service: Service) -> int:
    beat(service, "clock")
    forgetting.begin_daily_sweep(service)
    return service.store.queues.enqueue_due(service.now())
