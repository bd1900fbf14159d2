"""The club's open tables, ratings and members."""

from typing import Annotated

import typer

from livingforest_client.commands.tables import take_seat
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _

_SWITCHES = dict.fromkeys(("on", "yes", "si", "sí"), True) | dict.fromkeys(("off", "no"), False)


def lobby_command(ctx: typer.Context) -> None:
    """List the tables at which any member can take a seat.

    Examples:
      forest lobby
      forest sit GAME
      forest new --listed --rated    # open one of your own
      forest lobby --json | jq -r '.[] | select(.options.rated) | .id'
    """
    run: Invocation = ctx.obj
    tables = list(run.client.lobby())
    if run.json:
        streams.show_json(tables)
        return
    from livingforest_client.terminal import club
    from livingforest_engine.text.club import no_open_tables

    if tables:
        streams.show(club.open_tables(tables))
    else:
        streams.say(no_open_tables())
    if others := [table["id"] for table in tables if not table["joined"]]:
        streams.suggest(run.command("sit", others[0]))
    else:
        streams.suggest(run.command("wait", tables[0]["id"]) if tables else run.command("new", "--listed"))


def sit_command(
    ctx: typer.Context,
    game: Annotated[str | None, typer.Argument(metavar="GAME", help="The id that the lobby shows.")] = None,
) -> None:
    """Take a seat at a table in the lobby.

    Examples:
      forest sit GAME

    `forest join GAME` does the same.
    """
    run: Invocation = ctx.obj
    if not (game := (game or run.flags.get("game", "")).strip()):
        detail = _("Name the table, as in: forest sit GAME. To list them: {lobby}", lobby=run.command("lobby"))
        raise ForestError("usage", detail)
    try:
        take_seat(run, game)
    except ForestError as error:
        if error.code != "not_found" or run.invite:
            raise
        detail = _("No table with that id is open to you. To list those that are: {lobby}", lobby=run.command("lobby"))
        raise ForestError("not_found", detail) from None


def ratings_command(
    ctx: typer.Context,
    which: Annotated[str | None, typer.Argument(metavar="[scripts]", help="The same as --scripts.")] = None,
    scripts: Annotated[bool, typer.Option("--scripts", help="The accounts that are scripts, not people.")] = False,
) -> None:
    """List those who have finished a rated game, the best first.

    Examples:
      forest ratings | head
      forest ratings --scripts
      forest ratings --json | jq -r '.[0].name'
    """
    run: Invocation = ctx.obj
    if which is not None and which.lower() not in ("scripts", "programas"):
        raise ForestError(
            "usage", _('Use "forest ratings" alone, or with --scripts. For one member: forest player NAME')
        )
    players = list(run.client.ratings(scripts=scripts or which is not None))
    if run.json:
        streams.show_json(players)
        return
    from livingforest_client.terminal import club
    from livingforest_engine.text.club import no_ratings

    if players:
        streams.show(club.ratings(players))
        streams.suggest(run.command("player", "NAME"))
    else:
        streams.say(no_ratings(scripts=bool(scripts or which)))
        streams.suggest(
            run.command(*(("new", "--listed", "--rated") if scripts or which else ("ratings", "--scripts")))
        )


def player_command(
    ctx: typer.Context,
    name: Annotated[list[str] | None, typer.Argument(metavar="[NAME]", help="A member's name, or else yours.")] = None,
) -> None:
    """Show a member's record, and how they stand against you.

    Examples:
      forest player          # your own
      forest player summer
      forest player Ana Pérez --json | jq .rated.rating
    """
    run: Invocation = ctx.obj
    if name and not "".join(name).strip():  # As from an unset shell variable.
        raise ForestError("usage", _("The name is empty. Give one, or leave it out."))
    profile = run.client.player(" ".join(name) if name else None)
    if run.json:
        streams.show_json(profile)
        return
    from livingforest_client.terminal import club

    streams.show(club.profile(profile))


def script_command(
    ctx: typer.Context, switch: Annotated[str | None, typer.Argument(metavar="[on | off]")] = None
) -> None:
    """Say that a program plays this account, or that a person does.

    Examples:
      forest script on
      forest script off
      forest script      # print which it is

    A script is marked at every table, and ranked apart from people.
    """
    run: Invocation = ctx.obj
    if switch is not None and switch.lower() not in _SWITCHES:
        raise ForestError("usage", _('Use "forest script on" or "forest script off".'))
    me = run.client.me() if switch is None else run.client.update_me(script=_SWITCHES[switch.lower()])
    if run.json:
        streams.show_json(me)
    elif switch is None:
        streams.show(["on" if me.get("script") else "off"])
    elif me["script"]:
        streams.say(_("Your account is marked as a script, and ranked among scripts."))
    else:
        streams.say(_("Your account has no script mark, and is ranked among people."))
