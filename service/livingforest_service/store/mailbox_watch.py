"""Whether the mailbox is being read: up to when it has been, and the spans in which it could not be."""

from typing import NamedTuple

from livingforest_service.store import keys
from livingforest_service.store.client import Client
from livingforest_service.store.unsaved import UNSAVED
from livingforest_service.store.uptime import OUTAGES_KEPT, spans_in

ANSWER_SECONDS = 4  # for a mailbox that a deadline waits for, or whose connection failed

# The hash has `read`, up to when; `wanted`, up to when a deadline needs it read; `due`, by when the inbox must show
# itself again; and `trouble`.
_HURRY = """
redis.call('HSETNX', KEYS[1], 'read', ARGV[1])
local due, wanted = unpack(redis.call('HMGET', KEYS[1], 'due', 'wanted'))
if not due or ARGV[2] - due < 0 then redis.call('HSET', KEYS[1], 'due', ARGV[2]) end
if not wanted or ARGV[3] - wanted > 0 then redis.call('HSET', KEYS[1], 'wanted', ARGV[3]) end
"""
_REST = f"""
{UNSAVED}
local read, due, wanted = unpack(redis.call('HMGET', KEYS[1], 'read', 'due', 'wanted'))
if not read or ARGV[1] - due > 0 or (wanted and wanted - read > 0 and wanted - ARGV[1] <= 0) then return 0 end
redis.call('HSET', KEYS[1], 'due', ARGV[2])
return 1
"""
# One step, so that of several inboxes exactly one records a gap.
_READ = """
local read, due = unpack(redis.call('HMGET', KEYS[1], 'read', 'due'))
if not read or ARGV[1] - read > 0 then redis.call('HSET', KEYS[1], 'read', ARGV[1]) end
redis.call('HSET', KEYS[1], 'due', ARGV[3], 'trouble', '')
if not read or ARGV[2] - due <= 0 then return 0 end
redis.call('RPUSH', KEYS[2], read .. ' ' .. ARGV[2])
redis.call('LTRIM', KEYS[2], -ARGV[4], -1)
return 1
"""


class Reading(NamedTuple):
    read: float  # every mail that had come by then is in Redis
    due: float  # past this, the mailbox counts as unreadable since `read`
    trouble: str


class MailboxWatch:
    def __init__(self, redis: Client) -> None:
        self._redis = redis
        self._hurry = redis.register_script(_HURRY)
        self._rest = redis.register_script(_REST)
        self._read = redis.register_script(_READ)

    def reading(self) -> Reading | None:
        read, due, trouble = self._redis.hmget(keys.MAILBOX_WATCH(), ("read", "due", "trouble"))
        return Reading(float(read), float(due), (trouble or b"").decode()) if read and due else None

    def gaps(self) -> list[tuple[float, float]]:
        """Those that have ended."""
        return spans_in(self._redis, keys.MAILBOX_GAPS())

    def hurry(self, now: float, *, since: float, up_to: float = 0) -> None:
        """Expect it to be read at once. If it never has been, it counts as unread from `since`."""
        self._hurry([keys.MAILBOX_WATCH()], [since, now + ANSWER_SECONDS, up_to])

    def note_trouble(self, now: float, trouble: str) -> None:
        self.hurry(now, since=now)
        with self._redis.pipeline() as pipe:
            pipe.hset(keys.MAILBOX_WATCH(), mapping={"trouble": trouble}).execute()

    def may_rest(self, now: float, seconds: float) -> bool:
        """Whether nothing is waiting for the mailbox to be read. If so, the inbox has that long to show itself."""
        return bool(self._rest([keys.MAILBOX_WATCH()], [now, now + seconds]))

    def note_read(self, began: float, now: float) -> bool:
        """Whether this ends a gap."""
        watched = [keys.MAILBOX_WATCH(), keys.MAILBOX_GAPS()]
        return bool(self._read(watched, [began, now, now + ANSWER_SECONDS, OUTAGES_KEPT]))
