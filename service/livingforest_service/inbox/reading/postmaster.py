"""A mail to the postmaster, as text that is safe to show in a terminal."""

from livingforest_service.inbox.reading.body import body_lines, printable
from livingforest_service.inbox.reading.limits import UnreadableMail
from livingforest_service.inbox.reading.mime import Part, decode, decode_words, read_parts

LONGEST_TEXT = 16_000


def as_text(data: bytes) -> str:
    try:
        mail = Part(memoryview(data))
        read_parts(mail)
        lines = [f"{name}: {decode_words(mail.header(name))}" for name in ("From", "To", "Subject")]
        lines += ["", *body_lines(mail)]
    except UnreadableMail:
        lines = decode(data[:LONGEST_TEXT], "utf-8").splitlines()
    return "\n".join(map(printable, lines))[:LONGEST_TEXT]
