"""Real Redis servers on loopback ports: one that keeps its data, and a primary with replicas under Sentinel."""

import shutil
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from livingforest_service.ops.launch.child import Child
from livingforest_service.ops.own_redis.redis_program import find_program
from tests.support import free_port, wait_until

NAME = "forest"
PASSWORD = "hunter2/secret"
DOWN_AFTER_MILLISECONDS = 2000


class Node:
    """A redis-server with these lines in its configuration. `tls` is a certificate and its key."""

    def __init__(self, *lines, sentinel=False, password=None, tls=None, port=None):
        self.port = port or free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="forest-"))
        lines = ["bind 127.0.0.1", f"dir {self._folder}", "logfile log", *lines]
        options = {"password": password, "socket_timeout": 2, "retry": Retry(NoBackoff(), 0)}
        if password:
            lines.append(f"requirepass {password}")
        if tls:
            lines += ["port 0", f"tls-port {self.port}", "tls-replication yes", "tls-auth-clients no"]
            lines += [f"tls-cert-file {tls[0]}", f"tls-key-file {tls[1]}", f"tls-ca-cert-file {tls[0]}"]
            options |= {"ssl": True, "ssl_ca_certs": str(tls[0])}
        else:
            lines.append(f"port {self.port}")
        config = self._folder / "redis.conf"
        config.write_text("\n".join(lines) + "\n")
        self.process = Child("redis", [find_program().path, str(config), *(["--sentinel"] if sentinel else [])])
        self.client = Redis("127.0.0.1", self.port, **options)
        wait_until(self.answers)

    def answers(self):
        assert self.process.poll() is None, (self._folder / "log").read_text()
        with suppress(RedisError):
            return self.client.ping()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.wait(timeout=0)
        shutil.rmtree(self._folder, ignore_errors=True)


class Replicated(ExitStack):
    """A primary, its replicas and their Sentinels, at `.url`. Ready once every one knows of the others."""

    def __init__(self, *, replicas=2, sentinels=3, tls=None):
        super().__init__()
        try:
            self._start(replicas, sentinels, tls)
        except BaseException:
            self.close()
            raise

    def _start(self, replicas, sentinels, tls):
        def node(*lines, **options):
            return self.enter_context(Node(*lines, tls=tls, **options))

        # Replicas have a user of their own, so that `cut_replication` can keep them out.
        data = ['save ""', "repl-diskless-sync-delay 0", "user copier on >copy ~* &* +@all"]
        data += ["masteruser copier", "masterauth copy"]
        self.primary = node(*data, password=PASSWORD)
        address = f"127.0.0.1 {self.primary.port}"
        self.replicas = [node(*data, f"replicaof {address}", password=PASSWORD) for _ in range(replicas)]
        wait_until(lambda: self.primary.client.set("ready", 1) and self.primary.client.wait(replicas, 100) == replicas)
        watch = [
            f"sentinel monitor {NAME} {address} {sentinels // 2 + 1}",
            f"sentinel auth-pass {NAME} {PASSWORD}",
            f"sentinel down-after-milliseconds {NAME} {DOWN_AFTER_MILLISECONDS}",
            f"sentinel failover-timeout {NAME} {DOWN_AFTER_MILLISECONDS}",
        ]
        self.sentinels = [node(*watch, sentinel=True, password="watchword") for _ in range(sentinels)]
        for sentinel in self.sentinels:
            wait_until(lambda sentinel=sentinel: _acquaintances(sentinel) == (replicas, sentinels - 1))
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        options = "sentinel_password=watchword" + (f"&ssl_ca_certs={tls[0]}" if tls else "")
        self.url = f"redis{'s' if tls else ''}+sentinel://:{PASSWORD.replace('/', '%2F')}@{hosts}/{NAME}/1?{options}"

    def cut_replication(self):
        """As if the network between them had failed: the primary goes on taking writes that no replica gets."""
        self.primary.client.execute_command("ACL", "SETUSER", "copier", "off")
        self.primary.client.client_kill_filter(_type="replica")

    def mend_replication(self):
        self.primary.client.execute_command("ACL", "SETUSER", "copier", "on")

    def has_failed_over(self):
        return self.sentinels[0].client.sentinel_masters()[NAME]["port"] != self.primary.port


def _acquaintances(sentinel):
    state = sentinel.client.sentinel_masters()[NAME]
    return state["num-slaves"], state["num-other-sentinels"]
