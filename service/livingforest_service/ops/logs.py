"""Logs on stderr, as JSON lines or plain text, and without secrets.

Our own messages name no secret. Those of libraries and other servers may, so every line is also scrubbed.
"""

import json
import logging
import re
import sys
import time
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

from livingforest_service.settings import Settings

HIDDEN = "[hidden]"
SHORTEST_PASSWORD = 4  # A shorter one is in too many ordinary words.
_SECRET_SHAPES = (
    r"forest_[0-9a-f]{40}",  # an API token
    r"[0-9a-f]{40,}",  # a seed, the service's secret or a webhook's
    r"(?<=\d[adx]-)[a-z2-7]{16}",  # a reply token's signature
    r"\bme-[a-z0-9]{3,12}-[a-z2-7]{16}",  # an account's reply token
    r"(?<=/join/)[\w-]+",  # a table's link
    r"\.?[\w-]{16,}\.[\w-]{27}(?![\w-])",  # a signed link
    r"(?<=://)[^\s'\"<>]+",  # any URL
    r"(?<=\bcode/)\w+",  # the nonce behind a sign-in code
)


def set_up(process: str, settings: Settings) -> None:
    as_json = settings.log_format == "json" or (settings.log_format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(process, settings, as_json=as_json))
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    # Only ours: at lower levels, libraries log whole mails and passwords.
    logging.getLogger("livingforest_service").setLevel(settings.log_level.upper())


def adopt_gunicorn() -> None:
    logging.getLogger("gunicorn.error").addFilter(_to_our_handler)


def _to_our_handler(record: logging.LogRecord) -> bool:
    """gunicorn resets its logger's handlers as it starts, but not its filters."""
    for opening in ("Error handling request", "Invalid request"):  # These go on to quote a path or a header.
        if str(record.msg).startswith(opening):
            record.msg, record.args = opening, ()
    logging.getLogger().handle(record)
    return False


class Formatter(logging.Formatter):
    """Fields given as `extra={"facts": {...}}` join the line."""

    def __init__(self, process: str, settings: Settings, *, as_json: bool) -> None:
        super().__init__()
        self._process = process
        self._as_json = as_json
        in_url = re.search(r"://[^:/@]*:(.+)@|[?&]password=([^&]+)", settings.redis_url or "")
        known = [settings.secret, settings.metrics_token, settings.inbound_secret]
        known += [in_url and unquote(in_url[1] or in_url[2])]
        known += [server.password for server in (settings.smtp, settings.imap) if server]
        exact = [re.escape(word) for word in known if word and len(word) >= SHORTEST_PASSWORD]
        self._secrets = re.compile("|".join([*exact, *_SECRET_SHAPES]), re.IGNORECASE)

    def format(self, record: logging.LogRecord) -> str:
        message = self._scrubbed(record.getMessage())
        facts = {name: self._scrubbed(fact) for name, fact in getattr(record, "facts", {}).items()}
        error = record.exc_info and self._scrubbed(self.formatException(record.exc_info))
        if self._as_json:
            moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
            line = {"time": moment, "level": record.levelname.lower(), "process": self._process, "pid": record.process}
            return json.dumps(line | {"message": message} | facts | ({"error": error} if error else {}))
        moment = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(record.created))
        text = " ".join([f"{moment} {self._process}: {message}", *(f"{name}={fact}" for name, fact in facts.items())])
        lines = f"{text}\n{error or ''}".rstrip().split("\n")
        return "\n  ".join("".join(filter(str.isprintable, line)) for line in lines)

    def _scrubbed(self, fact: Any) -> Any:
        return self._secrets.sub(HIDDEN, fact) if isinstance(fact, str) else fact
