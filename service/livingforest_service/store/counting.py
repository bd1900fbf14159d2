"""Adding a finished game to its players' records and ratings, in the very transaction that ends it."""

from livingforest_engine.events import Event
from livingforest_service.model.club import ratings, results, tallies
from livingforest_service.model.club.ratings import RatedSeat, Rating
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.store import codec, keys, rankings
from livingforest_service.store.client import Pipeline, Transaction, read_watched


class Counting:
    """Made before MULTI, when it reads and gives the table its results. Those mark the game as counted."""

    def __init__(self, pipe: Transaction, table: Table, log: list[Event]) -> None:
        self._table = table
        stored = [read_watched(pipe, keys.USER(each.user)) if each.user else None for each in table.members]
        self._users = [codec.unpack_object(User, data) if data else None for data in stored]
        self._rated: list[tuple[RatedSeat, Rating]] = []
        table.results = worked_out = results.worked_out(table, log)
        if table.options.rated:
            before = [(user and rankings.watched_rating(pipe, user.id)) or Rating() for user in self._users]
            ids, places = [user.id if user else None for user in self._users], [result.place for result in worked_out]
            for seat, (old, line) in enumerate(zip(before, ratings.rate(ids, before, places), strict=True)):
                self._rated.append((line, new := old.after(line)))
                if line.player:
                    worked_out[seat] = worked_out[seat]._replace(rating_before=old.number, rating_after=new.number)

    def write(self, pipe: Pipeline) -> None:
        living = {user.id for user in self._users if user}
        for user_id, tally in tallies.added_by(self._table):
            for family, counts in zip((keys.TALLY, keys.MEETINGS), tally, strict=True):
                for name, count in counts.items() if user_id in living else ():
                    pipe.hincrby(family(user_id), name, count)
        if self._rated:
            pipe.rpush(keys.LEDGER(), codec.pack([self._table.id, [line for line, _rating in self._rated]]))
        for user, (_line, rating) in zip(self._users, self._rated, strict=False):
            if user:
                pipe.set(keys.RATING(user.id), codec.pack_object(rating))
                rankings.place(pipe, user, rating)


def ledger_entry(data: bytes) -> tuple[str, list[RatedSeat]]:
    game, seats, *_more = codec.unpack(data)
    return game, list(map(RatedSeat.from_stored, seats))
