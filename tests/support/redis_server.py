"""A real Redis that keeps nothing on disk."""

import shutil
import socket
import tempfile
from pathlib import Path

from livingforest_service.ops.launch.child import Child
from livingforest_service.ops.own_redis.redis_program import find_program
from livingforest_service.store.connection import check, connect
from tests.support import wait_until


class RedisServer:
    """Listens on a private socket, at `.url`. Extra arguments go to redis-server."""

    def __init__(self, *arguments):
        # Not pytest's tmp_path, which can be too long for a socket.
        self._folder = Path(tempfile.mkdtemp(prefix="forest-", dir="/tmp"))
        self._socket = str(self._folder / "redis.sock")
        self.url = f"unix://{self._socket}"
        options = ["--port", "0", "--unixsocket", self._socket, "--save", "", "--dir", str(self._folder)]
        self.process = Child("redis", [find_program().path, *options, "--logfile", "log", *map(str, arguments)])
        wait_until(self._listens)

    def _listens(self):
        assert self.process.poll() is None, (self._folder / "log").read_text()
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(self._socket) == 0

    def crash_and_restart(self):
        self.process.wait(timeout=0)
        self.process.start()
        wait_until(self._listens)
        check(connect(self.url))

    def stop(self):
        self.process.wait(timeout=0)
        shutil.rmtree(self._folder, ignore_errors=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
