"""Every use of the classes beneath Typer: finding a command, the options that all share, and help.

Check these before raising its bound in pyproject.toml.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from livingforest_client.commands import COMMANDS, COMPLETE, NAMES, SENT_AS_TYPED, VERBATIM, command_named
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _

BROKEN_PIPE = 141
HELP = """Play Living Forest over days, from a shell.

Examples:
  forest login winter@example.org
  forest new bot:easy
  forest wait && forest status
  forest play "draw safe; stop"
  forest review

`forest COMMAND --help` explains a command, and `forest help` the orders."""


class Flag(NamedTuple):
    names: list[str]
    value: str | None  # its metavar, or None if it takes none


def main(arguments: list[str], invocation: Invocation) -> None:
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
    forest.main(arguments, prog_name="forest", obj=invocation)


def manual(forest: Any, typed: str) -> list[str]:
    """A command's help. `forest` is the context of the whole program."""
    name, command, _rest = forest.command.resolve_command(forest, [typed])
    text: str = command.get_help(command.make_context(name, [], parent=forest, resilient_parsing=True))
    return text.splitlines()


def flags_of(forest: Any, typed: str | None) -> list[Flag]:
    """Those of a command, or with None those that come before any."""
    command = forest.command.get_command(forest, typed) if typed else forest.command
    options = [each for each in command.get_params(forest) if isinstance(each, TyperOption)]
    return [Flag(option.opts, None if option.is_flag else option.metavar or "") for option in options]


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
        if (name := command_named(cmd_name)) is None:
            return None
        # It keeps the name as typed: "robar" is "draw", but "robar fuego" is a steal.
        return _build(cmd_name, _function_of(name), verbatim=name in VERBATIM)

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
            streams.abandon_stdout()
            raise typer.Exit(BROKEN_PIPE) from None


def _function_of(name: str) -> Callable[..., None]:
    if name in SENT_AS_TYPED:
        from livingforest_client.commands.play import command_for

        return command_for(name)
    module = next(module for module, names in COMMANDS.values() if name in names)
    function: Callable[..., None] = getattr(import_module(f"livingforest_client.commands.{module}"), f"{name}_command")
    return function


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
