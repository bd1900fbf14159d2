"""The `worker` process: an RQ worker that lasts through Redis outages."""

import logging
import signal
import sys
import time
from collections.abc import Callable

from redis import RedisError
from rq.exceptions import InvalidJobOperation, StopRequested

from livingforest_service.ops.outage import RETRY_SECONDS, outlast
from livingforest_service.store.rq_internals import Worker

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
GRACE_SECONDS = 6  # for sends that are under way


def run(make_worker: Callable[[], Worker]) -> None:
    """Work until signalled, finishing the job in hand. RQ gives up if Redis dies mid-job, so another takes over."""
    for name in ("rq.worker", "rq.job"):
        logging.getLogger(name).addFilter(_without_redis_traceback)
    while not outlast(lambda: _work(make_worker())):
        time.sleep(RETRY_SECONDS)


def _work(worker: Worker) -> bool:
    """Whether the worker ended because it was signalled."""
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    try:
        worker.work(logging_level="WARNING")
    except (RedisError, StopRequested):
        if not worker.was_signalled:
            raise
    finally:
        if not worker.was_signalled:
            for number, handler in handlers.items():
                signal.signal(number, handler)
    return worker.was_signalled


def _without_redis_traceback(record: logging.LogRecord) -> bool:
    error = sys.exception()  # Not record.exc_info: for a failed job, RQ passes the traceback as text.
    if isinstance(error, RedisError):
        record.msg, record.args, record.exc_info = "Redis failed: %s", (error,), None
    elif isinstance(error, InvalidJobOperation):
        # Its work is done or still owed, so only RQ misses it.
        record.msg, record.args, record.exc_info = "A job's record is gone, as after a failover: %s", (error,), None
    return True
