"""The club for a backup. Records and ratings are built from the games in it, so each game counts just once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from livingforest_service.model.club import tallies
from livingforest_service.model.club.ratings import Rating, alias_of
from livingforest_service.model.club.season import Season
from livingforest_service.model.club.tallies import Tally
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Task, Work
from livingforest_service.store import codec, keys, rankings, seasons
from livingforest_service.store.backup.archive import Entry
from livingforest_service.store.backup.copying import STEP, copy, keys_under, scored, steps
from livingforest_service.store.client import Client
from livingforest_service.store.counting import ledger_entry
from livingforest_service.store.listings import Listing


class ClubTaking:
    def __init__(self, redis: Client) -> None:
        self._redis = redis
        self._rated: set[str] = set()  # games
        self._ratings: defaultdict[str | None, Rating] = defaultdict(Rating)  # by alias
        self._tallies: defaultdict[str, Tally] = defaultdict(lambda: Tally(Counter(), Counter()))
        self._set_up: set[str | None] = set()  # games, by their seasons
        self.seasons: set[str] = set()
        self.listings: set[Listing] = set()
        self.work: dict[Work, float] = {}

    def before_games(self) -> Iterator[Entry]:
        """The ledger and then the seasons, which thus know of no game and no ending that the backup lacks."""
        first = 0
        while step := self._redis.lrange(keys.LEDGER(), first, first + STEP - 1):
            first += len(step)
            yield Entry(keys.LEDGER().encode(), "list", step)
            for game, seats in map(ledger_entry, step):
                self._rated.add(game)
                for seat in seats:
                    self._ratings[seat.player] = self._ratings[seat.player].after(seat)
        for entry in copy(self._redis, keys_under(self._redis, keys.SEASON.prefix)):
            yield entry
            self._note(codec.unpack_object(Season, entry.values[0]))

    def is_too_new(self, table: Table) -> bool:
        """Whether its season was read before setting it up, and will do that again."""
        return table.season is not None and table.id not in self._set_up

    def count(self, table: Table, data: bytes) -> bytes:
        """Gives what to store for the table. One that was rated after the ledger was read is to be counted again."""
        if table.results and table.options.rated and table.id not in self._rated:
            table.results = ()
            data = codec.pack_table(table)
        if table.is_uncounted:
            self.work[Work(Task.COUNT, table.id)] = 0
        for user_id, added in tallies.added_by(table) if table.results else ():
            for counts, more in zip(self._tallies[user_id], added, strict=True):
                counts.update(more)
        return data

    def of_accounts(self, accounts: Mapping[str, bytes]) -> Iterator[Entry]:
        for user_id, data in accounts.items():
            for family, counts in zip((keys.TALLY, keys.MEETINGS), self._tallies.get(user_id, ()), strict=False):
                for step in steps(counts.items()):
                    values = [str(value).encode() for pair in step for value in pair]
                    yield Entry(family(user_id).encode(), "hash", values)
            if rating := self._ratings.get(alias_of(user_id)):
                yield Entry(keys.RATING(user_id).encode(), "string", [codec.pack_object(rating)])
                if key := rankings.key_of(codec.unpack_object(User, data)):
                    yield Entry(key.encode(), "zset", scored([(user_id.encode(), rankings.score_of(rating))]))

    def _note(self, season: Season) -> None:
        self.seasons.add(season.id)
        self._set_up.update(fixture["game"] for fixture in season.fixtures)
        self.listings |= seasons.listings_of(season)
        if season.ended is None:
            self.work[Work(Task.SEASON, season.id, step="restored")] = 0
        if season.begins_by:
            self.work[seasons.end_of_lobby(season.id)] = season.begins_by
