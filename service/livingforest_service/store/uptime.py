"""When the service was down: any gap in the heartbeat of the web processes or of the clocks."""

from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.queues import queue_of
from livingforest_service.store import keys
from livingforest_service.store.client import Client
from livingforest_service.store.unsaved import UNSAVED

BEAT_SECONDS = 1
LONGEST_GAP_SECONDS = 3
OUTAGES_KEPT = 1000
# After a restart of Redis, an outage counts from the last beat that reached its disk. So it may be this much too long.
SAVED_SECONDS = 20
NEAR_SECONDS = 600  # with a deadline or reminder this near, every beat is saved

_DEADLINES = keys.OWED(queue_of(Work(Task.TIMEOUT, "")))

# One step, so that of several clocks exactly one records a gap.
_BEAT = f"""
local role, now = ARGV[1], ARGV[2]
local last = redis.call('HGET', KEYS[1], role)
if last and tonumber(last) >= tonumber(now) then return 0 end
local latest = 0
for _, beat in ipairs(redis.call('HVALS', KEYS[1])) do latest = math.max(latest, beat) end
local is_gap = last and now - last > {LONGEST_GAP_SECONDS}
local is_time = math.floor(now / {SAVED_SECONDS}) > math.floor(latest / {SAVED_SECONDS})
local is_near = redis.call('ZCOUNT', KEYS[3], '-inf', now + {NEAR_SECONDS}) > 0
if last and not (is_gap or is_time or is_near) then {UNSAVED} end
redis.call('HSET', KEYS[1], role, now)
redis.call('HSET', KEYS[1], unpack(redis.call('HGETALL', KEYS[1])))  -- which saves the other role's too
if not is_gap then return 0 end
redis.call('RPUSH', KEYS[2], last .. ' ' .. now)
redis.call('LTRIM', KEYS[2], -{OUTAGES_KEPT}, -1)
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
        ended = self._beat([keys.BEATS(), keys.OUTAGES(), _DEADLINES], [role, now])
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
