"""Restoring beside running processes: keys are written under other names, and all take their own in one step."""

from collections.abc import Iterable
from contextlib import suppress

from redis.exceptions import OutOfMemoryError, ResponseError

from livingforest_service import tokens
from livingforest_service.errors import SetupError
from livingforest_service.store import keys
from livingforest_service.store.backup.archive import Entry
from livingforest_service.store.backup.copying import STEP, keys_under, put, steps, steps_by_size
from livingforest_service.store.client import Client, Unavailable
from livingforest_service.store.redis_internals import run_slow_command

# A store of many games takes longer to switch over than a request may wait.
SWITCH_SECONDS = 300
_OWNER = keys.RESTORE("owner")

# Every check comes before the first write, since a script is not rolled back.
_SWITCH = """
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 'overtaken' end
local cursor, staged = '0', {}
repeat
  local step = redis.call('SCAN', cursor, 'COUNT', 1000)
  cursor = step[1]
  for _, key in ipairs(step[2]) do
    if key:sub(1, #ARGV[1]) == ARGV[1] then staged[key] = true
    elseif key:sub(1, #ARGV[2]) == ARGV[2] or key:sub(1, #ARGV[3]) == ARGV[3] then return 'used' end
  end
until cursor == '0'
redis.call('DEL', KEYS[1])
for key in pairs(staged) do
  if redis.call('EXISTS', key) == 1 then redis.call('RENAME', key, key:sub(#ARGV[1] + 1)) end
end
return 'done'
"""
_REFUSALS = {
    b"used": "This store already has accounts or games, so nothing was restored. Restore into an empty one: "
    "a new FOREST_DATA, or a REDIS_URL with an empty database.",
    b"overtaken": "Another restore began, or Redis was emptied, so this one stopped and restored nothing.",
}


def restore(redis: Client, entries: Iterable[Entry]) -> None:
    in_use = (keys.USER.prefix, keys.TABLE.prefix)
    if any(next(redis.scan_iter(prefix + "*", STEP), None) for prefix in in_use):
        raise SetupError(_REFUSALS[b"used"])
    staging = keys.RESTORE(f"{tokens.new_id()}:")
    try:
        # The owner goes first, so that a restore whose keys are being deleted cannot finish.
        redis.delete(_OWNER)
        _clear(redis, keys.RESTORE.prefix)
        redis.set(_OWNER, staging)
        for step in steps_by_size(entries):
            _stage(redis, staging, step)
        verdict = run_slow_command(redis, SWITCH_SECONDS, "EVAL", _SWITCH, 1, _OWNER, staging, *in_use)
        if verdict != b"done":
            raise SetupError(_REFUSALS[verdict])
    except BaseException as error:
        with suppress(Unavailable):
            _clear(redis, staging)
        if isinstance(error, OutOfMemoryError):
            raise SetupError(
                "The backup does not fit in Redis, so nothing was restored. Raise its maxmemory."
            ) from None
        raise


def _stage(redis: Client, staging: str, entries: Iterable[Entry]) -> None:
    with redis.pipeline(transaction=False) as pipe:
        for entry in entries:
            put(pipe, entry._replace(key=staging.encode() + entry.key))
        try:
            pipe.execute()
        except ResponseError as error:
            if type(error) is not ResponseError:  # its subclasses are about Redis, and not about what it was sent
                raise
            why = str(error).rpartition("caused error: ")[2][:200]  # before that come the values, which may be secret
            raise SetupError(
                f"Redis refused an entry of the backup, so nothing was restored. Use another copy. It said: {why}"
            ) from None


def _clear(redis: Client, prefix: str) -> None:
    for step in steps(keys_under(redis, prefix)):
        redis.unlink(*step)
