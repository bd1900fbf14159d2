"""What every use case works with."""

import time
from collections.abc import Callable

from livingforest_service.model import limits
from livingforest_service.model.limits import Limit
from livingforest_service.settings import Settings
from livingforest_service.store.client import Client, Unavailable, cause_of
from livingforest_service.store.store import Store
from livingforest_service.usecases.throttle import Rate, Waiting

__all__ = ["Service", "Unavailable", "cause_of"]  # any use case raises Unavailable while Redis is away


class Service:
    def __init__(self, settings: Settings, redis: Client, now: Callable[[], float] = time.time) -> None:
        self.settings = settings
        self.now = now
        self.store = Store(settings, redis, now)
        self.requests = Rate(limits.REQUESTS, now, enforced=settings.rate_limits)
        self.hints = Rate(limits.HINTS, now, enforced=settings.rate_limits)
        self.waiting = Waiting(enforced=settings.rate_limits)
        self.day_swept = 0

    def has_room(self, limit: Limit | None) -> bool:
        """Count one more of something, and say whether that is within its limit."""
        return not (limit and self.settings.rate_limits and self.store.wait_for_room(limit))

    def enforce(self, limit: Limit, refusal: str) -> None:
        if self.settings.rate_limits and (wait := self.store.wait_for_room(limit)):
            raise limits.refusal(refusal, wait)
