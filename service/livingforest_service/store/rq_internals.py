"""Every use of RQ's internals. Check these before raising its bound in pyproject.toml."""

from rq import Queue, SimpleWorker

from livingforest_service.store.keys import Key


class Worker(SimpleWorker):
    max_connection_wait_time = 1
    # With RQ's own, a worker would wait seven minutes on a primary whose host has vanished.
    dequeue_timeout = 3
    connection_timeout = 5

    was_signalled = False

    def subscribe(self) -> None:
        """We send workers no remote commands, and RQ's listener for them can take a minute to stop."""

    def handle_warm_shutdown_request(self) -> None:
        self.was_signalled = True


def key_of_queue(name: str) -> Key:
    """The list of its jobs' ids."""
    return Key(Queue.redis_queue_namespace_prefix + name)
