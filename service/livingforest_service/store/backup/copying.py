"""Keys of any type to entries and back, in steps small enough that Redis keeps serving."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from livingforest_service.errors import SetupError
from livingforest_service.store.backup.archive import Entry
from livingforest_service.store.client import Client, Pipeline

STEP = 500
STEP_BYTES = 4 * 2**20
_ADDING = {"list": "RPUSH", "set": "SADD", "hash": "HSET", "zset": "ZADD"}

# Not MULTI, which a full Redis refuses even for reads, just when its host wants a backup.
_TOGETHER = """
local replies, at = {}, 1
while at <= #ARGV do
  replies[#replies + 1] = redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
return replies
"""

T = TypeVar("T")


def together(redis: Client, *commands: Sequence[str | bytes | int]) -> list[Any]:
    """The raw replies to reads that see one moment."""
    return list(redis.eval(_TOGETHER, 0, *(word for command in commands for word in (len(command), *command))))


def steps(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while step := list(islice(remaining, STEP)):
        yield step


def steps_by_size(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """A step also ends once it holds `STEP_BYTES`."""
    step: list[Entry] = []
    size = 0
    for entry in entries:
        step.append(entry)
        size += len(entry.key) + sum(map(len, entry.values))
        if len(step) == STEP or size >= STEP_BYTES:
            yield step
            step, size = [], 0
    if step:
        yield step


def keys_under(redis: Client, prefix: str) -> list[bytes]:
    return sorted(set(redis.scan_iter(prefix + "*", STEP)))  # SCAN may give a key twice


def copy(redis: Client, wanted: Sequence[bytes]) -> Iterator[Entry]:
    """Each key as it is when its turn comes. One that has gone is left out."""
    for step in steps(wanted):
        asked = [(what, key) for key in step for what in ("TYPE", "PTTL")]
        *facts, strings = together(redis, *asked, ("MGET", *step))
        for key, kind, life_ms, string in zip(step, facts[::2], facts[1::2], strings, strict=True):
            parts = [[string]] if string is not None else _parts(redis, key, kind.decode())
            yield from (Entry(key, kind.decode(), part, max(life_ms, 1) if life_ms >= 0 else 0) for part in parts)


def _parts(redis: Client, key: bytes, kind: str) -> Iterable[list[bytes]]:
    if kind == "none":
        return []
    if kind == "list":
        return steps(redis.lrange(key, 0, -1))  # Ours are short, and indexes shift between reads.
    if kind == "set":
        return steps(redis.sscan_iter(key, count=STEP))
    if kind == "hash":
        return map(_flat, steps(redis.hscan_iter(key, count=STEP)))
    if kind == "zset":
        return map(scored, steps(redis.zscan_iter(key, count=STEP)))
    raise SetupError(f"The key {key!r} is a {kind}, which a backup cannot hold. Delete it if it is not the service's.")


def scored(members: Iterable[tuple[bytes, float]]) -> list[bytes]:
    return _flat((member, repr(float(score)).encode()) for member, score in members)


def _flat(pairs: Iterable[tuple[bytes, bytes]]) -> list[bytes]:
    return [value for pair in pairs for value in pair]


def put(pipe: Pipeline, entry: Entry) -> None:
    if entry.type == "string":
        pipe.set(entry.key, entry.values[0])
    elif entry.type in _ADDING:
        values = entry.values[::-1] if entry.type == "zset" else entry.values  # ZADD takes the score first
        pipe.execute_command(_ADDING[entry.type], entry.key, *values)
    else:
        raise SetupError(f"The backup holds a {entry.type[:40]!r}, which this release cannot restore. Upgrade it.")
    if entry.life_ms:
        pipe.pexpire(entry.key, entry.life_ms)
