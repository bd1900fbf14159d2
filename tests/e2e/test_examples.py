"""examples/ and docs/python.md, run against the real service."""

import doctest
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import pytest

import livingforest_client
import livingforest_engine
from livingforest_client import Account, Client, GameSummary, Outcome, View
from tests.client.relay import relay
from tests.client.shapes import assert_has_the_keys_of
from tests.client.shell import Shell
from tests.support import wait_until
from tests.support.server import Server

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "python.md"


@pytest.fixture(scope="module")
def server():
    with Server(FOREST_RATE_LIMITS="off") as server:
        server.token = server.add_user("winter")
        yield server


@pytest.fixture
def forest(server, tmp_path):
    return Shell(tmp_path, FOREST_URL=server.url, FOREST_TOKEN=server.token)


@pytest.fixture
def client(server):
    with Client(server.url, server.token) as client:
        yield client
        for game in list(client.games()):
            if game["phase"] not in ("over", "cancelled"):
                client.cancel(game["id"])


def start(forest, program, example, *arguments):
    command = [program, ROOT / "examples" / example, *arguments]
    env = forest.env | {"FOREST_LANGUAGE": "es"}  # No example may lean on English screens.
    return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)


def finish(process):
    try:
        printed = process.communicate(timeout=60)[0]
    finally:
        process.kill()
    assert process.returncode == 0
    return printed.splitlines()


def own_moves(client, game):
    seat = client.view(game)["you"]["seat"]
    return [move for mover, move in client.record(game)["moves"] if mover == seat]


@pytest.mark.slow
def test_the_python_bot_plays_a_whole_game(forest, client):
    game = client.create_game(["bot:random"])["id"]
    printed = finish(start(forest, sys.executable, "python_bot.py"))
    assert livingforest_engine.verify(client.record(game)).winners
    assert [move for line in printed for move in line.split(": ")[1].split("; ")] == own_moves(client, game)


@pytest.mark.slow
def test_the_shell_bot_takes_its_turns_and_ends_with_the_game(forest, client):
    game = client.create_game(["bot:random"])["id"]
    process = start(forest, "sh", "shell_bot.sh", game)
    try:
        # Each line comes before its move, so by the third, two have been played.
        chosen = [process.stdout.readline().strip() for _ in range(3)]
        actions = [move for move in own_moves(client, game) if move not in ("draw", "stop")]
        assert actions[:2] == chosen[:2]
    finally:
        client.cancel(game)
        finish(process)


@pytest.mark.slow
def test_the_cron_job_draws_in_every_game_and_then_names_those_that_need_an_action(forest, client):
    games = [client.create_game(["bot:random"])["id"] for _ in range(2)]
    assert finish(start(forest, "sh", "cron_job.sh")) == []
    assert [client.wait(game, timeout=15)["phase"] for game in games] == ["action", "action"]
    assert sorted(line.split()[-1] for line in finish(start(forest, "sh", "cron_job.sh"))) == sorted(games)


@contextmanager
def club_bot(folder, name, url, token):
    """Gives the file of all that it prints."""
    printed = folder / f"{name}.log"
    env = Shell(folder, name, FOREST_URL=url, FOREST_TOKEN=token).env
    with printed.open("w") as log:
        bot = subprocess.Popen([sys.executable, ROOT / "examples/club_bot.py", "0.2"], env=env, stdout=log, stderr=log)
    try:
        yield printed
        bot.send_signal(signal.SIGINT)
        assert bot.wait(timeout=30) == -signal.SIGINT, printed.read_text()
    finally:
        bot.kill()
        bot.wait()


@pytest.mark.slow
def test_club_bots_play_a_season_through_a_restart_of_the_server(tmp_path):
    with Server(FOREST_RATE_LIMITS="off") as server, ExitStack() as held:
        organiser = held.enter_context(Client(server.url, server.add_user("olga")))
        names = ["ada", "bea"]
        logs = [held.enter_context(club_bot(tmp_path, name, server.url, server.add_user(name))) for name in names]
        season = organiser.create_season(names, {"rated": True}, games_each=2)["id"]
        wait_until(lambda: all("round 2" in log.read_text() for log in logs), timeout=60)
        server.process.stop(timeout=20)
        wait_until(lambda: all("Cannot reach" in log.read_text() for log in logs), timeout=60)
        server.start()
        wait_until(lambda: organiser.season(season)["phase"] == "over", timeout=180)
        seen = organiser.season(season)
        assert [row["games"] for row in seen["standings"]] == [2, 2]
        assert all(livingforest_engine.verify(organiser.record(game["id"])).winners for game in seen["games"])
        assert sorted(each["name"] for each in organiser.ratings(scripts=True)) == names


@pytest.mark.slow
def test_the_club_bot_outlasts_a_lost_seat_and_rate_limits(server, tmp_path):
    client = Client(server.url, server.add_user("hugo"))
    token, asked = server.add_user("robo"), Counter()
    lost, listed = (client.create_game([], open_seats=1, listed=True)["id"] for _ in range(2))
    invited = client.create_game(["robo"])["id"]

    def step_in(_method, path):
        """The first two requests to each route are past a limit, but for the one that marks the account."""
        asked[route := path.partition("?")[0]] += 1
        if asked[route] <= 2 and route != "/v1/me":
            return 429, {"code": "rate_limited", "detail": "Too many requests."}
        if route == f"/v1/games/{lost}/join":
            rival.join(lost)
        return None

    with (
        client,
        Client(server.url, server.add_user("rival")) as rival,
        relay(server.url, step_in) as url,
        club_bot(tmp_path, "robo", url, token) as log,
    ):
        for game in (listed, invited):
            client.wait(game, timeout=30)
            client.play(game, "draw; stop")
            wait_until(lambda game=game: client.view(game)["phase"] == "action", timeout=30)
        wait_until(lambda: "is taken" in log.read_text(), timeout=30)
        assert "Too many requests." in log.read_text()
        assert {seat["name"] for seat in client.view(lost)["seats"]} == {"hugo", "rival"}


@pytest.mark.slow
def test_the_manuals_examples_run_as_shown(forest, client):
    with mock.patch.dict(os.environ, forest.env, clear=True):
        result = doctest.testfile(str(MANUAL), module_relative=False)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("package", [livingforest_engine, livingforest_client])
def test_the_manual_names_all_that_is_public(package):
    manual = MANUAL.read_text()
    assert [
        name for name in package.__all__ if not re.search(rf"`{name}\b", manual) or not hasattr(package, name)
    ] == []


def test_the_typed_dicts_have_the_keys_of_real_answers(client):
    game = client.create_game(["bot:random"])["id"]
    assert_has_the_keys_of(Outcome, client.play(game, "draw; stop"))
    assert_has_the_keys_of(View, client.wait(game, timeout=15))
    assert_has_the_keys_of(GameSummary, client.wait_any())
    assert_has_the_keys_of(Account, client.me())
