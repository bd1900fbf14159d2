"""Moving an account to another mail address."""

from typing import Annotated

import typer

from livingforest_client.commands.account import ask_for_code
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.shapes import Account
from livingforest_client.terminal import streams
from livingforest_client.translation import _


def address_command(
    ctx: typer.Context,
    email: Annotated[str | None, typer.Argument(metavar="[NEW]", help="Where the code is mailed.")] = None,
    code: Annotated[str | None, typer.Option("--code", metavar="CODE", help="The code from the mail.")] = None,
) -> None:
    """Move your account to another mail address.

    Examples:
      forest address winter@example.net
      forest address --code CODE
      forest address    # print the present one

    The code goes to the new address alone, so the old one need not work. On a
    terminal this asks for it. Your games and invitations move with you.
    """
    run: Invocation = ctx.obj
    if email is not None and code is not None:
        raise ForestError("usage", _("Give the new address or --code, not both."))
    me = run.client.me()
    # The token is good, so from here on `unauthenticated` means a bad code.
    run.way_in = ["address", email or me.get("moving_to") or "NEW"]
    if code is not None:
        _tell_of_move(run, run.client.change_address(code.strip()))
    elif email is not None:
        _begin_move(run, email)
    elif run.json:
        streams.show_json(me)
    else:
        streams.show([me["email"]])


def _begin_move(run: Invocation, email: str) -> None:
    run.client.request_address_code(email)
    if not run.json or streams.is_interactive():
        streams.say(_("A code is on its way to {email}. Your address changes once you give it.", email=email))
    if streams.is_interactive():
        _tell_of_move(run, ask_for_code(run.client.change_address))
    elif run.json:
        streams.show_json(run.client.me())
    else:
        streams.suggest(run.command("address", "--code", "CODE"))


def _tell_of_move(run: Invocation, me: Account) -> None:
    if run.json:
        streams.show_json(me)
    else:
        streams.say(_("Your address is now {email}.", email=me["email"]))
