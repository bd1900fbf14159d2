"""A child process that cannot outlive its parent, even if the parent is killed outright."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

ORPHAN_GRACE_SECONDS = 3
STOP_GRACE_SECONDS = 8

# Only Linux can signal a process when its parent dies, and Redis cannot watch a pipe for us. So a shell leads each
# child's process group and reads a pipe that closes when the parent is gone, however it went.
WATCHDOG = f"trap '' HUP INT TERM; read _; kill -TERM 0; sleep {ORPHAN_GRACE_SECONDS}; kill -KILL 0"


def own_command(*arguments: str) -> list[str]:
    """The command line that runs `forest-server` again, from the same installation."""
    return [sys.executable, str(scripts_folder() / "forest-server"), *arguments]


def scripts_folder() -> Path:
    """Where `forest-server` and `forest` are installed."""
    return Path(sys.argv[0]).resolve().parent


class Child:
    """Starts at once, in a process group of its own, so that Ctrl-C reaches the parent alone."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        inherit: Sequence[int] = (),
        output: IO[bytes] | None = None,
    ) -> None:
        self.name = name
        self._command = command
        self._env = env
        self._inherit = inherit
        self._output = output
        self.start()

    def start(self) -> None:
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", WATCHDOG],
            env={"PATH": os.defpath},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        try:
            self._process = subprocess.Popen(
                self._command,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                pass_fds=self._inherit,
                process_group=self._watchdog.pid,
            )
        except OSError:
            self._end_group()
            raise

    @property
    def pid(self) -> int:
        return self._process.pid

    def poll(self) -> int | None:
        """The exit status, negative for a signal, or None while it runs. Whatever it left running is ended."""
        if self._process.poll() is not None or self._watchdog.poll() is not None:
            self._end_group()
            return self._process.wait()
        return None

    def terminate(self) -> None:
        self._process.terminate()

    def wait(self, timeout: float = STOP_GRACE_SECONDS) -> int:
        """Wait for it to exit, and kill it when the time is up."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout)
        self._end_group()
        return self._process.wait()

    def stop(self, timeout: float = STOP_GRACE_SECONDS) -> int:
        self.terminate()
        return self.wait(timeout)

    def _end_group(self) -> None:
        lifeline = self._watchdog.stdin
        if lifeline is None or lifeline.closed:
            return
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses to signal a group of zombies.
            os.killpg(self._watchdog.pid, signal.SIGKILL)
        lifeline.close()
        self._watchdog.wait()
