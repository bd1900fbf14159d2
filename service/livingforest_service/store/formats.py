"""The format of a whole store. A release refuses a newer one before it writes anything."""

from contextlib import suppress

from redis.exceptions import ResponseError

from livingforest_service.errors import SetupError
from livingforest_service.store import keys
from livingforest_service.store.client import Client
from livingforest_service.store.codec import FORMAT


def check(redis: Client) -> None:
    """Raise SetupError unless this release can use the store. A new store is marked as ours."""
    stored = redis.get(keys.FORMAT())
    if stored is None:
        with suppress(ResponseError):  # A full Redis can still show games, and be backed up.
            redis.set(keys.FORMAT(), FORMAT, nx=True)
    elif stored.isdigit():
        refuse_if_newer("The data in Redis", int(stored))
    else:
        raise SetupError(
            f"The key {keys.FORMAT()} holds no format that this release knows. Check REDIS_URL, or upgrade."
        )


def adopt(redis: Client) -> None:
    """Before this release writes to a store that has passed `check`, so that an older one no longer starts on it."""
    with suppress(ResponseError):
        if int(redis.get(keys.FORMAT()) or 0) < FORMAT:
            redis.set(keys.FORMAT(), FORMAT)


def refuse_if_newer(what: str, found: int) -> None:
    if found > FORMAT:
        raise SetupError(
            f"{what} has format {found}, from a newer release, and this one reads up to {FORMAT}. "
            "Nothing was changed. Upgrade living-forest."
        )
