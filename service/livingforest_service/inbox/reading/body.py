"""The lines of a mail as its sender saw them, with `>` before those that are marked as quoted."""

import re

from livingforest_service.inbox.reading import limits
from livingforest_service.inbox.reading.html_lines import html_lines
from livingforest_service.inbox.reading.mime import Part, decode

LETTERS = re.compile(r"[^\W\d_]+")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Joiners stay, since emoji and some scripts need them.
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffc]")


def body_lines(mail: Part) -> list[str]:
    lines: list[str] = []
    size = tags = 0
    for part in _written_parts(mail):
        data = part.text_bytes()
        size += len(data)
        limits.check(size, limits.MOST_TEXT_BYTES, "bytes of text")
        parameters = {name: value.lower() for name, value in part.parameters().items()}
        text = decode(data, parameters.get("charset", ""))
        if part.type == "text/html":
            tags += text.count("<")
            limits.check(tags, limits.MOST_TAGS, "tags of HTML")
            lines += html_lines(text)
        elif parameters.get("format") == "flowed":
            lines += _unflowed(text, delete_space=parameters.get("delsp") == "yes")
        else:
            lines += text.splitlines()
        limits.check(len(lines), limits.MOST_LINES, "lines")
    return [" ".join(printable(line).split()) if line else "" for line in lines]


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", _INVISIBLE.sub("", text))


def _written_parts(part: Part) -> list[Part]:
    """Of two alternatives the HTML, since some programs run the lines of the other together."""
    if part.is_attachment:
        return []
    if part.type in ("text/plain", "text/html"):
        return [part]
    found = [written for written in map(_written_parts, part.children) if written]
    if part.type == "multipart/alternative":
        return max(found, key=lambda parts: any(each.type == "text/html" for each in parts), default=[])
    if part.type == "multipart/related":
        found = found[:1]
    # A picture in the middle of a text cuts it into several parts.
    return [each for parts in found for each in parts]


def _unflowed(text: str, *, delete_space: bool) -> list[str]:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    paragraphs: list[list[str]] = []
    open_depth = None
    for line in text.splitlines():
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        is_separator = content == "-- "
        if depth != open_depth or is_separator:
            paragraphs.append([">" * depth])
        flows = content.endswith(" ") and not is_separator
        paragraphs[-1].append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return ["".join(pieces) for pieces in paragraphs]
