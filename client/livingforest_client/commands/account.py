"""Signing in and out."""

import os
from typing import Annotated

import typer

from livingforest_client import config
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import layout, streams
from livingforest_client.translation import _

MOST_TOKEN_BYTES = 1024
CODE_TRIES = 5


def login_command(
    ctx: typer.Context,
    email: Annotated[str | None, typer.Argument(metavar="[EMAIL]", help="Where the code is mailed.")] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="A new account's name.")] = None,
    code: Annotated[str | None, typer.Option("--code", metavar="CODE", help="The code from the mail.")] = None,
) -> None:
    """Sign in with a code sent by mail, or save a token.

    Examples:
      forest login winter@example.org --url https://forest.example.org
      forest login winter@example.org --name winter --code CODE
      forest login --token - < token.txt
      forest login winter@example.org --profile club --url https://club.example

    On a terminal this asks for the code. In a script, run it once to have the
    code mailed, and again with --code.
    """
    run: Invocation = ctx.obj
    run.may_make_profile = True
    config.check_writable()  # A code works once, so find out now if its token could not be kept.
    if token := run.flags.get("token"):
        if email or name or code:
            raise ForestError("usage", _("Sign in with an address or with --token, not both."))
        _keep(run, streams.read_text(MOST_TOKEN_BYTES).strip() if token == "-" else token)
        return
    if not email and not streams.is_interactive():
        raise ForestError("usage", _("Give your address, as in: forest login winter@example.org"))
    email = email or streams.ask(_("Your mail address:"))
    if code is not None:
        _keep(run, run.connect().create_token(email, code.strip(), name))
        return
    run.connect().request_code(email)
    if not run.json or streams.is_interactive():
        streams.say(_("If {email} may sign in to {url}, a code is on its way there.", email=email, url=run.url))
    if streams.is_interactive():
        _keep(run, _ask_for_code(run, email, name))
    elif run.json:
        streams.show_json({"url": run.url, "email": email, "signed_in": False})
    else:
        streams.suggest(run.command("login", email, *(["--name", name] if name else []), "--code", "CODE"))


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
    """List your tokens, or revoke one.

    Examples:
      forest tokens list
      forest tokens revoke ID
    """
    run: Invocation = ctx.obj
    match words or ["list"]:
        case ["list"] if run.json:
            streams.show_json({"tokens": run.client.tokens()})
        case ["list"]:
            rows = [(t["id"], t["created_at"], _("in use here") if t["current"] else "") for t in run.client.tokens()]
            streams.show(layout.columns([(_("ID"), _("CREATED"), ""), *rows]))
        case ["revoke", token_id] if token_id:
            run.client.revoke_token(token_id)
            if run.json:
                streams.show_json({"revoked": token_id})
            else:
                streams.say(_("Revoked token {id}.", id=token_id))
        case _other:
            raise ForestError("usage", _('Use "forest tokens list" or "forest tokens revoke ID".'))


def _ask_for_code(run: Invocation, email: str, name: str | None) -> str:
    client, tries = run.connect(), 0
    while True:
        while not (code := streams.ask(_("Code:"))):
            pass
        try:
            return client.create_token(email, code, name)
        except ForestError as error:
            if error.code != "unauthenticated" or (tries := tries + 1) == CODE_TRIES:
                raise
            streams.say(error.detail)


def _keep(run: Invocation, token: str) -> None:
    me = run.connect(token).me()
    kept = {key: value for key, value in run.profile.items() if key != "language" and run.saved_url == run.url}
    choice = me.get("language")
    run.save_profile(kept | {"url": run.url, "token": token} | ({"language": choice} if choice else {}))
    run.speak(choice)
    if run.json:
        streams.show_json({"url": run.url, "email": me["email"], "name": me["name"], "signed_in": True})
        return
    streams.say(_("Signed in to {url} as {name}.", url=run.url, name=me["name"]))
    if "profile" not in run.flags and os.environ.get("FOREST_TOKEN", "").strip() not in ("", token):
        streams.say(_("FOREST_TOKEN is set, and takes the place of this sign-in until you unset it."))
    streams.suggest(run.command("games"))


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
