"""Whose mail this is, what kind it is, and what it orders."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from email.utils import getaddresses

from livingforest_service.inbox.reading import automatic, limits, reports
from livingforest_service.inbox.reading.body import body_lines, printable
from livingforest_service.inbox.reading.mime import Part, decode_words, read_parts
from livingforest_service.inbox.reading.order_lines import read_typed
from livingforest_service.inbox.reading.quoting import typed_lines
from livingforest_service.model.incoming_mail import HELP, Incoming, token_in

RECIPIENT_HEADERS = ("To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To", "X-Envelope-To")
_TOKEN_HEADERS = (*RECIPIENT_HEADERS, "In-Reply-To")
_ADDRESS = re.compile(r"[^\s@<>]{1,64}@[^\s@<>]{1,255}")
_LONGEST_FROM = 600
_LONGEST_NAME = 100
_LONGEST_IDENTITY = 250


def read_mail(
    data: bytes,
    recipients: Sequence[str] = (),
    envelope_sender: str | None = None,
    own_address: str = "",
    *,
    is_for_help: bool = False,
) -> Incoming | None:
    """What is kept of a mail, or None if it has no token or is one of ours. Raises only UnreadableMail.

    `recipients` and `envelope_sender` are those of the SMTP envelope, where known; an empty sender marks automatic
    mail. `own_address` is the From of our mails. The token's signature is not checked here, and a mail that
    `is_for_help` needs none.
    """
    limits.check(len(data), limits.MOST_MAIL_BYTES, "bytes")
    mail = Part(memoryview(data))
    if mail.headers("X-Living-Forest"):
        return None
    name, sender = _one_address(mail.headers("From"))
    token = _first_token([*recipients, *(value for header in _TOKEN_HEADERS for value in mail.headers(header))])
    is_report = reports.is_report(mail, sender, envelope_sender)
    if is_for_help and not (token or is_report):
        token = HELP
    if not token and not is_report:
        return None
    read_parts(mail)
    if not (token := token or _first_token(reports.returned_headers(mail))):
        return None
    incoming = Incoming(_identity(mail, data), token, "automatic", sender, name)
    own_name, own_address = _one_address([own_address])
    if is_report:
        return reports.with_findings(incoming, mail, own_address)
    if automatic.is_automatic(mail, envelope_sender):
        return incoming
    typed = read_typed(typed_lines(body_lines(mail), own_name or "Living Forest", own_address), name, sender)
    return incoming._replace(
        kind="reply", orders=typed.orders, unclear=typed.unclear, language=typed.language, is_mere_no=typed.is_mere_no
    )


def _first_token(texts: Iterable[str]) -> str:
    return str(next(filter(None, map(token_in, texts)), ""))


def _identity(mail: Part, data: bytes) -> str:
    given = mail.header("Message-ID")
    if given.strip("<> ") and len(given) <= _LONGEST_IDENTITY and given.isprintable():
        return given
    # Each delivery adds its own trace headers, so only what the sender wrote is hashed.
    digest = hashlib.sha256(repr([mail.headers(name) for name in ("Message-ID", "From", "To", "Date")]).encode())
    digest.update(memoryview(data)[mail.header_bytes :])
    return digest.hexdigest()


def _one_address(headers: list[str]) -> tuple[str, str]:
    """The name and address, if there is just one."""
    if len(headers) != 1 or len(headers[0]) > _LONGEST_FROM:
        return "", ""
    try:
        found = [(name, address) for name, address in getaddresses(headers) if "@" in address]
    except RecursionError:  # comments within comments
        return "", ""
    if len(found) != 1 or not _ADDRESS.fullmatch(found[0][1]) or not found[0][1].isprintable():
        return "", ""
    return " ".join(printable(decode_words(found[0][0])).split())[:_LONGEST_NAME], found[0][1].lower()
