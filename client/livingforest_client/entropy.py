"""What this machine sent and was promised when each game was set up, kept so that `forest verify` can check it."""

import os
from contextlib import suppress
from typing import NamedTuple

from livingforest_client import config
from livingforest_client.shapes import Json
from livingforest_engine.view import View

MOST_BYTES = 128 * 1024  # Over 1,000 games. A full file is kept for one more filling, as the older one.


class Promise(NamedTuple):
    game: str
    seed_hash: str
    entropy: str


def keep(view: View, entropy: str) -> None:
    """A machine with nowhere to write can still play, and `verify` then says that it has nothing to check."""
    newer, older = _files()
    with suppress(OSError, KeyError):
        line = f"{view['id']} {view['seed_hash']} {entropy}\n"
        os.makedirs(os.path.dirname(newer), mode=0o700, exist_ok=True)
        if os.path.exists(newer) and os.path.getsize(newer) > MOST_BYTES:
            os.replace(newer, older)
        # One appending write, so that commands which run at once lose no line.
        with open(newer, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(line)


def kept_for(record: Json) -> list[Promise]:
    """There are several if several accounts joined from here."""
    promises = []
    for path in _files():
        with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            promises += [Promise(*words) for line in file if line.endswith("\n") and len(words := line.split()) == 3]
    return [kept for kept in promises if kept.game == record.get("id") or kept.seed_hash == record.get("seed_hash")]


def _files() -> tuple[str, str]:
    stem = os.path.splitext(os.path.abspath(config.location()))[0]
    return f"{stem}.entropy", f"{stem}.entropy.old"
