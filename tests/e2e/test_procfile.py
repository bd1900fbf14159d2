"""The Procfile, as a platform would run it."""

import os
from pathlib import Path

import pytest

from livingforest_service.ops.launch.child import Child
from livingforest_service.ops.launch.up import is_serving
from tests.support import free_port, wait_until
from tests.support.player import Player
from tests.support.processes import descendants, is_gone
from tests.support.server import SCRIPTS, clean_env, forest_server
from tests.support.tls import HostedRedis

PROCFILE = Path(__file__).parents[2] / "Procfile"


@pytest.mark.slow
def test_the_procfile_plays_a_game_over_tls_with_no_folder_to_share(tmp_path, mailbox):
    port = free_port()
    (tmp_path / "file").touch()
    with HostedRedis(tmp_path) as redis, (tmp_path / "console").open("wb") as console:
        env = clean_env(
            PATH=f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}",
            PORT=port,
            REDIS_URL=redis.url,
            FOREST_DATA=tmp_path / "file" / "no folder can be made here",
            FOREST_HOST="127.0.0.1",
            FOREST_SMTP_URL=mailbox.url,
            FOREST_RATE_LIMITS="off",
        )
        command = [str(SCRIPTS / "honcho"), "start", "--app-root", str(tmp_path), "--procfile", str(PROCFILE)]
        honcho = Child("honcho", command, env=env, output=console)
        try:
            token = forest_server("user", "add", "winter", "winter@example.org", env=env).stdout.strip()
            wait_until(lambda: is_serving("127.0.0.1", port), timeout=60)
            player = Player(f"http://127.0.0.1:{port}", token)
            assert player.finish(player.new_game())["winners"]
            wait_until(lambda: mailbox.to("winter@example.org"))
            processes = descendants(honcho)
        finally:
            honcho.stop()
            output = (tmp_path / "console").read_text()
            print(output)
        wait_until(lambda: all(map(is_gone, processes)))
    assert [word for word in ("Traceback", "Warning", "SIGKILL", redis.password) if word in output] == []
