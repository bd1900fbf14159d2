"""What becomes of a mail, whichever way it came."""

import re
from collections.abc import Sequence
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parseaddr
from typing import NamedTuple

from livingforest_service import tokens
from livingforest_service.inbox.reading import read_mail
from livingforest_service.inbox.reading.mail import RECIPIENT_HEADERS
from livingforest_service.model.incoming_mail import HELP, Incoming, token_in
from livingforest_service.settings import Settings, domain_of
from livingforest_service.usecases import mailbox, mailed_orders
from livingforest_service.usecases.service import Service

MOST_HEADER_BYTES = 256 * 1024
_PROBE = re.compile(r"forest-probe-[a-z0-9]{16}")
_MAIL_SYSTEM = re.compile(r"mailer-daemon|postmaster", re.IGNORECASE)


class Reading(NamedTuple):
    probe_word: str | None
    incoming: Incoming | None


def take(service: Service, data: bytes, recipients: Sequence[str] = (), envelope_sender: str | None = None) -> bool:
    """Whether the mail is ours, and so is in Redis by now. Raises UnreadableMail, or Unavailable if Redis is away."""
    return keep(service, read(service.settings, data, recipients, envelope_sender))


def read(settings: Settings, data: bytes, recipients: Sequence[str], envelope_sender: str | None) -> Reading:
    """The half of `take` that computes, and does no I/O."""
    headers = _headers(data)
    incoming = read_mail(
        data, recipients, envelope_sender, settings.mail_from, is_for_help=_is_for_help(settings, headers, recipients)
    )
    return Reading(_probe_word(headers), incoming)


def keep(service: Service, reading: Reading) -> bool:
    """The half of `take` that talks to Redis."""
    if reading.probe_word and mailbox.is_expected_probe(service, reading.probe_word):
        return True
    return reading.incoming is not None and mailed_orders.accept(service, reading.incoming)


def own_domains(settings: Settings) -> set[str]:
    return {domain_of(address).lower() for address in (settings.reply_to, settings.mail_from) if address}


def is_postmaster(settings: Settings, address: str) -> bool:
    """RFC 5321 4.5.1: in any case, and with no domain or any of ours."""
    local, at, domain = address.lower().partition("@")
    return local == "postmaster" and (not at or domain in own_domains(settings))


def may_be_ours(settings: Settings, head: bytes) -> bool:
    """Whether these headers give a reason to read the rest. A bounce has our token only in the mail that it returns."""
    headers = _headers(head)
    return bool(
        token_in(head.decode("latin-1"))
        or _probe_word(headers)
        or _may_be_bounce(headers)
        or _is_for_help(settings, headers)
    )


def new_probe_word() -> str:
    """Marks the doctor's probe. It goes in the Message-ID, and where a token would go in the address."""
    return f"forest-probe-{tokens.new_id(16)}"


def _headers(data: bytes) -> Message:
    return BytesHeaderParser().parsebytes(re.split(rb"\n\r?\n", data[:MOST_HEADER_BYTES], maxsplit=1)[0])


def _is_for_help(settings: Settings, headers: Message, recipients: Sequence[str] = ()) -> bool:
    """A mailbox gives no `recipients`, and its plain address may be somebody else's."""
    pattern = (settings.reply_to or "").lower()
    if recipients:
        plain = {re.sub(r"\W?\{token\}", "", pattern), parseaddr(settings.mail_from)[1].lower()}
        return any(address.lower() in {pattern.replace("{token}", HELP), *plain} for address in recipients)
    named = " ".join(str(value) for name in RECIPIENT_HEADERS for value in headers.get_all(name, ()))
    return "{token}" in pattern and pattern.replace("{token}", HELP) in re.split(r"[\s<>,;]+", named.lower())


def _probe_word(headers: Message) -> str | None:
    # No other header will do: the bounce of a probe names it too.
    found = _PROBE.search(f"{headers['To']} {headers['Message-ID']}".lower())
    return found[0] if found else None


def _may_be_bounce(headers: Message) -> bool:
    return (
        headers.get_content_type() == "multipart/report"
        or "X-Failed-Recipients" in headers
        or str(headers["Return-Path"]).strip() == "<>"
        or bool(_MAIL_SYSTEM.search(str(headers["From"])))
    )
