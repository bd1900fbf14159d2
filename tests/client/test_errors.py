import json
import signal
import subprocess
import sys

import pytest

from livingforest_client import waiting
from livingforest_client.commands import COMMANDS
from tests.support import free_port, wait_until

NOT_YET = (200, {"phase": "draw", "your_turn": False})
YOUR_TURN = (200, {"phase": "draw", "your_turn": True})


@pytest.mark.parametrize(
    ("code", "exit_code"),
    {"fault": 1, "from_a_later_version": 1, "unreadable": 2, "invalid": 2, "too_large": 2, "key_reused": 2,
     "illegal": 3, "unauthenticated": 4, "forbidden": 4, "not_found": 4, "rate_limited": 4, "not_your_turn": 5,
     "stale": 5, "unavailable": 6, "game_over": 8}.items(),
)  # fmt: skip
def test_each_problem_has_its_exit_code_and_reaches_stderr_as_plain_text(forest, scripted, code, exit_code):
    scripted.answers = [(400, {"code": code, "detail": "No\x1b[2J.", "played": ["draw"]})]
    result = forest("draw")
    assert (result.code, result.out) == (exit_code, "")
    assert result.err.startswith("No [2J.")


def test_a_refusal_says_what_was_played_before_it(forest, scripted):
    problem = {"code": "illegal", "detail": "No.", "played": ["draw", "draw"]}
    scripted.answers = [(422, problem)]
    assert "draw; draw" in forest("draw").err
    assert json.loads(forest("--json", "draw").err) == problem


@pytest.mark.parametrize(
    "arguments",
    [["play"], ["play", "-"], ["play", " "], ["atract", "wolf"], ["status", "--game", ""], ["status", ""],
     ["status", "--url", "forest.example.org"], ["status", "--url", "http://127.0.0.1:port"], ["new"], ["login"],
     ["draw", "--key", "two\nlines"], ["wait", "--timeout", "nan"], ["tokens", "revoke"], ["status", "--what"],
     ["wait", "g1", "--any"], ["language", "klingon"], ["play", "draw", "--file", "orders"],
     ["play", "--file", "nosuch"], ["status", "--profile", "nosuch"], ["profiles", "use", "nosuch"],
     ["completion", "csh"], ["help", "nosuch"]],
    ids=str,
)  # fmt: skip
def test_bad_usage_exits_2_and_sends_nothing(forest, scripted, arguments):
    result = forest(*arguments)
    assert (result.code, result.out, scripted.requests) == (2, "", [])
    assert result.err


def test_too_many_bytes_of_orders_are_refused_unsent(forest, scripted):
    result = forest("play", "-", stdin=b"draw\n" * 20_000)
    assert (result.code, scripted.requests) == (2, [])
    assert "64 KB" in result.err


def test_a_token_that_fits_no_header_is_a_wrong_token(forest):
    assert forest("status", "--token", "“pasted”").code == 4


def test_an_unreachable_server_is_named_with_the_cause(forest):
    url = f"http://127.0.0.1:{free_port()}"
    assert forest("status", "--url", url) == (6, "", f"Cannot reach {url}: Connection refused.\n")


@pytest.mark.parametrize("status", [200, 404, 502])
def test_another_kind_of_server_counts_as_unreachable(forest, scripted, status):
    scripted.answers = [(status, b"<html>")]
    result = forest("status")
    assert result.code == 6
    assert f"HTTP {status}" in result.err


def test_a_lost_answer_gives_the_key_to_retry_with(forest, scripted):
    scripted.answers = [(None, None)]
    result = forest("draw")
    assert result.code == 6
    assert result.err.endswith(f"--key {scripted.requests[0].headers['Idempotency-Key']}\n")


def test_writes_carry_fresh_keys_and_entropy(forest, scripted):
    scripted.answers = [(200, {"you": {"joined": False}})]
    forest.json("new", "bot", "--turn-limit", "1d")
    forest.json("join")
    forest.json("play", "-", stdin="draw\r\nstop".encode("utf-16"))
    new, _view, join, play = scripted.requests
    assert len({request.headers["Idempotency-Key"] for request in scripted.requests} - {None}) == 3
    assert new.body["entropy"] != join.body["entropy"]
    assert new.body["options"] == {"turn_limit": "1d"}
    assert play.body == {"orders": "draw\r\nstop"}


@pytest.fixture
def brief_pauses(monkeypatch):
    monkeypatch.setattr(waiting, "LONGEST_PAUSE", 0.001)
    monkeypatch.setattr(waiting, "SHORTEST_PAUSE", 0.001)


def test_wait_outlasts_outages(forest, scripted, brief_pauses):
    outages = [(None, None), (502, b""), (503, {"code": "unavailable", "detail": "Redis is away."})]
    scripted.answers = [*outages, NOT_YET, *outages, NOT_YET, YOUR_TURN]
    assert forest.json("wait")["your_turn"]
    assert scripted.requests[-1].path == "/v1/games/g1?wait=25"


def test_wait_gives_up_on_a_server_that_never_answers(forest, scripted, brief_pauses, monkeypatch):
    scripted.answers = [(None, None)]
    assert forest("wait", "--timeout", "0.02").code == 6
    monkeypatch.setattr(waiting, "FIRST_CONTACT_SECONDS", 0.02)
    assert forest("wait").code == 6


def test_ctrl_c_is_quiet(forest, scripted):
    scripted.answers = [NOT_YET]
    command = [sys.executable, "-m", "livingforest_client", "wait", "--json"]
    with subprocess.Popen(command, env=forest.env, stderr=subprocess.PIPE) as process:
        wait_until(lambda: scripted.requests)
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


def test_a_closed_pipe_is_quiet_and_json_output_loads_neither_the_rules_nor_rich(forest):
    env = forest.env | {"PYTHONPROFILEIMPORTTIME": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(["forest", "status", "--json"], env=env, **pipes) as process:
        process.stdout.close()
        lines = process.stderr.read().splitlines()
    assert process.returncode == 141
    assert all(line.startswith("import time:") for line in lines)
    modules = {line.split()[-1] for line in lines}
    assert modules & {"requests", "rich", "livingforest_engine.rules", "livingforest_engine.text"} == {"requests"}


@pytest.mark.parametrize("command", [name for _, names in COMMANDS.values() for name in names])
def test_help_starts_with_examples_and_offers_json(forest, command):
    text = forest.ok(command, "--help")
    assert text.splitlines()[2] == "Examples:"
    assert f"forest {command}" in text.splitlines()[3]
    assert forest.ok("help", command) == text
    assert "--json" in text
    assert max(map(len, text.splitlines())) <= 80
