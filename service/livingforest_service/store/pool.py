"""A pool that can keep a connection at hand, since each trip to it costs a request as much as a command does."""

from contextvars import ContextVar
from typing import Any

from redis import BlockingConnectionPool, ConnectionPool

_at_hand: ContextVar["KeptAtHand | None"] = ContextVar("at_hand", default=None)


class KeptAtHand:
    """Within this block, one command's connection waits for the next. So the block must wait for nothing but Redis."""

    def __init__(self, pool: ConnectionPool) -> None:
        self.pool = pool
        self.connection: Any = None

    def __enter__(self) -> None:
        self._token = _at_hand.set(self)

    def __exit__(self, *error: object) -> None:
        _at_hand.reset(self._token)
        if self.connection:
            self.pool.release(self.connection)


class Pool(BlockingConnectionPool):
    def get_connection(self, *args: Any, **options: Any) -> Any:
        kept = _at_hand.get()
        if kept and kept.pool is self and kept.connection:
            connection, kept.connection = kept.connection, None
            return connection
        return super().get_connection(*args, **options)  # type: ignore[no-untyped-call]

    def release(self, connection: Any) -> None:
        kept = _at_hand.get()
        if kept and kept.pool is self and kept.connection is None and connection.is_connected:
            kept.connection = connection
        else:
            super().release(connection)  # type: ignore[no-untyped-call]
