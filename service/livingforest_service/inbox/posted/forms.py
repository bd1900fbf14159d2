"""A form's fields, as bytes. Werkzeug's own parser decodes them as UTF-8, which spoils a mail in another charset."""

from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from werkzeug.sansio.multipart import Data, Epilogue, Field, File, MultipartDecoder, NeedData

MOST_FIELDS = 1000  # Mailgun adds one for each header
LONGEST_NAME = 200
# Each step is short, so that it takes little memory and other threads get their turn.
STEP_BYTES = 64 * 1024


def multipart(body: bytes, boundary: str) -> dict[str, bytes]:
    """Raises ValueError if the form is broken."""
    pieces: dict[str, list[bytes]] = {}
    current: list[bytes] = []
    decoder = MultipartDecoder(boundary.encode())
    steps = (body[start : start + STEP_BYTES] for start in range(0, len(body), STEP_BYTES))
    while len(pieces) <= MOST_FIELDS:
        match decoder.next_event():
            case NeedData():
                decoder.receive_data(next(steps, None))
            case Field(name=name) | File(name=name):
                current = pieces[name] = []
            case Data(data=data):
                current.append(data)
            case Epilogue():
                break
    return {name: b"".join(value) for name, value in pieces.items()}


def urlencoded(body: bytes) -> dict[str, bytes]:
    fields, start = {}, 0
    for _ in range(MOST_FIELDS):
        end = found if (found := body.find(b"&", start)) >= 0 else len(body)
        if (equals := body.find(b"=", start, min(end, start + LONGEST_NAME))) >= 0:
            name = unquote_to_bytes(body[start:equals]).decode(errors="replace")
            fields[name] = b"".join(_unquoted(body, equals + 1, end))
        if (start := end + 1) >= len(body):
            break
    return fields


def _unquoted(body: bytes, start: int, end: int) -> Iterator[bytes]:
    while start < end:
        stop = min(start + STEP_BYTES, end)
        if stop < end and (cut_escape := body.find(b"%", stop - 2, stop)) >= 0:
            stop = cut_escape
        yield unquote_to_bytes(body[start:stop].replace(b"+", b" "))
        start = stop
