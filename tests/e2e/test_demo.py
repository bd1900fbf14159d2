"""`forest-server demo` on a real terminal."""

import os
import pty
import re
import select
import subprocess
from contextlib import contextmanager

import pytest
import requests

from livingforest_service.errors import Problem, SetupError
from livingforest_service.ops.launch.demo import seating
from tests.support.server import SCRIPTS, clean_env
from tests.support.signing_in import SIGN_IN_LINK, follow

WIPE = "\x1b[2J\x1b[3J"


class Keyboard:
    def __init__(self, terminal):
        self._terminal = terminal

    def type(self, keys, until):
        """What appears after these keys, up to the text awaited."""
        os.write(self._terminal, keys.encode())
        seen = b""
        while until.encode() not in seen:
            assert select.select([self._terminal], [], [], 60)[0], seen.decode()
            seen += os.read(self._terminal, 65536)
        return seen.decode(errors="replace")


@contextmanager
def demo_in(folder, *players, language="en"):
    ours, theirs = pty.openpty()
    env = clean_env(
        TMPDIR=folder, TERM="xterm", NO_COLOR=1, FOREST_LANGUAGE=language, LC_ALL="C.UTF-8", INPUTRC=os.devnull
    )
    command = [SCRIPTS / "forest-server", "demo", *players]
    with subprocess.Popen(command, env=env, stdin=theirs, stdout=theirs, stderr=theirs) as demo:
        os.close(theirs)
        try:
            yield Keyboard(ours)
            os.write(ours, b"quit\n")
            assert demo.wait(30) == 0
        finally:
            demo.terminate()
            os.close(ours)
    assert os.listdir(folder) == []


@pytest.mark.slow
def test_a_browser_and_the_prompt_play_one_game_side_by_side(tmp_path):
    with demo_in(tmp_path) as keyboard, requests.Session() as browser:
        link = keyboard.type("", until="forest> ").splitlines()[-2]
        page = follow(link, browser)
        keyboard.type("draw\n", until="forest> ")
        csrf = re.search(r'name="csrf" value="(\w+)"', page.text)[1]
        assert browser.post(page.url, {"csrf": csrf, "orders": "stop"}).ok
        caught_up = keyboard.type("\n", until="forest> ")
        assert "your turn to act" in caught_up
        assert caught_up.splitlines()[-2] == link


@pytest.mark.slow
def test_friends_at_one_keyboard_play_in_their_language_and_see_no_sealed_draws(tmp_path):
    with demo_in(tmp_path, "winter", "spring", language="es") as keyboard:
        assert len(set(SIGN_IN_LINK.findall(keyboard.type("", until="winter> ")))) == 2
        drawn = keyboard.type("rob\t\n", until="winter> ").split("Línea de Apoyo: ")[1].split()[0]
        assert "teclado a spring" in keyboard.type("parar\n", until="winter> ")

        springs_screen = keyboard.type("\n", until="spring> ").split(WIPE)[1]
        winters_panel = springs_screen.split("── winter")[1].split("── spring")[0]
        assert "Línea de Apoyo" in winters_panel
        assert drawn not in winters_panel
        # The up arrow must not recall winter's orders, so this line is only `historial`.
        log = keyboard.type("\x1b[Ahistorial\n", until="spring> ")
        assert "Ronda 1" in log
        assert drawn not in log

        keyboard.type("robar; parar\n", until="spring> ")
        assert drawn in keyboard.type("historial\n", until="spring> ")


@pytest.mark.parametrize(
    ("named", "people", "bots"),
    [
        ("", ["winter"], ["bot:easy"]),
        ("summer", ["summer"], ["bot:easy"]),
        ("winter spring", ["winter", "spring"], []),
        ("bot bot:random", ["winter"], ["bot", "bot:random"]),
        ("Bot winter spring", ["winter", "spring"], ["Bot"]),
    ],
)
def test_there_is_always_a_person_and_an_opponent(named, people, bots):
    assert seating(named.split()) == (people, bots)


@pytest.mark.parametrize(
    ("named", "why"), [("a b c d e", "at most 4"), ("bot bot bot bot", "at most 4"), ("a A", "different"), ("a@b", "@")]
)
def test_an_impossible_table_is_refused_before_anything_starts(named, why):
    with pytest.raises((SetupError, Problem), match=why):
        seating(named.split())
