"""A backup file: gzipped JSON lines. A header, the entries, and last the SHA-256 of all before it.

Redis's bytes are written as Latin-1 text, which loses nothing and depends on no version of Redis.
A line over `LONGEST_PACKED_LINE` is written uncompressed, so a small file never needs much memory to read.
"""

import gzip
import os
import zlib
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import groupby
from typing import IO, Any, NamedTuple

from livingforest_service import fast_json
from livingforest_service.errors import SetupError
from livingforest_service.store import codec, formats, keys
from livingforest_service.store.codec import FORMAT

MARK = "living-forest backup"
LONGEST_HEADER = 4096
LONGEST_PACKED_LINE = 32 * 2**20  # twice what the chat of a full table can come to
_GZIP_MARK = b"\x1f\x8b"
_MOST_STRUCTURE = 20_000  # bytes of a line outside its strings: an entry has a comma for each of up to 1,000 values
_LAST_MOMENT = 2**37  # seconds, some centuries before dates run out


class Entry(NamedTuple):
    """A key's value, or a part of it: entries for one collection add up."""

    key: bytes
    type: str
    values: list[bytes]  # a string's one value; a hash's fields and values, or a sorted set's members and scores
    life_ms: int = 0  # what is left of it, or 0 if the key does not expire


class Contents(NamedTuple):
    taken: float
    accounts: int
    games: int


def write(file: IO[bytes], taken: float, entries: Iterable[Entry]) -> Contents:
    checksum, contents = sha256(), Contents(taken, 0, 0)

    def rows() -> Iterator[Any]:
        nonlocal contents
        yield {"kind": MARK, "format": FORMAT, "taken": taken}
        for entry in entries:
            values = [value.decode("latin-1") for value in entry.values]
            yield [entry.key.decode("latin-1"), entry.type, values, entry.life_ms]
            contents = _with(contents, entry)
        yield {"sha256": checksum.hexdigest()}

    lines = (fast_json.dumps(row) + b"\n" for row in rows())
    for is_long, run in groupby(lines, key=lambda line: len(line) > LONGEST_PACKED_LINE):
        with gzip.GzipFile("", "wb", 0 if is_long else 4, file) as packed:  # gzip files that are joined read as one
            for line in run:
                checksum.update(line)
                packed.write(line)
    return contents


def read_start(stream: IO[bytes]) -> bytes:
    """Its first bytes, if a backup could begin so. Some other stream may have no end."""
    if (start := stream.read(len(_GZIP_MARK))) != _GZIP_MARK:
        raise _not_a_backup()
    return start


def check(file: IO[bytes]) -> tuple[Contents, bytes | None]:
    """Read the whole file, and give what it holds and its secret."""
    file.seek(0)
    contents, secret = Contents(_header(gzip.GzipFile(fileobj=file, mode="rb"))[0], 0, 0), None
    for entry in read(file):
        contents = _with(contents, entry)
        if entry.key == keys.SECRET().encode():
            secret = entry.values[0]
    return contents, secret


def read(file: IO[bytes]) -> Iterator[Entry]:
    """The entries. Damage may show only after the last, so `check` first."""
    longest = max(file.seek(0, os.SEEK_END), LONGEST_PACKED_LINE)
    file.seek(0)
    packed = gzip.GzipFile(fileobj=file, mode="rb")
    checksum = sha256(_header(packed)[1])
    try:
        while line := packed.readline(longest + 1):
            if len(line) > longest:
                raise _too_long("one of its lines", LONGEST_PACKED_LINE)
            if _has_too_many_values(line):
                break
            match fast_json.loads(line):
                case [str(key), str(kind), [_, *_] as values, int(life_ms)] if key.startswith(keys.PREFIX):
                    yield _checked(key, kind, [value.encode("latin-1") for value in values], life_ms)
                case {"sha256": found} if found == checksum.hexdigest() and not packed.read(1):
                    return
                case _:
                    break
            checksum.update(line)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, AttributeError):
        pass
    raise _damaged()


def _has_too_many_values(line: bytes) -> bool:
    """Small ones would take 25 times the line's size once read."""
    if len(line) <= _MOST_STRUCTURE:
        return False
    between_quotes = line.replace(rb"\\", b"").replace(rb"\"", b"").split(b'"', 2 * _MOST_STRUCTURE)
    return sum(map(len, between_quotes[::2])) > _MOST_STRUCTURE


def _checked(key: str, kind: str, values: list[bytes], life_ms: int) -> Entry:
    """Refuses what the service could not read once it was restored."""
    if any(map(codec.inflates_too_far, values)) and keys.family_of(key):  # a later release has its own limits
        raise _too_long(f"the value of {key[:80]!r}", codec.MOST_INFLATED_BYTES)
    if key == keys.FORMAT():
        formats.refuse_if_newer("The backup", int(values[0]))
    return Entry(key.encode("latin-1"), kind, values, life_ms)


def _header(packed: gzip.GzipFile) -> tuple[float, bytes]:
    try:
        line = packed.readline(LONGEST_HEADER)
        header = fast_json.loads(line)
    except (EOFError, zlib.error):
        raise _damaged() from None
    except (gzip.BadGzipFile, ValueError):
        header = None
    match header:
        case {"kind": str(kind), "format": int(found)} if kind == MARK:
            formats.refuse_if_newer("The backup", found)
            if isinstance(header.get("taken"), int | float) and 0 <= header["taken"] < _LAST_MOMENT:
                return header["taken"], line
    raise _not_a_backup()


def _not_a_backup() -> SetupError:
    return SetupError("That is not a backup. Give a file just as `forest-server backup` wrote it.")


def _too_long(what: str, most_bytes: int) -> SetupError:
    return SetupError(
        f"The backup is damaged: {what} unpacks to over {most_bytes // 2**20} MB. "
        "Nothing was restored. Use another copy."
    )


def _damaged() -> SetupError:
    return SetupError("The backup is cut short or damaged, so nothing was restored. Use another copy.")


def _with(contents: Contents, entry: Entry) -> Contents:
    is_account, is_game = (entry.key.startswith(family.prefix.encode()) for family in (keys.USER, keys.TABLE))
    return Contents(contents.taken, contents.accounts + is_account, contents.games + is_game)
