"""Sign-in codes that are waiting to be used. An address has one at a time."""

from collections.abc import Callable

from livingforest_service import tokens
from livingforest_service.model.work.names import AT_ONCE, Work
from livingforest_service.model.work.notices import Code
from livingforest_service.store import keys
from livingforest_service.store.client import Client
from livingforest_service.store.queues import Queues

CODE_SECONDS = 15 * 60
CODE_TRIES = 5

# Counting the try before the code is compared leaves parallel guesses no extra tries.
_TRY = """
local nonce, expires = unpack(redis.call('HMGET', KEYS[1], 'nonce', 'expires'))
if not nonce or tonumber(expires) <= tonumber(ARGV[1]) then return false end
if redis.call('HINCRBY', KEYS[1], 'tries', ARGV[3]) > tonumber(ARGV[2]) then return false end
return nonce
"""


class Logins:
    def __init__(self, redis: Client, queues: Queues, now: Callable[[], float]) -> None:
        self._redis = redis
        self._queues = queues
        self._now = now
        self._try = redis.register_script(_TRY)

    def begin(self, code: Code) -> None:
        key, nonce, now = keys.LOGIN(code.email), tokens.new_id(16), self._now()
        with self._redis.pipeline() as pipe:
            pipe.multi()
            pipe.hset(key, mapping={"nonce": nonce, "expires": now + CODE_SECONDS, "tries": 0})
            pipe.expire(key, CODE_SECONDS)
            self._queues.owe(pipe, Work(code.kind, nonce), AT_ONCE, now, code.stored())
            pipe.execute()

    def live_nonce(self, email: str, *, tries: int) -> str | None:
        """Use up `tries` tries, and give the nonce of the address's code if that is still good."""
        nonce = self._try([keys.LOGIN(email)], [self._now(), CODE_TRIES, tries])
        return nonce.decode() if nonce else None

    def use_up(self, email: str) -> bool:
        """True for the one caller that gets to use the code."""
        return bool(self._redis.delete(keys.LOGIN(email)))
