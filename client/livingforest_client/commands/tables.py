"""Making, joining and listing games."""

from itertools import takewhile
from typing import Annotated

import typer

from livingforest_client import entropy
from livingforest_client.commands import GameArgument
from livingforest_client.connection import new_key
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation, only
from livingforest_client.terminal import streams
from livingforest_client.translation import _
from livingforest_engine.view import ENDED, View


def new_command(
    ctx: typer.Context,
    players: Annotated[list[str], typer.Argument(metavar="PLAYER...", help="1 to 3 names, addresses or bots.")],
    rules: Annotated[str | None, typer.Option(metavar="house|printed", help="The rule set.")] = None,
    draws: Annotated[str | None, typer.Option(metavar="sealed|open", help="Whether others see you draw.")] = None,
    turn_limit: Annotated[str | None, typer.Option(metavar="3d|TIME|none", help="The time for a turn.")] = None,
    on_timeout: Annotated[str | None, typer.Option(metavar="autopilot|remind", help="When that runs out.")] = None,
) -> None:
    """Start a game with these others, and print its id.

    Examples:
      forest new bot
      forest new summer autumn@example.org bot --rules printed
      export FOREST_GAME=$(forest new summer)

    The first value shown for each option is its default.
    """
    run: Invocation = ctx.obj
    options = {"rules": rules, "draws": draws, "turn_limit": turn_limit, "on_timeout": on_timeout}
    chosen = {name: value for name, value in options.items() if value is not None}
    view = run.client.create_game(players, chosen, entropy=(own := new_key()))
    entropy.keep(view, own)
    if not run.json:
        streams.show([view["id"]])
    _tell(run, view)


def join_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """Accept an invitation.

    Examples:
      forest join         # your only invitation
      forest join GAME
    """
    run: Invocation = ctx.obj
    game = run.named_game(game) or _only_lobby(run, invited=True)
    had_joined = run.client.view(game)["you"]["joined"]
    view = run.client.join(game, entropy=(own := new_key()))
    if not had_joined:  # Joining again changes nothing, so that entropy will be in no record.
        entropy.keep(view, own)
    _tell(run, view)


def decline_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """Turn an invitation down.

    Examples:
      forest decline      # your only invitation
      forest decline GAME
    """
    run: Invocation = ctx.obj
    _tell(run, run.client.decline(run.named_game(game) or _only_lobby(run, invited=True)))


def cancel_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """Call off a game that has not begun.

    Examples:
      forest cancel       # your only game that is waiting for players
      forest cancel GAME
    """
    run: Invocation = ctx.obj
    _tell(run, run.client.cancel(run.named_game(game) or _only_lobby(run, invited=False)))


def games_command(
    ctx: typer.Context,
    waiting: Annotated[bool, typer.Option("--waiting", help="Only the ids of those waiting for you.")] = False,
) -> None:
    """List your games, those waiting for you first.

    Examples:
      forest games
      for game in $(forest games --waiting); do forest status "$game"; done
      forest games --json | jq -r '.[].id'
    """
    run: Invocation = ctx.obj
    games = list(takewhile(lambda game: not waiting or game["your_turn"], run.client.games()))
    if run.json:
        streams.show_json(games)
    elif waiting:
        streams.show(game["id"] for game in games)
    elif games:
        from livingforest_client.terminal import screens

        streams.show(screens.game_list(games))
        streams.suggest(run.command("join" if games[0]["invited"] else "status", games[0]["id"]))
    else:
        streams.say(_("You have no games yet."))
        streams.suggest(run.command("new", "bot"))


def _only_lobby(run: Invocation, *, invited: bool) -> str:
    unfinished = takewhile(lambda game: game["phase"] not in ENDED, run.client.games())
    if lobbies := [game["id"] for game in unfinished if game["phase"] == "lobby" and game["invited"] == invited]:
        return only(lobbies)
    raise ForestError("usage", _("You have no invitation.") if invited else _("No game of yours is waiting to begin."))


def _tell(run: Invocation, view: View) -> None:
    if run.json:
        streams.show_json(view)
        return
    from livingforest_client.terminal import screens

    for line in screens.headline(view):
        streams.say(line)
    if view["phase"] != "cancelled":
        streams.say(screens.seed_hash(view["seed_hash"]))
        streams.suggest(run.command("wait" if view["phase"] == "lobby" else "status", view["id"]))
