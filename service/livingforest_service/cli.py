"""`forest-server`: the commands, and what each takes.

Each command imports what it needs, so that every process starts quickly.
"""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from livingforest_service import wiring
from livingforest_service.errors import Problem, SetupError
from livingforest_service.ops import logs
from livingforest_service.ops.commands import game, user
from livingforest_service.ops.launch.supervisor import until_signalled
from livingforest_service.settings import Settings

if TYPE_CHECKING:
    from livingforest_service.usecases.service import Service

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(user.app, name="user")
app.add_typer(game.app, name="game")


def main() -> None:
    try:
        app(prog_name="forest-server")
    except (SetupError, Problem) as error:
        sys.exit(f"forest-server: {error}")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"forest-server {version('living-forest')}")
        raise typer.Exit


@contextmanager
def _service_for_a_command() -> Iterator["Service"]:
    from livingforest_service.usecases.service import Service

    settings = Settings.from_env()
    with wiring.redis_for_a_command(settings) as redis:
        yield Service(settings, redis)


@app.callback()
def _before_any_command(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Host games of Living Forest. Try `forest-server demo`, then `forest-server up`.

    Settings come from the environment: see docs/hosting.md.
    """
    try:
        settings = Settings.from_env()
    except SetupError:  # A command that needs the settings will say so.
        settings = Settings.from_env({})
    logs.set_up(str(context.invoked_subcommand), settings)
    context.obj = _service_for_a_command


@app.command()
def up() -> None:
    """Run every process, and Redis unless REDIS_URL is set."""
    with until_signalled():
        from livingforest_service.model.work.queues import QUEUES
        from livingforest_service.ops.launch import up

        settings = Settings.from_env()
        if settings.inbound_port:
            wiring.inbound_socket(settings, settings.inbound_port).close()
        processes = [["web"], *(["worker", queue] for queue in QUEUES), ["clock"]]
        processes += [["inbox"]] if settings.needs_inbox else []
        up.run(settings, processes, lambda url: wiring.redis_url(replace(settings, redis_url=url)))


@app.command()
def web() -> None:
    """Serve the API and the pages."""
    from livingforest_service.ops.outage import outlast
    from livingforest_service.ops.roles.web import serve

    settings = Settings.from_env()
    url = wiring.redis_url(settings)
    logs.adopt_gunicorn()
    serve(settings, lambda: outlast(lambda: wiring.web(settings, url)))


@app.command()
def worker(
    queues: Annotated[list[str] | None, typer.Argument(metavar="[QUEUE]...", help="resolve, bots or notify.")] = None,
) -> None:
    """Run jobs from these queues, or with none named a process for each."""
    with until_signalled():
        from livingforest_service.model.work.queues import QUEUES

        for name in queues or ():
            if name not in QUEUES:
                raise SetupError(f"There is no queue {name!r}. The queues are {', '.join(QUEUES)}.")
        settings = Settings.from_env()
        url = wiring.redis_url(settings)
        if queues:
            wiring.work(settings, url, queues)
        else:
            from livingforest_service.ops.launch.child import Child, own_command
            from livingforest_service.ops.launch.supervisor import Supervisor

            with Supervisor() as supervisor:
                for name in QUEUES:
                    supervisor.watch(Child(f"worker {name}", own_command("worker", name)))
                supervisor.run()


@app.command()
def clock() -> None:
    """Queue work as it falls due, and again if a worker dropped it."""
    with until_signalled():
        from livingforest_service.ops.outage import outlast
        from livingforest_service.ops.roles import clock
        from livingforest_service.usecases import heartbeat

        settings = Settings.from_env()
        url = wiring.redis_url(settings)
        service = outlast(lambda: wiring.service(settings, url, ["clock"]))
        clock.run(lambda: heartbeat.tick(service))


@app.command()
def inbox() -> None:
    """Take replies by mail, on FOREST_INBOUND_PORT and from FOREST_IMAP_URL."""
    with until_signalled(), ExitStack() as running:
        settings = Settings.from_env()
        if settings.needs_inbox:
            wiring.open_inbox(settings, running)
        else:
            # An exit would make a Procfile runner stop every other process.
            logging.warning("Idle, since neither FOREST_INBOUND_PORT nor FOREST_IMAP_URL is set.")
        while True:
            time.sleep(1)


@app.command()
def doctor(
    mail: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Also send a mail there, and a probe to the running inbox.")
    ] = None,
    wait: Annotated[int, typer.Option(metavar="SECONDS", min=0, max=3600, help="How long the probe may take.")] = 60,
) -> None:
    """Check Redis, the processes, their work and the mail settings, and say what to do about each fault."""
    from livingforest_service.model.user import checked_email
    from livingforest_service.ops.doctor import address_checks, mail_checks, report, service_checks

    settings = Settings.from_env()
    checks = address_checks.checks(settings, lambda: wiring.service(settings, wiring.redis_url(settings)))
    checks += mail_checks.setting_checks(settings)
    if mail is not None:
        checks += mail_checks.delivery_checks(
            settings, checked_email(mail), lambda: wiring.service(settings, wiring.redis_url(settings)), wait
        )
    of_service = service_checks.checks(settings, lambda: wiring.redis_for_a_command(settings, any_format=True))
    raise typer.Exit(0 if report.run(chain(of_service, checks)) else 1)


@app.command()
def backup(file: Annotated[str, typer.Argument(metavar="FILE", help="Where to write it, or - for stdout.")]) -> None:
    """Save every account and game, while the service runs or not."""
    from livingforest_service.ops import backup
    from livingforest_service.usecases.service import Service

    settings = Settings.from_env()
    with wiring.redis_for_a_command(settings) as redis:
        print(backup.back_up(Service(settings, redis), redis, file), file=sys.stderr)


@app.command()
def restore(file: Annotated[str, typer.Argument(metavar="FILE", help="A backup, or - for stdin.")]) -> None:
    """Load a backup into a store that has no accounts or games."""
    from livingforest_service.ops import backup

    settings = Settings.from_env()
    with backup.checked(settings, file) as (copy, contents), wiring.redis_for_a_command(settings) as redis:
        print(backup.restore(redis, copy, contents), file=sys.stderr)


@app.command()
def remind() -> None:
    """After a restore or a failover that lost moves, tell everyone whose turn is open."""
    from livingforest_service.usecases import recovery
    from livingforest_service.usecases.service import Service

    settings = Settings.from_env()
    with wiring.redis_for_a_command(settings) as redis:
        count = recovery.remind_everyone(Service(settings, redis))
    print(f"Reminders queued: {count:,}. The running service sends them.", file=sys.stderr)


@app.command()
def postmaster() -> None:
    """Print the latest mails that the listener took for the postmaster."""
    from livingforest_service.model.times import rfc3339
    from livingforest_service.usecases import mailbox
    from livingforest_service.usecases.service import Service

    settings = Settings.from_env()
    with wiring.redis_for_a_command(settings) as redis:
        mails = mailbox.for_postmaster(Service(settings, redis))
    for came, text in mails:
        print(f"Received {rfc3339(came)}", *(f"  {line}" for line in text.splitlines()), "", sep="\n")
    print(f"Mails for the postmaster: {len(mails)}.", file=sys.stderr)


@app.command()
def demo(
    players: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PLAYER]...",
            help="Up to 4: names, or bot:easy, bot:medium, bot:hard and bot:expert. Without any: you and bot:easy.",
        ),
    ] = None,
) -> None:
    """Play a bot, or friends at this keyboard, on a private service that keeps nothing."""
    with until_signalled():
        from livingforest_service.ops.launch import demo

        raise typer.Exit(demo.run(players or ()))


@app.command()
def install_redis(
    force: Annotated[bool, typer.Option("--force", help="Install even if there is one, to get a newer one.")] = False,
) -> None:
    """Install Redis if this machine has none."""
    from livingforest_service.ops.own_redis.install_redis import install

    program = install(force=force)
    print(f"{program.release} is installed at {program.path}")
