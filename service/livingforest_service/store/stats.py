"""Figures for the host. Each process counts in memory and adds to shared totals now and then, so no request waits."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from livingforest_service import tokens
from livingforest_service.model.work.queues import QUEUES, REVIEWS
from livingforest_service.store import keys
from livingforest_service.store.client import Client
from livingforest_service.store.rq_internals import key_of_queue
from livingforest_service.store.unsaved import UNSAVED

REPORT_SECONDS = 2
SILENT_SECONDS = 3 * REPORT_SECONDS
CENSUS_STEP = 500

Series = tuple[str, ...]  # a name, and then its labels

# The second byte of a table is "x" once it is deflated, which it is from its end on.
_CENSUS = f"""
{UNSAVED}
local step = redis.call('SCAN', redis.call('HGET', KEYS[1], 'cursor') or 0, 'COUNT', ARGV[1])
local found = {{accounts = 0, open = 0, ended = 0}}
for _, key in ipairs(step[2]) do
  if key:sub(1, #ARGV[2]) == ARGV[2] then found.accounts = found.accounts + 1
  elseif key:sub(1, #ARGV[3]) == ARGV[3] then
    local state = redis.call('GETRANGE', key, 1, 1) == 'x' and 'ended' or 'open'
    found[state] = found[state] + 1
  end
end
redis.call('HSET', KEYS[1], 'cursor', step[1])
for what, count in pairs(found) do
  local total = redis.call('HINCRBY', KEYS[1], 'partial:' .. what, count)
  if step[1] == '0' then redis.call('HSET', KEYS[1], what, total, 'partial:' .. what, 0) end
end
"""
_ALIVE = f"""
{UNSAVED}
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[2])
redis.call('ZADD', KEYS[1], ARGV[1], ARGV[3])
"""


class Backlog(NamedTuple):
    owed: int  # also what is not due yet
    queued: int
    late_seconds: float  # of the work that is longest past its due time or its lease


class Stats:
    def __init__(self, redis: Client, now: Callable[[], float]) -> None:
        self._redis = redis
        self._now = now
        self._process = tokens.new_id()
        self._census = redis.register_script(_CENSUS)
        self._alive = redis.register_script(_ALIVE)
        self._lock = threading.Lock()
        self._unreported: Counter[Series] = Counter()
        self.sources: list[Callable[[], Iterable[tuple[Series, int]]]] = []
        """Each gives what it has counted since it was last asked."""

    def count(self, *series: str) -> None:
        with self._lock:
            self._unreported[series] += 1

    def report(self, roles: Iterable[str] = ()) -> None:
        """Add this process's counts to the totals, and show that it is alive in these roles."""
        for role in roles:
            self._alive([keys.PROCESSES()], [self._now(), self._now() - SILENT_SECONDS, f"{role}/{self._process}"])
        with self._lock:
            counts, self._unreported = self._unreported, Counter()
            for source in self.sources:
                for series, amount in source():
                    counts[series] += amount
        try:
            with self._redis.pipeline() as pipe:
                for series, amount in counts.items():
                    pipe.hincrby(keys.TOTALS(), "\t".join(series), amount)
                pipe.execute()
        except BaseException:
            with self._lock:
                self._unreported += counts
            raise

    def totals(self) -> dict[Series, int]:
        stored = self._redis.hgetall(keys.TOTALS())
        return {tuple(series.decode().split("\t")): int(total) for series, total in sorted(stored.items())}

    def processes(self) -> Counter[str]:
        """How many are alive in each role: `web`, `clock`, `inbox`, or for a worker its queue."""
        alive = self._redis.zrangebyscore(keys.PROCESSES(), self._now() - SILENT_SECONDS, "+inf")
        return Counter(name.decode().partition("/")[0] for name in alive)

    def backlogs(self) -> dict[str, Backlog]:
        found = {}
        for name in QUEUES:
            with self._redis.pipeline(transaction=False) as pipe:
                pipe.zcard(keys.OWED(name)).llen(key_of_queue(name))
                owed, queued, first = pipe.zrange(keys.OWED(name), 0, 0, withscores=True).execute()
            found[name] = Backlog(owed, queued, max(self._now() - first[0][1], 0) if first else 0)
        return found

    def reviews_owed(self) -> int:
        """They wait for as long as there is play, so they are in no backlog."""
        return self._redis.zcard(keys.OWED(REVIEWS))

    def failing(self) -> int:
        return self._redis.hlen(keys.WORK_FAILURES())

    def some_failing(self) -> dict[str, int]:
        """Work that waits for another try, with its failures so far: all of it if there is little."""
        _cursor, found = self._redis.hscan(keys.WORK_FAILURES(), count=CENSUS_STEP)
        return {work.decode(): int(failures) for work, failures in found.items()}

    def step_census(self) -> None:
        """Count a few more keys. The figures change each time that the steps have gone round the store."""
        self._census([keys.CENSUS()], [CENSUS_STEP, keys.USER.prefix, keys.TABLE.prefix])

    def census(self) -> dict[str, int]:
        """`accounts`, and `open` and `ended` games. Empty until the first round is done."""
        names = ("accounts", "open", "ended")
        stored = self._redis.hmget(keys.CENSUS(), names)
        return {name: int(count) for name, count in zip(names, stored, strict=True) if count is not None}
