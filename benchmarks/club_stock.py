"""A club of any size, written in bulk as commits would leave it."""

from collections import defaultdict
from dataclasses import replace
from itertools import cycle
from random import Random

from benchmarks.bench_storage import timed
from benchmarks.rig import DEALS, Rig
from livingforest_service import tokens
from livingforest_service.model.club import ratings, results, tallies
from livingforest_service.model.club.ratings import Rating
from livingforest_service.model.names import look_of
from livingforest_service.model.tables import lobby
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work.owed import owed
from livingforest_service.model.work.queues import queue_of
from livingforest_service.store import codec, keys, rankings
from livingforest_service.store.tables import listings_of
from livingforest_service.store.users import lookups_of

# Of each 20 games. Even 1,000 games thus fill a page of the lobby.
KINDS = ("listed",) + ("running",) * 3 + ("unrated",) * 4 + ("rated",) * 12
SHARE_WITH_THE_REGULAR = 0.05
MEMBERS_A_SCRIPT = 10
A_BATCH = 500


class Stocking:
    """The first of `users` is the regular, whose games and opponents grow with the club."""

    def __init__(self, rig: Rig, members: int) -> None:
        self._rig, self._random, self._now = rig, Random(0), rig.service.now()
        self._pipe = rig.redis.pipeline(transaction=False)
        self._ratings: defaultdict[str, Rating] = defaultdict(Rating)
        self._logs = [
            {phase: codec.pack_events(timed(moment.log), deflate=True) for phase, moment in moments.items()}
            for moments in rig.moments
        ]
        self.users = list(map(self._add_member, range(members)))
        self._pipe.execute()

    def add_games(self, count: int) -> None:
        for number, kind in zip(range(count), cycle(KINDS)):
            players = self._random.sample(self.users, 4)
            if self._random.random() < SHARE_WITH_THE_REGULAR and self.users[0] not in players:
                players[0] = self.users[0]
            table, log = self._listed(players) if kind == "listed" else self._dealt(players, kind)
            self._pipe.set(keys.TABLE(table.id), codec.pack_table(table)).rpush(keys.LOG(table.id), log)
            for key, listing in listings_of(table):
                self._pipe.zadd(key, {listing: 0})
            for work, due in owed(table, self._rig.service.settings.mail_delay).items() if not table.ended else ():
                self._pipe.zadd(keys.OWED(queue_of(work)), {str(work): due})
            if number % A_BATCH == 0:
                self._pipe.execute()
        for user in self.users:
            if rating := self._ratings.get(user.id):
                self._pipe.set(keys.RATING(user.id), codec.pack_object(rating))
                rankings.place(self._pipe, user, rating)
        self._pipe.execute()

    def _add_member(self, number: int) -> User:
        name = f"member{number}"
        user = User(tokens.new_id(12), f"{name}@example.org", name, self._now, looks_like=look_of(name))
        user.script = number % MEMBERS_A_SCRIPT == MEMBERS_A_SCRIPT - 1
        self._pipe.set(keys.USER(user.id), codec.pack_object(user)).mset(dict.fromkeys(lookups_of(user), user.id))
        return user

    def _listed(self, players: list[User]) -> tuple[Table, bytes]:
        plan = lobby.Plan(Options(rated=True), open_seats=3, title="Anyone for a game?", listed=True)
        table = lobby.open_table(players[0], [], plan, None, self._now - self._random.uniform(0, 3600))
        return table, codec.pack_events(timed(table.new_events))

    def _dealt(self, players: list[User], kind: str) -> tuple[Table, bytes]:
        deal, phase = self._random.randrange(DEALS), "draw" if kind == "running" else "over"
        table = codec.unpack_table(self._rig.moments[deal][phase].table)
        table.id, table.options = tokens.new_id(), replace(table.options, rated=kind == "rated")
        for member, user in zip(table.members, players, strict=True):
            member.user = user.id
            member.follow(user)
        if kind == "rated":
            self._rate(table, [user.id for user in players])
        for user_id, tally in tallies.added_by(table) if table.ended else ():
            for family, counts in zip((keys.TALLY, keys.MEETINGS), tally, strict=True):
                for name, count in counts.items():
                    self._pipe.hincrby(family(user_id), name, count)
        return table, self._logs[deal][phase]

    def _rate(self, table: Table, users: list[str]) -> None:
        before, placed = [self._ratings[user] for user in users], results.results_of(table)
        lines = ratings.rate(users, before, [result.place for result in placed])
        self._pipe.rpush(keys.LEDGER(), codec.pack([table.id, lines]))
        self._ratings |= {user: old.after(line) for user, old, line in zip(users, before, lines, strict=True)}
        table.results = [
            result._replace(rating_before=old.number, rating_after=self._ratings[user].number)
            for result, old, user in zip(placed, before, users, strict=True)
        ]
