"""Lists that are read a page at a time: sorted sets whose entries sort as text, and end in an id."""

from collections.abc import Iterator, Set

from livingforest_service.store.client import Client, Pipeline
from livingforest_service.store.keys import Key

_END_OF_TIME_MS = 10**14 - 1

Listing = tuple[Key, str]  # a list, and an entry in it


def entry(group: int, moment: float, id_: str) -> str:
    """Within a group, the newest comes first."""
    return f"{group}{_END_OF_TIME_MS - int(moment * 1000):014}-{id_}"


def page(redis: Client, key: Key, cursor: str | None, size: int, *, below: int) -> tuple[list[str], str | None]:
    """Of the groups `below` that one: a page of ids, and the cursor of the next."""
    entries = redis.zrangebylex(key, f"({cursor}" if cursor else "-", f"({below}", 0, size + 1)
    return list(map(_id_in, entries[:size])), entries[size - 1].decode() if len(entries) > size else None


def ids(redis: Client, key: Key, *, up_to: int) -> Iterator[str]:
    return map(_id_in, redis.zrangebylex(key, "-", f"({up_to + 1}"))


def update(pipe: Pipeline, before: Set[Listing], after: Set[Listing]) -> None:
    for key, old in before - after:
        pipe.zrem(key, old)
    for key, new in after - before:
        pipe.zadd(key, {new: 0})


def _id_in(listed: bytes) -> str:
    return listed.decode().partition("-")[2]
