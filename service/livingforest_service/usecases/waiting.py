"""Holding a request until there is something to answer."""

import time
from collections.abc import Callable
from typing import TypeVar

from livingforest_service.usecases.service import Service

T = TypeVar("T")
LONGEST_WAIT_SECONDS = 25


def wait_for(
    service: Service, topic: str, seconds: float, read: Callable[[], T], ready: Callable[[T], bool], account: str = ""
) -> T:
    """Read again whenever a commit names the topic, until the reading is ready or the time is up.

    The wait counts against the limit of `account`, or without one against that of its topic.
    """
    wakeups = service.store.wakeups
    end = time.monotonic() + min(seconds, LONGEST_WAIT_SECONDS)
    with service.waiting.place(account or topic), wakeups.bell(topic) as bell:
        while True:
            bell.clear()
            reading = read()
            left = end - time.monotonic()
            if ready(reading) or left <= 0 or wakeups.released:
                return reading
            bell.wait(left)
