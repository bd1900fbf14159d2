"""Making, joining and listing games."""

from itertools import takewhile
from typing import Annotated

import typer

from livingforest_client import entropy
from livingforest_client.commands import GameArgument, game_options
from livingforest_client.connection import new_key
from livingforest_client.errors import ForestError
from livingforest_client.invites import checked_invite, invite_in
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _
from livingforest_client.watching import seated
from livingforest_engine.view import View


def new_command(
    ctx: typer.Context,
    players: Annotated[
        list[str] | None, typer.Argument(metavar="[PLAYER]...", help="Up to 3 names, addresses or bots.")
    ] = None,
    open_seats: Annotated[int | None, typer.Option(metavar="N", help="Seats for whoever has the game's link.")] = None,
    listed: Annotated[
        bool, typer.Option("--listed", help="Offer the open seats, by default one, in the lobby.")
    ] = False,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="What the game is called.")] = None,
    rated: game_options.IsRated = False,
    rules: game_options.Rules = None,
    draws: game_options.Draws = None,
    turn_limit: game_options.TurnLimit = None,
    on_timeout: game_options.OnTimeout = None,
    on_decline: Annotated[str | None, typer.Option(metavar="cancel|reopen", help="When a guest says no.")] = None,
) -> None:
    """Start a game with these others, and print its id.

    Examples:
      forest new bot:easy    # a first game
      forest new summer autumn@example.org bot --rules printed
      forest new --open-seats 3 --on-decline reopen --title "Friday league"
      forest new --listed --rated    # a seat for any member
      export FOREST_GAME=$(forest new summer)

    A bot's levels are bot:easy, bot:medium, bot:hard and bot:expert, and a
    plain bot is the expert. The first value shown for each option is its default.
    """
    run: Invocation = ctx.obj
    seats = int(listed) if open_seats is None else open_seats
    if not (players or seats):
        raise ForestError("usage", _('Name a player, as in "forest new bot:easy", or give --listed or --open-seats.'))
    options = game_options.chosen(
        rated=rated, rules=rules, draws=draws, turn_limit=turn_limit, on_timeout=on_timeout, on_decline=on_decline
    )
    own = new_key()
    view = run.client.create_game(players or (), options, open_seats=seats, listed=listed, title=title, entropy=own)
    entropy.keep(view, own)
    if not run.json:
        streams.show([view["id"]])
    _tell(run, view)


def join_command(
    ctx: typer.Context,
    game: Annotated[str | None, typer.Argument(metavar="[GAME | LINK]", help="The game's id, or its link.")] = None,
) -> None:
    """Accept an invitation, or take an open seat.

    Examples:
      forest join         # your only invitation
      forest join GAME    # also a table in the lobby
      forest join https://forest.example.org/join/...
    """
    run: Invocation = ctx.obj
    take_seat(run, game if game and _is_link(game) else run.lobby(game, invited=True))


def take_seat(run: Invocation, game: str) -> None:
    """By the game's id or its link."""
    if invite := checked_invite(game) if _is_link(game) else None:
        run.follow(invite)
    had_joined = _has_joined(run, invite.game if invite else game)
    view = run.client.join(game, entropy=(own := new_key()))
    if not had_joined:  # Joining again changes nothing, so that entropy will be in no record.
        entropy.keep(view, own)
    _tell(run, view)


def decline_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """Turn an invitation down, or leave a game that has not begun.

    Examples:
      forest decline      # your only invitation
      forest decline GAME
    """
    run: Invocation = ctx.obj
    view = run.client.decline(run.lobby(game, invited=True))
    if run.json or view["phase"] != "lobby":
        _tell(run, view)
        return
    from livingforest_client.terminal import lobby

    streams.say(lobby.seat_given_up(view))


def start_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """Begin a game that you host, with those who have joined.

    Examples:
      forest start        # your only game that is waiting for players
      forest start GAME

    Open seats close, and those who have not joined lose theirs.
    """
    run: Invocation = ctx.obj
    game = run.lobby(game).lower()
    outcome = run.client.play(game, f"start {game}")
    if run.json:
        streams.show_json(outcome)
    else:
        _tell(run, outcome["view"])


def cancel_command(ctx: typer.Context, game: GameArgument = None) -> None:
    """Call off a game that has not begun.

    Examples:
      forest cancel       # your only game that is waiting for players
      forest cancel GAME
    """
    run: Invocation = ctx.obj
    _tell(run, run.client.cancel(run.lobby(game)))


def games_command(
    ctx: typer.Context,
    waiting: Annotated[bool, typer.Option("--waiting", help="Only the ids of those waiting for you.")] = False,
) -> None:
    """List your games, those waiting for you first, with their results.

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
        from livingforest_client.terminal.game_list import game_list

        streams.show(game_list(games))
        streams.suggest(run.command("join" if games[0]["invited"] else "status", games[0]["id"]))
    else:
        streams.say(_("You have no games yet."))
        streams.suggest(run.first_game())


def _is_link(game: str) -> bool:
    return "/" in game or invite_in(game) is not None


def _has_joined(run: Invocation, game: str) -> bool:
    try:
        return seated(run.client.view(game))["you"]["joined"]
    except ForestError as error:
        if error.code != "not_found":
            raise
        return False


def _tell(run: Invocation, view: View) -> None:
    if run.json:
        streams.show_json(view)
        return
    from livingforest_client.terminal import lobby, screens

    for line in [*screens.headline(view), *lobby.terms_to_know(view), *lobby.link_to_pass_round(view)]:
        streams.say(line)
    if view["phase"] != "cancelled":
        streams.say(screens.seed_hash(view["seed_hash"]))
        streams.suggest(run.command("wait" if view["phase"] == "lobby" else "status", view["id"]))
