"""Limits that each process keeps for itself."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from livingforest_service.model import limits
from livingforest_service.translation import _


class Rate:
    """So many for each account in a window of time. Forgets every account when the window ends."""

    def __init__(self, rate: tuple[int, int], now: Callable[[], float], *, enforced: bool) -> None:
        self._most, self._seconds = rate
        self._now = now
        self._enforced = enforced
        self._window_ends = 0.0
        self._counts: dict[str, int] = {}

    def count(self, account: str) -> None:
        now = self._now()
        if now >= self._window_ends:
            self._window_ends, self._counts = now + self._seconds, {}
        self._counts[account] = count = self._counts.get(account, 0) + 1
        if count > self._most and self._enforced:
            wait = self._window_ends - now + 1
            detail = _(
                "That is more than {most} a minute. Try again in {seconds} s.", most=self._most, seconds=int(wait)
            )
            raise limits.refusal(detail, wait)


class Waiting:
    """The requests that are being held."""

    def __init__(self, *, enforced: bool) -> None:
        self._enforced = enforced
        self._held: Counter[str] = Counter()
        self.total = 0

    @contextmanager
    def place(self, topic: str) -> Iterator[None]:
        # Kept even with limits off: the rest of the process's connections must stay free for moves.
        if self.total >= limits.WAITING_IN_ALL:
            raise limits.refusal(_("The service is holding as many waiting requests as it can. Try again soon."), 5)
        if self._enforced and self._held[topic] >= limits.WAITING_FOR_AN_ACCOUNT:
            detail = _(
                "You have {most} requests waiting already. One wait on the list of games covers them all.",
                most=limits.WAITING_FOR_AN_ACCOUNT,
            )
            raise limits.refusal(detail, 5)
        self._held[topic] += 1
        self.total += 1
        try:
            yield
        finally:
            self.total -= 1
            self._held[topic] -= 1
            if not self._held[topic]:
                del self._held[topic]
