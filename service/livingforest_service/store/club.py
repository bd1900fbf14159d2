"""Reading members' ratings and records. No read grows with the number of games or of members."""

from collections.abc import Sequence
from typing import NamedTuple

from livingforest_engine.club import Meetings
from livingforest_service.model.club import tallies
from livingforest_service.model.club.ratings import Rating
from livingforest_service.model.user import User
from livingforest_service.store import codec, keys, rankings
from livingforest_service.store.client import Client

RANKED_A_PAGE = 50


class Ranked(NamedTuple):
    rank: int
    user: User
    rating: Rating


class Club:
    def __init__(self, redis: Client) -> None:
        self._redis = redis

    def ratings_of(self, user_ids: Sequence[str]) -> dict[str | None, Rating]:
        stored = self._redis.mget(map(keys.RATING, user_ids)) if user_ids else []
        return {user: codec.unpack_object(Rating, data) for user, data in zip(user_ids, stored, strict=True) if data}

    def ranking(self, first: int, *, scripts: bool) -> tuple[list[Ranked], int | None]:
        """A page from that index, and the index of the next."""
        found = self._redis.zrange(rankings.key_for(scripts=scripts), first, first + RANKED_A_PAGE, withscores=True)
        ids = [user.decode() for user, _score in found[:RANKED_A_PAGE]]
        stored = self._redis.mget(family(user) for user in ids for family in (keys.USER, keys.RATING)) if ids else []
        return [
            Ranked(rank, codec.unpack_object(User, user), codec.unpack_object(Rating, rating))
            for rank, (user, rating) in enumerate(zip(stored[::2], stored[1::2], strict=True), first + 1)
            if user and rating  # an account can go between the two reads
        ], first + RANKED_A_PAGE if len(found) > RANKED_A_PAGE else None

    def ranked(self, user: User) -> Ranked | None:
        index = self._redis.zrank(rankings.key_for(scripts=user.script), user.id)
        rating = None if index is None else self.ratings_of([user.id]).get(user.id)
        return None if index is None or rating is None else Ranked(index + 1, user, rating)

    def tally(self, user: User) -> dict[str, int]:
        return {name.decode(): int(count) for name, count in self._redis.hgetall(keys.TALLY(user.id)).items()}

    def meetings(self, user: User, other: User) -> Meetings:
        counts = self._redis.hmget(keys.MEETINGS(user.id), tallies.meeting_names(other.id))
        return tallies.meetings(*(int(count or 0) for count in counts))
