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
        key = rankings.key_for(scripts=scripts)
        found = self._redis.zrange(key, first, first + RANKED_A_PAGE, withscores=True)
        if not (page := found[:RANKED_A_PAGE]):
            return [], None
        stored = self._redis.mget(family(user.decode()) for user, _ in page for family in (keys.USER, keys.RATING))
        ranks = {page[0][1]: self._rank_of(key, page[0][1])}  # its equals may be on earlier pages
        for rank, (_user, score) in enumerate(page, first + 1):
            ranks.setdefault(score, rank)
        return [
            Ranked(ranks[score], codec.unpack_object(User, user), codec.unpack_object(Rating, rating))
            for (_id, score), user, rating in zip(page, stored[::2], stored[1::2], strict=True)
            if user and rating  # an account can go between the two reads
        ], first + RANKED_A_PAGE if len(found) > RANKED_A_PAGE else None

    def ranked(self, user: User) -> Ranked | None:
        score = self._redis.zscore(key := rankings.key_for(scripts=user.script), user.id)
        rating = None if score is None else self.ratings_of([user.id]).get(user.id)
        return None if score is None or rating is None else Ranked(self._rank_of(key, score), user, rating)

    def index_of(self, user: User) -> int | None:
        return self._redis.zrank(rankings.key_for(scripts=user.script), user.id)

    def _rank_of(self, ranking: keys.Key, score: float) -> int:
        """Those who are level share a rank."""
        return 1 + self._redis.zcount(ranking, "-inf", f"({score!r}")

    def tally(self, user: User) -> dict[str, int]:
        return {name.decode(): int(count) for name, count in self._redis.hgetall(keys.TALLY(user.id)).items()}

    def meetings(self, user: User, other: User) -> Meetings:
        counts = self._redis.hmget(keys.MEETINGS(user.id), tallies.meeting_names(other.id))
        return tallies.meetings(*(int(count or 0) for count in counts))
