"""Installing the project as its users would, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from livingforest_service.ops.own_redis.install_redis import CONDA_TOOLS
from livingforest_service.ops.own_redis.redis_program import PROGRAM_NAMES
from tests.support.player import Player
from tests.support.server import Server, clean_env
from tests.support.signing_in import SIGN_IN_LINK, follow

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, CHECKOUT)  # By way of the source archive.
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_plays_a_game(tmp_path, source):
    scripts = tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", scripts.parent)
    run(scripts / "pip", "install", "--constraint", CHECKOUT / "constraints.txt", source(tmp_path))
    with Server(scripts=scripts, FOREST_RATE_LIMITS="off") as server:
        assert follow(SIGN_IN_LINK.search(server.output)[0]).url == f"{server.url}/name"
        player = Player(server.url, server.add_user("winter"))
        env = clean_env(HOME=tmp_path, FOREST_URL=server.url, FOREST_TOKEN=player.token)

        def forest(*arguments):
            return run(scripts / "forest", *arguments, env=env).stdout

        game = forest("new", "bot:random").strip()
        forest("play", "draw; stop")
        player.acknowledged[game] = ["draw", "stop"]
        forest("wait", "--timeout", "30")
        assert "winter" in forest("status")
        assert player.finish(game)["winners"]
        (tmp_path / "record.json").write_text(forest("export"))
        forest("verify", "record.json")


def path_without_redis(folder):
    folder.mkdir()
    for directory in map(Path, os.get_exec_path()):
        for program in directory.glob("*"):
            if program.name not in PROGRAM_NAMES and not os.path.lexists(folder / program.name):
                (folder / program.name).symlink_to(program)
    return folder


@pytest.mark.skipif(not any(map(shutil.which, CONDA_TOOLS)), reason="would install Redis for the whole machine")
def test_make_demo_sets_up_a_fresh_clone_with_no_redis_on_path(tmp_path):
    run("git", "clone", CHECKOUT, "a clone")
    env = clean_env(PATH=path_without_redis(tmp_path / "bin"), XDG_DATA_HOME=tmp_path / "share")
    result = run("make", "demo", f"PYTHON={os.path.realpath(sys.executable)}", cwd="a clone", env=env, input="moves\n")
    assert SIGN_IN_LINK.fullmatch(result.stdout.split("forest> ")[0].splitlines()[-1])
    assert "draw" in result.stdout.split("forest> ")[1].splitlines()
