"""When the service was down: any gap in the heartbeat of the web processes or of the clocks."""

from livingforest_service.store import keys
from livingforest_service.store.client import Client

BEAT_SECONDS = 1
LONGEST_GAP_SECONDS = 3
OUTAGES_KEPT = 1000

# One step, so that of several clocks exactly one records a gap.
_BEAT = """
local last = redis.call('HGET', KEYS[1], ARGV[1])
if last and tonumber(last) >= tonumber(ARGV[2]) then return 0 end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
if not last or ARGV[2] - last <= tonumber(ARGV[3]) then return 0 end
redis.call('RPUSH', KEYS[2], last .. ' ' .. ARGV[2])
redis.call('LTRIM', KEYS[2], -ARGV[4], -1)
return 1
"""


class Uptime:
    def __init__(self, redis: Client) -> None:
        self._redis = redis
        self._beat = redis.register_script(_BEAT)
        self._last_beat = 0.0

    def beat(self, role: str, now: float) -> bool:
        """Whether this beat ends an outage."""
        if 0 <= now - self._last_beat < BEAT_SECONDS:
            return False
        ended = self._beat([keys.BEATS(), keys.OUTAGES()], [role, now, LONGEST_GAP_SECONDS, OUTAGES_KEPT])
        self._last_beat = now
        return bool(ended)

    def last_beats(self) -> dict[str, float]:
        return {role.decode(): float(moment) for role, moment in self._redis.hgetall(keys.BEATS()).items()}

    def outages(self, now: float) -> list[tuple[float, float]]:
        """By their start, with any that is still going on."""
        # In this order, an outage that ends between the two reads is listed twice and not missed.
        going_on = [(last, now) for last in self.last_beats().values() if now - last > LONGEST_GAP_SECONDS]
        return sorted(spans_in(self._redis, keys.OUTAGES()) + going_on)


def spans_in(redis: Client, key: keys.Key) -> list[tuple[float, float]]:
    return [(float(start), float(end)) for start, end in map(bytes.split, redis.lrange(key, 0, -1))]
