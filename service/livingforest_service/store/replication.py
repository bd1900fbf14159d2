"""Holding an answer back until replicas have the write, so that a failover cannot lose what was acknowledged."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import cast

from redis import ConnectionPool, Redis, exceptions

from livingforest_service.store import keys
from livingforest_service.store.client import Client, Transaction
from livingforest_service.store.redis_internals import Loan, pipeline_on_loan

CONFIRM_MILLISECONDS = 1000


class Unconfirmed(exceptions.TimeoutError):
    """The write is on the primary, and a failover may or may not keep it."""


class ReplicatedRedis(Redis):
    def __init__(self, pool: ConnectionPool, replicas: int) -> None:
        super().__init__(connection_pool=pool)
        self.replicas = replicas


def transaction_on(redis: Client) -> AbstractContextManager[Transaction]:
    """With replicas to wait for, its block ends only once they have all that it wrote or read."""
    if replicas := getattr(redis, "replicas", 0):
        return _confirmed(redis, replicas)
    return cast(Transaction, redis.pipeline())


@contextmanager
def _confirmed(redis: Client, replicas: int) -> Iterator[Transaction]:
    with pipeline_on_loan(redis) as (pipe, loan):  # WAIT needs the connection that wrote
        yield pipe
        _confirm(loan, replicas)


def _confirm(loan: Loan, replicas: int) -> None:
    # Sending would connect afresh, perhaps to a new primary that never had the write.
    if not loan.is_connected:
        raise Unconfirmed("The connection dropped before the replicas were asked.")
    try:
        # WAIT covers the stream up to this connection's last write, and a repeat that found its receipt made none.
        # PUBLISH counts as one, stores nothing and works in a full Redis.
        _, confirmed = loan.run(("PUBLISH", keys.CONFIRM_CHANNEL, ""), ("WAIT", replicas, CONFIRM_MILLISECONDS))
        if confirmed < replicas:
            raise Unconfirmed(f"{confirmed} of {replicas} replicas confirmed the write.")
    except BaseException:
        loan.disconnect()  # This may be a deposed primary, and the next connection asks the Sentinels.
        raise
