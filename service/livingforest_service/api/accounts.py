"""Routes for signing in, tokens and your account."""

from collections.abc import Iterator
from typing import Any

from flask import Response

from livingforest_service import fast_json
from livingforest_service.api import answers, requests
from livingforest_service.api.routing import Call, Routes
from livingforest_service.errors import Problem
from livingforest_service.model.orders import on_account
from livingforest_service.model.times import rfc3339
from livingforest_service.model.user import User
from livingforest_service.store.users import token_id
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, addresses, leaving, notify, play

routes = Routes("Accounts")


@routes.add("POST", "/v1/login", body=requests.Login(), answer=answers.Notice, status=202, public=True)
def request_code(call: Call) -> dict[str, Any]:
    """Mail a sign-in code.

    It works once, for 15 minutes and 5 tries. The answer never shows whether an account exists.
    """
    accounts.request_code(call.service, call.body["email"])
    return {"detail": _("If this address may sign in, a code is on its way to it.")}


@routes.add("POST", "/v1/tokens", body=requests.NewToken(), answer=answers.IssuedToken, status=201, public=True)
def create_token(call: Call) -> dict[str, Any]:
    """Trade a code for a token, and make the account if it is new."""
    user, token = accounts.sign_in(call.service, call.body["email"], call.body["code"], call.body.get("name"))
    return {"token": token, "id": token_id(token), "name": user.name}


@routes.add("GET", "/v1/tokens", answer=answers.Tokens)
def list_tokens(call: Call) -> dict[str, Any]:
    """List your tokens."""
    return {
        "tokens": [
            {"id": token.id, "created_at": rfc3339(token.created), "current": token.id == token_id(call.token)}
            for token in call.service.store.users.tokens_of(call.user)
        ]
    }


@routes.add("DELETE", "/v1/tokens/<token_id>", status=204)
def revoke_token(call: Call, token_id: str) -> None:
    """Revoke a token."""
    users = call.service.store.users
    for token in users.tokens_of(call.user):
        if token.id == token_id:
            return users.revoke(call.user, token)
    raise Problem("not_found", _("You have no token with that id."))


@routes.add("GET", "/v1/me", answer=answers.Account)
def show_account(call: Call) -> dict[str, Any]:
    """Show your account."""
    return _account(call, call.user)


@routes.add("PATCH", "/v1/me", body=requests.AccountChange(), answer=answers.Account)
def change_account(call: Call) -> dict[str, Any]:
    """Change your name, language, time zone or notices."""
    return _account(
        call, accounts.update(call.service, call.user, call.body | {"settings_changed": call.service.now()})
    )


@routes.add("GET", "/v1/me/export", answer=answers.Export)
def export_account(call: Call) -> Response:
    """All that the service holds about you: your account, and each game as you may see it."""
    games = leaving.exported_games(call.service, call.user)
    head = fast_json.dumps({"account": _account(call, call.user), **list_tokens(call)})

    def pieces() -> Iterator[bytes]:
        yield head[:-1] + b',"games":['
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


@routes.add("POST", "/v1/me/orders", body=requests.AccountOrders(), answer=answers.AccountNotes)
def send_account_orders(call: Call) -> dict[str, Any]:
    """Send the orders that need no game: `away`, `back`, `language` and `notify`."""
    user, notes = play.order_account(call.service, call.user, call.body["orders"])
    return {"notes": notes, "account": _account(call, user)}


def _account(call: Call, user: User) -> dict[str, Any]:
    now = call.service.now()
    notices = on_account.DEFAULT_NOTICES | user.notices
    if notices["webhook"]:
        notices["webhook"] = notices["webhook"] | {"secret": notify.webhook_secret(call.service, user)}
    is_away = user.away_until > now
    return {
        "name": user.name,
        "email": user.email,
        "language": user.language,
        "time_zone": user.time_zone,
        "notices": notices,
        "away_until": rfc3339(user.away_until) if is_away else None,
        "away_autopilot": is_away and user.away_autopilot,
        "away_days_left": int(on_account.away_days_left(user, now)),
    }
