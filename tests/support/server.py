"""The whole service, run as a host would run it."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from livingforest_service.ops.launch.child import Child
from livingforest_service.settings import is_setting
from tests.support import free_port, wait_until

SCRIPTS = Path(sysconfig.get_path("scripts"))


def clean_env(**extra):
    """The environment without the developer's own settings, so that no test touches their service.

    A review takes seconds, so no ending mail has one made unless a test sets FOREST_REVIEW_WAIT.
    """
    env = {name: value for name, value in os.environ.items() if not is_setting(name)}
    return env | {"FOREST_REVIEW_WAIT": "0"} | {name: str(value) for name, value in extra.items()}


def forest_server(*arguments, env, scripts=SCRIPTS):
    """Run a `forest-server` command to its end."""
    command = [scripts / "forest-server", *arguments]
    return subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)


class Server:
    """`forest-server up` on a free port with new data: `with Server(FOREST_SMTP_URL=mailbox.url) as server`.

    It is ready once made. Settings come as a dict or as keywords.
    """

    def __init__(self, env=None, *, scripts=SCRIPTS, **settings):
        self._folder = Path(tempfile.mkdtemp(prefix="forest-"))
        self._scripts = scripts
        self.env = clean_env(**{"FOREST_DATA": self._folder / "data", "PORT": free_port(), **(env or {}), **settings})
        self.data = Path(self.env["FOREST_DATA"])
        self.url = f"http://127.0.0.1:{self.env['PORT']}"
        self._console = self._folder / "console"
        try:
            self.start()
        except BaseException:
            self.stop()
            raise

    def start(self):
        """Run `up`; after `.process` has ended, this runs it again on the same data and port."""
        with self._console.open("wb") as console:
            self.process = Child("up", [str(self._scripts / "forest-server"), "up"], env=self.env, output=console)
        wait_until(self._is_up, timeout=60)

    def _is_up(self):
        assert self.process.poll() is None, self.output
        return "is up at" in self.output

    @property
    def output(self):
        """All that the latest `up` has printed."""
        return self._console.read_text()

    def run(self, *arguments):
        return forest_server(*arguments, env=self.env, scripts=self._scripts)

    def add_user(self, name):
        """Make an account with the address NAME@example.org, and return its token."""
        result = self.run("user", "add", name, f"{name}@example.org")
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def stop(self):
        """Stop everything and delete the data. The console goes to pytest, which shows it if the test failed."""
        self.process.stop(timeout=20)
        if self._folder.exists():
            print(self.output)
            shutil.rmtree(self._folder, ignore_errors=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
