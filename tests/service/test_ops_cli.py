"""`forest-server`, as a host meets it."""

import os
import socket
import subprocess
from importlib.metadata import version

import pytest

from tests.support import free_port
from tests.support.player import Player
from tests.support.server import SCRIPTS, Server, clean_env, forest_server


@pytest.fixture
def env(tmp_path):
    return clean_env(FOREST_DATA=tmp_path / "data", PORT=free_port())


def refusal(*arguments, env):
    result = forest_server(*arguments, env=env)
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    return line


def test_the_version_is_printed(env):
    assert forest_server("--version", env=env).stdout == f"forest-server {version('living-forest')}\n"


def test_a_bad_setting_gets_one_line(env):
    assert refusal("up", env=env | {"PORT": "eighty"}).startswith("forest-server: PORT is 'eighty'")


def test_an_unknown_queue_gets_the_list_of_queues(env):
    assert "resolve, bots, notify" in refusal("worker", "mail", env=env)


@pytest.mark.parametrize("command", ["up", "web", "worker", "clock"])
def test_an_unreachable_redis_gets_one_line(env, command):
    assert "Cannot reach Redis" in refusal(command, env=env | {"REDIS_URL": f"redis://127.0.0.1:{free_port()}"})


def test_a_port_in_use_gets_one_line(env):
    with socket.create_server(("127.0.0.1", int(env["PORT"]))):
        assert f"Port {env['PORT']} on 127.0.0.1 is in use" in refusal("up", env=env)


def test_a_refused_account_gets_one_line(env):
    assert "reserved" in refusal("user", "add", "bot", "bot@example.org", env=env)


@pytest.mark.slow
def test_an_account_made_before_up_works_and_so_do_the_lines_that_up_prints(env, tmp_path):
    added = forest_server("user", "add", "spring", "spring@example.org", env=env)
    with Server(FOREST_DATA=env["FOREST_DATA"]) as server:
        assert Player(server.url, added.stdout.strip()).call("GET", "/v1/me")["name"] == "spring"
        lines = "\n".join(line for line in server.output.splitlines() if line.startswith("    "))
        pasted = subprocess.run(["sh", "-ec", lines], env=clean_env(HOME=tmp_path), capture_output=True, text=True)
    assert pasted.returncode == 0, pasted.stderr
    assert "winter" in pasted.stdout


@pytest.mark.slow
def test_the_demo_seats_you_against_a_bot_ignores_your_settings_and_keeps_nothing(tmp_path):
    env = clean_env(TMPDIR=tmp_path, REDIS_URL=f"redis://127.0.0.1:{free_port()}", FOREST_DATA=tmp_path / "data")
    typed = "draw\nmoves\nquit\n"
    result = subprocess.run([SCRIPTS / "forest-server", "demo"], env=env, input=typed, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    table, _, moves, _ = result.stdout.split("forest> ")
    assert "winter" in table
    assert "stop" in moves.splitlines()
    assert os.listdir(tmp_path) == []
