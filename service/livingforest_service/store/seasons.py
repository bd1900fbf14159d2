"""Seasons in Redis. A season and the game that it sets up are stored in one transaction."""

from collections.abc import Callable, Iterator

from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.club.fixtures import Accounts
from livingforest_service.model.club.season import Season, no_such_season
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work.names import AT_ONCE, Task, Work
from livingforest_service.store import codec, keys, listings
from livingforest_service.store.client import Client, Transaction
from livingforest_service.store.listings import Listing
from livingforest_service.store.queues import Queues
from livingforest_service.store.receipts import Receipt, keep, outcome_in
from livingforest_service.store.tables import Tables
from livingforest_service.store.transactions import Values, transact
from livingforest_service.store.users import TAKE_OVER_SECONDS
from livingforest_service.translation import _

PAGE = 20
# The groups of a list of seasons, in their order. The last is shown to nobody, and lets an account find those.
INVITED, OPEN, ENDED, OUTSIDE = range(4)

Change = Callable[[Season, Accounts], Table | None]  # it may give a new game


class Seasons:
    def __init__(self, redis: Client, tables: Tables, queues: Queues, now: Callable[[], float]) -> None:
        self._redis = redis
        self._tables = tables
        self._queues = queues
        self._now = now

    def find(self, season_id: str) -> Season | None:
        data = self._redis.get(keys.SEASON(season_id))
        return codec.unpack_object(Season, data) if data else None

    def load(self, season_id: str) -> Season:
        if not (season := self.find(season_id)):
            raise no_such_season()
        return season

    def page(self, user_id: str, cursor: str | None = None) -> tuple[list[Season], str | None]:
        ids, following = listings.page(self._redis, keys.SEASONS_OF(user_id), cursor, PAGE, below=OUTSIDE)
        stored = self._redis.mget(map(keys.SEASON, ids)) if ids else []
        return [codec.unpack_object(Season, data) for data in stored if data], following

    def ids_of(self, user_id: str) -> Iterator[str]:
        """All that name the account."""
        return listings.ids(self._redis, keys.SEASONS_OF(user_id), up_to=OUTSIDE)

    def create(self, season: Season, receipt: Receipt) -> str:
        """Gives its id, which for a repeat is the first one's."""

        def attempt(pipe: Transaction, read: Values) -> str:
            kept, organiser, *taken = read
            if kept:
                return str(outcome_in(kept, receipt)["season"])
            if not organiser:
                raise Problem("unauthenticated", _("This account was deleted."))
            if any(taken):
                raise Problem("unavailable", _("The new game's id was taken. Try again."))
            pipe.multi()
            self._write(pipe, season, set(), receipt.by)
            self._owe(pipe, moving_on(season.id), receipt.by)
            keep(pipe, receipt, {"season": season.id})
            pipe.execute()
            return season.id

        watched = keys.RECEIPT(receipt.key), keys.USER(receipt.by), keys.SEASON(season.id), keys.TABLE(season.id)
        return transact(self._redis, watched, attempt)

    def commit(self, season_id: str, change: Change, owed: Work | None = None, by: str = "") -> bool:
        """Whether it set a game up. `change` must be safe to repeat, and `owed` is from `moving_on`."""

        def attempt(pipe: Transaction, read: Values) -> bool:
            if not (data := read[0]):
                raise no_such_season()
            season = codec.unpack_object(Season, data)
            before, accounts = listings_of(season), list(map(keys.USER, season.users))
            pipe.watch(*accounts)  # so that no game is set up for someone who has just gone
            users = [codec.unpack_object(User, stored) for stored in pipe.mget(accounts) if stored]
            if table := change(season, {user.id: user for user in users}):
                self._tables.write_new(pipe, table, season_id)
            elif _packed(season) == data and not season.new_notices:
                return False
            else:
                pipe.multi()
            self._write(pipe, season, before, by or season_id)
            if owed:
                self._owe(pipe, owed, by)
            pipe.execute()
            return table is not None

        return transact(self._redis, (keys.SEASON(season_id),), attempt)

    def _write(self, pipe: Transaction, season: Season, before: set[Listing], by: str) -> None:
        now, after = self._now(), listings_of(season)
        if after:
            pipe.set(keys.SEASON(season.id), _packed(season))
        else:  # nobody is left to see it
            pipe.delete(keys.SEASON(season.id))
        listings.update(pipe, before, after)
        for work, details in season.new_notices:
            self._queues.owe(pipe, work, AT_ONCE, now, details, by)
        if season.ended is not None or not after:  # no sooner, since that work may be what is setting up its games
            self._queues.drop(pipe, end_of_lobby(season.id))
        elif season.begins_by and not before:
            self._queues.owe(pipe, end_of_lobby(season.id), season.begins_by, now)

    def _owe(self, pipe: Transaction, work: Work, by: str) -> None:
        self._queues.owe(pipe, work, self._now() + TAKE_OVER_SECONDS, self._now(), by=by)


def moving_on(season_id: str) -> Work:
    return Work(Task.SEASON, season_id, step=tokens.new_id())


def end_of_lobby(season_id: str) -> Work:
    return Work(Task.SEASON, season_id, step="lobby")


def listings_of(season: Season) -> set[Listing]:
    def group(user_id: str) -> int:
        if not season.includes(user_id):
            return OUTSIDE
        entrant = season.entrant_for(user_id)
        return ENDED if season.ended is not None else INVITED if entrant and entrant["answer"] == "invited" else OPEN

    moment = season.ended or season.created
    return {(keys.SEASONS_OF(user), listings.entry(group(user), moment, season.id)) for user in season.users}


def _packed(season: Season) -> bytes:
    return codec.pack_object(season, deflate=season.ended is not None)
