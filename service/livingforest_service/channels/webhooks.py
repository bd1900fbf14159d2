"""Posting a notice to a player's webhook. The URL is theirs, so where it leads is checked on every try."""

import hmac
import http.client
import ipaddress
import socket
import ssl
from contextlib import closing, suppress
from typing import Any
from urllib.parse import urlsplit

from livingforest_service import fast_json
from livingforest_service.channels.time_limit import cut_off_after

TIMEOUT_SECONDS = 5
TOTAL_SECONDS = 10
_TRANSLATED = ipaddress.ip_network("64:ff9b::/96")  # NAT64, which stands for any IPv4 address


class NotPosted(Exception):
    """The notice did not arrive, and may on a later try."""


class Refused(NotPosted):
    """Another try would fare no better."""


def body_for(kind: str, text: str, facts: dict[str, Any]) -> bytes:
    """The text holds players' names, so each format is told not to read markup or mentions in it."""
    if kind == "slack":
        escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return fast_json.dumps({"text": escaped, "mrkdwn": False})
    if kind == "discord":
        escaped = "".join(f"\\{c}" if c in "\\*_~`|<>[]#" else c for c in text)
        return fast_json.dumps({"content": escaped, "allowed_mentions": {"parse": []}})
    return fast_json.dumps(facts | {"text": text})


def signed_headers(secret: str, notice_id: str, now: float, body: bytes) -> dict[str, str]:
    signature = hmac.new(secret.encode(), b"%d.%b" % (now, body), "sha256").hexdigest()
    return {"Forest-Id": notice_id, "Forest-Timestamp": str(int(now)), "Forest-Signature": f"sha256={signature}"}


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in _TRANSLATED else ip)
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or getattr(ip, "is_site_local", False))


def post(url: str, body: bytes, headers: dict[str, str], *, allow_private: bool) -> None:
    """Follows no redirect, and connects to the very address that it checked."""
    try:
        status = _post(url, body, headers, allow_private)
    except (ValueError, http.client.InvalidURL):
        raise Refused("its URL or certificate is not valid") from None
    except (OSError, http.client.HTTPException) as error:
        raise NotPosted(type(error).__name__) from None  # the error's text could quote the URL, which is a secret
    if status >= 300:
        raise (NotPosted if status >= 500 or status in (408, 429) else Refused)(f"it answered {status}")


def _post(url: str, body: bytes, headers: dict[str, str], allow_private: bool) -> int:
    parts = urlsplit(url)
    host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not (allow_private or all(map(is_public, addresses))):
        raise Refused("its address is private, which FOREST_WEBHOOK_PRIVATE does not allow")
    with (
        closing(_connect(addresses, port)) as plain,
        closing(plain.dup()) as handle,
        cut_off_after(TOTAL_SECONDS, lambda: handle),
        closing(http.client.HTTPConnection(host, port)) as connection,
    ):
        is_tls = parts.scheme == "https"
        connection.sock = ssl.create_default_context().wrap_socket(plain, server_hostname=host) if is_tls else plain
        target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        own = {"Host": parts.netloc, "Content-Type": "application/json", "User-Agent": "living-forest"}
        connection.request("POST", target, body, own | headers)
        return connection.getresponse().status


def _connect(addresses: list[str], port: int) -> socket.socket:
    *others, last = addresses[:3]
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, port), TIMEOUT_SECONDS)
    return socket.create_connection((last, port), TIMEOUT_SECONDS)
