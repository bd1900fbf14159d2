"""Finding the Redis and Valkey servers that are installed on this machine."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from livingforest_service.errors import SetupError
from livingforest_service.store.connection import OLDEST, OLDEST_VERSION

PROGRAM_NAMES = ("redis-server", "valkey-server")
FIRST_REDIS_UNREADABLE_BY_VALKEY = (7, 4)


class NoRedis(SetupError):
    def __init__(self) -> None:
        super().__init__(
            f"No redis-server or valkey-server (version {OLDEST} or later) is installed. "
            "Run `forest-server install-redis`, or set REDIS_URL."
        )


@dataclass(frozen=True)
class Release:
    kind: str
    version: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.kind} {'.'.join(map(str, self.version))}"

    @classmethod
    def parse(cls, text: str) -> "Release | None":
        found = re.fullmatch(r"(Redis|Valkey) (\d+\.\d+\.\d+)", text.strip())
        return cls(found[1], tuple(map(int, found[2].split(".")))) if found else None

    def reads_files_of(self, writer: "Release") -> bool:
        if self.kind == writer.kind:
            return self.version[:2] >= writer.version[:2]  # Patch releases share a file format.
        return self.kind == "Valkey" and writer.version < FIRST_REDIS_UNREADABLE_BY_VALKEY


@dataclass(frozen=True)
class Program:
    path: str
    release: Release


def private_folder() -> Path:
    """Where `install-redis` puts Redis. It is apart from FOREST_DATA, so that every data folder can use it."""
    return platformdirs.user_data_path("living-forest-redis")


def installed_programs() -> Iterator[Program]:
    """The usable servers, those on PATH first."""
    for folder in (None, private_folder() / "bin"):
        for name in PROGRAM_NAMES:
            path = shutil.which(name, path=folder)
            release = _release_of(path) if path else None
            if path and release and release.version >= OLDEST_VERSION:
                yield Program(path, release)


def find_program() -> Program:
    for program in installed_programs():
        return program
    raise NoRedis


def _release_of(path: str) -> Release | None:
    try:
        banner = subprocess.run([path, "--version"], capture_output=True, text=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    version = re.search(r"\bv=(\S+)", banner)
    # Valkey may be installed as redis-server, and its first releases call themselves only "Server".
    kind = "Redis" if banner.startswith("Redis") else "Valkey"
    return Release.parse(f"{kind} {version[1]}") if version else None
