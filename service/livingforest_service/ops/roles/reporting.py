"""A process's sign of life and its counts, for `doctor` and `/metrics`."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from livingforest_service.store.client import Unavailable
from livingforest_service.store.stats import REPORT_SECONDS, Stats


def start(stats: Stats, roles: Sequence[str]) -> None:
    def report_forever() -> None:
        while True:
            with suppress(Unavailable):  # The process's own work logs the outage.
                stats.report(roles)
                if "clock" in roles:
                    stats.step_census()
            time.sleep(REPORT_SECONDS)

    threading.Thread(target=report_forever, name="reporting", daemon=True).start()
