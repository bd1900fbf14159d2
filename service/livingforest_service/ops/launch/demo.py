"""`demo`: a game against bots or friends at one keyboard, on a private service that is gone afterwards."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from livingforest_engine.components import PLAYER_COUNTS
from livingforest_engine.language import language_of, preferred_language, speaking
from livingforest_engine.text.levels import FIRST_LEVEL
from livingforest_service.errors import SetupError
from livingforest_service.model.names import checked_name, name_key
from livingforest_service.ops.launch.child import STOP_GRACE_SECONDS, Child, own_command, scripts_folder
from livingforest_service.ops.launch.port import free_port
from livingforest_service.ops.launch.up import is_serving
from livingforest_service.ops.own_redis import install_redis
from livingforest_service.settings import is_setting
from livingforest_service.translation import _

HOST = "127.0.0.1"
PLAYER = "winter"
# The client's settings that are about the person, and not about their server or account.
KEPT_SETTINGS = ("FOREST_LANGUAGE", "FOREST_DEBUG")


def run(players: Sequence[str] = ()) -> int:
    """Play until the game ends or is left, and give the client's exit code."""
    with speaking(preferred_language(os.environ, language_of(os.environ.get("FOREST_LANGUAGE", "")))):
        people, bots = seating(players)
        install_redis.offer_if_missing()
        print(_("Starting a private service. Nothing is kept when you quit."), flush=True)
    with _private_service() as env:
        tokens = [
            _output_of(own_command("user", "add", "--", name, f"player{number}@example.org"), env)
            for number, name in enumerate(people, 1)
        ]
        env |= {"FOREST_TOKEN": tokens[0], "FOREST_GUESTS": " ".join(tokens[1:])}
        env["FOREST_GAME"] = _output_of(["forest", "new", "--turn-limit", "none", "--", *people[1:], *bots], env)
        # The prompt shows these, since its first table would push anything printed here out of sight.
        env["FOREST_LINKS"] = " ".join(
            _output_of(own_command("user", "link", "--game", env["FOREST_GAME"], "--", name), env) for name in people
        )
        # From here Ctrl-C is the prompt's. A handler, since the client would inherit SIG_IGN.
        signal.signal(signal.SIGINT, lambda *_: None)
        return subprocess.run(["forest", "hotseat"], env=env).returncode


def seating(players: Sequence[str]) -> tuple[list[str], list[str]]:
    """The people and the bots. With no person named there is one, and someone alone gets the gentlest bot."""
    bots = [name for name in players if name_key(name).partition(":")[0] == "bot"]
    people = [checked_name(name) for name in players if name not in bots] or [PLAYER]
    if len(people) + len(bots) > max(PLAYER_COUNTS):
        raise SetupError(_("A table seats at most {most}, with at least one person.", most=max(PLAYER_COUNTS)))
    if len(set(map(name_key, people))) < len(people):
        raise SetupError(_("Give each person a different name."))
    return people, bots or ([f"bot:{FIRST_LEVEL}"] if len(people) == 1 else [])


@contextmanager
def _private_service() -> Iterator[dict[str, str]]:
    """Gives the environment in which `forest` and `forest-server` use it."""
    with tempfile.TemporaryDirectory(prefix="forest-demo-") as folder, Path(folder, "console").open("w+b") as console:
        port = free_port()
        # The person's own settings could name a real Redis, mail server or account.
        env = {name: value for name, value in os.environ.items() if name in KEPT_SETTINGS or not is_setting(name)}
        env |= {
            "FOREST_DATA": str(Path(folder, "data")),
            "FOREST_CONFIG": str(Path(folder, "config.json")),
            "FOREST_RATE_LIMITS": "off",
            "PORT": str(port),
            "FOREST_URL": f"http://{HOST}:{port}",
            "NO_PROXY": HOST,
            "no_proxy": HOST,
            "PATH": os.pathsep.join([str(scripts_folder()), *os.get_exec_path()]),
        }
        service = Child("up", own_command("up"), env=env, output=console)
        try:
            while not is_serving(HOST, port):
                if service.poll() is not None:
                    console.seek(0)
                    raise SetupError(f"The demo's service did not start: {console.read().decode(errors='replace')}")
                time.sleep(0.05)
            yield env
        finally:
            service.stop(2 * STOP_GRACE_SECONDS)


def _output_of(command: list[str], env: Mapping[str, str]) -> str:
    result = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode:
        raise SetupError(f"The demo could not be set up: {result.stderr.strip()}")
    return result.stdout.strip()
