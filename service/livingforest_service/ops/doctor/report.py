"""A check, and the line that reports it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from livingforest_service.errors import SetupError
from livingforest_service.ops.outage import reported


class NotSetUp(Exception):
    """There is nothing to check, and the service runs without it."""


class Caution(Exception):
    """The service can run like this, but the host should know."""


class Check(NamedTuple):
    name: str
    run: Callable[[], str]  # says what it found, or raises SetupError, Caution or NotSetUp


def run(checks: Iterable[Check]) -> bool:
    """Print a line for each check, and say whether none failed."""
    healthy = True
    for check in checks:
        try:
            with reported():
                verdict, finding = "ok", check.run()
        except NotSetUp as note:
            verdict, finding = "off", str(note)
        except Caution as caution:
            verdict, finding = "warn", str(caution)
        except SetupError as error:
            verdict, finding, healthy = "FAILED", str(error), False
        # A finding may quote another server.
        finding = "".join(letter if letter.isprintable() else " " for letter in finding)
        print(f"{verdict:<7}{check.name}: {finding}", flush=True)
    return healthy
