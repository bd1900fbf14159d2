"""Codes and sign-in links that are waiting to be used. A holder, such as an address, has one at a time."""

from collections.abc import Callable

from livingforest_service import tokens
from livingforest_service.model.limits import DAY
from livingforest_service.model.work.account_notices import Code
from livingforest_service.model.work.names import AT_ONCE, Work
from livingforest_service.store import keys
from livingforest_service.store.client import Client, Pipeline
from livingforest_service.store.queues import Queues

CODE_SECONDS = 15 * 60
CODE_TRIES = 5
KEPT_SECONDS = DAY + CODE_SECONDS  # the limit on codes can last a day, and a link must outlast it

# Counting the try before the code is compared leaves parallel guesses no extra tries.
_TRY = """
local nonce, expires = unpack(redis.call('HMGET', KEYS[1], 'nonce', 'expires'))
if not nonce or tonumber(expires) <= tonumber(ARGV[1]) then return false end
if ARGV[3] == 'guess' and redis.call('HINCRBY', KEYS[1], 'tries', 1) > tonumber(ARGV[2]) then return false end
return nonce
"""
# The latest link that was mailed has an expiry of its own, or a request for another would revive it.
_MAILED = """
local nonce, expires = unpack(redis.call('HMGET', KEYS[1], 'nonce', 'expires'))
if nonce then redis.call('HSET', KEYS[1], 'mailed', ARGV[1], 'mailed_expires', expires) end
"""
_PROLONG = """
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
redis.call('HSET', KEYS[1], 'prolonged', ARGV[1])
return redis.call('EXPIRE', KEYS[1], ARGV[2])
"""


class Logins:
    def __init__(self, redis: Client, queues: Queues, now: Callable[[], float]) -> None:
        self._redis = redis
        self._queues = queues
        self._now = now
        self._try = redis.register_script(_TRY)
        self._mailed = redis.register_script(_MAILED)
        self._prolong = redis.register_script(_PROLONG)

    def begin(self, code: Code) -> None:
        """And owe its mail."""
        # Anyone can make addresses up, so all without an account take one turn.
        by = code.holder if self._redis.exists(keys.EMAIL(code.email)) or code.mover else "strangers"
        with self._redis.pipeline() as pipe:
            nonce = self._renew(pipe, code.holder, CODE_SECONDS)
            self._queues.owe(pipe, Work(code.kind, nonce), AT_ONCE, self._now(), code.stored(), by)
            pipe.execute()

    def begin_unmailed(self, holder: str, seconds: int) -> str:
        """Gives the nonce."""
        with self._redis.pipeline() as pipe:
            nonce = self._renew(pipe, holder, seconds)
            pipe.execute()
        return nonce

    def live_nonce(self, holder: str, *, is_guess: bool = False) -> str | None:
        """If it is still good. Only a guess uses up a try or needs one."""
        nonce = self._try([keys.LOGIN(holder)], [self._now(), CODE_TRIES, "guess" if is_guess else ""])
        return nonce.decode() if nonce else None

    def opens(self, holder: str, nonce: str) -> bool:
        """Whether a link works. No guess voids it, and a request for another does only once that has been mailed."""
        stored = self._redis.hgetall(keys.LOGIN(holder))
        fields = ((b"nonce", b"expires"), (b"mailed", b"mailed_expires"))
        ends = [float(stored[expires]) for name, expires in fields if stored.get(name) == nonce.encode()]
        return bool(ends) and self._now() < max(*ends, float(stored.get(b"prolonged", 0)))

    def note_mailed(self, holder: str, nonce: str) -> None:
        self._mailed([keys.LOGIN(holder)], [nonce])

    def prolong_link(self, holder: str, seconds: int) -> bool:
        """While no other can be had. False if there is none."""
        return bool(self._prolong([keys.LOGIN(holder)], [self._now() + seconds, KEPT_SECONDS]))

    def use_up(self, holder: str) -> bool:
        """True for the one caller that gets to use the code."""
        return bool(self._redis.delete(keys.LOGIN(holder)))

    def _renew(self, pipe: Pipeline, holder: str, seconds: int) -> str:
        key, nonce = keys.LOGIN(holder), tokens.new_id(16)
        pipe.multi()
        pipe.hset(key, mapping={"nonce": nonce, "expires": self._now() + seconds, "tries": 0})
        pipe.expire(key, KEPT_SECONDS)
        return nonce
