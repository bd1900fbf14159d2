"""Delivery reports: which mail of ours one is about, and what it says became of it."""

import re

from livingforest_service.inbox.reading.mime import Part, decode
from livingforest_service.model.incoming_mail import Incoming
from livingforest_service.model.undelivered import Cause, cause_of, quoted

_DAEMON = re.compile(r"\bmailer-daemon\b", re.IGNORECASE)
_STATUS_TYPES = ("message/delivery-status", "message/global-delivery-status")
_REPORT_BYTES = 16 * 1024  # the cause and the returned headers come first
_FLAGS = re.IGNORECASE | re.MULTILINE
_RETURNED_HEADER = re.compile(r"^[> ]{0,4}(?:message-id|reply-to):.*(?:\n[ \t].*)?", _FLAGS)
_START_OF_RETURNED = re.compile(r"^(?:received|return-path|from|message-id|subject):", _FLAGS)
_FIRST_CODE = re.compile(r"\b[45]\d\d[ -]|\b[45]\.\d\.\d")
_STILL_TRYING = re.compile(r"\b(?:delayed|warning (?:message )?only|will (?:be retried|retry|keep|continue))\b", _FLAGS)


def is_report(mail: Part, sender: str, envelope_sender: str | None) -> bool:
    has_no_sender = envelope_sender == "" or mail.header("Return-Path") == "<>"
    return (
        mail.parameters().get("report-type", "").lower().endswith("delivery-status")
        or bool(mail.headers("X-Failed-Recipients"))
        or bool(_DAEMON.search(sender or mail.header("From")))
        or (sender.startswith("postmaster@") and has_no_sender)
    )


def returned_headers(report: Part) -> list[str]:
    """The headers that would hold a token, from the mail that a report sends back."""
    return [header for part in _leaves(report) for header in _RETURNED_HEADER.findall(_opening(part))]


def with_findings(incoming: Incoming, report: Part, own_address: str) -> Incoming:
    parts = _leaves(report)
    fields = "\n".join(_opening(part) for part in parts if part.type in _STATUS_TYPES)[:_REPORT_BYTES]
    prose = _START_OF_RETURNED.split(_opening(parts[0]))[0] if parts and parts[0].type not in _STATUS_TYPES else ""
    # The part for people is full of general advice, so it counts only where the server's own words are missing.
    diagnosis = " ".join(_values(fields, "diagnostic-code")) or prose
    words = " ".join([diagnosis, *(status for status in _values(fields, "status") if status not in diagnosis)])
    actions = " ".join(_values(fields, "action")).lower()
    if "failed" not in actions if actions else _STILL_TRYING.search(prose):
        cause = Cause.DELAYED
    else:
        recipients = [*_values(fields, "final-recipient"), report.header("X-Failed-Recipients")]
        cause = cause_of(words, own_address, recipients[0].rpartition(";")[2].strip(" <>"))
    # Prose begins with a greeting, and comes to the point near the first code.
    code = _FIRST_CODE.search(words) if len(diagnosis) > 200 else None
    gist = quoted(words[max(code.start() - 80, 0) if code else 0 :])
    return incoming._replace(kind="bounce" if cause is Cause.DEAD else "automatic", cause=cause.value, words=gist)


def _values(fields: str, name: str) -> list[str]:
    return [" ".join(value.split()) for value in re.findall(rf"^{name}:(.*(?:\n[ \t].*)*)", fields, _FLAGS)]


def _leaves(report: Part) -> list[Part]:
    return [part for part in report.walk() if part.type.startswith(("text/", "message/"))]


def _opening(part: Part) -> str:
    return decode(part.content()[:_REPORT_BYTES], part.parameters().get("charset", ""))
