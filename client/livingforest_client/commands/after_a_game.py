"""Being away, leaving a game, and playing again."""

from collections.abc import Callable
from typing import Annotated

import typer

from livingforest_client.commands import RestOfOrder, order_help
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import layout, streams
from livingforest_client.translation import _


def _account_order(summary: str, *examples: str) -> Callable[..., None]:
    def command(
        ctx: typer.Context,
        words: RestOfOrder = None,
    ) -> None:
        run: Invocation = ctx.obj
        answer = run.client.http.post("/v1/me/orders", {"orders": " ".join([str(ctx.info_name), *(words or ())])})
        if run.json:
            streams.show_json(answer)
        else:
            streams.show(line for note in answer["notes"] for line in layout.wrap(note))

    command.__doc__ = order_help(summary, examples)
    return command


away_command = _account_order(
    "Stop your clocks in all your games.", "away 7d", "away until 2027-08-20", "away 2w autopilot    # a bot plays"
)
back_command = _account_order("End an absence, and take back any seat that you lost by running out of time.", "back")
notify_command = _account_order("Choose which mails you get.", "notify reveal", "notify confirm off", "notify off")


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
        streams.show([outcome["view"]["rematch"]])
        streams.suggest(run.command("wait", outcome["view"]["rematch"]))
