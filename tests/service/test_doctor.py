"""The doctor's checks of Redis, the processes and their work. test_inbox_doctor.py has those of mail."""

import time

import pytest
from redis import Redis

from livingforest_service.model.work.queues import QUEUES
from livingforest_service.usecases import heartbeat
from tests.service.test_inbox_doctor import invoke
from tests.support import wait_until
from tests.support.redis_server import RedisServer
from tests.support.sentinels import Node

DURABLE = ("--appendonly", "yes", "--appendfsync", "always")


def doctor(url, **env):
    result = invoke("doctor", env={"REDIS_URL": url, **env})
    lines = [(line[:7].strip(), *line[7:].split(": ", 1)) for line in result.stdout.splitlines()]
    assert result.exit_code == any(verdict == "FAILED" for verdict, _, _ in lines)
    return {name: (verdict, finding) for verdict, name, finding in lines}


@pytest.mark.parametrize(
    ("options", "check", "verdict", "remedy"),
    [
        (DURABLE, "Persistence", "ok", "reaches the disk"),
        ((), "Persistence", "FAILED", "appendonly yes"),
        (DURABLE[:2], "Persistence", "warn", "appendfsync always"),
        ((*DURABLE, "--rename-command", "CONFIG", ""), "Persistence", "warn", "ask its provider"),
        (("--maxmemory-policy", "allkeys-lru"), "Redis", "FAILED", "noeviction"),
        (("--maxmemory-policy", "volatile-lru", "--rename-command", "CONFIG", ""), "Eviction", "warn", "noeviction"),
        (("--maxmemory", "1"), "Memory", "FAILED", "Raise its maxmemory"),
        (DURABLE, "Worker bots", "warn", "forest-server worker bots"),
    ],
)
def test_each_set_up_of_redis_gets_its_verdict_and_remedy(options, check, verdict, remedy):
    with RedisServer(*options) as server:
        found = doctor(server.url)[check]
    assert (found[0], remedy in found[1]) == (verdict, True), found


def test_fewer_replicas_than_must_confirm_a_write_is_a_failure():
    with Node("repl-diskless-sync-delay 0") as primary:
        url = f"redis://127.0.0.1:{primary.port}"
        assert "Replicas" not in doctor(url)
        verdict, finding = doctor(url, FOREST_REDIS_REPLICAS="1")["Replicas"]
        assert (verdict, "0 online" in finding, "lower FOREST_REDIS_REPLICAS" in finding) == ("FAILED", True, True)
        with Node(f"replicaof 127.0.0.1 {primary.port}"):
            wait_until(lambda: primary.client.set("ready", 1) and primary.client.wait(1, 100))
            assert [doctor(url, FOREST_REDIS_REPLICAS=n)["Replicas"][0] for n in "12"] == ["ok", "FAILED"]


def test_a_newer_format_ends_the_checks_of_redis_before_any_write(redis_url):
    with Redis.from_url(redis_url) as redis:
        redis.set("forest:format", 99)
        found = doctor(redis_url)
        assert (found["Format"][0], "Memory" in found, redis.keys()) == ("FAILED", False, [b"forest:format"])


def test_a_process_that_has_gone_silent_is_named(world, redis_url):
    world.time = time.time() - 20
    world.service.store.stats.report(["web", "clock", *QUEUES])
    heartbeat.beat(world.service, "clock")
    world.time = time.time()
    world.service.store.stats.report(["web", "resolve", "notify"])
    found = doctor(redis_url)
    assert [name for name in found if found[name][0] == "FAILED"] == ["Persistence", "Clock", "Worker bots"]
    assert "20 s ago" in found["Clock"][1]


def test_a_machine_whose_time_is_ahead_is_reported(world, redis_url):
    world.time = time.time() + 60
    heartbeat.beat(world.service, "web")
    assert "in the future" in doctor(redis_url)["Web"][1]


def test_late_work_failing_mail_and_a_changed_secret_are_reported(world, redis_url):
    world.time = time.time() - 300
    world.table("winter", "bot:random")
    world.mailbox.stop()
    world.time += 61
    world.work("notify")
    found = doctor(redis_url, FOREST_SECRET="another")
    assert [found[name][0] for name in ("Backlog", "Failing work", "Secret")] == ["FAILED", "FAILED", "warn"]
    assert "forest-server worker bots" in found["Backlog"][1]
    assert "1 waiting for another try (turn)" in found["Failing work"][1]
