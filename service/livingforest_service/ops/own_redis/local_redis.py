"""The Redis that the service runs for itself when there is no REDIS_URL."""

import logging
import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from livingforest_service.errors import SetupError
from livingforest_service.ops.launch.child import Child
from livingforest_service.ops.own_redis import redis_files
from livingforest_service.ops.own_redis.data_folder import DataFolder
from livingforest_service.store.connection import check, connect

LOCK_WAIT_SECONDS = 15
SHARED_SOCKET = "redis"
# A Redis that runs for one command has its own socket, or a second command might be using it when it stops.
BRIEF_SOCKET = "brief"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LocalRedis:
    url: str
    process: Child
    lock: int
    """Every process that uses this Redis inherits the lock, so no second Redis starts while one of them lives."""


@contextmanager
def running(data_dir: Path) -> Iterator[LocalRedis]:
    """Run the folder's Redis, for any process to use."""
    folder = DataFolder(data_dir)
    with folder.lock_file() as lock:
        _wait_for(folder, lambda: folder.try_lock(lock))
        with _server(folder, lock, SHARED_SOCKET) as redis:
            yield redis


def find(data_dir: Path) -> str:
    """The URL of the Redis that a running `up` has in this folder."""
    path = DataFolder(data_dir).socket_path(SHARED_SOCKET)
    if not _listens(path):
        raise SetupError(f"No Redis is running in {data_dir}. Start `forest-server up`, or set REDIS_URL.")
    return _url(path)


@contextmanager
def found_or_started(data_dir: Path) -> Iterator[str]:
    """The URL of the folder's Redis: that of a running `up`, or else one that lasts for the block."""
    folder = DataFolder(data_dir)
    shared = folder.socket_path(SHARED_SOCKET)
    with folder.lock_file() as lock:
        _wait_for(folder, lambda: folder.try_lock(lock) or _listens(shared))
        if folder.try_lock(lock):
            with _server(folder, lock, BRIEF_SOCKET) as redis:
                yield redis.url
        else:
            yield _url(shared)


def _wait_for(folder: DataFolder, available: Callable[[], bool]) -> None:
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    if not available():
        log.warning("Another forest-server is using %s. Waiting up to %s seconds.", folder.path, LOCK_WAIT_SECONDS)
    while not available():
        if time.monotonic() > deadline:
            raise SetupError(f"{folder.path} is in use by another forest-server. Stop that one, or set FOREST_DATA.")
        time.sleep(0.05)


@contextmanager
def _server(folder: DataFolder, lock: int, socket_name: str) -> Iterator[LocalRedis]:
    files = folder.path / "redis"
    path = folder.socket_path(socket_name)
    program = redis_files.claim(files)
    options = {
        "port": "0",
        "unixsocket": str(path),
        "unixsocketperm": "600",
        "dir": str(files),
        "appendonly": "yes",
        "appendfsync": "always",
        "save": "",
        "maxmemory-policy": "noeviction",
    }
    command = [program.path, *(word for name, value in options.items() for word in (f"--{name}", value))]
    log_path = files / "redis.log"
    with log_path.open("ab") as output:
        log_start = os.fstat(output.fileno()).st_size
        process = Child("redis", command, inherit=[lock], output=output)
        try:
            while not _has_loaded(path):
                if process.poll() is not None:
                    last_words = log_path.read_bytes()[log_start:].decode(errors="replace").strip().rpartition("\n")[2]
                    why = folder.lack_of_room() or last_words
                    raise SetupError(f"{program.release} did not start (see {log_path}): {why}")
                time.sleep(0.02)
            yield LocalRedis(_url(path), process, lock)
        finally:
            process.stop()


def _has_loaded(path: Path) -> bool:
    if not _listens(path):
        return False
    redis = connect(_url(path))
    try:
        check(redis)
    except SetupError:
        # It listens before it reads its files, and exits if they are damaged.
        time.sleep(0.2)
        if _listens(path):
            raise
        return False
    finally:
        redis.connection_pool.disconnect()
    return True


def _listens(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


def _url(path: Path) -> str:
    return f"unix://{quote(str(path))}"
