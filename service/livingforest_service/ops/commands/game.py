"""`forest-server game`. It shows nothing that an onlooker would not see."""

from typing import Annotated

import typer

from livingforest_service.ops.commands import console
from livingforest_service.ops.commands.console import AsJson, opened

app = typer.Typer(help="Look at games, and step in.", no_args_is_help=True)

Game = Annotated[str, typer.Argument(metavar="ID")]


@app.command("list")
def list_games(
    context: typer.Context,
    user: Annotated[str | None, typer.Option(metavar="NAME_OR_ADDRESS", help="Only this player's.")] = None,
    only_open: Annotated[bool, typer.Option("--open", help="Leave out those that have ended.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the games: the open ones first, and then the newest."""
    from livingforest_service.usecases import accounts, moderation

    with opened(context) as service:
        games = moderation.list_games(service, None if user is None else accounts.named(service, user))
    games = [game for game in games if not (only_open and game["ended_at"])]
    if as_json:
        console.show_json(games)
        return
    if not games:
        console.say("There is no game to list.")
        return
    rows = [("ID", "PHASE", "ROUND", "CREATED", "PLAYERS", "WAITING FOR", "TITLE")]
    for game in games:
        people = ", ".join(game["players"]), ", ".join(game["waiting_for"]) or "-"
        rows.append(
            (game["id"], game["phase"], str(game["round"]), game["created_at"][:10], *people, game["title"] or "-")
        )
    console.show(console.columns(rows))


@app.command()
def show(context: typer.Context, game: Game, as_json: AsJson = False) -> None:
    """Show a game as onlookers see it, with its history and chat."""
    from livingforest_service.ops.commands import onlooker
    from livingforest_service.usecases import moderation

    with opened(context) as service:
        sight = moderation.watch(service, game)
    if as_json:
        console.show_json({**sight.view, "events": sight.events})
    else:
        console.show(onlooker.lines(sight.view, sight.events))


@app.command()
def replace(
    context: typer.Context,
    game: Game,
    who: Annotated[str, typer.Argument(metavar="PLAYER", help="A name, an address, or a number from `game show`.")],
    as_json: AsJson = False,
) -> None:
    """Hand a player's seat to a bot for good, or in a lobby free it."""
    from livingforest_service.usecases import moderation

    with opened(context) as service:
        table = moderation.replace(service, game, who)
    sentence = "A bot has that seat for good." if table.state else "That seat is open, for the table's host to fill."
    console.report(moderation.describe_game(table), sentence, as_json=as_json)


@app.command()
def cancel(context: typer.Context, game: Game, as_json: AsJson = False) -> None:
    """Call a game or a lobby off for good. Its players are told."""
    from livingforest_service.usecases import moderation

    with opened(context) as service:
        table = moderation.cancel(service, game)
    sentence = f"Cancelled {table.id}. The running service tells its players."
    console.report(moderation.describe_game(table), sentence, as_json=as_json)
