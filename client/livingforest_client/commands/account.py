"""Signing in and out."""

import os
from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

from livingforest_client import config
from livingforest_client.api import Client
from livingforest_client.errors import ForestError
from livingforest_client.invites import checked_invite
from livingforest_client.invocation import Invocation
from livingforest_client.shapes import Account, Token
from livingforest_client.terminal import layout, streams
from livingforest_client.translation import _

MOST_TOKEN_BYTES = 1024
CODE_TRIES = 5

T = TypeVar("T")


def login_command(
    ctx: typer.Context,
    email: Annotated[str | None, typer.Argument(metavar="[EMAIL]", help="Where the code is mailed.")] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="A new account's name.")] = None,
    code: Annotated[str | None, typer.Option("--code", metavar="CODE", help="The code from the mail.")] = None,
    invite: Annotated[
        str | None, typer.Option("--invite", metavar="LINK", help="A game's link, where sign-up is by invitation.")
    ] = None,
) -> None:
    """Sign in with a code sent by mail, or save a token.

    Examples:
      forest login winter@example.org --url https://forest.example.org
      forest login winter@example.org --name winter --code CODE
      forest login winter@example.org --invite https://forest.example.org/join/...
      forest login --token - < token.txt
      forest login winter@example.org --profile club --url https://club.example

    On a terminal this asks for the code. In a script, run it once to have the
    code mailed, and again with --code.
    """
    run: Invocation = ctx.obj
    run.may_make_profile = True
    config.check_writable()  # A code works once, so find out now if its token could not be kept.
    if invite is not None:
        run.follow(checked_invite(invite))
    if token := run.flags.get("token"):
        if email or name or code or invite:
            raise ForestError("usage", _("Sign in with an address or with --token, not both."))
        _keep(run, streams.read_text(MOST_TOKEN_BYTES).strip() if token == "-" else token)
        return
    if not email and not streams.is_interactive():
        raise ForestError("usage", _("Give your address, as in: forest login winter@example.org"))
    email = email or streams.ask(_("Your mail address:"))
    client = run.connect()

    def sign_in(typed: str) -> tuple[str, bool]:
        return client.sign_in(email, typed.strip(), name, invite)

    if code is not None:
        _keep(run, *sign_in(code))
        return
    client.request_code(email, invite=invite)
    if not run.json or streams.is_interactive():
        streams.say(_("If {email} may sign in to {url}, a code is on its way there.", email=email, url=run.url))
    if streams.is_interactive():
        _keep(run, *ask_for_code(sign_in))
    elif run.json:
        streams.show_json({"url": run.url, "email": email, "signed_in": False})
    else:
        again = [*(["--name", name] if name else []), *(["--invite", invite] if invite else [])]
        streams.suggest(run.command("login", email, *again, "--code", "CODE"))


def logout_command(ctx: typer.Context) -> None:
    """Revoke the saved token and forget it.

    Examples:
      forest logout
    """
    run: Invocation = ctx.obj
    if not (token := run.saved("token")):
        raise ForestError("usage", _("No sign-in is saved for {url}.", url=run.url))
    client = run.connect(token)
    try:
        for entry in client.tokens():
            if entry["current"]:
                client.revoke_token(entry["id"])
    except ForestError as error:
        if error.code != "unauthenticated":  # Which means that it is revoked already.
            detail = _("The token is still valid, and still saved in {path}.", path=config.location())
            raise ForestError(error.code, f"{error.detail} {detail}") from None
    run.save_profile({key: value for key, value in run.profile.items() if key != "token"})
    if run.json:
        streams.show_json({"url": run.url, "signed_in": False})
    else:
        streams.say(_("Signed out of {url}.", url=run.url))


def tokens_command(
    ctx: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="[list | revoke ID]")] = None,
) -> None:
    """List your tokens and signed-in browsers, or revoke one.

    Examples:
      forest tokens list
      forest tokens revoke ID
    """
    run: Invocation = ctx.obj
    match words or ["list"]:
        case ["list"] if run.json:
            streams.show_json({"tokens": run.client.tokens()})
        case ["list"]:
            rows = map(_token_row, run.client.tokens())
            streams.show(layout.columns([(_("ID"), _("CREATED"), _("KIND"), ""), *rows]))
        case ["revoke", token_id] if token_id:
            run.client.revoke_token(token_id)
            if run.json:
                streams.show_json({"revoked": token_id})
            else:
                streams.say(_("Revoked token {id}.", id=token_id))
        case _other:
            raise ForestError("usage", _('Use "forest tokens list" or "forest tokens revoke ID".'))


def _token_row(token: Token) -> tuple[str, ...]:
    kind = _("browser") if token.get("kind") == "browser" else _("script")
    return token["id"], token["created_at"], kind, _("in use here") if token["current"] else ""


def ask_for_code(use: Callable[[str], T]) -> T:
    tries = 0
    while True:
        while not (code := streams.ask(_("Code:"))):
            pass
        try:
            return use(code)
        except ForestError as error:
            if error.code != "unauthenticated" or (tries := tries + 1) == CODE_TRIES:
                raise
            streams.say(error.detail)


def _keep(run: Invocation, token: str, is_name_made_up: bool = False) -> None:
    client = run.connect(token)
    me = client.me()
    kept = {key: value for key, value in run.profile.items() if key != "language" and run.saved_url == run.url}
    choice = me.get("language")
    run.save_profile(kept | {"url": run.url, "token": token} | ({"language": choice} if choice else {}))
    run.speak(choice)
    if run.json:
        streams.show_json({"url": run.url, "email": me["email"], "name": me["name"], "signed_in": True})
        return
    if is_name_made_up and streams.is_interactive():
        me = _ask_for_name(client, me)
    streams.say(_("Signed in to {url} as {name}.", url=run.url, name=me["name"]))
    if is_name_made_up and not streams.is_interactive():
        advice = _(
            "Other players see that name, which comes from your address. To choose one: {command}",
            command=run.command("name", "NAME"),
        )
        streams.say(advice)
    if "profile" not in run.flags and os.environ.get("FOREST_TOKEN", "").strip() not in ("", token):
        streams.say(_("FOREST_TOKEN is set, and takes the place of this sign-in until you unset it."))
    streams.suggest(run.command("join", run.invite.link) if run.invite else run.command("games"))


def _ask_for_name(client: Client, me: Account) -> Account:
    """The sign-in is saved by now, so no answer is as good as Enter."""
    question = _("The name that other players see [{name}]:", name=me["name"])
    while True:
        try:
            name = streams.ask(question, default="")
            return client.update_me(name=name) if name else me
        except ForestError as error:
            if error.code != "invalid":
                raise
            streams.say(error.detail)


def account_command(
    ctx: typer.Context, words: Annotated[list[str] | None, typer.Argument(metavar="export | delete NAME")] = None
) -> None:
    """Print all that the service holds about you, or delete your account.

    Examples:
      forest account export > forest.json
      forest account delete winter    # your own name, to show that you mean it

    Deleting cannot be undone. Bots take your seats, and your name and chat
    are erased from your games.
    """
    run: Invocation = ctx.obj
    match words:
        case ["export"]:
            streams.show_json(run.client.http.get("/v1/me/export"))
        case ["delete", *name] if " ".join(name) == (own := run.client.me()["name"]):
            run.client.http.send_once("DELETE", "/v1/me")
            if run.saved("token") == run.token:
                run.save_profile({"url": run.url})
            if run.json:
                streams.show_json({"deleted": own})
            else:
                streams.say(_("Your account is deleted."))
        case _other:
            raise ForestError("usage", _('Use "forest account export", or "forest account delete" and your own name.'))
