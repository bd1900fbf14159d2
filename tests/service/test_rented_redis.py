"""Redis as it is sold: few connections, a disk that fills, and writes that cost."""

import queue
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection

import pytest
import requests
from redis import Redis

from livingforest_service.errors import SetupError
from livingforest_service.ops.doctor import room_checks
from livingforest_service.ops.doctor.report import Caution
from livingforest_service.ops.launch.child import Child
from livingforest_service.ops.roles import web
from livingforest_service.store import connection, keys
from livingforest_service.store.first_come import FirstCome
from livingforest_service.usecases import heartbeat
from tests.service.world import World
from tests.support import free_port, wait_until
from tests.support.player import Player
from tests.support.programs import installed
from tests.support.redis_server import RedisServer
from tests.support.server import SCRIPTS, Server, clean_env

SYNCED = ("--appendonly", "yes", "--appendfsync", "always")


def test_we_set_the_timeouts_and_a_url_can_change_them(redis_url):
    options = connection.connect(redis_url).connection_pool.connection_kwargs
    assert (options["socket_timeout"], options["socket_connect_timeout"]) == (5, 5)
    assert connection.connect(f"{redis_url}?socket_timeout=9").connection_pool.connection_kwargs["socket_timeout"] == 9


def test_a_redis_that_is_too_old_for_rq_is_refused(redis_url, monkeypatch):
    redis = connection.connect(redis_url)
    monkeypatch.setattr(redis, "info", lambda: {"redis_version": "6.0.16"})
    with pytest.raises(SetupError, match=r"version 6.0.16. Use 6.2 or later"):
        connection.check(redis)


def test_a_connection_goes_to_whoever_has_waited_longest_and_not_to_one_who_gave_up():
    line, served = FirstCome(1), []
    with pytest.raises(queue.Empty):
        line.get(True, 0)
    for name in "ab":
        threading.Thread(target=lambda name=name: served.append((name, line.get(True, 10)))).start()
        wait_until(lambda name=name: len(line._waiting) == "ab".index(name) + 1)
    line.put_nowait("first")
    with pytest.raises(queue.Empty):
        line.get(True, 0)
    line.put_nowait("second")
    wait_until(lambda: len(served) == 2)
    assert dict(served) == {"a": "first", "b": "second"}


def test_transactions_that_need_a_second_connection_do_not_starve_each_other(world):
    hosts = [world.player(f"host{number}") for number in range(12)]
    for host in hosts:
        host.game = host.post("/v1/games", open_seats=1).json["id"]
    with world.service.store.wakeups.bell("anything"), ThreadPoolExecutor(len(hosts)) as threads:
        list(threads.map(lambda host: host.play(f"invite {host.name}@example.net"), hosts))


def test_the_doctor_adds_up_the_connections(mailbox):
    with RedisServer("--maxclients", 20) as redis:
        world = World(redis.url, mailbox, WEB_CONCURRENCY=2, FOREST_INBOUND_PORT=2525)
        assert "at most 18, and a command 2 more. Redis allows 20" in room_checks.connections(
            world.service, world.redis
        )
        world.configure(FOREST_WEB_REDIS_CONNECTIONS=5)
        with pytest.raises(Caution, match="a backup may be turned away"):
            room_checks.connections(world.service, world.redis)
        for _process in range(3):
            world.configure(FOREST_WEB_REDIS_CONNECTIONS=4)
            world.service.store.stats.report(["web"])
        with pytest.raises(SetupError, match=r"at most 22.*allows 20\. Raise its maxclients"):
            room_checks.connections(world.service, world.redis)


@pytest.mark.slow
def test_with_twenty_connections_bursts_of_views_keep_no_order_out():
    with (
        RedisServer("--maxclients", 20) as redis,
        Server(REDIS_URL=redis.url, WEB_CONCURRENCY=2, FOREST_INBOUND_PORT=free_port()) as server,
    ):
        player = Player(server.url, server.add_user("winter"))
        games, headers = [player.new_game() for _ in range(20)], {"Authorization": f"Bearer {player.token}"}

        def call(number):
            url = f"{server.url}/v1/games/{games[number // 30]}"
            if number % 30:
                return requests.get(url + "?wait=0.1", headers=headers).status_code
            return requests.post(f"{url}/orders", json={"orders": "draw; stop"}, headers=headers).status_code

        with ThreadPoolExecutor(150) as threads:
            assert set(threads.map(call, range(600))) == {200}
        assert all(player.await_turn(game)["phase"] == "action" for game in games)
        assert Redis.from_url(redis.url).info("stats")["rejected_connections"] == 0
        with closing(HTTPConnection("127.0.0.1", server.env["PORT"])) as kept:
            kept.request("GET", "/healthz")
            kept.getresponse().read()
            kept.sock.settimeout(3)  # gunicorn's own limit is 2 s
            with pytest.raises(TimeoutError):
                kept.sock.recv(1)
        assert web.KEEP_ALIVE_SECONDS > 90


