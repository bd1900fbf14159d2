"""Finding the primary through Sentinel, and again after each failover."""

from typing import Any
from urllib.parse import unquote, urlsplit

from redis import exceptions
from redis.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool

from livingforest_service.store.redis_internals import Pool, options_in

SCHEMES = ("redis+sentinel", "rediss+sentinel")
DEFAULT_PORT = 26379
# A silent Sentinel costs this much, once: the one that answers is asked first from then on.
ANSWER_SECONDS = 1


class Sentinels(Sentinel):
    def __init__(self, addresses: list[tuple[str, int]], options: dict[str, Any]) -> None:
        super().__init__(addresses, sentinel_kwargs=options)
        self.where = ", ".join(f"{host}:{port}" for host, port in addresses)

    def discover_master(self, service_name: str) -> Any:
        try:
            return super().discover_master(service_name)
        except MasterNotFoundError:
            # redis-py's own message spells out every option of every connection.
            raise MasterNotFoundError(f"No Sentinel names a working primary for {service_name}") from None

    def testimony(self, name: str) -> str:
        """Why no primary was found, in the words of the first Sentinel that answers."""
        for sentinel in self.sentinels:
            try:
                watched = sentinel.sentinel_masters()
            except exceptions.AuthenticationError:
                return "They refused the password. Give theirs as ?sentinel_password=... in REDIS_URL."
            except exceptions.ResponseError:
                return f"That is no Sentinel. Its port is usually {DEFAULT_PORT}."
            except exceptions.RedisError:
                continue
            if name in watched:
                return "It is down, and no replica has taken its place yet."
            return f"They watch only: {', '.join(map(str, watched)) or 'nothing'}. Correct the name in REDIS_URL."
        return (
            "None answers. Check that they are running, and that REDIS_URL is right "
            "(rediss+sentinel:// if they want TLS, with ?ssl_ca_certs=FILE if the certificate is self-signed)."
        )


class PrimaryPool(SentinelConnectionPool, Pool):
    """Each new connection asks the Sentinels. As in a plain pool, a request waits for a free one."""


def pool_from_url(url: str, **pool_options: Any) -> PrimaryPool:
    """Raises ValueError unless the URL is SCHEME://[USER:PASSWORD@]HOST[:PORT],.../NAME[/DB][?OPTIONS]."""
    scheme, _, rest = url.partition("://")
    authority, _, rest = rest.partition("/")
    login, _, hosts = authority.rpartition("@")
    path, _, query = rest.partition("?")
    name, _, database = path.partition("/")
    if not name or not (database or "0").isdecimal() or set(rest) & set("@#") or set(authority) & set("?#"):
        raise ValueError
    options = options_in(f"redis://{login}@/{database}?{query}")
    options["ssl"] = scheme.lower().startswith("rediss")
    theirs = {key: value for key, value in options.items() if key.startswith("ssl")}
    theirs |= {key: options.pop(f"sentinel_{key}", None) for key in ("username", "password")}
    theirs |= {"socket_timeout": ANSWER_SECONDS, "socket_connect_timeout": ANSWER_SECONDS}
    sentinels = Sentinels([_address(host) for host in hosts.split(",")], theirs)
    return PrimaryPool(unquote(name), sentinels, **pool_options | options)  # type: ignore[no-untyped-call]


def _address(text: str) -> tuple[str, int]:
    parts = urlsplit(f"//{text}")
    if not parts.hostname:
        raise ValueError
    return parts.hostname, parts.port or DEFAULT_PORT
