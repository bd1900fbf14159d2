"""Your account: one page, with a form for each thing that can be changed."""

from collections.abc import Callable
from datetime import date, datetime
from zoneinfo import ZoneInfo

from flask import Blueprint, Response, request

from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.orders.commands import AccountOrder, Away, Back
from livingforest_service.errors import Problem
from livingforest_service.model import preferences
from livingforest_service.model.names import name_key
from livingforest_service.model.orders.sorting import SortedOrders
from livingforest_service.model.user import AccountChange, NoticeSettings
from livingforest_service.usecases import account_orders, accounts, addresses, callers, leaving
from livingforest_service.usecases.service import Service
from livingforest_service.web import forms, pages
from livingforest_service.web.browser import Browser, page_for
from livingforest_service.web.translation import _

PATH = "/account"
USUAL_QUIET = "22:00-08:00"


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("account", __name__)

    @routes.route(PATH, methods=["GET", "POST"])
    @page_for(service, "name")
    def account(browser: Browser) -> Response:
        if not browser.is_sending:
            return _show(browser)
        try:
            return _FORMS.get(request.form.get("do", ""), _unknown)(browser)
        except Problem as problem:
            return _show(browser, problem)

    return routes


def _show(browser: Browser, refusal: Problem | None = None) -> Response:
    assert browser.caller
    service, zone = browser.service, browser.user.time_zone
    return browser.page(
        "account.html",
        refusal,
        account=accounts.show(service, browser.user),
        tokens=callers.list_tokens(service, browser.caller),
        section=request.values.get("open", ""),
        zones=list(dict.fromkeys(["UTC", zone, *preferences.city_zones()])),
        usual_quiet=USUAL_QUIET,
        usual_format=preferences.usual_format,
        today=datetime.fromtimestamp(service.now(), ZoneInfo(zone)).date(),
    )


def _done(browser: Browser, *notes: str) -> Response:
    """Back to the section of the form."""
    section = request.form.get("open", "")
    return browser.go(f"{PATH}?open={section}#{section}" if section.isascii() and section.isalpha() else PATH, notes)


def _save(browser: Browser, change: AccountChange) -> Response:
    user = accounts.change_settings(browser.service, browser.user, change)
    with speaking(change.get("language") or pages.language(user)):
        return _done(browser, _("Saved."))


def _profile(browser: Browser) -> Response:
    form = request.form
    change = AccountChange(name=form.get("name", ""), time_zone=preferences.zone_named(form.get("time_zone", "")))
    if form.get("language") in LANGUAGES:
        change["language"] = form["language"]
    response = _save(browser, change)
    response.delete_cookie(pages.LANGUAGE_COOKIE)  # or it would go on overriding the choice
    return response


def _notices(browser: Browser) -> Response:
    form = request.form
    start, end = form.get("quiet_from", ""), form.get("quiet_to", "")
    notices = NoticeSettings(
        mail="turn" if "mail" in form else "none", reveal="reveal" in form, confirm="confirm" in form
    )
    # Whoever changes the times wants them kept, box or no box.
    is_quiet = "quiet" in form or (
        bool(start and end) and f"{start}-{end}" != (browser.user.notices.get("quiet") or USUAL_QUIET)
    )
    notices["quiet"] = preferences.checked_quiet_hours(f"{start}-{end}") if is_quiet else None
    return _save(browser, {"notices": notices})


def _webhook(browser: Browser) -> Response:
    url = request.form.get("url", "").strip()
    hook = preferences.checked_webhook(url, request.form.get("format", "")) if url else None
    return _save(browser, {"notices": {"webhook": hook}})


def _away(browser: Browser) -> Response:
    try:
        last_day = date.fromisoformat(request.form.get("until", ""))
    except ValueError:
        raise Problem("invalid", _("Pick the last day on which you are away.")) from None
    return _order(browser, Away(last_day, "autopilot" in request.form))


def _order(browser: Browser, order: AccountOrder) -> Response:
    account_orders.carry_out(browser.service, browser.user, SortedOrders([order]), None)
    return _done(browser, _("Saved."))


def _block(browser: Browser) -> Response:
    orders = SortedOrders([forms.blocking_in(request.form)])
    return _done(browser, *account_orders.carry_out(browser.service, browser.user, orders, None).notes)


def _begin_move(browser: Browser) -> Response:
    addresses.begin_change(browser.service, browser.user, request.form.get("email", ""), PATH)
    return _done(browser)


def _finish_move(browser: Browser) -> Response:
    user = addresses.finish_change(browser.service, browser.user, request.form.get("code", ""))
    return _done(browser, _("Your address is now {address}.", address=user.email))


def _new_token(browser: Browser) -> Response:
    token = callers.add_token(browser.service, browser.user)
    return _done(browser, _("Copy your new token now. It is not shown again."), f"`{token}`")


def _revoke_token(browser: Browser) -> Response:
    callers.revoke_token(browser.service, browser.user, request.form.get("token", ""))
    return _done(browser, _("Revoked."))


def _revoke_links(browser: Browser) -> Response:
    addresses.revoke_links(browser.service, browser.user)
    return _done(browser, _("The links and reply addresses in your earlier mails no longer work."))


def _sign_out(browser: Browser) -> Response:
    assert browser.caller
    callers.sign_out(browser.service, browser.caller)
    return browser.signed_out(_("You are signed out."))


def _export(browser: Browser) -> Response:
    assert browser.caller
    headers = pages.HEADERS | {"Content-Disposition": 'attachment; filename="living-forest.json"'}
    return Response(leaving.export(browser.service, browser.caller).as_json(), 200, headers, "application/json")


def _delete(browser: Browser) -> Response:
    if name_key(request.form.get("confirm_name", "")[:200]) != name_key(browser.user.shown_name):
        raise Problem("invalid", _("That is not your name, so nothing was deleted."))
    leaving.delete_account(browser.service, browser.user)
    return browser.signed_out(_("Your account is deleted."))


def _unknown(browser: Browser) -> Response:
    raise Problem("invalid", _("That form was out of date. Nothing was changed."))


_FORMS: dict[str, Callable[[Browser], Response]] = {
    "profile": _profile,
    "notices": _notices,
    "webhook": _webhook,
    "script": lambda browser: _save(browser, {"script": "script" in request.form}),
    "away": _away,
    "back": lambda browser: _order(browser, Back()),
    "block": _block,
    "unblock": _block,
    "move": _begin_move,
    "moved": _finish_move,
    "token": _new_token,
    "revoke": _revoke_token,
    "revoke-links": _revoke_links,
    "sign-out": _sign_out,
    "export": _export,
    "delete": _delete,
}
