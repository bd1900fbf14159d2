"""Tables in Redis, and the one path by which they change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from livingforest_engine.events import Event
from livingforest_engine.rules.history import SEALED_TYPES
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.tables.table import Table, no_such_game
from livingforest_service.model.tables.views import ENDED, INVITED, OPEN, list_rank
from livingforest_service.model.work.names import AT_ONCE, Work
from livingforest_service.model.work.owed import owed
from livingforest_service.store import codec, keys
from livingforest_service.store.queues import Queues
from livingforest_service.store.transactions import Client, Values, transact
from livingforest_service.translation import _

KEYED_RECEIPT_SECONDS = 24 * 3600
OWN_RECEIPT_SECONDS = 120
PAGE = 100
_PASSING_PROBLEMS = ("not_found", "rate_limited", "unavailable")
_FOLDED_AT = ("round_began", "game_over", "cancelled")
_END_OF_TIME_MS = 10**14 - 1
# A script, since a full Redis refuses MULTI even for reads.
_READ_WITH_LOG = "return {redis.call('GET', KEYS[1]), redis.call('LRANGE', KEYS[2], 0, -1)}"

Outcome = dict[str, Any]


class Receipt(NamedTuple):
    """Names one request, so that it takes effect once however often it is tried."""

    key: str
    request: str
    seconds: int

    @classmethod
    def for_request(cls, user_id: str, key: str | None, *request: object) -> "Receipt":
        digest = tokens.hashed(f"{user_id}\n{key or tokens.new_secret()}")[:32]
        return cls(digest, tokens.hashed(repr(request))[:16], KEYED_RECEIPT_SECONDS if key else OWN_RECEIPT_SECONDS)


@dataclass(slots=True)
class _Traces:
    """What a table leaves outside its own key."""

    work: dict[Work, float]
    listings: dict[str, str]  # by user


class Tables:
    def __init__(self, redis: Client, queues: Queues, now: Callable[[], float], mail_delay: float) -> None:
        self._redis = redis
        self._queues = queues
        self._now = now
        self._mail_delay = mail_delay
        self._read_with_log = redis.register_script(_READ_WITH_LOG)

    def load(self, game_id: str) -> Table:
        return table_from(self._redis.get(keys.table(game_id)))

    def find(self, game_id: str) -> Table | None:
        data = self._redis.get(keys.table(game_id))
        return codec.unpack_table(data) if data else None

    def load_with_log(self, game_id: str) -> tuple[Table, list[Event]]:
        data, chunks = self._read_with_log([keys.table(game_id), keys.log(game_id)])
        return table_from(data), codec.unpack_events(chunks)

    def page(self, user_id: str, cursor: str | None = None) -> tuple[list[Table], str | None]:
        """A page of a user's games, in the order of `list_rank`, and the cursor of the next."""
        entries = self._redis.zrangebylex(keys.games_of(user_id), f"({cursor}" if cursor else "-", "+", 0, PAGE + 1)
        ids = [entry.decode().partition("-")[2] for entry in entries[:PAGE]]
        stored = self._redis.mget(map(keys.table, ids)) if ids else []
        following = entries[PAGE - 1].decode() if len(entries) > PAGE else None
        return [codec.unpack_table(data) for data in stored if data], following

    def ids_of(self, user_id: str, *, unfinished: bool = False) -> Iterator[str]:
        for entry in self._redis.zrangebylex(keys.games_of(user_id), "-", f"({ENDED}" if unfinished else "+"):
            yield entry.decode().partition("-")[2]

    def every(self) -> Iterator[Table]:
        """For a host's command: it reads the whole store."""
        for key in set(self._redis.scan_iter(keys.table("*"), PAGE)):  # SCAN may give a key twice
            if data := self._redis.get(key):
                yield codec.unpack_table(data)

    def count_open(self, user_id: str) -> int:
        """The unfinished games that a user has joined. Invitations, which anyone can send, do not count."""
        with self._redis.pipeline(transaction=False) as pipe:
            key = keys.games_of(user_id)
            return sum(pipe.zlexcount(key, "-", f"({INVITED}").zlexcount(key, f"[{OPEN}", f"({ENDED}").execute())

    def has_receipt(self, receipt: Receipt) -> bool:
        return bool(self._redis.exists(keys.receipt(receipt.key)))

    def owed_to(self, table: Table) -> dict[Work, float]:
        return owed(table, self._mail_delay)

    def create(self, table: Table, receipt: Receipt) -> Table:
        news = table.news

        def attempt(pipe: Client, read: Values) -> Table:
            taken, kept = read
            if kept:
                return self.load(_outcome_in(kept, receipt)["id"])
            if taken:
                raise Problem("unavailable", _("The new game's id was taken. Try again."))
            table.news = news
            self._write(pipe, table, _Traces({}, {}))
            _keep(pipe, receipt, {"id": table.id})
            pipe.execute()
            return table

        return transact(self._redis, (keys.table(table.id), keys.receipt(receipt.key)), attempt)

    def commit(
        self, game_id: str, receipt: Receipt, change: Callable[[Table], Outcome | None]
    ) -> tuple[Table, Outcome]:
        """Load, change and store a table with its events, owed work and receipt, in one transaction.

        A repeat gets the first outcome. If `change` raises a Problem, only that is kept, for the repeats.
        """
        watched = (keys.table(game_id), keys.receipt(receipt.key))

        def attempt(pipe: Client, read: Values) -> tuple[Table, Outcome]:
            data, kept = read
            table = table_from(data)
            if kept:
                return table, _outcome_in(kept, receipt)
            before = self._traces(table)
            try:
                outcome = change(table) or {}
            except Problem as problem:
                if receipt.seconds == KEYED_RECEIPT_SECONDS and problem.code not in _PASSING_PROBLEMS:
                    pipe.multi()
                    _keep(pipe, receipt, {"problem": [problem.code, problem.detail]})
                    pipe.execute()
                raise
            self._write(pipe, table, before)
            _keep(pipe, receipt, outcome)
            pipe.execute()
            return table, outcome

        return transact(self._redis, watched, attempt)

    def perform(self, work: Work, change: Callable[[Table], None]) -> None:
        """Commit a job's change. The work is its own receipt: once it is no longer owed, a repeat does nothing."""

        def attempt(pipe: Client, read: Values) -> None:
            (data,) = read
            table = codec.unpack_table(data) if data else None
            if table and work in (before := self._traces(table)).work:
                change(table)
                # If the same work is owed again after the change, it is new work with a job of its own.
                before.work[work] = -1
                self._write(pipe, table, before)
            else:
                pipe.multi()
                self._queues.drop(pipe, work)
            pipe.execute()

        transact(self._redis, (keys.table(work.subject),), attempt)

    def _traces(self, table: Table) -> _Traces:
        return _Traces(self.owed_to(table), listings_of(table))

    def _write(self, pipe: Client, table: Table, before: _Traces) -> None:
        now = self._now()
        table.settle(now)
        after = self._traces(table)
        news, table.news = table.news, []
        # Once a round, the log's many small chunks become one deflated chunk.
        fold = table.forgetting is not None or any(event["type"] in _FOLDED_AT for event in news)
        earlier = codec.unpack_events(pipe.lrange(keys.log(table.id), 0, -1)) if fold else []
        pipe.multi()
        if fold:
            pipe.delete(keys.log(table.id))
        if not after.listings:  # nobody is left to see it
            pipe.delete(keys.table(table.id))
        else:
            pipe.set(keys.table(table.id), codec.pack_table(table))
            if news or fold:
                pipe.rpush(keys.log(table.id), codec.pack_events(table.without_forgotten(earlier + news), deflate=fold))
        if lapsed := before.work.keys() - after.work.keys():
            self._queues.drop(pipe, *lapsed)
        for work, due in after.work.items():
            if before.work.get(work) != due:
                self._queues.owe(pipe, work, due, now)
        for work, details in table.outbox:
            self._queues.owe(pipe, work, AT_ONCE, now, details)
        for user_id, listing in before.listings.items() - after.listings.items():
            pipe.zrem(keys.games_of(user_id), listing)
        relisted = after.listings.items() - before.listings.items()
        for user_id, listing in relisted:
            pipe.zadd(keys.games_of(user_id), {listing: 0})
        topics = [user_id for user_id, _listing in relisted]
        # Not even by waking may an onlooker learn of a sealed draw.
        if any(table.options.draws == "open" or event["type"] not in SEALED_TYPES for event in news):
            topics.append(table.id)
        if topics:
            pipe.publish(keys.WAKE_CHANNEL, " ".join(topics))


def listings_of(table: Table) -> dict[str, str]:
    """By user, the game's entry in their list, which sorts as text."""
    listings = {}
    for member in table.members:
        if member.user:
            group, moment = list_rank(table, member)
            listings[member.user] = f"{group}{_END_OF_TIME_MS - int(moment * 1000):014}-{table.id}"
    return listings


def table_from(data: bytes | None) -> Table:
    if data is None:
        raise no_such_game()
    return codec.unpack_table(data)


def _keep(pipe: Client, receipt: Receipt, outcome: Outcome) -> None:
    pipe.set(keys.receipt(receipt.key), codec.pack([receipt.request, outcome]), ex=receipt.seconds)


def _outcome_in(kept: bytes, receipt: Receipt) -> Outcome:
    request, outcome = codec.unpack(kept)
    if request != receipt.request:
        raise Problem("key_reused", _("That idempotency key was used for another request. Send a new key."), played=[])
    if "problem" in outcome:
        raise Problem(*outcome["problem"])
    return dict(outcome)
