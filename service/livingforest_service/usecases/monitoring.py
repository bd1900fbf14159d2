"""The host's figures. All are read from Redis, so any process can answer for the whole service."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from livingforest_service.store.stats import Backlog, Series
from livingforest_service.usecases.service import Service, Unavailable

__all__ = ["Figures", "Series", "add_counts_of", "check_health", "figures"]


class Figures(NamedTuple):
    backlogs: dict[str, Backlog]  # by queue
    failing: int
    alive: Counter[str]  # processes, by role or queue
    heartbeat_ages: dict[str, float]  # by role
    census: dict[str, int]
    totals: dict[Series, int]
    reviews_owed: int


def check_health(service: Service) -> None:
    """Raises Unavailable unless Redis accepts writes."""
    service.store.check_writable()


def add_counts_of(service: Service, source: Callable[[], Iterable[tuple[Series, int]]]) -> None:
    """`source` gives what it has counted since it was last asked."""
    service.store.stats.sources.append(source)


def figures(service: Service) -> Figures:
    stats, now = service.store.stats, service.now()
    with suppress(Unavailable):  # A full Redis still has figures to give.
        stats.report()
    ages = {role: max(now - beat, 0) for role, beat in service.store.uptime.last_beats().items()}
    return Figures(
        stats.backlogs(), stats.failing(), stats.processes(), ages, stats.census(), stats.totals(), stats.reviews_owed()
    )
