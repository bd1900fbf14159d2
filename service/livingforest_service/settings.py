"""The host's settings, read from the environment and checked once."""

import ipaddress
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parseaddr
from pathlib import Path
from urllib.parse import unquote, urlsplit

import platformdirs

from livingforest_service.errors import SetupError

SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
IMAP_PORTS = {"imap": 143, "imap+starttls": 143, "imaps": 993}
LONGEST_LOCAL_PART = 64
LONGEST_REPLY_TOKEN = 36
SHORTEST_INBOUND_SECRET = 16
DEFAULT_SENDER = "Living Forest <forest@localhost>"


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    user: str | None
    password: str | None = field(repr=False)


@dataclass(frozen=True)
class CertificateFiles:
    chain: Path
    key: Path


@dataclass(frozen=True)
class Settings:
    redis_url: str | None = field(repr=False)
    redis_replicas: int
    web_connections: int  # to Redis, of each web process
    data_dir: Path
    host: str
    port: int
    base_url: str
    web_concurrency: int
    secret: str | None = field(repr=False)
    open_signup: bool
    smtp: MailServer | None
    mail_from: str
    mail_delay: float
    review_wait: float
    rate_limits: bool
    private_webhooks: bool
    metrics_token: str | None = field(repr=False)
    open_metrics: bool
    log_format: str
    log_level: str
    inbound_host: str
    inbound_port: int | None
    inbound_certificate: CertificateFiles | None
    inbound_secret: str | None = field(repr=False)  # of the route that providers post mail to
    imap: MailServer | None
    imap_folder: str
    reply_to: str | None  # with {token} where the token goes; None if no replies can arrive

    @property
    def maildir(self) -> Path:
        return self.data_dir / "mail"

    @property
    def mails_can_link(self) -> bool:
        """Not if links lead to loopback while mail leaves through another machine, and so is read on others."""
        is_relayed = self.smtp is not None and not is_loopback(self.smtp.host)
        return not (is_relayed and is_loopback(urlsplit(self.base_url).hostname or ""))

    @property
    def has_own_base_url(self) -> bool:
        """Whether players come by another address than the one that we listen on."""
        return self.base_url != _direct_url(self.host, self.port)

    @property
    def needs_inbox(self) -> bool:
        """Mail that a provider posts is taken by `web`."""
        return bool(self.imap or self.inbound_port)

    @property
    def help_address(self) -> str | None:
        """Where someone with no mail to reply to can write. A shared mailbox's plain address is not ours."""
        if self.reply_to and ("{token}" in self.reply_to or self.inbound_port or self.inbound_secret):
            return self.reply_to.replace("{token}", "help")
        return None

    @classmethod
    def from_env(cls, environ: Mapping[str, str] = os.environ) -> "Settings":
        # Hosting panels often set a variable to the empty string where they mean to unset it.
        env = {name: value.strip() for name, value in environ.items() if value.strip()}
        host = env.get("FOREST_HOST", "127.0.0.1")
        port = _whole_number(env, "PORT", 8000, most=65535)
        base_url = _base_url(env, host, port)
        # Behind a proxy the service binds loopback and is public all the same.
        private = is_loopback(host) and is_loopback(urlsplit(base_url).hostname or "")
        signup = _choice(env, "FOREST_SIGNUP", ("open", "invited") if private else ("invited", "open"))
        smtp = _mail_server(env, "FOREST_SMTP_URL", SMTP_PORTS)
        imap = _mailbox(env)
        inbound_port = _inbound_port(env, port)
        inbound_secret = _inbound_secret(env)
        mail_from = _sender(env, smtp)
        return cls(
            redis_url=env.get("REDIS_URL"),
            redis_replicas=_replicas(env),
            web_connections=_whole_number(env, "FOREST_WEB_REDIS_CONNECTIONS", 4, least=3, most=100),
            data_dir=Path(env.get("FOREST_DATA") or platformdirs.user_data_dir("living-forest")).expanduser().resolve(),
            host=host,
            port=port,
            base_url=base_url,
            web_concurrency=_whole_number(env, "WEB_CONCURRENCY", 1, most=256),
            secret=env.get("FOREST_SECRET"),
            open_signup=signup == "open",
            smtp=smtp,
            mail_from=mail_from,
            inbound_host=env.get("FOREST_INBOUND_HOST", host),
            inbound_port=inbound_port,
            inbound_certificate=_inbound_certificate(env),
            inbound_secret=inbound_secret,
            imap=imap,
            imap_folder=unquote(urlsplit(env.get("FOREST_IMAP_URL", "")).path.strip("/")) or "INBOX",
            reply_to=_reply_to(env, mail_from) if imap or inbound_port or inbound_secret else None,
            mail_delay=_seconds(env, "FOREST_MAIL_DELAY", 60),
            review_wait=_seconds(env, "FOREST_REVIEW_WAIT", 25),
            private_webhooks=_choice(env, "FOREST_WEBHOOK_PRIVATE", ("off", "on")) == "on",
            metrics_token=env.get("FOREST_METRICS_TOKEN"),
            open_metrics=private and "FOREST_METRICS_TOKEN" not in env,
            log_format=_choice(env, "FOREST_LOG_FORMAT", ("auto", "json", "text")),
            log_level=_choice(env, "FOREST_LOG_LEVEL", ("warning", "info", "debug")),
            rate_limits=_choice(env, "FOREST_RATE_LIMITS", ("on", "off")) == "on",
        )


