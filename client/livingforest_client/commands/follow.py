"""Looking at a game, and waiting for it."""

from functools import cache, partial
from typing import Annotated

import typer

from livingforest_client import waiting
from livingforest_client.commands import GameArgument
from livingforest_client.errors import ForestError, GameEnded
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _
from livingforest_client.watching import seated
from livingforest_engine.view import View, has_begun, has_ended


def status_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """Show the whole table, and what you can do.

    Examples:
      forest status
      forest status GAME    # also any game of your seasons, as an onlooker
      forest status --json | jq .you.odds.bust
    """
    run: Invocation = ctx.obj
    view = run.client.view(run.game(game))
    if run.json:
        streams.show_json(view)
        return
    from livingforest_client.terminal import screens
    from livingforest_engine.rules.history import latest_news

    happened = latest_news(run.client.events(view["id"]), view) if has_begun(view) else []
    streams.show(screens.whole_table(view, happened))
    screens.suggest_next(run, view)


def moves_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """List your legal moves, one a line.

    Examples:
      forest moves
      forest moves | sort -R | head -n1 | forest play -
    """
    run: Invocation = ctx.obj
    moves = run.client.moves(run.game(game))
    if run.json:
        streams.show_json({"moves": moves})
    elif moves:
        streams.show(moves)
    else:
        streams.say(_("It is not your move."))
        streams.suggest(run.game_command("status"))


def wait_command(
    ctx: typer.Context,
    game: GameArgument = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="Give up after this long.")] = None,
    any_game: Annotated[bool, typer.Option("--any", help="Wait on all your games, and print the id of one.")] = False,
) -> None:
    """Wait until it is your move.

    Examples:
      forest wait && forest status
      while forest wait; do forest moves | sort -R | head -n1 | forest play -; done
      game=$(forest wait --any) && forest status "$game"

    Exits 0 on your move, 7 after --timeout, and 8 once the game is over or
    cancelled (with --any, once all are). It outlasts the lobby and restarts of
    the server.
    """
    run: Invocation = ctx.obj
    waiting.check_timeout(timeout)
    if any_game:
        if game is not None or "game" in run.flags:
            raise ForestError("usage", _("Name a game or give --any, not both."))
        _wait_for_any(run, timeout)
        return
    view = wait_for_turn(run, game, timeout)
    if run.json:
        streams.show_json(view)
        if not has_ended(view):
            return
    from livingforest_client.terminal.ending import ending
    from livingforest_engine.text.table import headline

    if has_ended(view):
        raise GameEnded(view, " ".join([headline(view), *ending(view)]))
    streams.say(headline(view))
    streams.suggest(run.game_command("status"))


def wait_for_turn(run: Invocation, named: str | None, timeout: float | None) -> View:
    """The view once it is your move, or the game is over or cancelled."""
    game = cache(lambda: run.game(named))  # Finding the game has to outlast an outage too.
    return waiting.poll(
        run.client.http,
        lambda seconds: seated(run.client.view(game(), seconds)),
        waiting.is_settled,
        timeout,
        partial(_tell_of_outage, run),
        partial(_say_what_for, run),
    )


def _wait_for_any(run: Invocation, timeout: float | None) -> None:
    if not (game := waiting.for_any_game(run.client.http, timeout, partial(_tell_of_outage, run))):
        raise ForestError("game_over", _("You have no game left to wait for."))
    if run.json:
        streams.show_json(game)
    else:
        streams.show([game["id"]])


def _tell_of_outage(run: Invocation, error: ForestError) -> None:
    if not run.json:
        streams.say(_("{why} Still trying.", why=error.detail))


def _say_what_for(run: Invocation, view: View) -> None:
    if run.json:
        return
    from livingforest_engine.text.table import headline, seat_left

    streams.say(" ".join([headline(view), *seat_left(view)]))
    if view["phase"] == "lobby" and not view["you"]["joined"]:
        streams.suggest(run.command("join", view["id"]))


def log_command(
    ctx: typer.Context,
    game: GameArgument = None,
    after: Annotated[int, typer.Option(metavar="N", min=0, help="Only the events after number N.")] = 0,
) -> None:
    """Tell what has happened so far.

    Examples:
      forest log | tail
      forest log --after 40 --json
    """
    run: Invocation = ctx.obj
    game = run.game(game)
    events = run.client.events(game, after)
    if run.json:
        streams.show_json({"events": events})
        return
    from livingforest_client.terminal import screens

    streams.show(screens.history(events, run.client.view(game)))


def export_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """Print the game's record.

    Examples:
      forest export > game.json
      forest export | forest verify -
    """
    run: Invocation = ctx.obj
    record = run.client.record(run.game(game))
    streams.show_json(record)
    if "deal" not in record and not run.json:
        streams.say(_("The record gains its deal and seed when the game is over. Replay and verify need them."))
