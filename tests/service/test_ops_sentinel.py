"""Reaching Redis through Sentinel, and waiting for replicas. tests/e2e/test_failover.py has the failovers."""

import logging
import os
import signal

import pytest

from livingforest_service import jobs
from livingforest_service.errors import SetupError
from livingforest_service.model.work.names import Work
from livingforest_service.ops.roles import worker
from livingforest_service.settings import Settings
from livingforest_service.store import replication, transactions, wakeups
from livingforest_service.store.client import Unavailable
from livingforest_service.store.connection import check, connect
from livingforest_service.store.queues import Queues
from livingforest_service.store.transactions import transact
from tests.service.test_ops_connection import refusal
from tests.support import free_port, wait_until
from tests.support.sentinels import NAME, Node, Replicated
from tests.support.tls import self_signed


@pytest.fixture(scope="module")
def replicated():
    with Replicated(replicas=1, sentinels=1) as replicated:
        yield replicated


def write_once(redis, key):
    """As a commit does: a repeat finds its receipt and writes nothing."""

    def attempt(pipe, read):
        if not any(read):
            pipe.multi()
            pipe.incr(key).execute()

    transact(redis, [key], attempt)


@pytest.mark.parametrize(
    "rest",
    [
        ":hunter2@127.0.0.1:1",
        ":hunter2@/forest",
        ":hunter2@127.0.0.1:1,/forest",
        ":hunter2@127.0.0.1:port/forest",
        ":hunter2@127.0.0.1:1/forest/games",
        ":hunter2/x@127.0.0.1:1/forest",
        ":hunter2?x@127.0.0.1:1/forest",
        ":hunter2@127.0.0.1:1/forest?colour=green",
    ],
)
def test_a_malformed_sentinel_url_is_refused_without_being_echoed(rest):
    assert refusal(f"redis+sentinel://{rest}").startswith("REDIS_URL must look like")


def test_the_primary_is_found_past_a_sentinel_that_is_down(replicated):
    redis = connect(replicated.url.replace("@", f"@127.0.0.1:{free_port()},"))
    check(redis)
    assert redis.info()["tcp_port"] == replicated.primary.port
    assert int(redis.client_info()["db"]) == 1


def test_each_reason_for_finding_no_primary_is_named(replicated):
    url, port = replicated.url, str(replicated.sentinels[0].port)
    assert f"They watch only: {NAME}" in refusal(url.replace(f"/{NAME}/", "/wood/"))
    assert "?sentinel_password=" in refusal(url.partition("?")[0])
    assert "refused the user or password" in refusal(url.replace("secret", "wrong"))
    assert "None answers" in refusal(url.replace(port, str(free_port())))
    with Node() as plain:
        assert "no Sentinel" in refusal(f"redis+sentinel://127.0.0.1:{plain.port}/{NAME}")


def test_sentinels_and_primary_are_reached_over_tls(tmp_path):
    with Replicated(replicas=0, sentinels=1, tls=self_signed(tmp_path)) as replicated:
        check(connect(replicated.url))
        assert "ssl_ca_certs" in refusal(replicated.url.partition("&")[0])


def test_a_write_and_its_repeat_are_acknowledged_only_once_a_replica_has_it(replicated, monkeypatch):
    monkeypatch.setattr(transactions, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(replication, "CONFIRM_MILLISECONDS", 100)
    replicated.cut_replication()
    for _ in ("the write", "its repeat, from another process"):
        with pytest.raises(Unavailable, match="0 of 1 replicas"):
            write_once(connect(replicated.url, replicas=1), "move")
    replicated.mend_replication()
    monkeypatch.undo()
    write_once(connect(replicated.url, replicas=1), "move")
    replica = replicated.replicas[0].client
    replica.select(1)
    assert replica.get("move") == b"1"


@pytest.mark.parametrize("replicas", [0, 1])
def test_wait_is_sent_only_if_replicas_must_confirm(replicated, replicas):
    replicated.primary.client.config_resetstat()
    write_once(connect(replicated.url, replicas), f"with {replicas}")
    assert ("cmdstat_wait" in replicated.primary.client.info("commandstats")) == bool(replicas)


def test_replicas_cannot_be_asked_of_the_redis_that_up_runs():
    with pytest.raises(SetupError, match="needs a REDIS_URL"):
        Settings.from_env({"FOREST_REDIS_REPLICAS": "1"})


def test_the_listener_leaves_a_redis_that_has_gone_silent(monkeypatch):
    monkeypatch.setattr(wakeups, "QUIET_SECONDS", 0.05)
    with Node() as node:
        redis = connect(f"redis://127.0.0.1:{node.port}")
        listener = wakeups.Wakeups(redis)
        with listener.bell("game") as bell:
            assert bell.wait(5)  # on subscribing
            subscriptions = []
            subscribe = redis.pubsub
            monkeypatch.setattr(redis, "pubsub", lambda: subscriptions.append(1) or subscribe())
            os.kill(node.process.pid, signal.SIGSTOP)
            wait_until(lambda: subscriptions, timeout=5)
        listener.release_all()


def test_a_job_that_the_new_primary_never_had_is_logged_without_a_traceback(redis_url, monkeypatch, caplog):
    redis = connect(redis_url)
    queues = Queues(redis)
    queues.add_once(Work("resolve", "abcd2345"), now=0)
    monkeypatch.setattr(jobs, "run", lambda name: redis.delete(*redis.keys("rq:job:*")))
    monkeypatch.setattr(logging.getLogger("rq.worker"), "filters", [worker._without_redis_traceback])
    handlers = {number: signal.getsignal(number) for number in worker.STOP_SIGNALS}
    queues.worker(["resolve"]).work(burst=True)
    for number, handler in handlers.items():
        signal.signal(number, handler)
    assert "A job's record is gone" in caplog.text
    assert "Traceback" not in caplog.text
