"""One Redis, and all that is kept in it."""

from collections.abc import Callable
from contextlib import suppress

from redis.exceptions import ResponseError

from livingforest_service import tokens
from livingforest_service.model.limits import Limit
from livingforest_service.settings import Settings
from livingforest_service.store import keys
from livingforest_service.store.client import Client
from livingforest_service.store.club import Club
from livingforest_service.store.inbox import Inbox
from livingforest_service.store.logins import Logins
from livingforest_service.store.mailbox_watch import MailboxWatch
from livingforest_service.store.queues import Queues
from livingforest_service.store.relay import Relay
from livingforest_service.store.reviews import Reviews
from livingforest_service.store.seasons import Seasons
from livingforest_service.store.stats import Stats
from livingforest_service.store.tables import Tables
from livingforest_service.store.uptime import Uptime
from livingforest_service.store.users import Users
from livingforest_service.store.wakeups import Wakeups


class Store:
    def __init__(self, settings: Settings, redis: Client, now: Callable[[], float]) -> None:
        self._redis = redis
        self._now = now
        self._given_secret = settings.secret
        self.queues = Queues(redis)
        self.tables = Tables(redis, self.queues, now, settings.mail_delay)
        self.reviews = Reviews(redis, self.queues, now)
        self.users = Users(redis, self.queues, now)
        self.club = Club(redis)
        self.seasons = Seasons(redis, self.tables, self.queues, now)
        self.logins = Logins(redis, self.queues, now)
        self.inbox = Inbox(redis)
        self.mailbox_watch = MailboxWatch(redis)
        self.relay = Relay(redis)
        self.stats = Stats(redis, now)
        self.uptime = Uptime(redis)
        self.wakeups = Wakeups(redis)

    def secret(self) -> str:
        """Read each time, so that running processes adopt the secret of a restored backup."""
        if self._given_secret:
            return self._given_secret
        while not (stored := self._redis.get(keys.SECRET())):
            self._redis.set(keys.SECRET(), tokens.new_secret(), nx=True)
        return stored.decode()

    def make_secret(self) -> None:
        """Before any game, so that a replica with a game has the secret too, and no failover voids a mailed link."""
        with suppress(ResponseError):  # A full Redis can still show games.
            self.secret()

    def wait_for_room(self, limit: Limit) -> int:
        """Count one more of something.

        Returns 0 if it is within the limit, and else the seconds until it would be.
        """
        now = int(self._now())
        with self._redis.pipeline() as pipe:
            for _most, seconds in limit.rates:
                key = _counter(limit, seconds, now)
                pipe.incr(key).expire(key, seconds)
            counts = pipe.execute()[::2]
        over = [seconds for (most, seconds), count in zip(limit.rates, counts, strict=True) if count > most]
        return max((seconds - now % seconds for seconds in over), default=0)

    def forget_count(self, limit: Limit) -> None:
        self._redis.delete(*(_counter(limit, seconds, int(self._now())) for _most, seconds in limit.rates))

    def check_writable(self) -> None:
        self._redis.set(keys.HEALTH(), 1, ex=60)


def _counter(limit: Limit, seconds: int, now: int) -> keys.Key:
    return keys.COUNTER(f"{limit.what}:{seconds}:{now // seconds}")
