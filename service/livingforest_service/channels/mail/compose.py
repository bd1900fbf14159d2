"""A letter as a mail message."""

import re
import string
from dataclasses import replace
from datetime import UTC, datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from typing import NamedTuple
from urllib.parse import quote

from livingforest_engine.language import speaking
from livingforest_engine.text.names import plain
from livingforest_service.channels.mail.layout import as_html, as_text
from livingforest_service.letters.parts import Letter, Link, Part
from livingforest_service.letters.translation import _
from livingforest_service.settings import domain_of

# Folding would turn a long id or URL into encoded words, so those are set raw and never refolded.
_POLICY = policy.default.clone(cte_type="7bit", refold_source="none")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")


class Headers(NamedTuple):
    sender: str
    to: str
    message_id: str  # with its angle brackets
    now: float
    reply_to: str | None = None
    game: str | None = None  # or a season, for the thread and List-Id
    unsubscribe_url: str | None = None
    is_answer: bool = False
    in_reply_to: str | None = None  # the Message-ID of the reply that this answers


def compose(letter: Letter, headers: Headers) -> EmailMessage:
    message = EmailMessage(_POLICY)
    sender = parseaddr(headers.sender)[1]
    message["From"] = headers.sender
    # A header would decode "=?...?=" in a player's name.
    subject = plain(letter.subject).replace("=?", "= ?")
    if subject.isascii():
        message.set_raw("Subject", subject)  # folding may move it whole to the next line, and so begin it with a space
    else:
        message["Subject"] = subject
    message["Date"] = format_datetime(datetime.fromtimestamp(headers.now, UTC))
    for name, value in _verbatim(headers, domain_of(headers.sender)).items():
        if value:
            message.set_raw(name, plain(value))
    parts = [part for part in letter.parts if part.items]
    if headers.unsubscribe_url:
        with speaking(letter.language):
            parts.append(Part("", [Link(_("Stop these mails"), headers.unsubscribe_url)]))
    letter, address = replace(letter, parts=parts), headers.reply_to or sender
    message.set_content(as_text(letter, address), cte="quoted-printable")
    message.add_alternative(as_html(letter, address), subtype="html", cte="quoted-printable")
    if sheet := letter.sheet:
        content = sheet.text.encode("utf-8-sig")  # Excel takes UTF-8 only after a BOM
        message.add_attachment(content, "text", "csv", filename=sheet.name, params={"charset": "utf-8"})
    message["Content-Language"] = letter.language
    return message


def _verbatim(headers: Headers, domain: str) -> dict[str, str | None]:
    root = headers.game and f"<game.{headers.game}@{domain}>"
    parent = headers.in_reply_to if _MESSAGE_ID.fullmatch(headers.in_reply_to or "") else None  # a stranger wrote it
    url = headers.unsubscribe_url and quote(headers.unsubscribe_url, safe=re.sub('[<>"]', "", string.punctuation))
    return {
        "To": headers.to,
        "Reply-To": headers.reply_to,
        "Message-ID": headers.message_id,
        "In-Reply-To": parent or root,
        "References": " ".join(filter(None, (root, parent))),
        "Auto-Submitted": "auto-replied" if headers.is_answer else "auto-generated",
        "X-Auto-Response-Suppress": "All",
        "X-Living-Forest": "1",
        "List-Id": headers.game and f"Living Forest <{headers.game}.living-forest.{domain}>",
        "List-Unsubscribe": url and f"<{url}>",
        # RFC 8058 allows one click only over https.
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click" if url and url.lower().startswith("https:") else None,
    }
