"""Starting single `forest-server` processes, and finding those that a test's own processes started."""

from contextlib import contextmanager, suppress

import psutil

from livingforest_service.ops.launch.child import Child
from tests.support.server import SCRIPTS


@contextmanager
def running(*arguments, env):
    process = Child(arguments[0], [str(SCRIPTS / "forest-server"), *arguments], env=env)
    try:
        yield process
    finally:
        process.wait(timeout=0)


def descendants(parent):
    return psutil.Process(parent.pid).children(recursive=True)


def child_named(parent, name):
    """The live child that runs `forest-server NAME`, or Redis; None if there is none."""
    for child in psutil.Process(parent.pid).children():
        with suppress(psutil.Error):
            command = " ".join(child.cmdline())
            is_redis = "redis-server" in command or "valkey-server" in command
            if is_redis if name == "redis" else command.endswith(f"forest-server {name}"):
                return child
    return None


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
