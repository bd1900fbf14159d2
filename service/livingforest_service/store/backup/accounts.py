"""Accounts for a backup, each with its tokens, its lookups and its list of games."""

from collections.abc import Iterator, Mapping, Set

from livingforest_service.model.user import User
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.queues import queue_of
from livingforest_service.store import codec, keys
from livingforest_service.store.backup.archive import Entry
from livingforest_service.store.backup.copying import copy, keys_under, scored, steps
from livingforest_service.store.client import Client
from livingforest_service.store.users import lookups_of


def entries(
    redis: Client, players: Mapping[str, bytes], listings: Mapping[str, list[bytes]], behind: Set[str]
) -> Iterator[Entry]:
    """`players` stand in for accounts that were deleted after their games were read."""
    prefix = keys.USER.prefix.encode()
    accounts = dict(players)
    for entry in copy(redis, keys_under(redis, keys.USER.prefix)):
        accounts[entry.key.removeprefix(prefix).decode()] = entry.values[0]
    for key, user in _settled_lookups(redis, accounts).items():
        yield Entry(key.encode(), "string", [user.encode()])
    # Also of an account that has gone, whose tables have yet to forget it.
    for user, listed in listings.items():
        for part in steps(listed):
            yield Entry(keys.GAMES_OF(user).encode(), "zset", scored((listing, 0) for listing in part))
        if user in behind or user not in accounts or players.get(user, accounts[user]) != accounts[user]:
            work = Work(Task.FOLLOW, user, step="restored")
            yield Entry(keys.OWED(queue_of(work)).encode(), "zset", scored([(str(work).encode(), 0)]))
    for step in steps(accounts):
        with redis.pipeline(transaction=False) as pipe:
            for user in step:
                pipe.zrange(keys.TOKENS_OF(user), 0, -1, withscores=True)
            held = dict(zip(step, pipe.execute(), strict=True))
        for user, tokens in held.items():
            yield Entry(keys.USER(user).encode(), "string", [accounts[user]])
            yield from (Entry(keys.TOKENS_OF(user).encode(), "zset", scored(part)) for part in steps(tokens))
        yield from copy(redis, [keys.TOKEN(digest.decode()).encode() for own in held.values() for digest, _ in own])


def _settled_lookups(redis: Client, accounts: dict[str, bytes]) -> dict[str, str]:
    """Two accounts can show one name or address, if it changed hands between their reads. Those are read again."""
    for _try in range(5):
        lookups: dict[str, str] = {}
        rivals = set()
        for user, data in accounts.items():
            for key in lookups_of(codec.unpack_object(User, data)):
                if lookups.setdefault(key, user) != user:
                    rivals |= {user, lookups[key]}
        if not rivals:
            break
        for user, again in zip(rivals, redis.mget(map(keys.USER, rivals)), strict=True):
            if again:
                accounts[user] = again
            else:
                del accounts[user]
    return lookups
