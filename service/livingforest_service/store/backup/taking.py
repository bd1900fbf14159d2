"""Reading a store that is changing, so that what is read fits together.

No scan is a snapshot, so the order matters:

1. Heartbeats, every family that is simply copied, and the replies that are owed. A mail that is known as seen, or is
   behind a mailbox's cursor, is thus either owed or already played in all that is read later.
2. What club.py reads before games, then ended games, owed work, and open games in as few reads as may be. The time of
   the last is the cut.
3. Receipts from before the cut. So no move in the backup can be played again.
4. Accounts. So every player has one. One that differs from its tables is owed a `follow`.

Listings, lookups, records and the work that a table derives are rebuilt from the tables and accounts that were read.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from livingforest_service.model.tables import following
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.queues import QUEUES, is_task, queue_of
from livingforest_service.store import codec, keys
from livingforest_service.store.backup import accounts
from livingforest_service.store.backup.archive import Entry
from livingforest_service.store.backup.club import ClubTaking
from livingforest_service.store.backup.copying import STEP, copy, keys_under, scored, steps, together
from livingforest_service.store.client import Client
from livingforest_service.store.keys import Backup, Key
from livingforest_service.store.listings import Listing
from livingforest_service.store.receipts import KEYED_RECEIPT_SECONDS
from livingforest_service.store.tables import Tables, listings_of


class Taking:
    def __init__(self, redis: Client, tables: Tables) -> None:
        self._redis = redis
        self._tables = tables
        self._games: set[str] = set()
        self._open: dict[str, list[str]] = {}  # each game's users
        self._work: dict[Work, tuple[float, bytes | None]] = {}  # its score and details
        self._listings: defaultdict[Key, list[bytes]] = defaultdict(list)
        self._club = ClubTaking(redis)
        self._players: dict[str, bytes] = {}  # accounts as they were at the cut
        self._behind: set[str] = set()  # accounts with a table that did not agree with them
        self._cut_ms = 0

    def entries(self, given_secret: str | None) -> Iterator[Entry]:
        yield Entry(keys.FORMAT().encode(), "string", [b"%d" % codec.FORMAT])
        yield from self._uptime()
        found = ((key, keys.family_of(key.decode("latin-1"))) for key in keys_under(self._redis, keys.PREFIX))
        # A later release's key is kept too.
        yield from copy(self._redis, [key for key, family in found if not family or family.backup is Backup.COPIED])
        self._read_work(lambda work: work.kind in (Task.REPLY, Task.ACCOUNT_REPLY))
        yield from self._club.before_games()
        self._list(self._club.listings)
        games = [key.decode().removeprefix(keys.TABLE.prefix) for key in keys_under(self._redis, keys.TABLE.prefix)]
        yield from self._ended_games(games)
        self._read_work(lambda work: not self._is_of_later_game(work))
        yield from self._open_games()
        yield from self._receipts()
        stored, lookups = accounts.read(self._redis, self._players)
        yield from accounts.entries(self._redis, stored, lookups)
        yield from self._club.of_accounts(stored)
        yield from self._lists(stored)
        yield from self._owed_work()
        # Last, since it is made on first use.
        if secret := given_secret.encode() if given_secret else self._redis.get(keys.SECRET()):
            yield Entry(keys.SECRET().encode(), "string", [secret])

    def _uptime(self) -> Iterator[Entry]:
        """With these heartbeats restored, the time since the backup is an outage like any other."""
        beats, outages = together(self._redis, ("HGETALL", keys.BEATS()), ("LRANGE", keys.OUTAGES(), 0, -1))
        if beats:
            yield Entry(keys.BEATS().encode(), "hash", beats)
        yield from (Entry(keys.OUTAGES().encode(), "list", step) for step in steps(outages))

    def _ended_games(self, ids: list[str]) -> Iterator[Entry]:
        for step in steps(ids):
            for data, log in self._read_games(step):
                table = codec.unpack_table(data)
                if self._club.is_too_new(table):
                    continue
                if table.ended is None:
                    self._open[table.id] = [member.user for member in table.members if member.user]
                else:
                    yield from self._game(table, data, log)

    def _open_games(self) -> Iterator[Entry]:
        # All are read before any is worked on, to keep the first close to the cut.
        read = [self._read_games(step) for step in steps(self._open)]
        for games in read:
            tables = [codec.unpack_table(data) for data, _log in games]
            self._reconcile_work(tables)
            for table, (data, log) in zip(tables, games, strict=True):
                yield from self._game(table, data, log)
                self._note_if_behind(table)

    def _note_if_behind(self, table: Table) -> None:
        """A change to an account may have been on its way round the tables. This spoils `table`."""
        before, users = codec.pack_table(table), [member.user for member in table.members if member.user]
        for user in users:
            data = self._players.get(user)
            following.follow(table, user, codec.unpack_object(User, data) if data else None, self._cut_ms / 1000)
        if codec.pack_table(table) != before:
            self._behind.update(users)

    def _read_games(self, ids: list[str]) -> list[tuple[bytes, list[bytes]]]:
        users = list({user for game in ids for user in self._open.get(game, ())})
        *logs, stored, now = together(
            self._redis,
            *(("LRANGE", keys.LOG(game), 0, -1) for game in ids),
            ("MGET", *map(keys.TABLE, ids), *map(keys.USER, users)),
            ("TIME",),
        )
        self._cut_ms = _milliseconds(now)
        self._players |= {user: data for user, data in zip(users, stored[len(ids) :], strict=True) if data}
        return [(data, log) for data, log in zip(stored[: len(ids)], logs, strict=True) if data]

    def _game(self, table: Table, data: bytes, log: list[bytes]) -> Iterator[Entry]:
        self._games.add(table.id)
        self._list(listings_of(table))
        yield Entry(keys.TABLE(table.id).encode(), "string", [self._club.count(table, data)])
        yield from (Entry(keys.LOG(table.id).encode(), "list", step) for step in steps(log))

    def _list(self, listings: Iterable[Listing]) -> None:
        for key, entry in listings:
            self._listings[key].append(entry.encode())

    def _lists(self, stored: Mapping[str, bytes]) -> Iterator[Entry]:
        """Also of an account that has gone, whose tables and seasons have yet to forget it."""
        for key, entries in self._listings.items():
            yield from (Entry(key.encode(), "zset", scored((each, 0) for each in step)) for step in steps(entries))
            user = key.rpartition(":")[2]
            has_changed = user not in stored or self._players.get(user, stored[user]) != stored[user]
            if key != keys.LOBBY() and (has_changed or user in self._behind):
                self._work[Work(Task.FOLLOW, user, step="restored")] = 0, None

    def _read_work(self, is_wanted: Callable[[Work], bool]) -> None:
        for queue in QUEUES:
            for step in steps(self._redis.zscan_iter(keys.OWED(queue), count=STEP)):
                works = [Work.named(name.decode()) for name, _score in step]
                scores, details = self._scores(works, ("HMGET", keys.WORK_DETAILS(), *map(str, works)))
                for work, score, detail in zip(works, scores, details, strict=True):
                    if score is not None and is_wanted(work):
                        self._work[work] = score, detail

    def _is_of_later_game(self, work: Work) -> bool:
        is_read = work.subject in self._games or work.subject in self._open
        return not is_read and bool(self._redis.exists(keys.TABLE(work.subject)))

    def _reconcile_work(self, tables: list[Table]) -> None:
        """A table's work is all still to do, except what is gone although the table still derives it: sent mail."""
        if not tables:
            return
        derived = [(work, due) for table in tables for work, due in self._tables.owed_to(table).items()]
        scores, stored = self._scores([work for work, _ in derived], ("MGET", *(keys.TABLE(t.id) for t in tables)))
        still = {work for data in stored if data for work in self._tables.owed_to(codec.unpack_table(data))}
        for (work, due), score in zip(derived, scores, strict=True):
            if score is None and work in still and not is_task(work):
                self._work.pop(work, None)
            else:
                # Only a notice can be put off. A deadline may have moved since the table was read.
                put_off = None if is_task(work) else score
                self._work[work] = put_off or due or score or self._cut_ms / 1000, None

    def _scores(self, works: list[Work], beside: tuple[str, ...]) -> tuple[list[float | None], list[bytes | None]]:
        """Each work's score if it is owed, and the reply to another read of the same moment."""
        *scores, reply = together(self._redis, *(("ZSCORE", keys.OWED(queue_of(w)), str(w)) for w in works), beside)
        return [score and float(score) for score in scores], reply

    def _owed_work(self) -> Iterator[Entry]:
        of_club = {work: (due, None) for work, due in self._club.work.items()}
        for work, (score, details) in (self._work | of_club).items():
            yield Entry(keys.OWED(queue_of(work)).encode(), "zset", scored([(str(work).encode(), score)]))
            if details:
                yield Entry(keys.WORK_DETAILS().encode(), "hash", [str(work).encode(), details])

    def _receipts(self) -> Iterator[Entry]:
        """A later receipt would call a move played that the backup lacks. Its age shows in what is left of its life."""
        for step in steps(keys_under(self._redis, keys.RECEIPT.prefix)):
            now, stored, *lives = together(self._redis, ("TIME",), ("MGET", *step), *(("PTTL", key) for key in step))
            for key, data, life_ms in zip(step, stored, lives, strict=True):
                if not data or _milliseconds(now) + life_ms - KEYED_RECEIPT_SECONDS * 1000 > self._cut_ms:
                    continue
                outcome = codec.unpack(data)[1]
                created = outcome.get("id") or outcome.get("season")
                if created is None or created in self._games or created in self._club.seasons:
                    yield Entry(key, "string", [data], max(life_ms, 1))


def _milliseconds(time: list[bytes]) -> int:
    return int(time[0]) * 1000 + int(time[1]) // 1000
