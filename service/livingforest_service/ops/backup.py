"""`backup` and `restore`, and their files. `-` is stdout or stdin."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from livingforest_service.errors import SetupError
from livingforest_service.model.times import rfc3339
from livingforest_service.settings import Settings
from livingforest_service.store import formats
from livingforest_service.store.backup import archive, restoring
from livingforest_service.store.backup.taking import Taking
from livingforest_service.store.client import Client
from livingforest_service.usecases.service import Service


def back_up(service: Service, redis: Client, name: str) -> str:
    """Returns what to tell the host."""
    try:
        with _written_whole(name) as file:
            entries = Taking(redis, service.store.tables).entries(service.settings.secret)
            contents = archive.write(file, service.now(), entries)
    except OSError as error:
        raise SetupError(f"Cannot write the backup to {name!r}: {error.strerror}.") from None
    return f"Backed up {_counts(contents)}. The backup holds the service's secret, so keep it private."


@contextmanager
def checked(settings: Settings, name: str) -> Iterator[tuple[IO[bytes], archive.Contents]]:
    """A private copy of a backup that is whole and fits the settings. It needs no Redis."""
    if name == "-" and sys.stdin.isatty():
        raise SetupError("With -, the backup must come on stdin: forest-server restore - < FILE")
    with tempfile.TemporaryFile() as file:
        try:
            with open(0 if name == "-" else name, "rb", closefd=name != "-") as source:
                file.write(archive.read_start(source))
                shutil.copyfileobj(source, file)
        except OSError as error:
            raise SetupError(f"Cannot read {name!r}: {error.strerror}.") from None
        contents, secret = archive.check(file)
        if settings.secret and secret and settings.secret.encode() != secret:
            raise SetupError(
                "FOREST_SECRET is not the backup's secret, so the reply addresses and links in earlier mails would "
                "stop working. Nothing was restored. Unset FOREST_SECRET, here and for the service, to adopt the "
                "backup's secret, or set it to its old value. To change the secret on purpose, unset it only here."
            )
        yield file, contents


def restore(redis: Client, file: IO[bytes], contents: archive.Contents) -> str:
    """Returns what to tell the host."""
    restoring.restore(redis, archive.read(file))
    formats.adopt(redis)
    return (
        f"Restored {_counts(contents)}, as of {rfc3339(contents.taken)}. Deadlines move by the time since then. "
        "If anyone has moved since, run `forest-server remind`."
    )


def _counts(contents: archive.Contents) -> str:
    counts = {"account": contents.accounts, "game": contents.games}
    return " and ".join(f"{count:,} {what}{'' if count == 1 else 's'}" for what, count in counts.items())


@contextmanager
def _written_whole(name: str) -> Iterator[IO[bytes]]:
    """A file is replaced only by a whole backup that has reached the disk, and is for its owner alone."""
    if name == "-" or (os.path.exists(name) and not os.path.isfile(name)):
        with open(1 if name == "-" else name, "wb", closefd=name != "-") as stream:
            if stream.isatty():
                raise SetupError("A backup is not text. Name a file, or pipe it on: forest-server backup - | ...")
            yield stream
        return
    path = Path(name).resolve()
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".backup-")
    try:
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
        with suppress(OSError):  # Some file systems cannot sync a folder.
            os.fsync(folder := os.open(path.parent, os.O_RDONLY))
            os.close(folder)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
