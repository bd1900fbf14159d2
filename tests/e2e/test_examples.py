"""examples/ and docs/python.md, run against the real service."""

import doctest
import os
import re
import subprocess
import sys
import typing
from pathlib import Path
from unittest import mock

import pytest

import livingforest_client
import livingforest_engine
from livingforest_client import Account, Client, GameSummary, Outcome, View
from tests.client.shell import Shell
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


def assert_has_the_keys_of(shape, answer):
    hints = typing.get_type_hints(shape)
    assert shape.__required_keys__ <= set(answer) <= set(hints), shape
    for key, value in answer.items():
        for inner in filter(typing.is_typeddict, (hints[key], *typing.get_args(hints[key]))):
            for item in filter(None, value if isinstance(value, list) else [value]):
                assert_has_the_keys_of(inner, item)


def test_the_typed_dicts_have_the_keys_of_real_answers(client):
    game = client.create_game(["bot:random"])["id"]
    assert_has_the_keys_of(Outcome, client.play(game, "draw; stop"))
    assert_has_the_keys_of(View, client.wait(game, timeout=15))
    assert_has_the_keys_of(GameSummary, client.wait_any())
    assert_has_the_keys_of(Account, client.me())
