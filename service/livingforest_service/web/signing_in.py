"""Signing in by code or by link, and choosing a name. Opening a link changes nothing, since mail scanners do."""

from flask import Blueprint, Response, request

from livingforest_service.errors import Problem
from livingforest_service.model.limits import HOUR
from livingforest_service.model.user import checked_email
from livingforest_service.usecases import accounts, callers, open_seats, sign_in
from livingforest_service.usecases.service import Service
from livingforest_service.web import cookies, forms
from livingforest_service.web.browser import Browser, next_page, page_for
from livingforest_service.web.translation import _

AWAITED_CODE = "awaited"  # its address and the page that follows, kept out of the address bar


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("signing_in", __name__)

    @routes.route("/sign-in", methods=["GET", "POST"])
    @page_for(service, "anyone")
    def ask_for_code(browser: Browser) -> Response:
        then = next_page()
        if not browser.is_sending:
            return browser.go(then) if browser.caller and then else form(browser, _("Sign in"), then)
        try:
            email = checked_email(request.form.get("email", ""))
            sign_in.request_code(service, email, then)
        except Problem as problem:
            return form(browser, _("Sign in"), then, refusal=problem)
        is_again = email in cookies.signed(service, AWAITED_CODE)
        response = browser.go("/sign-in/code", [_("From now on, only the newest code works.")] if is_again else [])
        cookies.keep_signed(service, response, AWAITED_CODE, [email, then], HOUR)
        return response

    @routes.route("/sign-in/code", methods=["GET", "POST"])
    @page_for(service, "anyone")
    def enter_code(browser: Browser) -> Response:
        email, then = cookies.signed(service, AWAITED_CODE) or ("", "")
        refusal = None
        if browser.is_sending:
            email, then = request.form.get("email", ""), next_page()
            try:
                return _signed_in(
                    browser, sign_in.browser_by_code(service, email, request.form.get("code", ""), then), then
                )
            except Problem as problem:
                refusal = problem
        may_join = service.settings.open_signup or open_seats.is_open(service, then)
        is_known = bool(email) and not (refusal and refusal.code == "invalid")
        return browser.page("code.html", refusal, email=email, then=then, is_known=is_known, may_join=may_join)

    @routes.route("/sign-in/<link>", methods=["GET", "POST"])
    @page_for(service, "anyone")
    def follow_link(browser: Browser, link: str) -> Response:
        found = sign_in.read_link(service, link)
        if found and found.is_live:
            if not browser.is_sending:
                return browser.page("confirm.html", email=found.email)
            return _signed_in(browser, sign_in.browser_by_link(service, found), next_page(found.then))
        then, email = (next_page(found.then), found.email) if found else ("", "")
        if browser.caller and email in ("", browser.user.email):
            return browser.go(then or "/")
        return form(browser, _("That link has been used, or is out of date."), then, email=email, status=404)

    @routes.route("/name", methods=["GET", "POST"])
    @page_for(service, "account")
    def choose_name(browser: Browser) -> Response:
        assert browser.caller
        then, refusal = next_page(), None
        if "sign_out" in request.form:
            callers.sign_out(service, browser.caller)
            return browser.signed_out(_("You are signed out."))
        if browser.is_sending and not browser.user.name:
            try:
                accounts.change_settings(service, browser.user, forms.introduction(request.form))
            except Problem as problem:
                refusal = problem
        if not refusal and (browser.is_sending or browser.user.name):
            return browser.go(then or "/")
        return browser.page("name.html", refusal, then=then)

    return routes


def form(
    browser: Browser, heading: str, then: str, *, email: str = "", refusal: Problem | None = None, status: int = 200
) -> Response:
    """Also for a link that no longer works, since its mail brings a fresh way in."""
    return browser.page("sign_in.html", refusal, status, heading=heading, then=then, email=email)


def _signed_in(browser: Browser, token: str, then: str) -> Response:
    response = browser.signed_in(token, then)
    response.delete_cookie(AWAITED_CODE)
    return response
