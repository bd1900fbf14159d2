"""The command line: running one command, and how that ends."""

import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import closing

from livingforest_client import typer_internals
from livingforest_client.errors import ForestError, GameEnded
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _
from livingforest_client.watching import NoSeat


def run(arguments: Sequence[str]) -> None:
    """Run one command. Always ends in SystemExit."""
    with closing(Invocation()) as invocation:
        try:
            typer_internals.main(list(arguments) or ["--help"], invocation)
        except Exception as error:
            failure = _as_failure(error)
            _report(failure, invocation)
            sys.exit(failure.exit_code)


def _as_failure(error: Exception) -> ForestError:
    if isinstance(error, ForestError):
        return error
    if isinstance(error, OSError):  # Requests and files have their own errors, so this is the output.
        streams.abandon_stdout()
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
    invite = invocation.invite
    if error.code == "unauthenticated":
        streams.suggest(invocation.command(*invocation.way_in))
    elif error.code == "not_found" and invite and invite.server not in (None, invocation.url):
        streams.say(_("The link is for {server}, and this went to {url}.", server=invite.server, url=invocation.url))
        streams.suggest(shlex.join(["forest", "login", "--profile", "NAME", "--invite", invite.link]))
    elif isinstance(error, NoSeat):
        streams.suggest(invocation.command("status", error.game))
    elif isinstance(error, GameEnded):
        from livingforest_client.terminal.ending import suggest_what_follows

        suggest_what_follows(invocation, error.view)
    elif error.code == "not_your_turn":
        streams.suggest(invocation.game_command("status"))
