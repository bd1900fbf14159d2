"""The lower bounds in pyproject.toml are true: exactly those versions install together, and play."""

import sys
import tomllib

import pytest
import requests

from tests.e2e.test_install import CHECKOUT, run
from tests.service.world import text_of
from tests.support import free_port, wait_until
from tests.support.player import Player
from tests.support.replying import hand_over, reply_to
from tests.support.server import Server, clean_env
from tests.support.signing_in import follow

pytestmark = pytest.mark.slow

INBOUND_SECRET = "moss-on-the-north-side"


def lowest_versions():
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [each for each in declared if ">=" not in each] == ["tzdata"], "Give each library a lower bound."
    return [each.replace(">=", "==") for each in declared]


def test_the_lowest_declared_versions_play_a_game(tmp_path, monkeypatch, mailbox):
    monkeypatch.chdir(tmp_path)
    scripts, inbound_port = tmp_path / "venv/bin", free_port()
    run(sys.executable, "-m", "venv", "--without-pip", scripts.parent)
    pip = (sys.executable, "-m", "pip", "--python", scripts / "python")
    run(*pip, "install", "--no-compile", CHECKOUT, *lowest_versions())
    mail = {"FOREST_SMTP_URL": mailbox.url, "FOREST_MAIL_FROM": "forest@example.net", "FOREST_MAIL_DELAY": 0}
    ways_in = {"FOREST_INBOUND_PORT": inbound_port, "FOREST_INBOUND_SECRET": INBOUND_SECRET}
    with Server(mail | ways_in, scripts=scripts, FOREST_RATE_LIMITS="off") as server:
        player = Player(server.url, server.add_user("winter"))
        env = clean_env(HOME=tmp_path, FOREST_URL=server.url, FOREST_TOKEN=player.token)

        def forest(*arguments):
            return run(scripts / "forest", *arguments, env=env).stdout

        game = forest("new", "bot:random").strip()
        (turn, *_) = wait_until(lambda: [mail for mail in mailbox.messages if "draw safe" in text_of(mail)])
        assert hand_over(inbound_port, turn["Reply-To"], reply_to(turn, "draw")) == 250
        form = {"message": (None, reply_to(turn, "draw"))}
        assert requests.post(f"{server.url}/inbound/mime", files=form, auth=("", INBOUND_SECRET)).text == "Stored.\n"
        wait_until(lambda: len((view := player.view(game))["seats"][view["you"]["seat"]]["line"]) == 2)
        forest("stop")
        player.acknowledged[game] = ["draw", "draw", "stop"]
        forest("wait", "--timeout", "30")
        assert "winter" in forest("status")
        assert "Examples" in forest("play", "--help")

        assert 'id="table"' in follow(server.run("user", "link", "winter", "--game", game).stdout.strip()).text
        for path in ("/docs", "/docs/swagger-ui-bundle.js", "/openapi.json", "/metrics"):
            assert requests.get(server.url + path).status_code == 200, path
        assert server.run("doctor").returncode == 0

        assert player.finish(game)["winners"]
        (tmp_path / "record.json").write_text(forest("export"))
        forest("verify", "record.json")
        assert "Traceback" not in server.output
