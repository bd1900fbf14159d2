"""The entry point of RQ's jobs. A job carries only the name of its work, and is safe to repeat."""

import logging
from collections.abc import Callable

from livingforest_service.model.work.names import Work
from livingforest_service.store.transactions import Unavailable
from livingforest_service.usecases import automatic_moves, mailed_orders, notify, timeouts
from livingforest_service.usecases.service import Service

HANDLERS: dict[str, Callable[[Service, Work], None]] = {
    "resolve": automatic_moves.resolve,
    "standing": automatic_moves.play_standing_orders,
    "bot": automatic_moves.move_bot,
    "remind": timeouts.remind,
    "timeout": timeouts.time_out,
    "expire": timeouts.expire_lobby,
    "give_back": timeouts.give_back,
    "reply": mailed_orders.handle,
}

log = logging.getLogger(__name__)
_service: Service


def bind(service: Service) -> None:
    """Give this process's jobs their service: RQ can pass them nothing but JSON."""
    global _service
    _service = service


def run(name: str) -> None:
    work, outcome = Work.named(name), "fault"
    queues = _service.store.queues
    try:
        HANDLERS.get(work.kind, notify.deliver)(_service, work)
        outcome = "retry" if work.queue == "notify" and queues.has_failed(work) else "done"
    except Unavailable:
        raise
    except Exception:
        # The work stays owed, for a version that can do it, but must not crowd out the rest meanwhile.
        queues.retry_later(work, _service.now())
        raise
    finally:
        _service.store.stats.count("jobs", work.queue, work.kind, outcome)
        log.info("job", extra={"facts": {"work": name, "outcome": outcome}})
