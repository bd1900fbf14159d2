"""Killing the service's processes while people play."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import requests

from livingforest_service.model.work.queues import QUEUES
from livingforest_service.ops.launch.up import is_serving
from livingforest_service.ops.own_redis import local_redis
from livingforest_service.store.connection import connect
from tests.support import free_port, wait_until
from tests.support.player import Player
from tests.support.processes import child_named, descendants, is_gone, running
from tests.support.server import Server, clean_env, forest_server

pytestmark = pytest.mark.slow

RECOVERY_SECONDS = 15


@pytest.fixture
def server():
    with Server(FOREST_RATE_LIMITS="off") as server:
        yield server


@contextmanager
def playing(player):
    """Plays game after game meanwhile, each checked against its record. Gives a function that waits for progress."""
    done = threading.Event()

    def play_on():
        while not done.is_set():
            player.finish(player.new_game())

    def play_goes_on():
        # Two rounds, so that one of them is played wholly from now.
        goal = player.rounds_played + 2
        wait_until(lambda: games.done() or player.rounds_played >= goal, RECOVERY_SECONDS)
        assert not games.done(), games.exception()

    with ThreadPoolExecutor() as pool:
        games = pool.submit(play_on)
        try:
            play_goes_on()
            yield play_goes_on
        finally:
            done.set()
        games.result()


def test_play_goes_on_with_every_move_kept_once_whichever_process_is_killed(server):
    with playing(Player(server.url, server.add_user("winter"))) as play_goes_on:
        child_named(server.process, "web").children()[0].kill()
        play_goes_on()
        for name in ("web", "worker bots", "redis"):
            child_named(server.process, name).kill()
            play_goes_on()
    assert "Traceback" not in server.output


def test_a_job_lost_with_its_worker_is_brought_back_by_a_clock_that_was_killed_too(server):
    player = Player(server.url, server.add_user("winter"))
    game = player.new_game()
    redis = connect(local_redis.find(server.data))
    wait_until(lambda: player.view(game)["waiting_for"] == [player.view(game)["you"]["seat"]])
    wait_until(lambda: redis.info()["blocked_clients"] == len(QUEUES))
    worker = child_named(server.process, "worker resolve")
    worker.suspend()  # Redis still hands it the next job.
    player.play(game, "draw; stop")
    assert player.view(game)["phase"] == "resolving"
    assert redis.llen("rq:queue:resolve") == 0
    for process in (worker, child_named(server.process, "clock"), child_named(server.process, "worker notify")):
        process.kill()
    wait_until(lambda: player.view(game)["phase"] == "action", RECOVERY_SECONDS)

    requests.post(f"{server.url}/v1/login", json={"email": "spring@example.org"}).raise_for_status()
    wait_until(lambda: "To: spring@example.org" in server.output, RECOVERY_SECONDS)


def test_a_killed_up_leaves_nothing_behind_and_loses_nothing(server):
    with playing(Player(server.url, server.add_user("winter"))) as play_goes_on:
        orphans = descendants(server.process)
        os.kill(server.process.pid, signal.SIGKILL)
        server.process.wait()
        server.start()
        play_goes_on()
    wait_until(lambda: all(map(is_gone, orphans)))

    children = descendants(server.process)
    assert server.process.stop() == 0
    wait_until(lambda: all(map(is_gone, children)), timeout=2)
    assert "Traceback" not in server.output


def test_without_workers_a_game_waits_in_resolving_and_goes_on_when_they_return(redis_url):
    port = free_port()
    env = clean_env(REDIS_URL=redis_url, PORT=port, FOREST_SMTP_URL=f"smtp://127.0.0.1:{free_port()}")
    with running("web", env=env) as web, ThreadPoolExecutor() as pool:
        token = forest_server("user", "add", "winter", "winter@example.org", env=env).stdout.strip()
        wait_until(lambda: is_serving("127.0.0.1", port))
        player = Player(f"http://127.0.0.1:{port}", token)
        game = player.new_game()
        player.play(game, "draw; stop")
        with running("worker", "bots", env=env) as bots:
            wait_until(lambda: player.view(game)["phase"] == "resolving")
            assert bots.stop() == 0

        # Stopping `web` answers those who wait, instead of dropping them.
        waiting = pool.submit(player.view, game, wait=25)
        assert player.view(game, wait=1)["phase"] == "resolving"
        assert web.stop() == 0
        assert waiting.result(timeout=1)["phase"] == "resolving"

        web.start()
        with running("worker", "resolve", "bots", env=env):
            assert player.await_turn(game)["phase"] == "action"
