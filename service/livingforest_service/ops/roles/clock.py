"""The `clock` process: hands work to the queues as it falls due."""

import threading
import time
from collections.abc import Callable

from livingforest_service.ops.outage import outlast

TICK_SECONDS = 0.25


def run(tick: Callable[[], object]) -> None:
    while True:
        outlast(tick)
        time.sleep(TICK_SECONDS)


def run_in_background(tick: Callable[[], object]) -> None:
    threading.Thread(target=run, args=(tick,), daemon=True).start()
