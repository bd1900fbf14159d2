"""Every use of RQ's internals. Check these before raising its bound in pyproject.toml."""

import time
from typing import Any

from rq import Queue, SimpleWorker
from rq.job import Job
from rq.registry import StartedJobRegistry

from livingforest_service.store import fair_order
from livingforest_service.store.keys import Key

# Well within the life of a worker's key. RQ's own come with every wait for a job, and each reaches the disk.
HEARTBEAT_SECONDS = 120


class Worker(SimpleWorker):
    max_connection_wait_time = 1
    # With RQ's own, a worker would wait seven minutes on a primary whose host has vanished.
    dequeue_timeout = 3
    connection_timeout = 5

    was_signalled = False
    _next_heartbeat = 0.0

    def subscribe(self) -> None:
        """We send workers no remote commands, and RQ's listener for them can take a minute to stop."""

    def handle_warm_shutdown_request(self) -> None:
        self.was_signalled = True

    def heartbeat(self, timeout: int | None = None, pipeline: Any = None) -> None:
        if pipeline is not None:
            super().heartbeat(timeout, pipeline)
        elif time.monotonic() >= self._next_heartbeat:
            with self.connection.pipeline() as pipe:
                super().heartbeat(timeout, pipe)
                pipe.execute()
            self._next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS

    def execute_job(self, job: Job, queue: Queue) -> None:
        with fair_order.running(job.id):
            super().execute_job(job, queue)


def key_of_queue(name: str) -> Key:
    """The list of its jobs' ids."""
    return Key(Queue.redis_queue_namespace_prefix + name)


def key_of_started(name: str) -> Key:
    """The sorted set of a queue's running jobs. Each member begins with a job's id."""
    return Key(StartedJobRegistry.key_template.format(name))
