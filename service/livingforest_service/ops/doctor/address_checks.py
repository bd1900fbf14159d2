"""The doctor's checks of FOREST_BASE_URL: it goes there as a player would, and says at which step that fails."""

import http.client
import re
import socket
import ssl
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from livingforest_service import fast_json
from livingforest_service.api.health import PROBE_HEADER
from livingforest_service.errors import SetupError
from livingforest_service.inbox.intake import new_probe_word
from livingforest_service.inbox.posted import route
from livingforest_service.ops.doctor.report import Caution, Check
from livingforest_service.settings import Settings, is_loopback
from livingforest_service.usecases.service import Service, Unavailable

ANSWER_SECONDS = 10
MOST_ANSWER_BYTES = 4096
_EXAMPLE_NAME = re.compile(r"(.+\.)?(example(\.(com|net|org))?|invalid)\.?")  # RFC 2606: never anyone's own
_GATEWAY_FAULTS = (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT)


class _Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes


def checks(settings: Settings, service: Callable[[], Service]) -> list[Check]:
    found = [Check("Address", lambda: _leads_here(settings, service))] if settings.has_own_base_url else []
    if settings.inbound_secret:
        found.append(Check("Mail route", lambda: _route_is_on(settings.base_url)))
    return found


def _leads_here(settings: Settings, service: Callable[[], Service]) -> str:
    url, word, inbox = settings.base_url, new_probe_word(), None
    with suppress(SetupError, Unavailable):  # Redis has a check of its own.
        reached = service().store.inbox
        reached.expect_probe(word)
        inbox = reached
    answer = _ask(url, "GET", "/healthz", {PROBE_HEADER: word})
    _check_health(settings, answer)
    if inbox is None:
        raise Caution(f"A Living Forest answers at {url}. To learn if it is this one, mend Redis and run this again.")
    if not inbox.has_seen_probe(word):
        raise SetupError(
            f"Another Living Forest answers at {url}, with other games than these. Point the name's DNS records and "
            "the proxy at this one, or run this with the running service's settings."
        )
    parts = urlsplit(url)
    if parts.scheme == "http" and not is_loopback(parts.hostname or ""):
        raise Caution(
            f"{url} leads here, but without TLS, so tokens and links can be read on the way. "
            "Put a proxy in front, as in docs/going-public.md, and begin FOREST_BASE_URL with https."
        )
    return f"{url} leads to this service."


def _check_health(settings: Settings, answer: _Answer) -> None:
    url, ours = settings.base_url, f"port {settings.port} of {settings.host}"
    said = None
    with suppress(ValueError):
        said = fast_json.loads(answer.body)
    match said:
        case {"detail": "ok"}:
            return
        case {"code": "unavailable"}:
            raise SetupError(f"The service at {url} cannot write to its Redis. See the checks above, and its log.")
    if answer.status in _GATEWAY_FAULTS:
        raise SetupError(
            f"A proxy answers at {url}, but gets nothing from the service (HTTP {answer.status}). "
            f"Start `forest-server up`, and have the proxy pass requests to {ours}."
        )
    if target := answer.headers["Location"]:
        raise SetupError(
            f"{url} redirects to {target[:200]}, and `forest` follows no redirect. "
            f"Set FOREST_BASE_URL to the final address, or have that server pass requests to {ours}."
        )
    raise SetupError(
        f"Another server answers at {url} (HTTP {answer.status}). "
        f"Point the name's DNS records at this machine, and have its proxy pass requests for that name to {ours}."
    )


def _route_is_on(url: str) -> str:
    """The secret is not sent, since the address may lead elsewhere."""
    try:
        answer = _ask(url, "POST", route.PATH, {})
    except SetupError:
        raise SetupError(f"Nothing answers at {url}. Start the service, and mend any fault under `Address`.") from None
    if answer.headers["WWW-Authenticate"] != route.CHALLENGE:
        raise SetupError(
            f"{url}{route.PATH} takes no mail (HTTP {answer.status}). "
            "Restart `forest-server up` or `web` with FOREST_INBOUND_SECRET, and have the proxy pass that path on."
        )
    return f"{url}{route.PATH} asks for its secret. `--mail ADDRESS` tries the provider too."


def _ask(url: str, method: str, path: str, headers: Mapping[str, str]) -> _Answer:
    parts = urlsplit(url)
    name = parts.hostname or ""
    if _EXAMPLE_NAME.fullmatch(name):
        raise SetupError(f"{name} is only an example, so it was not tried. Set FOREST_BASE_URL to your own name.")
    connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    try:
        with closing(connect(name, parts.port or connect.default_port, timeout=ANSWER_SECONDS)) as connection:
            connection.request(method, parts.path + path, headers=headers)
            response = connection.getresponse()
            return _Answer(response.status, response.headers, response.read(MOST_ANSWER_BYTES))
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise SetupError(_explained(error, url, name)) from None


def _explained(error: Exception, url: str, name: str) -> str:
    match error:
        case socket.gaierror():
            return (
                f"DNS has no address for {name}: {error.strerror}. "
                "Give it an A record with this machine's address, and allow a new record time to spread."
            )
        case ssl.SSLCertVerificationError():
            return (
                f"The certificate at {url} is refused: {error.verify_message.rstrip('.')}. Give the proxy a current "
                f"one for {name}. To trust an authority of your own, set SSL_CERT_FILE."
            )
        case ssl.SSLError():
            return (
                f"{url} takes the connection, but shows no certificate ({error.reason}). Have the proxy serve TLS "
                f"for {name}. Caddy gets a certificate once ports 80 and 443 are open, and its log says why not."
            )
        case OSError():
            return (
                f"The connection to {url} failed: {error.strerror or error}. Start the proxy, open its port in the "
                "firewall, and check that DNS names this machine. Behind a home router, try it from outside too."
            )
        case ValueError() | http.client.InvalidURL():
            return f"{url} cannot be opened. Set FOREST_BASE_URL to an address like https://forest.example.org."
    return f"Another server answers at {url}, and not in HTTP. Check the name and the port in FOREST_BASE_URL."
