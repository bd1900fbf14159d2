"""Every use of redis-py's internals. Check these before raising its bound in pyproject.toml."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from select import POLLIN, poll  # by name, and so as it is before a web worker has gevent replace it
from typing import Any, cast

from redis import BlockingConnectionPool, ConnectionPool
from redis import connection as connections

from livingforest_service.store.client import Client, Transaction, Value
from livingforest_service.store.first_come import FirstCome
from livingforest_service.store.keys import Key


class Pool(BlockingConnectionPool):
    transactions: FirstCome[None]  # the turns for them

    def allow_transactions(self, at_once: int) -> None:
        self.transactions = FirstCome(at_once)
        for _each in range(at_once):
            self.transactions.put_nowait(None)

    def ensure_connection(self, connection: Any) -> None:
        """Before each command redis-py polls its socket, which through gevent costs as much as the command.

        So we ask the system itself, and leave to redis-py any connection that is closed or has something to read.
        """
        reader = getattr(connection._parser, "_reader", None)  # hiredis's, while connected
        if connection._sock and reader and not reader.has_data():
            waiting = poll()
            waiting.register(connection._sock, POLLIN)
            if not waiting.poll(0):
                return
        super().ensure_connection(connection)


def watch_and_read(transaction: Transaction, watched: Sequence[Key]) -> list[bytes | None]:
    """In one round trip, where `watch` and `mget` take two."""
    pipe = cast(Any, transaction)
    connection = pipe.connection = pipe.connection_pool.get_connection()
    try:
        connection.send_packed_command(connection.pack_commands([("WATCH", *watched), ("MGET", *watched)]))
        pipe.parse_response(connection, "WATCH")
        values: list[bytes | None] = connection.read_response()
    except BaseException:
        connection.disconnect()  # an answer may be left unread
        pipe.watching = False
        raise
    return values


def run_slow_command(redis: Client, seconds: float, *words: Value) -> Any:
    """Wait this long for the reply, whatever the client's own timeout."""
    connection: Any = redis.connection_pool.get_connection()
    try:
        connection.send_command(*words)
        connection.can_read(seconds)
        return connection.read_response()
    finally:
        connection.disconnect()
        redis.connection_pool.release(connection)


def options_in(url: str) -> dict[str, Any]:
    return dict(connections.parse_url(url))  # type: ignore[no-untyped-call]


def check_options(pool: ConnectionPool) -> None:
    """Raises TypeError for an unknown option, which would otherwise fail at first use."""
    pool.connection_class(**pool.connection_kwargs)


class Loan:
    """A pool of one connection. A pipeline gives its connection back after EXEC, and this keeps it for more."""

    def __init__(self, pool: ConnectionPool) -> None:
        self._pool = pool
        self._connection: Any = pool.get_connection()

    @property
    def is_connected(self) -> bool:
        return bool(self._connection.is_connected)

    def run(self, *commands: Sequence[Value]) -> list[Any]:
        self._connection.send_packed_command(self._connection.pack_commands(commands))
        return [self._connection.read_response() for _command in commands]

    def disconnect(self) -> None:
        self._connection.disconnect()

    # What a pipeline asks of its pool.

    def get_connection(self) -> Any:
        return self._connection

    def release(self, connection: object) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(self._pool, name)


@contextmanager
def pipeline_on_loan(redis: Client) -> Iterator[tuple[Transaction, Loan]]:
    loan = Loan(redis.connection_pool)
    try:
        with redis.pipeline() as pipe:
            cast(Any, pipe).connection_pool = loan
            yield cast(Transaction, pipe), loan
    finally:
        redis.connection_pool.release(loan.get_connection())
