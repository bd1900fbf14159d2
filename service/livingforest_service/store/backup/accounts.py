"""Accounts for a backup, each with its tokens and its lookups."""

from collections.abc import Iterator, Mapping

from livingforest_service.model.user import User
from livingforest_service.store import codec, keys
from livingforest_service.store.backup.archive import Entry
from livingforest_service.store.backup.copying import copy, keys_under, scored, steps
from livingforest_service.store.client import Client
from livingforest_service.store.users import lookups_of


def read(redis: Client, players: Mapping[str, bytes]) -> tuple[dict[str, bytes], dict[str, str]]:
    """Each account, and the lookups. `players` stand in for accounts that were deleted after their games were read."""
    prefix = keys.USER.prefix.encode()
    accounts = dict(players)
    for entry in copy(redis, keys_under(redis, keys.USER.prefix)):
        accounts[entry.key.removeprefix(prefix).decode()] = entry.values[0]
    return accounts, _settled_lookups(redis, accounts)


def entries(redis: Client, accounts: Mapping[str, bytes], lookups: Mapping[str, str]) -> Iterator[Entry]:
    for key, user in lookups.items():
        yield Entry(key.encode(), "string", [user.encode()])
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
