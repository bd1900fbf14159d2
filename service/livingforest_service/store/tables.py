"""Tables in Redis, and the one path by which they change."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar, cast

from livingforest_engine.events import Event
from livingforest_engine.rules.history import SEALED_TYPES
from livingforest_service.errors import Problem
from livingforest_service.model.tables import following, seating
from livingforest_service.model.tables.table import Table, no_such_game
from livingforest_service.model.tables.views import ENDED, INVITED, LEFT, OPEN, list_rank
from livingforest_service.model.user import User
from livingforest_service.model.work.names import AT_ONCE, Task, Work
from livingforest_service.model.work.owed import owed
from livingforest_service.store import codec, keys, listings
from livingforest_service.store.client import Client, Transaction, read_watched
from livingforest_service.store.counting import Counting
from livingforest_service.store.listings import Listing
from livingforest_service.store.queues import Queues
from livingforest_service.store.receipts import KEYED_RECEIPT_SECONDS, Receipt, keep, outcome_in
from livingforest_service.store.transactions import Values, transact
from livingforest_service.translation import _

PAGE = 100
LOBBY_PAGE = 25
SCANNED_AT_ONCE = 500
_PASSING_PROBLEMS = ("not_found", "rate_limited", "unavailable")
_FOLDED_AT = ("round_began", "game_over", "cancelled")
# A script, since a full Redis refuses MULTI even for reads.
_READ_WITH_LOG = "return {redis.call('GET', KEYS[1]), redis.call('LRANGE', KEYS[2], 0, -1)}"

T = TypeVar("T")
_Seated = tuple[str | None, int, bool]  # a user, their number, and whether they have joined


class Committed(NamedTuple, Generic[T]):
    table: Table
    outcome: T
    is_repeat: bool  # an earlier request made the change


@dataclass(slots=True)
class _Traces:
    """What a table leaves outside its own key."""

    work: dict[Work, float]
    listings: set[Listing]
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
        ids, next_cursor = listings.page(self._redis, keys.GAMES_OF(user_id), cursor, PAGE, below=LEFT)
        # A seat can go between the two reads.
        return [table for table in self.several(ids) if table.seats(user_id)], next_cursor

    def lobby(self, cursor: str | None = None) -> tuple[list[Table], str | None]:
        """A page of the listed tables that have an open seat, and the cursor of the next."""
        ids, next_cursor = listings.page(self._redis, keys.LOBBY(), cursor, LOBBY_PAGE, below=1)
        return list(filter(seating.is_in_lobby, self.several(ids))), next_cursor

    def several(self, game_ids: Sequence[str]) -> list[Table]:
        """Those that still exist."""
        stored = self._redis.mget(map(keys.TABLE, game_ids)) if game_ids else []
        return [codec.unpack_table(data) for data in stored if data]

    def ids_of(self, user_id: str, *, up_to: int = ENDED) -> Iterator[str]:
        """Those in the groups of `list_rank` up to that one."""
        return listings.ids(self._redis, keys.GAMES_OF(user_id), up_to=up_to)

    def every(self) -> Iterator[Table]:
        """For a host's command: it reads the whole store."""
        for key in set(self._redis.scan_iter(keys.TABLE("*"), PAGE)):  # SCAN may give a key twice
            if data := self._redis.get(key):
                yield codec.unpack_table(data)

    def scan(self, cursor: int) -> tuple[int, list[Table]]:
        """A batch of tables, and the cursor of the next, which is 0 after the last."""
        cursor, found = self._redis.scan(cursor, keys.TABLE("*"), SCANNED_AT_ONCE)
        return cursor, self.several([key.decode().removeprefix(keys.TABLE.prefix) for key in found])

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
                return self.load(outcome_in(kept, receipt)["id"])
            if taken:
                raise Problem("unavailable", _("The new game's id was taken. Try again."))
            table.new_events = new_events
            self.write_new(pipe, table, receipt.by)
            keep(pipe, receipt, {"id": table.id})
            pipe.execute()
            return table

        return transact(self._redis, (keys.TABLE(table.id), keys.RECEIPT(receipt.key)), attempt)

    def write_new(self, pipe: Transaction, table: Table, by: str) -> None:
        """Within the caller's transaction, which this takes past MULTI."""
        self._write(pipe, table, _Traces({}, set(), set()), by)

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
                return Committed(table, outcome_in(kept, receipt), is_repeat=not has_tried)
            has_tried = True
            before = self._traces(table)
            try:
                outcome = change(table)
            except Problem as problem:
                if receipt.seconds == KEYED_RECEIPT_SECONDS and problem.code not in _PASSING_PROBLEMS:
                    pipe.multi()
                    keep(pipe, receipt, {"problem": [problem.code, problem.detail]})
                    pipe.execute()
                raise
            self._write(pipe, table, before, receipt.by)
            keep(pipe, receipt, outcome or {})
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
        data = read_watched(pipe, keys.USER(user_id))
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
        new_events = [cast(Event, {**event, "logged": int(now)}) for event in table.new_events]
        table.new_events = []
        # Once a round, the log's many small chunks become one deflated chunk.
        fold = table.is_uncounted or bool(table.forgetting) or any(event["type"] in _FOLDED_AT for event in new_events)
        earlier = codec.unpack_events(pipe.lrange(keys.LOG(table.id), 0, -1)) if fold else []
        counting = Counting(pipe, table, earlier + new_events) if table.is_uncounted else None
        after = self._traces(table)
        pipe.multi()
        if counting:
            counting.write(pipe)
        if table.season and (counting or table.cancelled or not after.listings):
            self._queues.owe(pipe, Work(Task.SEASON, table.season, step=table.id), AT_ONCE, now, by=table.season)
        if fold:
            pipe.delete(keys.LOG(table.id))
        if not after.listings:  # nobody is left to see it
            pipe.delete(keys.TABLE(table.id), keys.REVIEW(table.id))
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
        listings.update(pipe, before.listings, after.listings)
        relisted = (key for key, _entry in after.listings - before.listings if keys.GAMES_OF.holds(key))
        topics = [key.removeprefix(keys.GAMES_OF.prefix) for key in relisted]
        # Not even by waking may an onlooker learn of a sealed draw.
        is_public = any(table.options.draws == "open" or event["type"] not in SEALED_TYPES for event in new_events)
        if is_public or table.state is None:
            topics.append(table.id)
        if topics:
            pipe.publish(keys.WAKE_CHANNEL, " ".join(topics))


def _seated(table: Table) -> set[_Seated]:
    return {(member.user, member.number, member.joined) for member in table.members}


def listings_of(table: Table) -> set[Listing]:
    """Its entries in its players' lists, and in the lobby."""
    entries = {m.user: listings.entry(*list_rank(table, m), table.id) for m in table.members if m.user}
    for guest in table.former if entries else ():
        if guest["user"]:
            entries.setdefault(guest["user"], f"{LEFT}-{table.id}")
    listed = {(keys.GAMES_OF(user), entry) for user, entry in entries.items()}
    if seating.is_in_lobby(table):
        listed.add((keys.LOBBY(), listings.entry(0, table.created, table.id)))
    return listed


def table_from(data: bytes | None) -> Table:
    if data is None:
        raise no_such_game()
    return codec.unpack_table(data)
