import importlib
import os
import pty
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import psutil
import pytest

from livingforest_client.sim.loading import load_bot
from livingforest_engine.bots import BOTS
from livingforest_engine.text.levels import LEVELS
from tests.client.shell import Shell
from tests.support import wait_until

EXAMPLE = Path(__file__).parents[2] / "examples" / "sim_bot.py"


@pytest.fixture
def forest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    return Shell(tmp_path)


def bot(body, file="bot.py"):
    Path(file).write_text(f"import os, sys, time\ndef choose(view, moves, rng):\n    {body}\n")
    return file


def sim(bots, games=2, jobs=1):
    return ["sim", "--bots", bots, "--games", str(games), "--seed", "1", "--jobs", str(jobs)]


def test_a_seed_gives_the_same_result_in_one_process_as_in_two(forest):
    alone, shared = (forest.json(*sim(f"random,{EXAMPLE}", 7, jobs)) for jobs in (1, 2))
    assert alone.pop("seconds") > 0 < shared.pop("seconds")
    assert alone == shared
    assert sum(alone["wins"]) + alone["ties"] == alone["games"] == 7
    assert alone["wins"][1] > alone["wins"][0]


def test_a_run_without_a_seed_names_the_one_that_repeats_it(forest):
    command = ["sim", "--bots", "random,random,random", "--games", 1, "--jobs", 1, "--rules", "printed"]
    first = forest.json(*command)
    assert forest.json(*command, "--seed", first["seed"]) | {"seconds": 0} == first | {"seconds": 0}


def test_the_table_shows_the_figures_of_the_json_in_either_language_and_no_bar_off_a_terminal(forest):
    figures, result = forest.json(*sim("random,random")), forest(*sim("random,random"))
    low, high = (f"{100 * end:.1f}" for end in figures["intervals"][0])
    wins, ways = figures["wins"][0], [str(figures["ways"][0][way]) for way in ("tree", "fire", "flower")]
    assert result.out.splitlines()[1].split() == ["random", str(wins), f"{50 * wins:.1f}", f"{low}-{high}", *ways]
    assert result.err == ""
    assert "2 partidas" in forest.ok(*sim("random,random"), FOREST_LANGUAGE="es")


def test_a_level_may_be_spelled_as_for_a_new_game_unless_a_module_has_that_name(forest):
    assert [load_bot(name) for name in ("easy", "bot:easy", "bot")] == [BOTS["easy"], BOTS["easy"], BOTS["expert"]]
    refused = forest(*sim("random,bot:eesy"))
    assert refused.code == 2
    assert all(level in refused.err for level in LEVELS)
    Path("bot.py").write_text("def easy(view, moves, rng):\n    return moves[0]\n")
    importlib.invalidate_caches()
    with mock.patch.dict(sys.modules):
        assert load_bot("bot:easy").__module__ == "bot"


def test_help_and_completion_name_every_bot_that_there_is(forest):
    assert forest.ok("__complete", "forest sim --bots ").split() == sorted(BOTS)
    assert all(level in forest.ok(command, "--help") for command in ("sim", "new") for level in LEVELS)


def test_a_bot_may_be_a_modules_function_answer_in_text_and_print(forest):
    bot("print('thinking'); return str(rng.choice(moves))", "wordy_bot.py")
    assert forest.json(*sim("wordy_bot:choose,wordy_bot.py:choose", games=1))["games"] == 1


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        ("return 1 / 0", 1, "ZeroDivisionError: division by zero"),
        ("sys.exit('\\x1b[2J')", 1, "bot.py:3"),
        ("return 'stop'", 3, "needs at least one card"),
        ("return None", 3, '"None" is not a move'),
    ],
)
def test_a_bots_failure_is_one_line_with_its_cause(forest, body, code, words):
    result = forest(*sim(f"random,{bot(body)}"))
    assert (result.code, result.out) == (code, "")
    assert result.err.startswith("bot.py ")
    assert words in result.err
    assert result.err.rstrip("\n").isprintable()


def test_a_failure_in_a_worker_gives_the_command_that_repeats_it(forest):
    rare = bot("return 'move 99' if rng.random() < 0.0005 else moves[0]")
    result = forest(*sim(f"{rare},random", games=50, jobs=2))
    command = shlex.split(result.err.partition("To repeat it: forest ")[2])
    assert "--games=1" in command
    assert "--seed=1" not in command
    assert forest(*command) == result


def test_a_worker_that_dies_ends_the_run(forest):
    result = forest(*sim(f"{bot('os._exit(9)')},random", jobs=2))
    assert result.code == 1
    assert "A worker process died" in result.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--bots", "random"], "2 to 4 bots"),
        (["--bots", "random,radnom"], '"radnom" is no bot. Name one of'),
        (["--bots", "random,absent.py"], "There is no file absent.py."),
        (["--bots", "random,absent:choose"], "No module named 'absent'"),
        (["--bots", "random,bot.py:play"], "bot.py has no function play("),
        (["--bots", "random,broken.py"], "Cannot load broken.py: SyntaxError"),
        (["--rules", "boxed"], "one of: house, printed"),
        (["--games", "0"], "--games"),
        (["--jobs", "0"], "--jobs"),
    ],
)
def test_bad_usage_is_refused_before_any_game(forest, arguments, words):
    bot("pass"), bot("return (", "broken.py")
    result = forest("sim", *arguments)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


@pytest.mark.parametrize(("kill", "how", "code"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)])
def test_a_terminal_shows_a_bar_and_no_worker_outlives_the_command(forest, kill, how, code):
    stuck = bot("open(f'{os.getpid()}.pid', 'w').close(); time.sleep(60)")
    screen, device = pty.openpty()
    command = ["forest", *sim(f"{stuck},random", jobs=2)]
    with subprocess.Popen(command, env=forest.env | {"TERM": "xterm"}, stderr=device, start_new_session=True) as run:
        os.close(device)
        try:
            wait_until(lambda: len(list(Path().glob("*.pid"))) == 2)
            workers = [psutil.Process(int(file.stem)) for file in Path().glob("*.pid")]
        finally:
            kill(run.pid, how)
        assert run.wait(10) == code
    wait_until(lambda: all(map(has_ended, workers)))
    shown = os.read(screen, 65536)
    os.close(screen)
    assert b"0/2" in shown
    assert b"Traceback" not in shown


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
