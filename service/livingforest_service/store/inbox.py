"""What the `inbox` process remembers: how far it has read a mailbox, the doctor's probes, and the postmaster's mail."""

from typing import NamedTuple

from livingforest_service.store import codec, keys
from livingforest_service.store.client import Client

PROBE_SECONDS = 3600
KEPT_SECONDS = 30 * 86400
POSTMASTER_MAILS_KEPT = 50


class Cursor(NamedTuple):
    """Every mail up to `uid` is dealt with. UIDs mean nothing once the folder has another UIDVALIDITY."""

    validity: int
    uid: int


class Withheld(NamedTuple):
    """A mail that the server would not hand over."""

    tries: int
    next_try: float


class Inbox:
    def __init__(self, redis: Client) -> None:
        self._redis = redis

    def cursor(self, mailbox: str) -> Cursor | None:
        stored = self._redis.get(keys.MAILBOX(mailbox))
        return Cursor(*map(int, stored.split())) if stored else None

    def move_cursor(self, mailbox: str, cursor: Cursor) -> None:
        """A slower process may move it back. That only makes a mail arrive again, and it plays once."""
        self._redis.set(keys.MAILBOX(mailbox), f"{cursor.validity} {cursor.uid}")

    def withheld(self, mailbox: str) -> dict[int, Withheld]:
        stored = self._redis.hgetall(keys.WITHHELD(mailbox))
        return {int(uid): Withheld(*codec.unpack(state)[:2]) for uid, state in stored.items()}

    def note_withheld(self, mailbox: str, uid: int, state: Withheld | None) -> None:
        """With None, the mail is not asked for again."""
        key = keys.WITHHELD(mailbox)
        with self._redis.pipeline() as pipe:
            if state:
                pipe.hset(key, mapping={str(uid): codec.pack(list(state))}).expire(key, KEPT_SECONDS)
            else:
                pipe.hdel(key, str(uid))
            pipe.execute()

    def keep_for_postmaster(self, text: str, now: float) -> None:
        key = keys.POSTMASTER()
        with self._redis.pipeline() as pipe:
            pipe.rpush(key, codec.pack([now, text], deflate=True)).ltrim(key, -POSTMASTER_MAILS_KEPT, -1)
            pipe.expire(key, KEPT_SECONDS).execute()

    def for_postmaster(self) -> list[tuple[float, str]]:
        """When each came, and its text, oldest first."""
        return [(came, text) for came, text, *_ in map(codec.unpack, self._redis.lrange(keys.POSTMASTER(), 0, -1))]

    def expect_probe(self, word: str) -> None:
        self._redis.set(keys.PROBE(word), "", ex=PROBE_SECONDS)

    def note_probe(self, word: str) -> bool:
        """Whether this probe was expected."""
        return bool(self._redis.set(keys.PROBE(word), "arrived", xx=True, keepttl=True))

    def has_seen_probe(self, word: str) -> bool:
        return bool(self._redis.get(keys.PROBE(word)))
