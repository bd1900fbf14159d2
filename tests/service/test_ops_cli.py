"""`forest-server`, as a host meets it."""

import os
import pty
import select
import socket
import subprocess
from importlib.metadata import version

import pytest
from redis import Redis

from tests.support import free_port
from tests.support.player import Player
from tests.support.redis_server import RedisServer
from tests.support.server import SCRIPTS, Server, clean_env, forest_server
from tests.support.signing_in import SIGN_IN_LINK, follow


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
@pytest.mark.slow
def test_an_unreachable_redis_gets_one_line(env, command):
    assert "Cannot reach Redis" in refusal(command, env=env | {"REDIS_URL": f"redis://127.0.0.1:{free_port()}"})


def test_a_port_in_use_gets_one_line(env):
    with socket.create_server(("127.0.0.1", int(env["PORT"]))):
        assert f"Port {env['PORT']} on 127.0.0.1 is in use" in refusal("up", env=env)


def test_a_refused_account_gets_one_line(env):
    assert "reserved" in refusal("user", "add", "bot", "bot@example.org", env=env)


@pytest.mark.parametrize("command", ["link nobody", "set-address nobody a@example.org"])
def test_an_unknown_account_gets_one_line(env, command):
    assert "No account" in refusal("user", *command.split(), env=env)


@pytest.mark.slow
def test_the_host_signs_in_by_the_link_that_up_prints_and_helps_a_player_back_in():
    with Server() as server:
        (link,) = SIGN_IN_LINK.findall(server.output)
        assert server.output.index(link) < server.output.index("export")
        assert follow(link).url == f"{server.url}/name"
        assert follow(link).status_code == 404

        player = Player(server.url, server.add_user("spring"))
        moved = server.run("user", "set-address", "spring@example.org", "spring@example.net")
        assert (moved.returncode, moved.stdout) == (0, "")
        assert player.call("GET", "/v1/me")["email"] == "spring@example.net"
        printed = server.run("user", "link", "spring").stdout
        assert SIGN_IN_LINK.fullmatch(printed.removesuffix("\n"))
        assert "spring" in follow(printed.strip()).text


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["REDIS_URL", "FOREST_SMTP_URL"])
def test_a_real_hosts_log_gets_no_link(setting, redis_url, mailbox):
    with Server({setting: redis_url if setting == "REDIS_URL" else mailbox.url}) as server:
        assert not SIGN_IN_LINK.search(server.output)
        assert "forest-server user link" in server.output


@pytest.mark.slow
@pytest.mark.parametrize("is_full", [False, True])
def test_a_terminal_gets_the_link_and_up_starts_even_if_none_can_be_made(env, is_full):
    ours, theirs = pty.openpty()
    with RedisServer() as redis:
        env |= {"REDIS_URL": redis.url}
        forest_server("user", "add", "spring", "spring@example.org", env=env)
        with Redis.from_url(redis.url) as client:
            client.config_set("maxmemory", int(is_full))
        with subprocess.Popen([SCRIPTS / "forest-server", "up"], env=env, stdout=theirs) as up:
            os.close(theirs)
            try:
                seen = b""
                while b"user add" not in seen:
                    assert select.select([ours], [], [], 60)[0], seen
                    seen += os.read(ours, 65536)
            finally:
                up.terminate()
    os.close(ours)
    assert (b"/sign-in/" in seen, b"user link" in seen) == (not is_full, is_full)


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
