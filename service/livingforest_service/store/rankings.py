"""The two rankings, of people and of scripts. They change in the transaction that changes a rating or an account."""

from livingforest_service.model.club.ratings import Rating
from livingforest_service.model.user import User
from livingforest_service.store import codec, keys
from livingforest_service.store.client import Pipeline, Transaction, read_watched
from livingforest_service.store.keys import Key


def key_for(*, scripts: bool) -> Key:
    return keys.RANKING("scripts" if scripts else "people")


def key_of(user: User) -> Key | None:
    return None if user.suspension else key_for(scripts=user.script)


def score_of(rating: Rating) -> float:
    return -rating.mu


def watched_rating(pipe: Transaction, user_id: str) -> Rating | None:
    data = read_watched(pipe, keys.RATING(user_id))
    return codec.unpack_object(Rating, data) if data else None


def place(pipe: Pipeline, user: User, rating: Rating) -> None:
    remove(pipe, user.id)
    if key := key_of(user):
        pipe.zadd(key, {user.id: score_of(rating)})


def remove(pipe: Pipeline, user_id: str) -> None:
    pipe.zrem(key_for(scripts=False), user_id).zrem(key_for(scripts=True), user_id)
