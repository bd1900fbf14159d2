"""Optimistic transactions that outlast a rival writer or a dropped connection."""

import queue
import random
import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TypeVar, cast

from redis import exceptions

from livingforest_service.store.client import Client, Pipeline, Transaction
from livingforest_service.store.connection import TIMEOUT_SECONDS
from livingforest_service.store.keys import Key
from livingforest_service.store.redis_internals import Pool, watch_and_read
from livingforest_service.store.replication import transaction_on

T = TypeVar("T")
Values = list[bytes | None]  # None also for a key that holds no string

PATIENCE_SECONDS = 4
RECONNECT_PAUSE_SECONDS = 0.1

_has_turn = ContextVar("has_turn", default=False)


class _Turn:
    """One of the few that budget.py allows. A transaction within another needs none."""

    def __init__(self, redis: Client) -> None:
        self._turns = None if _has_turn.get() else cast(Pool, redis.connection_pool).transactions

    def __enter__(self) -> None:
        if self._turns:
            try:
                self._turns.get(True, TIMEOUT_SECONDS)
            except queue.Empty:
                raise exceptions.ConnectionError("No connection available.") from None
            _has_turn.set(True)

    def __exit__(self, *_error: object) -> None:
        if self._turns:
            _has_turn.set(False)
            self._turns.put_nowait(None)


def write(redis: Client, key: Key, commands: Callable[[Pipeline], object]) -> None:
    """A transaction about one key that reads nothing, and does no harm if it runs twice."""

    def attempt(pipe: Transaction, _read: Values) -> None:
        pipe.multi()
        commands(pipe)
        pipe.execute()

    transact(redis, (key,), attempt)


def transact(redis: Client, watched: Sequence[Key], attempt: Callable[[Transaction, Values], T]) -> T:
    """Run `attempt`, given the values of the watched keys, until its transaction commits with them unchanged.

    A connection can drop after a commit and before its answer. So `attempt` may run again after it has succeeded,
    and must find that out from what it reads. The same goes for a commit that the replicas were slow to confirm.
    """
    give_up = time.monotonic() + PATIENCE_SECONDS
    rivals = 0
    while True:
        try:
            with _Turn(redis), transaction_on(redis) as pipe:
                return attempt(pipe, watch_and_read(pipe, watched))
        except exceptions.WatchError:
            rivals += 1
            # One of the rivals always wins, so only a long run of defeats gives up.
            if rivals > 50 and time.monotonic() > give_up:
                raise
            time.sleep(random.uniform(0, 0.001 * min(rivals, 20)))
        except (exceptions.ConnectionError, exceptions.TimeoutError, exceptions.ReadOnlyError):
            if time.monotonic() > give_up:
                raise
            time.sleep(RECONNECT_PAUSE_SECONDS)