def is_setting(variable: str) -> bool:
    return variable.startswith("FOREST_") or variable in ("REDIS_URL", "PORT", "WEB_CONCURRENCY")


def reachable_host(host: str) -> str:
    """The address at which this machine reaches a server bound to `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def domain_of(address: str) -> str:
    """Of a mail address, with or without a name before it."""
    return parseaddr(address)[1].rpartition("@")[2]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _choice(env: Mapping[str, str], name: str, choices: tuple[str, ...]) -> str:
    """The first choice is the default."""
    value = env.get(name, choices[0]).lower()
    if value not in choices:
        raise SetupError(f"{name} is {value!r}, and must be {' or '.join(choices)}.")
    return value


def _whole_number(env: Mapping[str, str], name: str, default: int, *, least: int = 1, most: int) -> int:
    value = env.get(name, str(default))
    if not (value.isdecimal() and len(value) < 10 and least <= int(value) <= most):
        raise SetupError(f"{name} is {value!r}, and must be a whole number from {least} to {most}.")
    return int(value)


def _replicas(env: Mapping[str, str]) -> int:
    replicas = _whole_number(env, "FOREST_REDIS_REPLICAS", 0, least=0, most=16)
    if replicas and "REDIS_URL" not in env:
        raise SetupError("FOREST_REDIS_REPLICAS needs a REDIS_URL: the Redis that `up` runs has no replicas.")
    return replicas


def _seconds(env: Mapping[str, str], name: str, default: float) -> float:
    try:
        seconds = float(env.get(name, default))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise SetupError(f"{name} is {env[name]!r}, and must be a number of seconds, 0 or more.")
    return seconds


def _direct_url(host: str, port: int) -> str:
    reachable = reachable_host(host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def _base_url(env: Mapping[str, str], host: str, port: int) -> str:
    url = env.get("FOREST_BASE_URL", _direct_url(host, port))
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname)
    except ValueError:
        usable = False
    if not usable:
        raise SetupError(f"FOREST_BASE_URL is {url!r}, and must look like https://forest.example.org.")
    return url.rstrip("/")


def _mail_server(env: Mapping[str, str], name: str, ports: Mapping[str, int]) -> MailServer | None:
    if name not in env:
        return None
    # The value is never echoed, since it may hold a password.
    complaint = SetupError(
        f"{name} must look like SCHEME://USER:PASSWORD@HOST:PORT, where SCHEME is one of {', '.join(ports)}. "
        "Percent-encode any / ? # or @ in the user and password."
    )
    try:
        parts = urlsplit(env[name])
        port = parts.port
    except ValueError:
        raise complaint from None
    if parts.scheme not in ports or not parts.hostname:
        raise complaint
    user, password = (unquote(part) if part else None for part in (parts.username, parts.password))
    return MailServer(parts.scheme, parts.hostname, port or ports[parts.scheme], user, password)


def _mailbox(env: Mapping[str, str]) -> MailServer | None:
    server = _mail_server(env, "FOREST_IMAP_URL", IMAP_PORTS)
    if server and not (server.user and server.password):
        raise SetupError(
            "FOREST_IMAP_URL needs a user and a password, as in imaps://USER:PASSWORD@HOST. "
            "Percent-encode any / ? # or @ in them."
        )
    if server and (server.scheme, server.port) == ("imap+starttls", IMAP_PORTS["imaps"]):
        raise SetupError(f"FOREST_IMAP_URL names port {server.port}, which goes with imaps://.")
    return server


def _inbound_port(env: Mapping[str, str], web_port: int) -> int | None:
    if "FOREST_INBOUND_PORT" not in env:
        return None
    port = _whole_number(env, "FOREST_INBOUND_PORT", 0, most=65535)
    if port == web_port:
        raise SetupError(f"FOREST_INBOUND_PORT and PORT are both {port}. Give each its own.")
    return port


def _inbound_certificate(env: Mapping[str, str]) -> CertificateFiles | None:
    if not (chain := env.get("FOREST_INBOUND_CERT")):
        if "FOREST_INBOUND_KEY" in env:
            raise SetupError("FOREST_INBOUND_KEY needs FOREST_INBOUND_CERT. Set that to the certificate's file.")
        return None
    if "FOREST_INBOUND_PORT" not in env:
        raise SetupError("FOREST_INBOUND_CERT is for the SMTP listener, which is off. Set FOREST_INBOUND_PORT too.")
    # Links are left unresolved, since a renewal may point them at new files.
    return CertificateFiles(Path(chain).expanduser(), Path(env.get("FOREST_INBOUND_KEY", chain)).expanduser())


def _inbound_secret(env: Mapping[str, str]) -> str | None:
    secret = env.get("FOREST_INBOUND_SECRET")
    if secret and not re.fullmatch(rf"[\w.~-]{{{SHORTEST_INBOUND_SECRET},}}", secret, re.ASCII):
        raise SetupError(
            f"FOREST_INBOUND_SECRET goes into a URL, and must be {SHORTEST_INBOUND_SECRET} or more letters, digits "
            "or - . _ ~. Make one with: openssl rand -hex 24"
        )
    return secret


def _sender(env: Mapping[str, str], smtp: MailServer | None) -> str:
    login = smtp.user if smtp and smtp.user and "@" in smtp.user else None
    sender = env.get("FOREST_MAIL_FROM", login or DEFAULT_SENDER)
    if "@" not in parseaddr(sender)[1] or not sender.isprintable():
        raise SetupError(f"FOREST_MAIL_FROM is {sender!r}, and must be an address such as forest@example.org.")
    return sender


def _reply_to(env: Mapping[str, str], mail_from: str) -> str:
    local, _, domain = parseaddr(mail_from)[1].rpartition("@")
    pattern = env.get("FOREST_REPLY_TO", f"{local}+{{token}}@{domain}")
    example = pattern.replace("{token}", "x" * LONGEST_REPLY_TOKEN)
    if not re.fullmatch(rf"[\w.+=-]{{1,{LONGEST_LOCAL_PART}}}@[\w.-]+", example, re.ASCII):
        raise SetupError(
            f"Replies would go to {pattern!r}. Set FOREST_REPLY_TO to an address such as forest+{{token}}@example.org, "
            f"with at most {LONGEST_LOCAL_PART - LONGEST_REPLY_TOKEN} other characters before the @."
        )
    return pattern
