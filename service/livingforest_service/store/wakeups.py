"""Wakes waiting requests. One subscription serves the whole process, so a waiting request holds no connection."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis.client import PubSub

from livingforest_service.store import keys
from livingforest_service.store.client import Client, Unavailable

RESUBSCRIBE_PAUSE_SECONDS = 0.25
QUIET_SECONDS = 3


class Wakeups:
    def __init__(self, redis: Client) -> None:
        self._redis = redis
        self._bells: dict[str, set[threading.Event]] = {}
        self._lock = threading.Lock()
        self._listener: threading.Thread | None = None
        self.released = False

    @contextmanager
    def bell(self, topic: str) -> Iterator[threading.Event]:
        """An event that is set whenever a commit names this user or game. Take it before reading."""
        bell = threading.Event()
        with self._lock:
            self._bells.setdefault(topic, set()).add(bell)
            if self._listener is None:
                self._listener = threading.Thread(target=self._listen, daemon=True)
                self._listener.start()
        try:
            yield bell
        finally:
            with self._lock:
                self._bells[topic].discard(bell)
                if not self._bells[topic]:
                    del self._bells[topic]

    def release_all(self) -> None:
        """End every wait, now and from now on, as the process is about to stop."""
        self.released = True
        self._ring(list(self._bells))

    def _ring(self, topics: list[str]) -> None:
        for topic in topics:
            for bell in list(self._bells.get(topic, ())):
                bell.set()

    def _listen(self) -> None:
        while not self.released:
            with suppress(Unavailable, OSError), self._redis.pubsub() as subscription:
                subscription.subscribe(keys.WAKE_CHANNEL)
                self._relay(subscription)
            time.sleep(RESUBSCRIBE_PAUSE_SECONDS)

    def _relay(self, subscription: PubSub) -> None:
        """Returns if a ping goes unanswered: a host that has vanished closes no connection."""
        pinged = False
        while not self.released:
            message = subscription.get_message(timeout=QUIET_SECONDS)
            if not message:
                if pinged:
                    return
                subscription.ping()
            elif message["type"] == "message":
                self._ring(message["data"].decode().split())
            elif message["type"] == "subscribe":
                self._ring(list(self._bells))  # anything may have happened while we were deaf
            pinged = not message
