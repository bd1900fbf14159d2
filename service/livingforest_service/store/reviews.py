"""Reviews in Redis. Each write of an unfinished one owes its next slice."""

from collections.abc import Callable

from livingforest_service.model.tables.review import StoredReview
from livingforest_service.model.work.names import AT_ONCE, Work
from livingforest_service.store import codec, keys
from livingforest_service.store.client import Client, Transaction
from livingforest_service.store.queues import Queues
from livingforest_service.store.transactions import Values, transact

FAILURE_KEPT_SECONDS = 86400  # by when an upgrade may have mended its cause


class Reviews:
    def __init__(self, redis: Client, queues: Queues, now: Callable[[], float]) -> None:
        self._redis = redis
        self._queues = queues
        self._now = now

    def find(self, game_id: str) -> StoredReview | None:
        return _review_from(self._redis.get(keys.REVIEW(game_id)))

    def ask_for(self, game_id: str, by: str) -> StoredReview:
        """Have it made, unless it is made or being made. A restored draft has no work owed until this."""

        def attempt(pipe: Transaction, read: Values) -> StoredReview:
            table, data = read
            review = _review_from(data) or StoredReview()
            if table and (work := review.next_slice(game_id)) and not (data and self._queues.is_owed(work)):
                pipe.multi()
                self._write(pipe, game_id, review, by)
                pipe.execute()
            return review

        found = self.find(game_id)
        if found and not found.is_under_way:
            return found
        return transact(self._redis, (keys.TABLE(game_id), keys.REVIEW(game_id)), attempt)

    def end_slice(self, work: Work, review: StoredReview | None) -> None:
        """Store what a slice came to, unless another worker has, or the game has gone with its review."""
        game_id = work.subject

        def attempt(pipe: Transaction, read: Values) -> None:
            stored = _review_from(read[0])
            pipe.multi()
            self._queues.drop(pipe, work)
            if review and stored and stored.next_slice(game_id) == work:
                self._write(pipe, game_id, review)
                pipe.publish(keys.WAKE_CHANNEL, game_id)
            pipe.execute()

        transact(self._redis, (keys.REVIEW(game_id),), attempt)

    def _write(self, pipe: Transaction, game_id: str, review: StoredReview, by: str = "") -> None:
        life = FAILURE_KEPT_SECONDS if review.has_failed else None
        pipe.set(keys.REVIEW(game_id), codec.pack_object(review, deflate=True), ex=life)
        if work := review.next_slice(game_id):
            self._queues.owe(pipe, work, AT_ONCE, self._now(), by=by)


def _review_from(data: bytes | None) -> StoredReview | None:
    return codec.unpack_object(StoredReview, data) if data else None
