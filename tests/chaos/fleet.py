"""The service as separate processes on loopback, each started again when it dies."""

import shutil
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from redis import RedisError

from livingforest_service.model.work.queues import QUEUES
from livingforest_service.ops.launch.child import Child
from livingforest_service.ops.launch.up import is_serving
from livingforest_service.settings import Settings
from livingforest_service.store.connection import connect
from livingforest_service.store.receipts import Receipt
from livingforest_service.usecases import accounts
from livingforest_service.usecases.service import Service
from tests.chaos.history import turn_of
from tests.support import free_port, wait_until
from tests.support.mailbox import Mailbox
from tests.support.server import SCRIPTS, clean_env

DOUBLED_ROLES = ("web", *(f"worker {queue}" for queue in QUEUES), "clock")
ROLES = (*DOUBLED_ROLES, "inbox")
MAIL_DELAY_SECONDS = 0.5
START_SECONDS = 90


class TurnMailbox(Mailbox):
    def __init__(self):
        super().__init__()
        self.turns = {}

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 (aiosmtpd's name)
        status = await super().handle_DATA(server, session, envelope)
        mail = self._deliveries[-1][1]
        self.turns[turn_of(mail)] = mail
        return status


@dataclass
class Part:
    role: str
    process: Child
    name: str = ""  # what its connections are called in Redis
    back_at: float = 0
    is_starting: bool = False  # it was killed, and has not reached Redis since


class Fleet(ExitStack):
    """`copies` of each process, one inbox and a mail server. A `redis` node that is given is restarted too."""

    def __init__(self, redis_url, *, redis=None, copies=2, roles=ROLES, **settings):
        super().__init__()
        self.downtime = []
        self.kills = Counter()
        self._parts = [Part("redis", redis.process)] if redis else []
        self._redis = redis
        self._disruptions = []
        self._lock = threading.Lock()
        self._closing = threading.Event()
        try:
            self._start(redis_url, copies, roles, settings)
        except BaseException:
            self.close()
            raise

    def _start(self, redis_url, copies, roles, settings):
        folder = Path(tempfile.mkdtemp(prefix="forest-"))
        self.callback(shutil.rmtree, folder, ignore_errors=True)
        self._log = folder / "log"
        output = self.enter_context(self._log.open("ab"))
        self.mailbox = TurnMailbox()
        self.mailbox.start()
        self.callback(self.mailbox.stop)
        self.inbox_port = free_port()
        self.web_ports = [free_port() for _ in range(copies)]
        env = clean_env(
            REDIS_URL=redis_url,
            FOREST_DATA=folder,
            FOREST_SMTP_URL=self.mailbox.url,
            FOREST_INBOUND_PORT=self.inbox_port,
            FOREST_MAIL_DELAY=MAIL_DELAY_SECONDS,
            FOREST_RATE_LIMITS="off",
            **settings,
        )
        self.redis = connect(redis_url)
        self._service = Service(Settings.from_env(env), self.redis)
        self.store = self._service.store
        plan = [(role, port) for role in roles for port in self.web_ports[: copies if role in DOUBLED_ROLES else 1]]
        for role, port in plan:
            command = [str(SCRIPTS / "forest-server"), *role.split()]
            name = f"part{len(self._parts)}"
            url = f"{redis_url}{'&' if '?' in redis_url else '?'}client_name={name}"
            process = Child(role, command, env=env | {"PORT": str(port), "REDIS_URL": url}, output=output)
            self.callback(process.wait, timeout=0)
            self._parts.append(Part(role, process, name))
        wait_until(lambda: all(is_serving("127.0.0.1", port) for port in self.web_ports), START_SECONDS)
        tender = threading.Thread(target=self._tend)
        tender.start()
        self.callback(tender.join)
        self.callback(self._closing.set)

    @property
    def log(self):
        return self._log.read_text()

    def add_user(self, name, address):
        return accounts.add_user(self._service, name, address)

    def edit(self, game, change):
        """Arrange a table, through the one write path."""
        self.store.tables.commit(game, Receipt.for_request("trial", None), change)

    def kill(self, role, copy=0, *, seconds=0):
        """SIGKILL a process, and start it again so much later. False if it was not running."""
        with self._lock:
            parts = [part for part in self._parts if part.role == role.removesuffix(" worker")]
            part = parts[copy % len(parts)]
            if part.process.poll() is not None:
                return False
            with suppress(psutil.NoSuchProcess, IndexError):
                process = psutil.Process(part.process.pid)
                if role == "web worker":
                    process.children()[0].kill()  # gunicorn starts the next
                else:
                    process.kill()
                    part.process.wait()
                    part.back_at = time.monotonic() + seconds
                part.is_starting = True
                self.kills[role] += 1
                return True
            return False

    @contextmanager
    def disrupted(self):
        """Counts as downtime, though every process runs."""
        self._disruptions.append(None)
        try:
            yield
        finally:
            self._disruptions.pop()

    def is_whole(self):
        """Whether a process of each kind is up."""
        with self._lock:
            return not self._missing_roles()

    def _missing_roles(self):
        up = {part.role for part in self._parts if part.process.poll() is None and not part.is_starting}
        return {part.role for part in self._parts} - up

    def _tend(self):
        before = time.monotonic()
        while not self._closing.wait(0.05):
            with self._lock:
                self._note_arrivals()
                now = time.monotonic()
                missing = self._missing_roles()
                if self._disruptions or missing:
                    since = self.downtime.pop()[0] if self.downtime and self.downtime[-1][1] == before else before
                    self.downtime.append((since, now))
                before = now
                # A process that starts without Redis only exits, so the others wait for it.
                needed = [part for part in self._parts if part.role == "redis" and "redis" in missing]
                for part in needed or self._parts:
                    if part.process.poll() is not None and now >= part.back_at:
                        part.process.start()

    def _note_arrivals(self):
        """A process is back once it has reached Redis, and Redis once it has loaded its data."""
        if starting := [part for part in self._parts if part.is_starting]:
            with suppress(RedisError):
                self._redis.client.ping()
                names = {client["name"] for client in self._redis.client.client_list()}
                for part in starting:
                    part.is_starting = part.role != "redis" and part.name not in names
