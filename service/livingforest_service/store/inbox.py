"""What the `inbox` process remembers: how far it has read a mailbox, and the doctor's probes."""

from typing import NamedTuple

from livingforest_service.store import keys
from livingforest_service.store.client import Client

PROBE_SECONDS = 3600


class Cursor(NamedTuple):
    """Every mail up to `uid` is dealt with. UIDs mean nothing once the folder has another UIDVALIDITY."""

    validity: int
    uid: int


class Inbox:
    def __init__(self, redis: Client) -> None:
        self._redis = redis

    def cursor(self, mailbox: str) -> Cursor | None:
        stored = self._redis.get(keys.MAILBOX(mailbox))
        return Cursor(*map(int, stored.split())) if stored else None

    def move_cursor(self, mailbox: str, cursor: Cursor) -> None:
        """A slower process may move it back. That only makes a mail arrive again, and it plays once."""
        self._redis.set(keys.MAILBOX(mailbox), f"{cursor.validity} {cursor.uid}")

    def expect_probe(self, word: str) -> None:
        self._redis.set(keys.PROBE(word), "", ex=PROBE_SECONDS)

    def note_probe(self, word: str) -> bool:
        """Whether this probe was expected."""
        return bool(self._redis.set(keys.PROBE(word), "arrived", xx=True, keepttl=True))

    def has_seen_probe(self, word: str) -> bool:
        return bool(self._redis.get(keys.PROBE(word)))
