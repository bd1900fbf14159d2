"""What mail servers have said of our mail: the relay's refusals, and the delivery reports."""

from typing import NamedTuple

from livingforest_service.store import codec, keys
from livingforest_service.store.client import Client

KEPT_SECONDS = 7 * 86400
# Providers lock an account that keeps trying a wrong password.
FIRST_PASSWORD_PAUSE = 5
LONGEST_PASSWORD_PAUSE = 300

# With ARGV[5] it starts the pauses. Each try that it allows begins the next, so that of several workers one tries.
_TRY_PASSWORD = """
local pause, next_try = unpack(redis.call('HMGET', KEYS[1], 'pause', 'next_try'))
if ARGV[5] then
  if pause then return 0 end
elseif not pause then return 1
elseif next_try - ARGV[1] > 0 then return 0 end
pause = pause and math.min(2 * pause, tonumber(ARGV[3])) or ARGV[2]
redis.call('HSET', KEYS[1], 'pause', pause, 'next_try', ARGV[1] + pause)
redis.call('EXPIRE', KEYS[1], ARGV[4])
return 1
"""


class Reported(NamedTuple):
    total: int  # since the last week without one
    latest: float
    words: str  # of the latest


class Relay:
    """`login` names a server, user and password, so that a corrected one is tried at once."""

    def __init__(self, redis: Client) -> None:
        self._redis = redis
        self._try_password = redis.register_script(_TRY_PASSWORD)

    def may_try_password(self, login: str, now: float) -> bool:
        return bool(self._try_password([keys.REFUSED_LOGIN(login)], _pauses_from(now)))

    def note_password_refused(self, login: str, now: float) -> None:
        self._try_password([keys.REFUSED_LOGIN(login)], [*_pauses_from(now), "refused"])

    def note_password_taken(self, login: str) -> None:
        self._redis.delete(keys.REFUSED_LOGIN(login))

    def note_refusal(self, words: str) -> None:
        self._redis.set(keys.RELAY_REFUSAL(), words, ex=KEPT_SECONDS)

    def refusal(self) -> str:
        return (self._redis.get(keys.RELAY_REFUSAL()) or b"").decode()

    def forget_refusal(self) -> bool:
        """Whether there was one."""
        return bool(self._redis.delete(keys.RELAY_REFUSAL()))

    def note_report(self, cause: str, words: str, now: float) -> None:
        key = keys.REPORTS(cause)
        with self._redis.pipeline() as pipe:
            pipe.hincrby(key, "total", 1).hset(key, mapping={"latest": codec.pack([now, words])})
            pipe.expire(key, KEPT_SECONDS).execute()

    def reported(self, cause: str) -> Reported | None:
        total, latest = self._redis.hmget(keys.REPORTS(cause), ("total", "latest"))
        return Reported(int(total), *codec.unpack(latest)[:2]) if total and latest else None


def _pauses_from(now: float) -> list[float]:
    return [now, FIRST_PASSWORD_PAUSE, LONGEST_PASSWORD_PAUSE, KEPT_SECONDS]
