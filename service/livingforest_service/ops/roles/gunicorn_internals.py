"""Every use of gunicorn's internals. Check these before raising its bound in pyproject.toml."""

import signal
from collections.abc import Callable
from types import FrameType
from typing import Any


def also_on_sigterm(worker: Any, act: Callable[[], object]) -> None:
    """gunicorn has no hook for the start of a worker's graceful exit."""
    import gevent

    def stop(number: int, frame: FrameType | None) -> None:
        worker.handle_exit(number, frame)
        gevent.spawn(act)  # A signal handler must not take locks.

    signal.signal(signal.SIGTERM, stop)


def has_setting(config: Any, name: str) -> bool:
    return name in config.settings
