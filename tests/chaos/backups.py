"""A backup by the real command, with a game's end between each of its reads and the next, and its restoring."""

import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingTCPServer

from livingforest_service.settings import Settings
from livingforest_service.store.connection import connect
from livingforest_service.usecases.service import Service
from tests.chaos import audit
from tests.chaos.fleet import Fleet
from tests.chaos.trial import Trial
from tests.support import wait_until
from tests.support.sentinels import Node
from tests.support.server import SCRIPTS, clean_env, forest_server

OPEN_TABLES = 30  # about one for each read
LONGEST_HOLD_SECONDS = 3  # the command gives Redis 5
LONGEST_BACKUP_SECONDS = 300
RESTORED_ROLES = ("web", "worker resolve", "worker bots", "clock")


@dataclass
class Backup:
    file: Path
    ended_before: set[str]
    ended_meanwhile: set[str] = field(default_factory=set)  # after its first read, and before its last


def take(trial, port, file):
    club, fleet, reads = trial.club, trial.fleet, []
    usual, club.tables = club.tables, OPEN_TABLES
    wait_until(lambda: len(club.under_way) >= OPEN_TABLES, timeout=120)
    club.tables = usual
    backup = Backup(file, _ended_in(fleet.store))

    def end_a_game(request):
        if b"forest:" not in request and not reads:  # it is still connecting
            return
        for game in club.cut_short(1) if reads else ():
            with suppress(AssertionError):  # a slow end is only not counted
                wait_until(lambda game=game: fleet.store.tables.load(game).ended, LONGEST_HOLD_SECONDS)
                backup.ended_meanwhile.add(game)
        reads.append(request)

    with _holding_up(port, end_a_game) as url:
        command, env = [SCRIPTS / "forest-server", "backup", file], clean_env(REDIS_URL=url, FOREST_DATA=file.parent)
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=LONGEST_BACKUP_SECONDS)
    assert done.returncode == 0, done.stderr
    return backup


def restore(backup, seed):
    """Into a new Redis, where the club ends its games and its season. Gives the findings, and some figures."""
    with Node('save ""') as redis:
        url = f"redis://127.0.0.1:{redis.port}"
        done = forest_server("restore", backup.file, env=clean_env(REDIS_URL=url, FOREST_DATA=backup.file.parent))
        assert done.returncode == 0, done.stderr
        with connect(url) as restored:
            ended = _ended_in(Service(Settings.from_env({}), restored).store)
            rated = set(audit.ledger_in(restored))
        with Fleet(url, copies=1, roles=RESTORED_ROLES) as fleet, Trial(fleet, tables=0, seed=seed) as trial:
            pass
    findings = trial.history.findings() + [f"game {game} lost its end" for game in backup.ended_before - ended]
    return [f"restored from {backup.file.name}: {finding}" for finding in findings], {
        "games that ended during a backup": len(backup.ended_meanwhile),
        "of those, restored as ended": len(backup.ended_meanwhile & ended),
        "of those, rated only after the restore": len(
            backup.ended_meanwhile & ended & (set(trial.history.books.ledger) - rated)
        ),
    }


def _ended_in(store):
    return {table.id for table in store.tables.every() if table.ended}


@contextmanager
def _holding_up(port, before_each):
    """A way to the Redis at that port, on which each request waits for a call."""

    def carry(source, target, before=lambda _data: None):
        with suppress(OSError):
            while data := source.recv(2**20):
                before(data)
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    class Link(BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as redis:
                answers = threading.Thread(target=carry, args=(redis, self.request))
                answers.start()
                carry(self.request, redis, before_each)
                answers.join()

    with ThreadingTCPServer(("127.0.0.1", 0), Link) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"redis://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
