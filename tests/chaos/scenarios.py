"""What is done to the service. Each scenario gives the players' history and some figures of its own."""

import os
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.chaos.backups import restore, take
from tests.chaos.fleet import DOUBLED_ROLES, Fleet
from tests.chaos.trial import COMPANIES, WITHOUT_MAIL, Trial
from tests.support import wait_until
from tests.support.sentinels import Node, Replicated

VICTIMS = (*DOUBLED_ROLES, "web worker", "inbox", "redis")
MEAN_SECONDS_BETWEEN_KILLS = 0.5
LONGEST_ABSENCE_SECONDS = 1.5
KILLS_BETWEEN_MAIL_OUTAGES = 40
MAIL_OUTAGE_SECONDS = 5
CUT_SECONDS = 1
ENDINGS_AT_A_FAULT = 3
SECONDS_TO_END_THEM = 0.03  # about
FAILURES = ("killed", "frozen", "cut off")


@contextmanager
def one_redis(*, copies=2, durable=True):
    with (
        Node('save ""', *(("appendonly yes", "appendfsync always") if durable else ())) as redis,
        Fleet(f"redis://127.0.0.1:{redis.port}", redis=redis, copies=copies) as fleet,
    ):
        yield redis, fleet


def kills(*, count, outage, tables, seed):
    """SIGKILL every kind of process in turn, take the mail server away, and half way keep Redis down for long."""
    random, victims = Random(seed), []
    with one_redis() as (_, fleet), Trial(fleet, tables=tables, seed=seed) as trial, ThreadPoolExecutor() as aside:
        trial.await_moves()
        mail_outages, struck = [], 0
        for number in range(count):
            victims = victims or random.sample(VICTIMS, len(VICTIMS))
            wait_until(fleet.is_whole, timeout=60)  # A kill proves little if nothing can move.
            time.sleep(random.uniform(0, 2 * MEAN_SECONDS_BETWEEN_KILLS))
            struck += _end_games(trial, random)
            _kill(fleet, victims.pop(), random.randrange(2), random.uniform(0, LONGEST_ABSENCE_SECONDS))
            if number % KILLS_BETWEEN_MAIL_OUTAGES == 2:
                mail_outages.append(aside.submit(_take_mail_server_away, fleet))
            if number == count // 2:
                _kill(fleet, "redis", 0, outage)
                time.sleep(outage)
                trial.await_moves()
        for mail_outage in mail_outages:
            mail_outage.result()
    figures = {f"kills of {role}": number for role, number in sorted(fleet.kills.items())}
    figures |= {"mail server outages": len(mail_outages), "games set to end just before a kill": struck}
    return trial.history, {"kills": fleet.kills.total(), **figures}


def full_redis(*, tables, seed):
    """Let play fill Redis to its limit, then hold it over the limit while processes restart, then give it room."""
    with one_redis() as (redis, fleet), Trial(fleet, tables=tables, seed=seed) as trial:
        trial.await_moves()
        with fleet.disrupted():
            used = redis.client.info("memory")["used_memory"]
            redis.client.config_set("maxmemory", used + 20_000)
            time.sleep(3)
            redis.client.config_set("maxmemory", used // 2)
            for role in DOUBLED_ROLES:
                fleet.kill(role)
            time.sleep(5)
            redis.client.config_set("maxmemory", 0)
        trial.await_moves()
    return trial.history, {"refusals that said Redis is full": sum("full" in why for why in trial.history.unavailable)}


def failover(failure, *, replicas, tables, seed):
    """The primary is killed, or freezes as a vanished host would, or is killed once cut off from its replicas."""
    # A primary that is cut off shows positions that the failover takes back. A move chosen from one is rightly refused,
    # and by mail that would look like a loss.
    companies = WITHOUT_MAIL if failure == "cut off" else COMPANIES
    with (
        Replicated() as redis,
        Fleet(redis.url, copies=1, FOREST_REDIS_REPLICAS=replicas) as fleet,
        Trial(fleet, tables=tables, seed=seed, companies=companies) as trial,
    ):
        trial.await_moves(10 * tables)
        wait_until(lambda: len(trial.club.under_way) > 2 * ENDINGS_AT_A_FAULT, timeout=60)
        if failure == "cut off":
            redis.cut_replication()
            trial.club.cut_short(ENDINGS_AT_A_FAULT)
            time.sleep(CUT_SECONDS)
        struck = _end_games(trial, Random(seed))
        os.kill(redis.primary.process.pid, signal.SIGSTOP if failure == "frozen" else signal.SIGKILL)
        failed = time.monotonic()
        wait_until(redis.has_failed_over, timeout=60)
        promoted = time.monotonic()
        trial.await_moves()
    figures = {"seconds until Sentinel named a new primary": round(promoted - failed, 1)}
    figures["games set to end just before the failure"] = struck
    if failure == "cut off":
        figures["moves refused since the game went back"] = len(trial.history.refusals)
        trial.history.refusals.clear()
    return trial.history, figures


def backups(*, count, tables, seed):
    """Back up as games end, and afterwards restore each backup, end its club's games there, and audit it."""
    figures = Counter(backups=count)
    with TemporaryDirectory(prefix="forest-") as folder:
        with one_redis(copies=1, durable=False) as (redis, fleet), Trial(fleet, tables=tables, seed=seed) as trial:
            taken = [take(trial, redis.port, Path(folder, f"backup{number}")) for number in range(count)]
        for backup in taken:
            findings, its_figures = restore(backup, seed)
            trial.history.surprises += findings
            figures.update(its_figures)
    return trial.history, dict(figures)


def _end_games(trial, random):
    """So that a fault which comes next falls before, among or just after their last commits. Gives how many."""
    games = trial.club.cut_short(ENDINGS_AT_A_FAULT)
    time.sleep(random.uniform(0, SECONDS_TO_END_THEM))
    return len(games)


def _kill(fleet, role, copy, seconds):
    wait_until(lambda: fleet.kill(role, copy, seconds=seconds), timeout=60)


def _take_mail_server_away(fleet):
    with fleet.disrupted():
        fleet.mailbox.stop()
        time.sleep(MAIL_OUTAGE_SECONDS)
        fleet.mailbox.start()
