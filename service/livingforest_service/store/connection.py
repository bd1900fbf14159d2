"""Connecting to Redis, and telling a host what is wrong with theirs."""

import re
import time
from typing import Any, cast
from urllib.parse import urlsplit

from redis import Redis, exceptions
from redis.backoff import NoBackoff
from redis.connection import SSLConnection
from redis.retry import Retry
from redis.sentinel import MasterNotFoundError

from livingforest_service.errors import SetupError
from livingforest_service.store import sentinel
from livingforest_service.store.budget import FOR_A_COMMAND, Budget
from livingforest_service.store.client import Client
from livingforest_service.store.first_come import FirstCome
from livingforest_service.store.redis_internals import Pool, check_options
from livingforest_service.store.replication import ReplicatedRedis

TIMEOUT_SECONDS = 5
POOL_OPTIONS = {
    "timeout": TIMEOUT_SECONDS,  # for a free connection
    "socket_timeout": TIMEOUT_SECONDS,
    "socket_connect_timeout": TIMEOUT_SECONDS,
    "retry": Retry(NoBackoff(), 0),
}
OLDEST_VERSION = (6, 2)  # for RQ's LMOVE
OLDEST = ".".join(map(str, OLDEST_VERSION))

# The URL is never echoed, since it may hold a password.
BAD_URL = (
    "REDIS_URL must look like redis://USER:PASSWORD@HOST:PORT/DB, rediss://... for TLS, unix:///PATH, or "
    "redis+sentinel://USER:PASSWORD@HOST:PORT,HOST:PORT/NAME/DB, with only redis-py's options after a ?. "
    "Percent-encode any / ? # or @ in the user and password."
)


def connect(url: str, replicas: int = 0, budget: Budget = FOR_A_COMMAND) -> Client:
    """A client that connects on first use and never repeats a command, since a repeat could play a move twice.

    `replicas` is how many must confirm each transaction.
    """
    try:
        pool = _pool(url, max_connections=budget.connections, queue_class=FirstCome, **POOL_OPTIONS)
        pool.allow_transactions(budget.transactions)
        check_options(pool)
    except (ValueError, TypeError, exceptions.RedisError):
        raise SetupError(BAD_URL) from None
    return cast(Client, ReplicatedRedis(pool, replicas) if replicas else Redis(connection_pool=pool))


def _pool(url: str, **options: Any) -> Pool:
    if url.partition("://")[0].lower() in sentinel.SCHEMES:
        return sentinel.pool_from_url(url, **options)
    parts = urlsplit(url)
    # redis-py would take part of an unescaped password for the host, and a mistyped database for number 0.
    if parts.scheme != "unix" and ("@" in parts.query + parts.fragment or not re.fullmatch(r"/?\d*", parts.path)):
        raise ValueError
    return Pool.from_url(url, **options)


def check(redis: Client) -> None:
    """Raise SetupError unless this Redis answers and can be trusted with games."""
    where = _address(redis)
    try:
        info = _info_once_loaded(redis)
    except (exceptions.AuthenticationError, exceptions.AuthenticationWrongNumberOfArgsError):
        raise SetupError(f"Redis at {where} refused the user or password. Correct them in REDIS_URL.") from None
    except exceptions.ResponseError as error:
        raise SetupError(f"Redis at {where} refused us: {_reason(redis, error)}. Check REDIS_URL.") from None
    except (exceptions.RedisError, OSError, UnicodeError) as error:
        raise SetupError(f"Cannot reach Redis at {where}: {_reason(redis, error)}. {_remedy(redis, error)}") from None
    policy = str(info.get("maxmemory_policy", ""))
    if policy.startswith("allkeys-"):
        raise SetupError(
            f"Redis at {where} has the eviction policy {policy}, which deletes games when memory runs short. "
            "Set its maxmemory-policy to noeviction."
        )
    if info.get("cluster_enabled"):
        raise SetupError(f"Redis at {where} is a cluster, which RQ cannot use. Point REDIS_URL at a single server.")
    if info.get("role") == "slave":
        raise SetupError(f"Redis at {where} is a replica, which takes no moves. Point REDIS_URL at its primary.")
    version = tuple(int(number) for number in re.findall(r"\d+", str(info.get("redis_version", ""))))
    if version and version < OLDEST_VERSION:
        raise SetupError(f"Redis at {where} is version {info['redis_version']}. Use {OLDEST} or later.")


def _info_once_loaded(redis: Client) -> dict[str, Any]:
    # INFO names the eviction policy too, and hosted Redis often disables CONFIG.
    while True:
        try:
            redis.ping()
            return redis.info()
        except exceptions.BusyLoadingError:
            time.sleep(0.05)


def _address(redis: Client) -> str:
    pool = redis.connection_pool
    if isinstance(pool, sentinel.PrimaryPool):
        return f"{pool.service_name} (through the Sentinels {pool.sentinel_manager.where})"
    options = pool.connection_kwargs
    return str(options.get("path") or f"{options.get('host', 'localhost')}:{options.get('port', 6379)}")


def _reason(redis: Client, error: Exception) -> str:
    reason = " ".join(str(error).rpartition(f"{_address(redis)}. ")[2].split()).rstrip(".")
    # A server that does not know a command quotes its arguments back.
    password = redis.connection_pool.connection_kwargs.get("password")
    return reason.replace(password, "***") if password else reason


def _remedy(redis: Client, error: Exception) -> str:
    pool = redis.connection_pool
    if isinstance(pool, sentinel.PrimaryPool) and isinstance(error, MasterNotFoundError):
        return str(pool.sentinel_manager.testimony(pool.service_name))
    if "max number of clients" in str(error):
        return "Raise its maxclients, or run fewer processes. docs/operations.md lists the connections of each."
    if isinstance(error.__context__, ConnectionRefusedError):
        return "Check that it is running, and that REDIS_URL is right."
    if not issubclass(pool.connection_class, SSLConnection):
        return "Check that it is running, and that REDIS_URL is right (rediss:// if it wants TLS)."
    return (
        "If its certificate is self-signed, add ?ssl_ca_certs=/path/to/ca.pem to REDIS_URL, or ?ssl_cert_reqs=none "
        "to skip the check. If it has no TLS, use redis://."
    )
