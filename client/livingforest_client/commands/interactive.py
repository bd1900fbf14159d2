"""Playing at a prompt."""

import os
from itertools import chain, repeat

import typer

from livingforest_client.commands import GameArgument
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.terminal.ending import suggest_what_follows
from livingforest_client.terminal.player import Player
from livingforest_client.terminal.sitting import Sitting
from livingforest_client.terminal.translation import _
from livingforest_client.watching import seated


def play_at_prompt(run: Invocation) -> None:
    """What `forest play` does on a terminal when it has no orders."""
    _refuse_json(run)
    sitting = Sitting([Player(run.client, run.game())], run.speak)
    sitting.run()
    suggest_what_follows(run, sitting.seat.view)


def hotseat_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """Play at a prompt with friends who share your keyboard.

    Examples:
      FOREST_GUESTS="$SPRING_TOKEN $SUMMER_TOKEN" forest hotseat GAME

    FOREST_GUESTS holds the other players' tokens. Those still invited join.
    The screen is cleared between players, so that sealed draws stay sealed.
    After the game the prompt stays, for a review or another game.
    FOREST_LINKS may hold a link for each, yours first, to show under the table.
    """
    run: Invocation = ctx.obj
    _refuse_json(run)
    game = run.game(game)
    clients = [run.connect(token) for token in (run.token, *os.environ.get("FOREST_GUESTS", "").split())]
    for client in clients:
        if not seated(client.view(game))["you"]["joined"]:
            client.join(game)
    links = chain(os.environ.get("FOREST_LINKS", "").split(), repeat(None))
    # The demo's service ends with this prompt, so whatever follows a game has to be possible at it.
    Sitting([Player(client, game, next(links)) for client in clients], run.speak, outlasts_game=True).run()


def _refuse_json(run: Invocation) -> None:
    if run.json:
        raise ForestError("usage", _('The prompt has no JSON form. Give orders, as in: forest play "draw" --json'))