def idle(world, seconds):
    """Gives in how many of them Redis wrote to its disk."""
    store, writes = world.service.store, 0
    web_process = World(world.env["REDIS_URL"], world.mailbox)
    for _second in range(seconds):
        world.time = web_process.time = world.time + 1
        size = world.redis.info("persistence")["aof_current_size"]
        heartbeat.beat(web_process.service, "web")
        heartbeat.beat(world.service, "clock")
        store.stats.report(["clock"])
        store.stats.step_census()
        store.mailbox_watch.may_rest(world.time, 4)
        writes += world.redis.info("persistence")["aof_current_size"] > size
    return writes


def test_an_idle_service_seldom_writes_and_still_gives_back_what_a_crash_of_redis_took(mailbox):
    with RedisServer(*SYNCED) as redis:
        world = World(redis.url, mailbox)
        player, _other = world.table("winter", "spring")
        world.service.store.mailbox_watch.note_read(world.time, world.time)
        world.later(60)
        tables = world.service.store.tables
        before = tables.load(player.game).members[0].deadline
        idle(world, 1)
        assert idle(world, 70) == 3
        redis.crash_and_restart()
        world.time += 31
        idle(world, 1)
        world.work()
        assert 32 <= tables.load(player.game).members[0].deadline - before <= 32 + 20


def test_near_a_deadline_every_beat_is_saved(mailbox):
    with RedisServer(*SYNCED) as redis:
        world = World(redis.url, mailbox)
        world.table("winter", "spring", turn_limit="5m")
        assert idle(world, 10) == 10


def test_a_worker_with_nothing_to_do_writes_nothing(world):
    worker = world.service.store.queues.worker(["bots"])
    worker.heartbeat()
    world.redis.delete(keys.RQ(f"worker:{worker.name}"))
    worker.heartbeat()
    assert not world.redis.exists(keys.RQ(f"worker:{worker.name}"))


@pytest.mark.slow
def test_a_full_disk_is_named_once_and_play_goes_on_when_there_is_room(tmp_path):
    unshare, data, console = installed("unshare", package="util-linux"), tmp_path / "data", tmp_path / "console"
    data.mkdir()
    small_disk = [unshare, "--mount", "sh", "-c", 'mount -t tmpfs -o size=4m none "$FOREST_DATA" && exec "$@"', "sh"]
    env = clean_env(FOREST_DATA=data, PORT=free_port())
    if subprocess.run([*small_disk, "true"], env=env, capture_output=True).returncode:
        pytest.skip("It takes root to mount a small disk.")
    with console.open("wb") as output:
        up = Child("up", [*small_disk, str(SCRIPTS / "forest-server"), "up"], env=env, output=output)

    def inside(*command):
        entered = ["nsenter", "--mount", "--target", str(up.pid), *map(str, command)]
        return subprocess.run(entered, env=env, capture_output=True, text=True).stdout

    try:
        wait_until(lambda: "is up at" in console.read_text(), timeout=60)
        token = inside(SCRIPTS / "forest-server", "user", "add", "winter", "winter@example.org").strip()
        player = Player(f"http://127.0.0.1:{env['PORT']}", token)
        player.play(game := player.new_game(), "draw")
        inside("dd", "if=/dev/zero", f"of={data}/filler", "bs=4k")
        say = partial(requests.post, f"{player.url}/v1/games/{game}/orders", json={"orders": "say " + "x" * 900})
        wait_until(lambda: say(headers={"Authorization": f"Bearer {token}"}).status_code == 503, timeout=30)
        wait_until(lambda: f"The disk that holds {data} is full" in console.read_text())
        assert "FAILED Disk: The disk that holds" in inside("timeout", 5, SCRIPTS / "forest-server", "doctor")
        assert console.read_text().count("redis exited") == 1
        inside("rm", data / "filler")
        player.finish(game)
    finally:
        up.stop(timeout=20)
        print(console.read_text())


def test_the_log_names_the_disk_of_a_redis_that_cannot_write(mailbox, tmp_path, caplog):
    with RedisServer("--save", "3600 1", "--dir", tmp_path) as redis:
        world = World(redis.url, mailbox)
        player = world.player("winter")
        (tmp_path / "dump.rdb").mkdir()
        world.redis.bgsave()
        wait_until(lambda: world.redis.info("persistence")["rdb_last_bgsave_status"] == "err")
        assert player.post("/v1/games", players=["bot"]).status_code == 503
    assert "it cannot write to its disk" in caplog.text
