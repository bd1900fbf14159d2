"""A job's place in its RQ queue. Each cause takes its turn, so one player's many games hold up nobody else's.

A cause is the account whose request made the work, or the clock. What a job makes has that job's cause. A job's id
begins with whether it goes first and with its cause, so the queue itself is all that must be read to place another.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from livingforest_service import tokens
from livingforest_service.store.client import Pipeline
from livingforest_service.store.keys import Key

LOOKED_AT = 200  # jobs, from the front. One with no place among them stays last
MOST_FIRST = 10  # of one cause; any more take their turn
_CAUSE_LENGTH = 6
_FIRST, _IN_TURN = "0", "1"

# A job's round is how many of its cause's stand before it, counting one that is running.
_PLACE = f"""
local function cause(job) return job:sub(1, {1 + _CAUSE_LENGTH}) end
local function is_first(job, round) return job:sub(1, 1) == '{_FIRST}' and round < {MOST_FIRST} end
local new, rounds, queued = ARGV[1], {{}}, redis.call('LRANGE', KEYS[1], 0, {LOOKED_AT})
for _, job in ipairs(redis.call('ZRANGE', KEYS[2], -10, -1)) do rounds[cause(job)] = 1 end
local own = rounds[cause(new)] or 0
for _, job in ipairs(queued) do
  if job ~= new and cause(job) == cause(new) then own = own + 1 end
end
for _, job in ipairs(queued) do
  if job == new then return end
  local round = rounds[cause(job)] or 0
  if (rounds[cause(new)] or 0) == own and not is_first(job, round) and (round > own or is_first(new, own)) then
    redis.call('LREM', KEYS[1], -1, new)
    return redis.call('LINSERT', KEYS[1], 'BEFORE', job, new)
  end
  rounds[cause(job)] = round + 1
end
"""

_running_for: ContextVar[str] = ContextVar("running_for", default="")


@contextmanager
def running(job_id: str) -> Iterator[None]:
    before = _running_for.set(job_id[1 : 1 + _CAUSE_LENGTH])
    try:
        yield
    finally:
        _running_for.reset(before)


def running_cause() -> str:
    """Empty outside a job."""
    return _running_for.get()


def cause_named(name: str) -> str:
    return tokens.hashed(name)[:_CAUSE_LENGTH]


def job_id(lease: str, cause: str, *, goes_first: bool) -> str:
    return (_FIRST if goes_first else _IN_TURN) + cause + lease


def lease_of(job: str) -> str:
    return job[1 + _CAUSE_LENGTH :]


def move_into_place(pipe: Pipeline, queued: Key, started: Key, job: str) -> None:
    """Within the transaction that has put it last."""
    pipe.execute_command("EVAL", _PLACE, 2, queued, started, job)
