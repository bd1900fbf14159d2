"""Getting a Redis onto a machine that has none."""

import os
import shlex
import shutil
import subprocess
import sys

from livingforest_service.errors import SetupError
from livingforest_service.ops.own_redis.redis_program import (
    PROGRAM_NAMES,
    NoRedis,
    Program,
    find_program,
    installed_programs,
    private_folder,
)

Recipe = list[list[str]]

CONDA_TOOLS = {"micromamba": "MAMBA_EXE", "mamba": "MAMBA_EXE", "conda": "CONDA_EXE"}
SYSTEM_FOLDERS = "/usr/bin:/usr/local/bin:/opt/homebrew/bin:/home/linuxbrew/.linuxbrew/bin"


def install(*, force: bool = False) -> Program:
    """Try each way that this machine offers, saying what is run. Unless forced, keep a Redis that is already there."""
    if not force and (program := _newest()):
        return program
    recipes = _conda_recipes() + _system_recipes()
    for recipe in recipes:
        if all(_run(command) for command in recipe):
            if not _newest():
                _link_system_program()
            if program := _newest():
                return program
    cause = "each way above failed" if recipes else "found none of micromamba, mamba, conda, apt-get, dnf and brew"
    raise SetupError(f"Could not install Redis: {cause}. Put redis-server or valkey-server on PATH, or set REDIS_URL.")


def offer_if_missing() -> None:
    """On a terminal, ask whether to install Redis. Anywhere else, raise the error that names the command."""
    try:
        find_program()
    except NoRedis:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        print("The service needs Redis, and none is installed. Install it? [Y/n] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().lower().replace(" ", "") not in ("\n", "y\n", "yes\n"):
            raise
        install()


def _newest() -> Program | None:
    return max(installed_programs(), key=lambda program: program.release.version, default=None)


def _conda_recipes() -> list[Recipe]:
    # These tools are often shell functions, with the program itself named in a variable.
    found = (
        shutil.which(name) or shutil.which(os.environ.get(variable, name)) for name, variable in CONDA_TOOLS.items()
    )
    options = ["--yes", "--quiet", "--prefix", str(private_folder()), "--override-channels", "--channel", "conda-forge"]
    return [[[tool, "create", *options, "redis-server"]] for tool in dict.fromkeys(found) if tool]


def _system_recipes() -> list[Recipe]:
    sudo = ["sudo"] if os.geteuid() else []
    recipes = []
    if shutil.which("apt-get"):
        apt = [*sudo, "apt-get", "--quiet", "--yes"]
        # The package lists may be fine, or absent as in a new container.
        recipes.append([[*apt, "install", "redis-server"]])
        recipes.append([[*apt, "update"], [*apt, "install", "redis-server"]])
    if shutil.which("dnf"):
        recipes += [[[*sudo, "dnf", "--assumeyes", "install", package]] for package in ("redis", "valkey")]
    if shutil.which("brew"):
        recipes.append([["brew", "install", "redis"]])
    return recipes


def _run(command: list[str]) -> bool:
    print(f"Running: {shlex.join(command)}", file=sys.stderr, flush=True)
    try:
        return subprocess.run(command, stdout=sys.stderr).returncode == 0
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return False


def _link_system_program() -> None:
    """A package manager may install to a folder that is not on PATH."""
    for name in PROGRAM_NAMES:
        if path := shutil.which(name, path=SYSTEM_FOLDERS):
            link = private_folder() / "bin" / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(path)
