"""Help with orders and commands, on request and on the Tab key."""

import os
from typing import Annotated

import typer

from livingforest_client.commands import NAMES
from livingforest_client.errors import ForestError
from livingforest_client.terminal import streams
from livingforest_client.terminal.ink import Line
from livingforest_client.translation import _
from livingforest_client.typer_internals import manual


def help_command(
    ctx: typer.Context, command: Annotated[str | None, typer.Argument(metavar="[COMMAND]")] = None
) -> None:
    """Explain the orders, or one command.

    Examples:
      forest help
      forest help wait
    """
    lines = _orders() if command is None else manual(ctx.parent, command)
    if ctx.obj.json:
        streams.show_json({"help": "\n".join(map(str, lines))})
    else:
        streams.show(lines)


def _orders() -> list[Line]:
    from livingforest_client.terminal import prose
    from livingforest_engine.text.guide import orders_help

    commands = ", ".join(NAMES)
    closing = [_("Commands: {commands}.", commands=commands), _('"forest help COMMAND" explains one.')]
    return [*prose.sections(orders_help()), "", *prose.paragraphs(closing)]


def completion_command(
    ctx: typer.Context, shell: Annotated[str | None, typer.Argument(metavar="[bash | zsh | fish]")] = None
) -> None:
    """Print the script that completes commands and orders.

    Examples:
      forest completion fish > ~/.config/fish/completions/forest.fish
      eval "$(forest completion bash)"    # in ~/.bashrc
      eval "$(forest completion zsh)"     # in ~/.zshrc, after compinit
    """
    from livingforest_client.completion import SCRIPTS

    if (shell := shell or os.path.basename(os.environ.get("SHELL", ""))) not in SCRIPTS:
        raise ForestError("usage", _("Name your shell: {shells}.", shells=", ".join(SCRIPTS)))
    if ctx.obj.json:
        streams.show_json({"script": SCRIPTS[shell]})
    else:
        streams.show(SCRIPTS[shell].splitlines())
