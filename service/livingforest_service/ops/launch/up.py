"""`up`: every process on one machine."""

import http.client
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress

from livingforest_service.ops.launch import port
from livingforest_service.ops.launch.child import Child, own_command, scripts_folder
from livingforest_service.ops.launch.supervisor import Supervisor
from livingforest_service.ops.own_redis import install_redis, local_redis
from livingforest_service.ops.own_redis.data_folder import DataFolder
from livingforest_service.settings import Settings, reachable_host

LINK_SECONDS = 15


def run(settings: Settings, processes: Iterable[Sequence[str]], check_store: Callable[[str], object]) -> None:
    """Run each of these `forest-server` commands, and Redis unless there is a REDIS_URL, until signalled."""
    with ExitStack() as stack:
        supervisor = Supervisor()
        if settings.redis_url:
            url, inherit, port_wait = settings.redis_url, [], port.PORT_WAIT_SECONDS
        else:
            install_redis.offer_if_missing()
            redis = stack.enter_context(local_redis.running(settings.data_dir))
            # It stops last, when its block ends.
            supervisor.watch(redis.process, stop_on_exit=False, obstacle=DataFolder(settings.data_dir).lack_of_room)
            # With the lock in hand, nothing is left of an earlier `up` that could still hold the port.
            url, inherit, port_wait = redis.url, [redis.lock], 0
        check_store(url)
        port.listen(settings.host, settings.port, wait=port_wait).close()
        stack.enter_context(supervisor)
        env = os.environ | {"REDIS_URL": url}
        for arguments in processes:
            supervisor.watch(Child(" ".join(arguments), own_command(*arguments), env=env, inherit=inherit))
        # The link is a secret. A trial's console shows sign-in codes anyway, and a terminal is no log.
        link = _hosts_link(env) if is_trial(settings) or sys.stdout.isatty() else None
        supervisor.run_until(lambda: is_serving(settings.host, settings.port))
        print(welcome(settings, link), flush=True)
        supervisor.run()


def is_serving(host: str, web_port: int) -> bool:
    try:
        with closing(http.client.HTTPConnection(reachable_host(host), web_port, timeout=2)) as connection:
            connection.request("GET", "/healthz")
            connection.getresponse()  # Any answer will do: a full Redis fails the check, and still shows games.
            return True
    except (OSError, http.client.HTTPException):
        return False


def is_trial(settings: Settings) -> bool:
    return not (settings.redis_url or settings.smtp)


def _hosts_link(env: Mapping[str, str]) -> str | None:
    """From a process of its own, so that no failure, such as a full Redis, keeps the service from starting."""
    with suppress(OSError, subprocess.SubprocessError):
        command = own_command("user", "link")
        return subprocess.check_output(
            command, env=env, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True, timeout=LINK_SECONDS
        ).strip()
    return None


def welcome(settings: Settings, link: str | None) -> str:
    lines = [f"Living Forest is up at {settings.base_url}. Ctrl-C stops it."]
    if link:
        lines += ["", "To play, open this link. It signs you in, once, within a day:", "", link, ""]
    else:
        lines.append("For a link that signs you in, run: forest-server user link")
    if not settings.redis_url:
        lines.append(f"Games are kept in {settings.data_dir}.")
    if not settings.smtp:
        lines.append("FOREST_SMTP_URL is not set, so mail is shown here instead of being sent.")
    # A real host's console gets no made-up account, and REDIS_URL may hold a password.
    if not is_trial(settings):
        return "\n".join([*lines, "For an account with a token, run: forest-server user add NAME EMAIL"])
    paste = [
        f'export PATH={shlex.quote(str(scripts_folder()))}:"$PATH"',
        f"export FOREST_URL={shlex.quote(settings.base_url)} FOREST_DATA={shlex.quote(str(settings.data_dir))}",
        "export FOREST_TOKEN=$(forest-server user add winter winter@example.org)",
        "export FOREST_GAME=$(forest new bot:easy)",
        "forest status",
    ]
    return "\n".join(
        [
            *lines,
            "",
            "To play a bot from a shell, paste this into another terminal:",
            "",
            *(f"    {line}" for line in paste),
            "",
        ]
    )
