"""Who is let into a season's pages. Its mailed link gives that season, and nothing else of the account."""

from typing import NamedTuple

from flask import Response, request

from livingforest_engine.language import LANGUAGES, speaking
from livingforest_service.model.user import User
from livingforest_service.usecases import links
from livingforest_service.usecases.service import Service
from livingforest_service.web import cookies, pages, signing_in
from livingforest_service.web.browser import Browser, next_page, suspended_page
from livingforest_service.web.translation import _

COOKIE = "season"


class Guest(NamedTuple):
    browser: Browser
    user: User
    season: str

    @property
    def path(self) -> str:
        return pages.season_path(self.season)

    @property
    def is_signed_in(self) -> bool:
        """And not merely holding the season's link."""
        return self.browser.is_signed_in_as(self.user)

    @property
    def csrf_token(self) -> str:
        return links.form_token(self.browser.service, self.user, self.path)


def open_link(service: Service, link: str) -> Response:
    """Move the secret from the address bar to a cookie that only this season's pages receive."""
    browser, found = Browser(service), links.trace(service, "season", link)
    if found is None:
        return _sign_in(browser, "/seasons", is_link_dead=True, status=404)
    path, language = pages.season_path(found.subject), request.args.get("lang")
    response = pages.see_other(f"{path}?lang={language}" if language in LANGUAGES else path)
    if browser.is_signed_in_as(found.owner):
        response.delete_cookie(COOKIE, path)  # someone else's link would otherwise go on speaking for this browser
    elif found.is_live:
        # Tied to the visitor's cookie, so that signing out closes every season by deleting that one.
        cookies.keep_signed(service, response, COOKIE, [link, browser.visitor], pages.YEAR_SECONDS, path)
        browser.keep_visitor(response)
    else:
        return _sign_in(browser, path, is_link_dead=True, status=404)
    return response


def close_link(guest: Guest) -> Response:
    response = guest.browser.go("/", [_("The season's link is closed in this browser.")])
    response.delete_cookie(COOKIE, guest.path)
    return response


def admit(service: Service, season: str) -> Guest | Response:
    """By a live link or by being signed in. Anyone else gets the page that leads to signing in, and back."""
    browser = Browser(service)
    link, visitor = cookies.signed(service, COOKIE) or ("", "")
    found = links.trace(service, "season", link) if visitor == browser.visitor else None
    found = found if found and found.subject == season else None
    if user := found.owner if found and found.is_live else (browser.caller and browser.user) or browser.suspended:
        return suspended_page(user) if user.suspension else Guest(browser, user, season)
    return _sign_in(browser, request.path.removesuffix(pages.STANDINGS), is_link_dead=found is not None, status=403)


def _sign_in(browser: Browser, then: str, *, is_link_dead: bool, status: int) -> Response:
    with speaking(pages.language()):
        heading = _("Sign in to open this season.")
        if is_link_dead:
            heading = _("This link is wrong, or no longer works. Sign in to reach your seasons.")
        return signing_in.form(browser, heading, next_page(then), status=status)
