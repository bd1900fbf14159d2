"""The command line: finding a command, the options that all share, help, and how a run ends."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from livingforest_client.commands import COMMANDS, COMPLETE, NAMES, VERBATIM, command_named
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _

BROKEN_PIPE = 141
HELP = """Play Living Forest over days, from a shell.

Examples:
  forest login winter@example.org
  forest new summer bot
  forest wait && forest status
  forest play "draw safe; stop"

`forest COMMAND --help` explains a command, and `forest help` the orders."""


class _ExamplesFirst:
    """Help is the docstring as written, which opens with examples, and then the reference."""

    def format_help(self: Any, ctx: Any, formatter: Any) -> None:
        formatter.write(f"{self.help}\n\n")
        self.format_usage(ctx, formatter)
        self.format_options(ctx, formatter)


class _Command(_ExamplesFirst, TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        ctx.obj.speak_as_remembered()
        return super().invoke(ctx)


class _Forest(_ExamplesFirst, TyperGroup):
    """Imports and builds only the command that runs."""

    def list_commands(self, ctx: Any) -> list[str]:
        return NAMES

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        name = command_named(cmd_name)
        for module, names in COMMANDS.values():
            if name in names:
                function = vars(import_module(f"livingforest_client.commands.{module}"))[f"{name}_command"]
                # It keeps the name as typed: "robar" is "draw", but "robar fuego" is a steal.
                return _build(cmd_name, function, verbatim=name in VERBATIM)
        return None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] == COMPLETE:
            from livingforest_client.completion import complete

            streams.show(complete(ctx, " ".join(args[1:])))
            raise typer.Exit
        if not command_named(args[0]) and not ctx.resilient_parsing:
            from difflib import get_close_matches

            from livingforest_engine.orders.vocabulary import SPANISH

            ctx.obj.speak_as_remembered()
            near = get_close_matches(args[0].lower(), NAMES + [SPANISH[name] for name in NAMES if name in SPANISH], n=1)
            advice = _('Did you mean "{name}"?', name=near[0]) if near else _("See: forest --help")
            raise ForestError("usage", _("{name}: no such command. {advice}", name=args[0], advice=advice))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, (_module, names) in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name, self.get_command(ctx, name).help.splitlines()[0]) for name in names])

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            _abandon_stdout()
            raise typer.Exit(BROKEN_PIPE) from None


def run(arguments: Sequence[str]) -> None:
    """Run one command. Always ends in SystemExit."""
    version = TyperOption(
        param_decls=["--version"], is_flag=True, expose_value=False, callback=_show_version, help="Print the version."
    )
    forest = _Forest(
        name="forest",
        help=HELP,
        params=[*_shared_options(), version],
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    with closing(Invocation()) as invocation:
        try:
            forest.main(list(arguments) or ["--help"], prog_name="forest", obj=invocation)
        except Exception as error:
            failure = _as_failure(error)
            _report(failure, invocation)
            sys.exit(failure.exit_code)


def _build(name: str, function: Callable[..., None], *, verbatim: bool) -> Any:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]} if verbatim else None
    app.command(name, cls=_Command, context_settings=settings)(function)
    command = typer.main.get_command(app)
    command.params += _shared_options()
    return command


def _shared_options() -> list[Any]:
    def option(name: str, help: str, **how: Any) -> TyperOption:
        # Under its plain name, --game would be confused with a command's GAME argument.
        return TyperOption(
            param_decls=[f"shared_{name[2:]}", name], help=help, expose_value=False, callback=_remember, **how
        )

    return [
        option("--game", "The game, if not FOREST_GAME or your only one.", metavar="ID"),
        option("--profile", "The saved sign-in, if not the one in use.", metavar="NAME"),
        option("--url", "The server, if not FOREST_URL or the saved one.", metavar="URL"),
        option("--token", "Your token, if not FOREST_TOKEN or the saved one.", metavar="TOKEN"),
        option("--json", "Print results and errors as JSON.", is_flag=True, is_eager=True),
    ]


def _remember(ctx: Any, option: Any, value: Any) -> None:
    name = option.name.removeprefix("shared_")
    if name == "json":
        ctx.obj.json |= bool(value)
    elif value is not None:
        ctx.obj.set_flag(name, value)


def _show_version(ctx: Any, option: Any, asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        streams.show([f"forest {version('living-forest')}"])
        raise typer.Exit


def _as_failure(error: Exception) -> ForestError:
    if isinstance(error, ForestError):
        return error
    if isinstance(error, OSError):  # Requests and files have their own errors, so this is the output.
        _abandon_stdout()
        return ForestError("fault", _("Cannot write the output: {why}.", why=error.strerror))
    if os.environ.get("FOREST_DEBUG"):
        raise error
    return ForestError("fault", _("Unexpected {error}. FOREST_DEBUG=1 shows where.", error=repr(error)))


def _report(error: ForestError, invocation: Invocation) -> None:
    if invocation.json:
        streams.show_json({"code": error.code, "detail": error.detail, "played": error.played}, sys.stderr)
        return
    streams.say(error.detail)
    if error.played:
        from livingforest_engine.text.names import order

        streams.say(_("Played before that: {moves}.", moves="; ".join(map(order, error.played))))
    if error.code == "unauthenticated":
        streams.suggest(invocation.command("login"))
    elif error.code == "not_your_turn":
        streams.suggest(invocation.game_command("status"))


def _abandon_stdout() -> None:
    """Keep Python from complaining when it flushes stdout once more on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
