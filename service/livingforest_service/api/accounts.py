"""Routes for signing in, tokens and your account."""

from collections.abc import Iterator
from typing import Any, cast

from flask import Response

from livingforest_service import fast_json
from livingforest_service.api import answers, requests
from livingforest_service.api.routing import Call, Routes
from livingforest_service.model.user import AccountChange
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, addresses, leaving, play, sign_in

routes = Routes("Accounts")


@routes.add("POST", "/v1/login", body=requests.Login(), answer=answers.NoticeSchema, status=202, public=True)
def request_code(call: Call) -> dict[str, Any]:
    """Mail a sign-in code.

    It works once, for 15 minutes and 5 tries. The answer never shows whether an account exists.
    """
    sign_in.request_code(call.service, call.body["email"])
    return {"detail": _("If this address may sign in, a code is on its way to it.")}


@routes.add("POST", "/v1/tokens", body=requests.NewToken(), answer=answers.IssuedTokenSchema, status=201, public=True)
def create_token(call: Call) -> sign_in.IssuedToken:
    """Trade a code for a token, and make the account if it is new."""
    return sign_in.trade_code(call.service, call.body["email"], call.body["code"], call.body.get("name"))


@routes.add("GET", "/v1/tokens", answer=answers.TokensSchema)
def list_tokens(call: Call) -> dict[str, Any]:
    """List your tokens."""
    return {"tokens": sign_in.list_tokens(call.service, call.caller)}


@routes.add("DELETE", "/v1/tokens/<token_id>", status=204)
def revoke_token(call: Call, token_id: str) -> None:
    """Revoke a token."""
    sign_in.revoke_token(call.service, call.user, token_id)


@routes.add("GET", "/v1/me", answer=answers.AccountSchema)
def show_account(call: Call) -> accounts.Account:
    """Show your account."""
    return accounts.show(call.service, call.user)


@routes.add("PATCH", "/v1/me", body=requests.AccountChange(), answer=answers.AccountSchema)
def change_account(call: Call) -> accounts.Account:
    """Change your name, language, time zone or notices."""
    user = accounts.change_settings(call.service, call.user, cast(AccountChange, call.body))
    return accounts.show(call.service, user)


@routes.add("GET", "/v1/me/export", answer=answers.ExportSchema)
def export_account(call: Call) -> Response:
    """All that the service holds about you: your account, and each game as you may see it."""
    about_account, games = leaving.export(call.service, call.caller)

    def pieces() -> Iterator[bytes]:
        yield fast_json.dumps(about_account)[:-1] + b',"games":['
        for place, game in enumerate(games):
            yield (b"," if place else b"") + fast_json.dumps(game)
        yield b"]}"

    return Response(pieces(), content_type="application/json")


@routes.add("DELETE", "/v1/me", status=204)
def delete_account(call: Call) -> None:
    """Delete your account. Bots take your seats, and your name and chat are erased from your games."""
    leaving.delete_account(call.service, call.user)


@routes.add("DELETE", "/v1/me/links", status=204)
def revoke_links(call: Call) -> None:
    """Revoke every reply address and link mailed to you. Open turns are mailed again."""
    addresses.revoke_links(call.service, call.user)


@routes.add("POST", "/v1/me/orders", body=requests.AccountOrders(), answer=answers.AccountNotesSchema)
def send_account_orders(call: Call) -> dict[str, Any]:
    """Send the orders that need no game: `away`, `back`, `language` and `notify`."""
    user, notes = play.order_account(call.service, call.user, call.body["orders"])
    return {"notes": notes, "account": accounts.show(call.service, user)}
