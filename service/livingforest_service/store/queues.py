"""Owed work, in a sorted set for each RQ queue, and the jobs that do it.

A score is when the clock next looks at the work: its due time at first, then the end of its job's lease.
"""

import threading
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from redis import Redis
from redis.client import Pipeline as RedisPipeline
from rq import Queue
from rq.serializers import JSONSerializer

from livingforest_service import tokens
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.queues import QUEUES, cause_when_due, goes_first, is_task, queue_of, with_lanes
from livingforest_service.store import codec, fair_order, keys
from livingforest_service.store.client import Client, Pipeline, Transaction, Unavailable
from livingforest_service.store.rq_internals import Worker, key_of_queue, key_of_started
from livingforest_service.store.transactions import Values, transact

JOB_FUNCTION = "livingforest_service.jobs.run"
LEASE_SECONDS = 5
JOB_KEEP_SECONDS = 3600
SEEN_SECONDS = 90 * 86400
IN_HAND_SECONDS = 8 * 86400  # longer than any work is retried
PROMPT_SECONDS = 0.5  # within which a free worker takes up a job
LOOKED_AT_A_TICK = 5000
QUEUED_A_TICK = 500
QUEUED_AT_ONCE = 50
SCANNED_A_JOB = 200
FIRST_RETRY_SECONDS = 2
RETRY_GROWTH = 1.25  # so that once an outage ends, work waits at most about a quarter as long again
LONGEST_RETRY_SECONDS = 900

# Since ARGV[2] unless it is waiting already, or with "" no longer. A notice that has gone meanwhile stays gone.
_NOTE_WAITING = """
local cause, since = (redis.call('HGET', KEYS[1], ARGV[1]) or ''):match('(%S+) (%S*)')
if cause and (since == '' or ARGV[2] == '') then redis.call('HSET', KEYS[1], ARGV[1], cause .. ' ' .. ARGV[2]) end
"""


