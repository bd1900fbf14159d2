"""Tables in Redis, and the one path by which they change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, cast

from livingforest_engine.events import Event
from livingforest_engine.rules.history import SEALED_TYPES
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.tables import following
from livingforest_service.model.tables.table import Table, no_such_game
from livingforest_service.model.tables.views import ENDED, INVITED, LEFT, OPEN, list_rank
from livingforest_service.model.user import User
from livingforest_service.model.work.names import AT_ONCE, Work
from livingforest_service.model.work.owed import owed
from livingforest_service.store import codec, keys
from livingforest_service.store.client import Client, Transaction
from livingforest_service.store.queues import Queues
from livingforest_service.store.transactions import Values, transact
from livingforest_service.translation import _

KEYED_RECEIPT_SECONDS = 24 * 3600
OWN_RECEIPT_SECONDS = 120
PAGE = 100
SCANNED_AT_ONCE = 500
_PASSING_PROBLEMS = ("not_found", "rate_limited", "unavailable")
_FOLDED_AT = ("round_began", "game_over", "cancelled")
_END_OF_TIME_MS = 10**14 - 1
# A script, since a full Redis refuses MULTI even for reads.
_READ_WITH_LOG = "return {redis.call('GET', KEYS[1]), redis.call('LRANGE', KEYS[2], 0, -1)}"

T = TypeVar("T")
_Seated = tuple[str | None, int, bool]  # a user, their number, and whether they have joined


class Receipt(NamedTuple):
    """Names one request, so that it takes effect once however often it is tried."""

    key: str
    request: str
    seconds: int
    by: str  # the account

    @classmethod
    def for_request(cls, user_id: str, key: str | None, *request: object) -> "Receipt":
        digest = tokens.hashed(f"{user_id}\n{key or tokens.new_secret()}")[:32]
        seconds = KEYED_RECEIPT_SECONDS if key else OWN_RECEIPT_SECONDS
        return cls(digest, tokens.hashed(repr(request))[:16], seconds, user_id)


class Committed(NamedTuple, Generic[T]):
    table: Table
    outcome: T
    is_repeat: bool  # an earlier request made the change


@dataclass(slots=True)
class _Traces:
    """What a table leaves outside its own key."""

    work: dict[Work, float]
    listings: dict[str, str]  # by user
    seated: set[_Seated]


class Tables:
    def __init__(self, redis: Client, queues: Queues, now: Callable[[], float], mail_delay: float) -> None:
        self._redis = redis
        self._queues = queues
        self._now = now
        self._mail_delay = mail_delay
        self._read_with_log = redis.register_script(_READ_WITH_LOG)

    def load(self, game_id: str) -> Table:
        return table_from(self._redis.get(keys.TABLE(game_id)))

    def find(self, game_id: str) -> Table | None:
        data = self._redis.get(keys.TABLE(game_id))
        return codec.unpack_table(data) if data else None

    def load_with_log(self, game_id: str) -> tuple[Table, list[Event]]:
        data, chunks = self._read_with_log([keys.TABLE(game_id), keys.LOG(game_id)])
        return table_from(data), codec.unpack_events(chunks)

    def page(self, user_id: str, cursor: str | None = None) -> tuple[list[Table], str | None]:
        """A page of a user's games, in the order of `list_rank`, and the cursor of the next."""
        entries = self._redis.zrangebylex(
            keys.GAMES_OF(user_id), f"({cursor}" if cursor else "-", f"({LEFT}", 0, PAGE + 1
        )
        ids = [entry.decode().partition("-")[2] for entry in entries[:PAGE]]
        stored = self._redis.mget(map(keys.TABLE, ids)) if ids else []
        next_cursor = entries[PAGE - 1].decode() if len(entries) > PAGE else None
        tables = [codec.unpack_table(data) for data in stored if data]
        return [table for table in tables if table.seats(user_id)], next_cursor  # a seat can go between the two reads

    def ids_of(self, user_id: str, *, up_to: int = ENDED) -> Iterator[str]:
        """Those in the groups of `list_rank` up to that one."""
        for entry in self._redis.zrangebylex(keys.GAMES_OF(user_id), "-", f"({up_to + 1}"):
            yield entry.decode().partition("-")[2]

    def every(self) -> Iterator[Table]:
        """For a host's command: it reads the whole store."""
        for key in set(self._redis.scan_iter(keys.TABLE("*"), PAGE)):  # SCAN may give a key twice
            if data := self._redis.get(key):
                yield codec.unpack_table(data)

    def scan(self, cursor: int) -> tuple[int, list[Table]]:
        """A batch of tables, and the cursor of the next, which is 0 after the last."""
        cursor, found = self._redis.scan(cursor, keys.TABLE("*"), SCANNED_AT_ONCE)
        stored = self._redis.mget(keys.Key(key.decode()) for key in found) if found else []
        return cursor, [codec.unpack_table(data) for data in stored if data]

    def count_open(self, user_id: str) -> int:
        """The unfinished games that a user has joined. Invitations, which anyone can send, do not count."""
        with self._redis.pipeline(transaction=False) as pipe:
            key = keys.GAMES_OF(user_id)
            return sum(pipe.zlexcount(key, "-", f"({INVITED}").zlexcount(key, f"[{OPEN}", f"({ENDED}").execute())

    def has_receipt(self, receipt: Receipt) -> bool:
        return bool(self._redis.exists(keys.RECEIPT(receipt.key)))

    def owed_to(self, table: Table) -> dict[Work, float]:
        return owed(table, self._mail_delay)

    def create(self, table: Table, receipt: Receipt) -> Table:
        new_events = table.new_events

        def attempt(pipe: Transaction, read: Values) -> Table:
            taken, kept = read
            if kept:
                return self.load(_outcome_in(kept, receipt)["id"])
            if taken:
                raise Problem("unavailable", _("The new game's id was taken. Try again."))
            table.new_events = new_events
            self._write(pipe, table, _Traces({}, {}, set()), receipt.by)
            _keep(pipe, receipt, {"id": table.id})
            pipe.execute()
            return table

        return transact(self._redis, (keys.TABLE(table.id), keys.RECEIPT(receipt.key)), attempt)

    def commit(self, game_id: str, receipt: Receipt, change: Callable[[Table], T]) -> Committed[T]:
        """Load, change and store a table with its events, owed work and receipt, in one transaction.

        A repeat gets the first outcome, which is a JSON object or None. If `change` raises a Problem, only that is
        kept, for the repeats.
        """
        watched = (keys.TABLE(game_id), keys.RECEIPT(receipt.key))
        has_tried = False

        def attempt(pipe: Transaction, read: Values) -> Committed[T]:
            nonlocal has_tried
            data, kept = read
            table = table_from(data)
            if kept:
                return Committed(table, _outcome_in(kept, receipt), is_repeat=not has_tried)
            has_tried = True
            before = self._traces(table)
            try:
                outcome = change(table)
            except Problem as problem:
                if receipt.seconds == KEYED_RECEIPT_SECONDS and problem.code not in _PASSING_PROBLEMS:
                    pipe.multi()
                    _keep(pipe, receipt, {"problem": [problem.code, problem.detail]})
                    pipe.execute()
                raise
            self._write(pipe, table, before, receipt.by)
            _keep(pipe, receipt, outcome or {})
            pipe.execute()
            return Committed(table, outcome, is_repeat=False)

        return transact(self._redis, watched, attempt)

    def perform(self, work: Work, change: Callable[[Table], None]) -> None:
        """Commit a job's change. The work is its own receipt: once it is no longer owed, a repeat does nothing."""

        def attempt(pipe: Transaction, read: Values) -> None:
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

        transact(self._redis, (keys.TABLE(work.subject),), attempt)

    def follow(self, game_id: str, user_id: str, then: Callable[[Table], None]) -> None:
        """Make a table agree with an account, and change it further. `then` must be safe to repeat."""

        def attempt(pipe: Transaction, read: Values) -> None:
            if data := read[0]:
                before = self._traces(table := codec.unpack_table(data))
                self._follow(pipe, table, user_id)
                then(table)
                self._write(pipe, table, before, user_id)
                pipe.execute()

        transact(self._redis, (keys.TABLE(game_id),), attempt)

    def _follow(self, pipe: Transaction, table: Table, user_id: str) -> None:
        """The account is watched, so the table commits only with the copy that is current."""
        pipe.watch(keys.USER(user_id))
        data = pipe.get(keys.USER(user_id))
        following.follow(table, user_id, codec.unpack_object(User, data) if data else None, self._now())

    def _traces(self, table: Table) -> _Traces:
        return _Traces(self.owed_to(table), listings_of(table), _seated(table))

    def _write(self, pipe: Transaction, table: Table, before: _Traces, by: str = "") -> None:
        # A change to a newcomer's account may have gone round its tables before this one was among them.
        for user_id, _number, _has_joined in _seated(table) - before.seated:
            if user_id:
                self._follow(pipe, table, user_id)
        now = self._now()
        table.settle(now)
        after = self._traces(table)
        new_events = [cast(Event, {**event, "logged": int(now)}) for event in table.new_events]
        table.new_events = []
        # Once a round, the log's many small chunks become one deflated chunk.
        fold = bool(table.forgetting) or any(event["type"] in _FOLDED_AT for event in new_events)
        earlier = codec.unpack_events(pipe.lrange(keys.LOG(table.id), 0, -1)) if fold else []
        pipe.multi()
        if fold:
            pipe.delete(keys.LOG(table.id))
        if not after.listings:  # nobody is left to see it
            pipe.delete(keys.TABLE(table.id))
        else:
            pipe.set(keys.TABLE(table.id), codec.pack_table(table))
            if new_events or fold:
                events = earlier + new_events
                table.erase_forgotten(events)
                pipe.rpush(keys.LOG(table.id), codec.pack_events(events, deflate=fold))
        if lapsed := before.work.keys() - after.work.keys():
            self._queues.drop(pipe, *lapsed)
        for work, due in after.work.items():
            if before.work.get(work) != due:
                self._queues.owe(pipe, work, due, now, by=by)
        for work, details in table.new_notices:
            self._queues.owe(pipe, work, AT_ONCE, now, details, by)
        for user_id, listing in before.listings.items() - after.listings.items():
            pipe.zrem(keys.GAMES_OF(user_id), listing)
        relisted = after.listings.items() - before.listings.items()
        for user_id, listing in relisted:
            pipe.zadd(keys.GAMES_OF(user_id), {listing: 0})
        topics = [user_id for user_id, _listing in relisted]
        # Not even by waking may an onlooker learn of a sealed draw.
        is_public = any(table.options.draws == "open" or event["type"] not in SEALED_TYPES for event in new_events)
        if is_public or table.state is None:
            topics.append(table.id)
        if topics:
            pipe.publish(keys.WAKE_CHANNEL, " ".join(topics))


def _seated(table: Table) -> set[_Seated]:
    return {(member.user, member.number, member.joined) for member in table.members}


def listings_of(table: Table) -> dict[str, str]:
    """By user, the game's entry in their list, which sorts as text."""
    listings = {}
    for member in table.members:
        if member.user:
            group, moment = list_rank(table, member)
            listings[member.user] = f"{group}{_END_OF_TIME_MS - int(moment * 1000):014}-{table.id}"
    for guest in table.former if listings else ():
        if guest["user"]:
            listings.setdefault(guest["user"], f"{LEFT}-{table.id}")
    return listings


def table_from(data: bytes | None) -> Table:
    if data is None:
        raise no_such_game()
    return codec.unpack_table(data)


def _keep(pipe: Transaction, receipt: Receipt, outcome: object) -> None:
    pipe.set(keys.RECEIPT(receipt.key), codec.pack([receipt.request, outcome]), ex=receipt.seconds)


def _outcome_in(kept: bytes, receipt: Receipt) -> Any:
    request, outcome = codec.unpack(kept)
    if request != receipt.request:
        raise Problem("key_reused", _("That idempotency key was used for another request. Send a new key."), played=[])
    if "problem" in outcome:
        raise Problem(*outcome["problem"])
    return outcome
