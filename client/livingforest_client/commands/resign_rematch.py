"""Leaving a game, and playing again."""

from typing import Annotated

import typer

from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _


def resign_command(
    ctx: typer.Context, game: Annotated[str | None, typer.Argument(metavar="GAME", help="The game's id.")] = None
) -> None:
    """Hand your seat to a bot, for good.

    Examples:
      forest resign GAME
    """
    run: Invocation = ctx.obj
    if not game:
        raise ForestError("usage", _("To resign, name the game: forest resign GAME"))
    outcome = run.client.play(game.lower(), f"resign {game}")
    if run.json:
        streams.show_json(outcome)
    else:
        streams.say(outcome["notes"][0])


def rematch_command(ctx: typer.Context) -> None:
    """Play the same players again, and print the new game's id.

    Examples:
      forest rematch
      export FOREST_GAME=$(forest rematch)
    """
    run: Invocation = ctx.obj
    outcome = run.client.play(run.game(), "rematch")
    if run.json:
        streams.show_json(outcome)
    else:
        game = str(outcome["view"]["rematch"])
        streams.show([game])
        streams.suggest(run.command("wait", game))