class Queues:
    def __init__(self, redis: Client) -> None:
        self._redis = redis
        self._for_rq = cast(Redis, redis)
        self._queues = {
            name: Queue(name, connection=self._for_rq, serializer=JSONSerializer) for name in with_lanes(QUEUES)
        }

    def worker(self, names: Iterable[str]) -> Worker:
        queues = [self._queues[name] for name in names]
        return Worker(queues, connection=self._for_rq, serializer=JSONSerializer, log_job_description=False)

    def learn_version(self) -> None:
        """RQ asks Redis for it with the first job, which within a transaction takes a second connection."""
        for queue in self._queues.values():
            queue.get_redis_server_version()

    def owe(self, pipe: Pipeline, work: Work, due: float, now: float, details: object = None, by: str = "") -> None:
        """Add work within a transaction, with its job if it is already due. `by` names its cause."""
        if details is not None:
            pipe.hset(keys.WORK_DETAILS(), mapping={str(work): codec.pack(details)})
        score = now + LEASE_SECONDS if due <= now else due
        pipe.zadd(keys.OWED(queue_of(work)), {str(work): score})
        if due > now and is_task(work):
            return
        cause = fair_order.cause_named(by) if by else fair_order.running_cause() or fair_order.cause_named(work.subject)
        if not is_task(work):
            pipe.hset(keys.WORK_ORIGINS(), mapping={str(work): f"{cause} {now if due <= now else ''}"})
        if due <= now:
            self._enqueue(pipe, queue_of(work), work, score, cause)

    def drop(self, pipe: Pipeline, *works: Work) -> None:
        for queue in {queue_of(work) for work in works}:
            pipe.zrem(keys.OWED(queue), *(str(work) for work in works if queue_of(work) == queue))
        pipe.hdel(keys.WORK_FAILURES(), *map(str, works))
        if notices := [str(work) for work in works if not is_task(work)]:
            pipe.hdel(keys.WORK_ORIGINS(), *notices)

    def add_once(self, work: Work, now: float, details: object = None, within: int = SEEN_SECONDS) -> None:
        """Owe work that no table derives, unless work of this name has been owed `within` so many seconds."""
        seen = keys.SEEN(tokens.hashed(str(work))[:24])

        def attempt(pipe: Transaction, read: Values) -> None:
            if not any(read):
                pipe.multi()
                pipe.set(seen, 1, ex=within)
                self.owe(pipe, work, now, now, details)
                in_hand = _in_hand_key(work.subject, work.member)
                pipe.hset(in_hand, mapping={str(work): now}).expire(in_hand, IN_HAND_SECONDS)
                pipe.execute()

        transact(self._redis, (seen,), attempt)

    def make_sure_of(self, work: Work, due: float, now: float) -> None:
        """For work that a table derives, and that the release which stored the table did not."""
        if not self.is_owed(work):
            with self._redis.pipeline() as pipe:
                pipe.multi()
                self.owe(pipe, work, due, now)
                pipe.execute()

    def finish(self, work: Work) -> None:
        with self._redis.pipeline() as pipe:
            self.drop(pipe, work)
            pipe.hdel(_in_hand_key(work.subject, work.member), str(work))
            pipe.hdel(keys.WORK_DETAILS(), str(work)).execute()

    def is_owed(self, work: Work) -> bool:
        return self._score(work) is not None

    def in_hand(self, game: str, member: int) -> dict[Work, float]:
        """What `add_once` has owed for a member and is not done yet, with since when."""
        stored = self._redis.hgetall(_in_hand_key(game, member))
        added = {Work.named(name.decode()): float(since) for name, since in stored.items()}
        return {work: since for work, since in added.items() if self.is_owed(work)}

    def queued_at(self, work: Work, now: float) -> float:
        """Since when a notice has waited for this try. It can outlive many leases behind a slow one."""
        if since := (self._redis.hget(keys.WORK_ORIGINS(), str(work)) or b"").partition(b" ")[2]:
            return min(float(since), now)
        return min((self._score(work) or now + LEASE_SECONDS) - LEASE_SECONDS, now)

    def is_held_up(self, work: Work, now: float) -> bool:
        """Of work that is due: whether it has failed, is being tried, or is waiting for a worker."""
        is_claimed = self._redis.exists(keys.CLAIM(str(work)))
        return bool(is_claimed) or self.has_failed(work) or now - self.queued_at(work, now) > PROMPT_SECONDS

    def details(self, work: Work) -> Any:
        data = self._redis.hget(keys.WORK_DETAILS(), str(work))
        return data and codec.unpack(data)

    def retry_later(self, work: Work, now: float) -> int:
        """Put work off, a little longer after each failure. Returns the number of failures."""
        failures = self._redis.hincrby(keys.WORK_FAILURES(), str(work), 1)
        pause = min(FIRST_RETRY_SECONDS * RETRY_GROWTH ** min(failures - 1, 50), LONGEST_RETRY_SECONDS)
        self.put_off(work, now + pause)
        return failures

    def retry_now(self, kinds: Container[str], now: float) -> None:
        """End the pause of all failed work of these kinds."""
        for name, _failures in self._redis.hscan_iter(keys.WORK_FAILURES(), count=SCANNED_A_JOB):
            work = Work.named(name.decode())
            if work.kind in kinds and (self._score(work) or 0) > now + LEASE_SECONDS:
                self.put_off(work, now)

    def has_failed(self, work: Work) -> bool:
        return bool(self._redis.hexists(keys.WORK_FAILURES(), str(work)))

    def put_off(self, work: Work, until: float) -> None:
        with self._redis.pipeline() as pipe:
            pipe.zadd(keys.OWED(queue_of(work)), {str(work): until}, xx=True)
            pipe.execute_command("EVAL", _NOTE_WAITING, 1, keys.WORK_ORIGINS(), str(work), "").execute()

    def hurry(self, works: Iterable[Work], now: float) -> None:
        """Give a job now to those that are owed, however long they were put off."""
        for work in filter(self.is_owed, works):
            self._enqueue_again(queue_of(work), [work], now)

    def has_jobs(self, queue: str) -> bool:
        return bool(self._redis.exists(key_of_queue(queue)))

    def scan(self, task: Task, cursor: int) -> tuple[int, list[Work]]:
        """A batch of the owed work of one kind, and the cursor of the next, which is 0 after the last."""
        cursor, found = self._redis.zscan(keys.OWED(queue_of(Work(task, ""))), cursor, f"{task}/*", SCANNED_A_JOB)
        return cursor, [Work.named(name.decode()) for name, _score in found]

    def enqueue_due(self, now: float) -> int:
        """One tick of the clock: give a job to all due work whose job is not still queued."""
        enqueued = 0
        for name in self._queues:
            lost = self._without_a_job(name, now)[:QUEUED_A_TICK]
            for first in range(0, len(lost), QUEUED_AT_ONCE):
                self._enqueue_again(name, lost[first : first + QUEUED_AT_ONCE], now)
            enqueued += len(lost)
        return enqueued

    @contextmanager
    def claim(self, work: Work) -> Iterator[bool]:
        """Whether the work is still owed and ours alone. The claim is renewed until the block ends."""
        key = keys.CLAIM(str(work))
        if not self._redis.set(key, 1, nx=True, ex=LEASE_SECONDS):
            yield False
            return
        over = threading.Event()

        def renew() -> None:
            while not over.wait(LEASE_SECONDS / 4):
                with suppress(Unavailable):
                    self._redis.set(key, 1, ex=LEASE_SECONDS)

        renewer = threading.Thread(target=renew, daemon=True)
        renewer.start()
        try:
            yield self.is_owed(work)
        finally:
            over.set()
            renewer.join()
            self._redis.delete(key)

    def _score(self, work: Work) -> float | None:
        return self._redis.zscore(keys.OWED(queue_of(work)), str(work))

    def _enqueue_again(self, queue: str, works: list[Work], now: float) -> None:
        origins = self._redis.hmget(keys.WORK_ORIGINS(), list(map(str, works)))
        with self._redis.pipeline() as pipe:
            pipe.multi()
            for work, origin in zip(works, origins, strict=True):
                # XX: work that was finished meanwhile stays finished, and its job finds nothing to do.
                pipe.zadd(keys.OWED(queue), {str(work): now + LEASE_SECONDS}, xx=True)
                if origin:
                    pipe.execute_command("EVAL", _NOTE_WAITING, 1, keys.WORK_ORIGINS(), str(work), now)
                cause = origin.decode().partition(" ")[0] if origin else fair_order.cause_named(cause_when_due(work))
                self._enqueue(pipe, queue, work, now + LEASE_SECONDS, cause)
            pipe.execute()

    def _without_a_job(self, queue: str, now: float) -> list[Work]:
        due = self._redis.zrangebyscore(keys.OWED(queue), "-inf", now, 0, LOOKED_AT_A_TICK, withscores=True)
        if not due:
            return []
        queued = {fair_order.lease_of(job.decode()) for job in self._redis.lrange(key_of_queue(queue), 0, -1)}
        return [Work.named(work.decode()) for work, score in due if _lease(work.decode(), score) not in queued]

    def _enqueue(self, pipe: Pipeline, queue: str, work: Work, score: float, cause: str) -> None:
        job_id = fair_order.job_id(_lease(str(work), score), cause, goes_first=goes_first(work))
        self._queues[queue].enqueue_call(
            JOB_FUNCTION,
            args=[str(work)],
            job_id=job_id,
            description=str(work),
            result_ttl=0,
            ttl=JOB_KEEP_SECONDS,
            failure_ttl=JOB_KEEP_SECONDS,
            pipeline=cast(RedisPipeline, pipe),
        )
        fair_order.move_into_place(pipe, key_of_queue(queue), key_of_started(queue), job_id)


def _in_hand_key(subject: str, member: int) -> keys.Key:
    return keys.IN_HAND(f"{subject}/{member}")


def _lease(work: str, score: float) -> str:
    """Known from the sorted set alone, and new each time, even if two clocks grant one in a millisecond."""
    return tokens.hashed(f"{work}@{score:.7f}")[:20]
