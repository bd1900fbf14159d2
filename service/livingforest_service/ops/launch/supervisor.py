"""Keeping child processes running until we are told to stop."""

import logging
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import FrameType

from livingforest_service.errors import SetupError
from livingforest_service.ops.launch.child import STOP_GRACE_SECONDS, Child

POLL_SECONDS = 0.1
# A child that keeps dying is restarted more slowly, but never so slowly that games stall once the cause is gone.
RESTART_DELAYS = (0.0, 0.5, 1.0, 2.0)
STEADY_AFTER_SECONDS = 10
FAILED_STARTS_ALLOWED = 2

log = logging.getLogger(__name__)


class _Stop(BaseException):
    pass


@contextmanager
def until_signalled() -> Iterator[None]:
    """Leave the block quietly on Ctrl-C, SIGTERM or a closed terminal. Further signals let the clean-up finish."""
    stopping = False

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            raise _Stop

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Ignored under nohup.
        signal.signal(signal.SIGHUP, stop)
    with suppress(_Stop):
        yield


@dataclass
class _Watched:
    child: Child
    stop_on_exit: bool
    obstacle: Callable[[], str | None]
    started_at: float
    is_held_back: bool = False
    restart_at: float | None = None
    quick_deaths: int = 0
    failures: int = 0


class Supervisor:
    """Restarts its children while `run` or `run_until` runs, and stops them together on leaving the `with` block."""

    def __init__(self) -> None:
        self._watched: list[_Watched] = []

    def watch(
        self, child: Child, *, stop_on_exit: bool = True, obstacle: Callable[[], str | None] = lambda: None
    ) -> None:
        """While `obstacle` gives a reason, a child that has died is not started again."""
        self._watched.append(_Watched(child, stop_on_exit, obstacle, time.monotonic()))

    def run_until(self, ready: Callable[[], bool]) -> None:
        """See the children through their start. One that keeps failing by itself is a SetupError."""
        while not ready():
            self._tend()
            for each in self._watched:
                if each.failures > FAILED_STARTS_ALLOWED:
                    raise SetupError(f"The {each.child.name} process cannot start. Its own message is above.")

    def run(self) -> None:
        while True:
            self._tend()

    def _tend(self) -> None:
        time.sleep(POLL_SECONDS)
        now = time.monotonic()
        for each in self._watched:
            if each.restart_at is None and (status := each.child.poll()) is not None:
                if obstacle := each.obstacle():
                    log.error("%s %s. %s It will then start again.", each.child.name, _ending(status), obstacle)
                else:
                    log.warning("%s %s; starting it again.", each.child.name, _ending(status))
                each.is_held_back = bool(obstacle)
                each.failures += status > 0
                each.quick_deaths = each.quick_deaths + 1 if now - each.started_at < STEADY_AFTER_SECONDS else 0
                each.restart_at = now + RESTART_DELAYS[min(each.quick_deaths, len(RESTART_DELAYS) - 1)]
            if each.restart_at is not None and now >= each.restart_at:
                _start_again(each, now)

    def __enter__(self) -> "Supervisor":
        return self

    def __exit__(self, *_: object) -> None:
        children = [each.child for each in self._watched if each.stop_on_exit]
        for child in children:
            child.terminate()
        deadline = time.monotonic() + STOP_GRACE_SECONDS
        for child in children:
            child.wait(max(0, deadline - time.monotonic()))


def _start_again(each: _Watched, now: float) -> None:
    each.restart_at = now + RESTART_DELAYS[-1]
    if each.is_held_back and each.obstacle():
        return
    try:
        each.child.start()
        each.started_at, each.restart_at = now, None
    except OSError as error:
        log.error("Cannot start %s: %s", each.child.name, error)


def _ending(status: int) -> str:
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
