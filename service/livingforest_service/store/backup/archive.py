"""A backup file: gzipped JSON lines. A header, the entries, and last the SHA-256 of all before it.

Redis's bytes are written as Latin-1 text, which loses nothing and depends on no version of Redis.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import IO, Any, NamedTuple

from livingforest_service import fast_json
from livingforest_service.errors import SetupError
from livingforest_service.store import formats, keys
from livingforest_service.store.codec import FORMAT

MARK = "living-forest backup"
LONGEST_HEADER = 4096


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
    with gzip.GzipFile("", "wb", 4, file) as packed:

        def put(row: Any) -> None:
            line = fast_json.dumps(row) + b"\n"
            checksum.update(line)
            packed.write(line)

        put({"kind": MARK, "format": FORMAT, "taken": taken})
        for entry in entries:
            values = [value.decode("latin-1") for value in entry.values]
            put([entry.key.decode("latin-1"), entry.type, values, entry.life_ms])
            contents = _with(contents, entry)
        put({"sha256": checksum.hexdigest()})
    return contents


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
    file.seek(0)
    packed = gzip.GzipFile(fileobj=file, mode="rb")
    checksum = sha256(_header(packed)[1])
    try:
        for line in packed:
            match fast_json.loads(line):
                case [str(key), str(kind), [_, *_] as values, int(life_ms)] if key.startswith(keys.PREFIX):
                    yield Entry(key.encode("latin-1"), kind, [value.encode("latin-1") for value in values], life_ms)
                case {"sha256": found} if found == checksum.hexdigest() and not packed.read(1):
                    return
                case _:
                    break
            checksum.update(line)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, AttributeError):
        pass
    raise _damaged()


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
            if isinstance(header.get("taken"), int | float):
                return header["taken"], line
    raise SetupError("That is not a backup. Give a file just as `forest-server backup` wrote it.")


def _damaged() -> SetupError:
    return SetupError("The backup is cut short or damaged, so nothing was restored. Use another copy.")


def _with(contents: Contents, entry: Entry) -> Contents:
    is_account, is_game = (entry.key.startswith(family.prefix.encode()) for family in (keys.USER, keys.TABLE))
    return Contents(contents.taken, contents.accounts + is_account, contents.games + is_game)
