"""Routes for signing in, tokens and your account."""

from typing import Any, cast

from flask import Response

from livingforest_service.api import answers, club_answers, requests
from livingforest_service.api.routing import Call, Routes
from livingforest_service.model.orders.sorting import read_orders
from livingforest_service.model.user import AccountChange
from livingforest_service.translation import _
from livingforest_service.usecases import (
    account_orders,
    accounts,
    addresses,
    callers,
    leaving,
    open_seats,
    sign_in,
)

routes = Routes("Accounts")
_ADDRESS, _CODE = {"email": "winter@example.org"}, {"code": "12345678"}


@routes.add(
    "POST", "/v1/login", body=requests.Login(), example=_ADDRESS, answer=answers.NoticeSchema, status=202, public=True
)
def request_code(call: Call) -> dict[str, Any]:
    """Mail a sign-in code.

    It works once, for 15 minutes and 5 tries. The answer never shows whether an account exists.
    """
    sign_in.request_code(call.service, call.body["email"], _invite_page(call))
    return {"detail": _("If this address may sign in, a code is on its way to it.")}


@routes.add(
    "POST",
    "/v1/tokens",
    body=requests.NewToken(),
    example=_ADDRESS | _CODE | {"name": "winter"},
    answer=answers.IssuedTokenSchema,
    status=201,
    public=True,
)
def create_token(call: Call) -> sign_in.IssuedToken:
    """Trade a code for a token, and make the account if it is new."""
    return sign_in.trade_code(
        call.service, call.body["email"], call.body["code"], call.body.get("name"), _invite_page(call)
    )


@routes.add("GET", "/v1/tokens", answer=answers.TokensSchema)
def list_tokens(call: Call) -> dict[str, Any]:
    """List your tokens, and the browsers that are signed in."""
    return {"tokens": callers.list_tokens(call.service, call.caller)}


@routes.add("DELETE", "/v1/tokens/<token_id>", status=204)
def revoke_token(call: Call, token_id: str) -> None:
    """Revoke a token, or sign a browser out."""
    callers.revoke_token(call.service, call.user, token_id)


@routes.add("GET", "/v1/me", answer=answers.AccountSchema)
def show_account(call: Call) -> accounts.Account:
    """Show your account."""
    return accounts.show(call.service, call.user)


@routes.add(
    "PATCH",
    "/v1/me",
    body=requests.AccountChange(),
    example={"time_zone": "Europe/Madrid"},
    answer=answers.AccountSchema,
)
def change_account(call: Call) -> accounts.Account:
    """Change your name, language, time zone or notices, or declare your account a script."""
    user = accounts.change_settings(call.service, call.user, cast(AccountChange, call.body))
    return accounts.show(call.service, user)


@routes.add(
    "POST",
    "/v1/me/address",
    body=requests.NewAddress(),
    example={"email": "spring@example.org"},
    answer=answers.AccountSchema,
    status=202,
)
def begin_address_change(call: Call) -> accounts.Account:
    """Mail a code to a new address. The old one need not work."""
    return accounts.show(call.service, addresses.begin_change(call.service, call.user, call.body["email"]))


@routes.add("PUT", "/v1/me/address", body=requests.AddressCode(), example=_CODE, answer=answers.AccountSchema)
def finish_address_change(call: Call) -> accounts.Account:
    """Move to the new address with its code. Your open turns and invitations are mailed there."""
    return accounts.show(call.service, addresses.finish_change(call.service, call.user, call.body["code"]))


@routes.add("GET", "/v1/me/export", answer=club_answers.ExportSchema)
def export_account(call: Call) -> Response:
    """All that the service holds about you: your account and record, and each season and game as you see it."""
    return Response(leaving.export(call.service, call.caller).as_json(), content_type="application/json")


@routes.add("DELETE", "/v1/me", status=204)
def delete_account(call: Call) -> None:
    """Delete your account. Bots take your seats, and your name and chat are erased from your games."""
    leaving.delete_account(call.service, call.user)


@routes.add("DELETE", "/v1/me/links", status=204)
def revoke_links(call: Call) -> None:
    """Revoke every reply address and link mailed to you. Open turns and invitations are mailed again."""
    addresses.revoke_links(call.service, call.user)


@routes.add(
    "POST",
    "/v1/me/orders",
    body=requests.AccountOrders(),
    example={"orders": "games"},
    answer=answers.AccountNotesSchema,
)
def send_account_orders(call: Call) -> dict[str, Any]:
    """Send the orders that need no game, such as `away`, `name`, `quiet`, `block`, `new` and `games`.

    With an `Idempotency-Key`, a repeat sets no second game.
    """
    done = account_orders.carry_out(call.service, call.user, read_orders(call.body["orders"]), call.key)
    return {
        "notes": account_orders.notes_with_guides(call.service, done),
        "account": accounts.show(call.service, done.user),
        "new_game": done.new_game and done.new_game.id,
    }


def _invite_page(call: Call) -> str:
    invite = call.body.get("invite")
    return open_seats.path_of(open_seats.check_leads_to(call.service, invite)) if invite else ""
