"""Sending notices side by side, so that a slow recipient or webhook holds up only its own."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent import futures
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from typing import NamedTuple

from livingforest_service.model.work.names import Work
from livingforest_service.store.fair_order import running_cause
from livingforest_service.usecases.service import Unavailable

# While sends are quick they go one at a time, which keeps the queue's order and spares the relay.
PATIENCE_SECONDS = 0.1
MOST_A_CHANNEL = 64
MOST_A_CAUSE = 16

log = logging.getLogger(__name__)


class Destination(NamedTuple):
    channel: str  # mail or webhook. Neither can use up the other's threads
    name: str


class _Send(NamedTuple):
    work: Work
    context: Context
    done: futures.Future[None]


@dataclass
class _Lane:
    cause: str
    sends: deque[_Send] = field(default_factory=deque)  # the first is under way


class SideBySide:
    """A thread for each destination that has something to send. With no `patience`, each send is waited for."""

    def __init__(self, send: Callable[[Work], None], patience: float | None = PATIENCE_SECONDS) -> None:
        self._send = send
        self._patience = patience
        self._lanes: dict[Destination, _Lane] = {}
        self._lock = threading.Lock()
        self._is_stopping = False

    def take(self, work: Work, destination: Destination) -> None:
        """Work for which there is no room stays owed, and the clock queues it again."""
        send = _Send(work, copy_context(), futures.Future())
        with self._lock:
            if lane := self._lanes.get(destination):
                if all(other.work != work for other in lane.sends):
                    lane.sends.append(send)
                    send.done.add_done_callback(_log_fault)
                return
            causes = [lane.cause for other, lane in self._lanes.items() if other.channel == destination.channel]
            if len(causes) >= MOST_A_CHANNEL or causes.count(running_cause()) >= MOST_A_CAUSE:
                return
            lane = self._lanes[destination] = _Lane(running_cause(), deque([send]))
        threading.Thread(target=self._run, args=(destination, lane), daemon=True).start()
        if futures.wait([send.done], self._patience).done:
            send.done.result()
        else:
            send.done.add_done_callback(_log_fault)

    def stop(self, seconds: float) -> None:
        """Let the sends that are under way finish, or they would go twice."""
        with self._lock:
            self._is_stopping = True
            under_way = [lane.sends[0].done for lane in self._lanes.values()]
        futures.wait(under_way, seconds)

    def _run(self, destination: Destination, lane: _Lane) -> None:
        is_last = False
        while not is_last:
            send, fault = lane.sends[0], None
            try:
                send.context.run(self._send, send.work)
            except Exception as error:
                fault = error
            with self._lock:
                lane.sends.popleft()
                if is_last := self._is_stopping or not lane.sends:
                    del self._lanes[destination]
            if fault:
                send.done.set_exception(fault)
            else:
                send.done.set_result(None)


def _log_fault(done: futures.Future[None]) -> None:
    if isinstance(fault := done.exception(), Unavailable):
        log.warning("Redis failed: %s", fault)
    elif fault:
        log.error("A notice failed.", exc_info=fault)
