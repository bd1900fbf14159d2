"""`forest-server user`."""

import sys
from typing import Annotated

import typer

from livingforest_service.errors import SetupError
from livingforest_service.ops.commands import console
from livingforest_service.ops.commands.console import AsJson, opened

app = typer.Typer(help="Manage accounts.", no_args_is_help=True)

Who = Annotated[str, typer.Argument(metavar="NAME_OR_ADDRESS")]


@app.command("list")
def list_users(context: typer.Context, as_json: AsJson = False) -> None:
    """List every account, and the addresses that were only invited."""
    from livingforest_service.usecases import moderation

    with opened(context) as service:
        users = moderation.list_users(service)
    if as_json:
        console.show_json(users)
        return
    if not users:
        console.say("There is no account yet. To make one: forest-server user add NAME EMAIL")
        return
    rows = [("NAME", "ADDRESS", "CREATED", "OPEN GAMES", "STATE")]
    for user in users:
        state = "suspended" if user["suspended"] else "active" if user["name"] else "invited"
        state += f": {user['reason']}" if user["reason"] else ""
        rows.append((user["name"] or "-", user["email"], user["created_at"][:10], str(user["open_games"]), state))
    console.show(console.columns(rows))


@app.command()
def add(context: typer.Context, name: str, email: str, as_json: AsJson = False) -> None:
    """Make a verified account, and print only its token.

    For an account that has this name and address already, print one more token.
    """
    from livingforest_service.usecases import accounts, moderation

    with opened(context) as service:
        token = accounts.add_user(service, name, email)
        if as_json:
            console.show_json({**moderation.describe_user(service, accounts.named(service, email)), "token": token})
        else:
            print(token)


@app.command()
def link(
    context: typer.Context,
    who: Annotated[
        str | None, typer.Argument(metavar="[NAME_OR_ADDRESS]", help="Without it: the host's own account.")
    ] = None,
    game: Annotated[str | None, typer.Option(metavar="ID", help="Open this game of theirs, and not home.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print only a link that signs a browser in to an account, once, within a day."""
    from livingforest_service.usecases import accounts, games, sign_in

    if game is not None and who is None:
        raise SetupError("With --game, name the account too.")
    with opened(context) as service:
        account = None if who is None else accounts.named(service, who)
        then = f"/games/{game}/{games.seat_number(service, account, game)}" if account and game else ""
        url = sign_in.unmailed_link(service, account, then)
    if as_json:
        console.show_json({"link": url})
    else:
        print(url)


@app.command()
def rename(
    context: typer.Context, who: Who, name: Annotated[str, typer.Argument(metavar="NEW_NAME")], as_json: AsJson = False
) -> None:
    """Give an account another name, also in its open games."""
    from livingforest_service.usecases import accounts, moderation

    with opened(context) as service:
        renamed = moderation.rename(service, accounts.named(service, who), name)
        console.report(moderation.describe_user(service, renamed), f"Renamed to {renamed.name}.", as_json=as_json)


@app.command()
def set_address(
    context: typer.Context,
    who: Who,
    address: Annotated[str, typer.Argument(metavar="NEW_ADDRESS")],
    as_json: AsJson = False,
) -> None:
    """Move an account to an address that you know to be its owner's. No code is asked for."""
    from livingforest_service.usecases import accounts, addresses, moderation

    with opened(context) as service:
        moved = addresses.change(service, accounts.named(service, who), address)
        sentence = f"Moved to {moved.email}. The running service mails open turns and invitations there."
        console.report(moderation.describe_user(service, moved), sentence, as_json=as_json)


@app.command()
def suspend(
    context: typer.Context,
    who: Who,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Shown to them with each refusal.")] = None,
    contact: Annotated[str | None, typer.Option(metavar="TEXT", help="Whom they can ask, such as an address.")] = None,
    as_json: AsJson = False,
) -> None:
    """Shut an account out until you restore it. Bots take its seats."""
    from livingforest_service.usecases import accounts, moderation

    with opened(context) as service:
        user = moderation.suspend(service, accounts.named(service, who), reason, contact)
        sentence = (
            f"Suspended {user.shown_name}, and bots have their seats. To undo that: {_command('restore', user.email)}"
        )
        console.report(moderation.describe_user(service, user), sentence, as_json=as_json)


@app.command()
def restore(context: typer.Context, who: Who, as_json: AsJson = False) -> None:
    """End a suspension, and give back the seats that it took."""
    from livingforest_service.usecases import accounts, moderation

    with opened(context) as service:
        user = accounts.named(service, who)
        sentence = f"Restored {user.shown_name}, with their seats in the games that are still open."
        console.report(
            moderation.describe_user(service, moderation.restore(service, user)),
            sentence if user.suspension else f"{user.shown_name} was not suspended.",
            as_json=as_json,
        )


@app.command()
def delete(
    context: typer.Context,
    who: Who,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask. A script must give this.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete an account for good. Bots take its seats, and its name and chat are erased."""
    from livingforest_service.usecases import accounts, leaving, moderation

    with opened(context) as service:
        user = accounts.named(service, who)
        described = moderation.describe_user(service, user)
        if not yes:
            _confirm_deletion(user.shown_name, user.email, described["open_games"])
        leaving.delete_account(service, user)
    console.report({**described, "deleted": True}, f"Deleted {user.shown_name}.", as_json=as_json)


def _confirm_deletion(name: str, email: str, open_games: int) -> None:
    from livingforest_service.model.names import name_key

    if not sys.stdin.isatty():
        raise SetupError(f"Deleting cannot be undone, so nothing was done. To go on: {_command('delete', email)} --yes")
    console.say(f"This deletes {name} <{email}> and cannot be undone. Open games: {open_games}.")
    console.say(f'To go on, type "{name}":')
    if name_key(sys.stdin.readline()) != name_key(name):
        raise SetupError("That is not the account's name, so nothing was deleted.")


def _command(verb: str, email: str) -> str:
    import shlex

    return shlex.join(["forest-server", "user", verb, email])
