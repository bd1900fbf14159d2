"""Who is at the browser, for the pages that are about no one seat."""

import hmac
import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Literal
from urllib.parse import quote, urlencode, urlsplit

from flask import Response, request

from livingforest_engine.language import speaking
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.limits import DAY
from livingforest_service.model.user import User, explained
from livingforest_service.usecases import callers, games, links
from livingforest_service.usecases.service import Service
from livingforest_service.web import cookies, pages
from livingforest_service.web.translation import _

SEAT, VISITOR = "seat", "visitor"
MOST_SEATS_CLOSED = 20  # each takes a header, and a proxy may allow 4 KB of them
SESSION_SECONDS = 180 * DAY  # from the last look at the home page
_NEXT_PAGE = re.compile(
    r"/(?:account|new|next|games/[a-z0-9]{8}(?:/[0-9]{1,2})?|join/[a-z0-9-]{1,50}|lobby|ratings(?:\?scripts=yes)?"
    r"|players(?:(?:/|\?name=)[\w%+.~-]{1,480})?|seasons(?:/new|/[a-z0-9]{8}(?:/games/[a-z0-9]{8})?)?)",
    re.ASCII,
)

View = Callable[..., Response]


class Browser:
    def __init__(self, service: Service) -> None:
        self.service = service
        # Cookies ignore ports, and a demo must not sign its player out of another service on that machine.
        self._cookie = f"session-{urlsplit(service.settings.base_url).port or ''}".rstrip("-")
        caller = callers.identify_browser(service, request.cookies.get(self._cookie, ""))
        # A suspended account is no caller, so a page that forgets to ask gives it nothing.
        self.suspended = caller.user if caller and caller.user.suspension else None
        self.caller = None if self.suspended else caller
        self.is_sending = request.method == "POST"
        # Before signing in, forms are tied to a cookie that names nobody.
        self.visitor = request.cookies.get(VISITOR) or tokens.new_id(24)

    @property
    def user(self) -> User:
        assert self.caller, "this page is also for those who are not signed in"
        return self.caller.user

    @property
    def csrf_token(self) -> str:
        return links.browser_form_token(self.service, self.caller.token if self.caller else self.visitor)

    def is_signed_in_as(self, user: User) -> bool:
        return self.caller is not None and self.user.id == user.id

    def page(self, template: str, refusal: Problem | None = None, status: int = 200, **values: Any) -> Response:
        """With a refusal, its form is filled in again."""
        usual = {
            "me": self.caller and self.caller.user,
            "csrf": self.csrf_token,
            "key": tokens.new_id(16),
            "settings": self.service.settings,
            "notes": cookies.signed(self.service, cookies.NOTES),
            "refusal": refusal and refusal.detail,
            "sent": request.form,
        }
        if refusal:  # 401 would promise a scheme of HTTP's own
            status = 400 if refusal.code == "unauthenticated" else refusal.status
        response = pages.page(template, status, **usual | values)
        cookies.forget_notes(response)
        if not self.caller:
            self.keep_visitor(response)
        return response

    def keep_visitor(self, response: Response) -> None:
        cookies.keep(self.service, response, VISITOR, self.visitor, SESSION_SECONDS)

    def go(self, target: str, notes: Sequence[str] = ()) -> Response:
        response = pages.see_other(target)
        cookies.leave_notes(self.service, response, urlsplit(target).path, notes)
        return response

    def signed_in(self, token: str, then: str) -> Response:
        if self.caller:
            callers.sign_out(self.service, self.caller)
        response = pages.see_other(then or "/")
        cookies.keep(self.service, response, self._cookie, token, SESSION_SECONDS)
        return response

    def stay_signed_in(self, response: Response) -> Response:
        cookies.keep(self.service, response, self._cookie, request.cookies[self._cookie], SESSION_SECONDS)
        return response

    def signed_out(self, note: str) -> Response:
        response = self.go("/", [note])
        response.delete_cookie(self._cookie)
        # The next person at this browser must not find seasons or seats open that links opened before signing in.
        response.delete_cookie(VISITOR)
        for entry in games.entries(self.service, self.user)[0][:MOST_SEATS_CLOSED]:
            response.delete_cookie(SEAT, pages.seat_path(entry.game["id"], entry.number))
        return response


def page_for(service: Service, needs: Literal["anyone", "account", "name"]) -> Callable[[View], View]:
    """Gives the view its Browser, in its reader's language. A form has been checked to be ours."""

    def decorate(view: View) -> View:
        @wraps(view)
        def serve(**path: Any) -> Response:
            browser = Browser(service)
            if browser.suspended and not request.path.startswith("/sign-in"):
                return suspended_page(browser.suspended)
            user = browser.caller and browser.caller.user
            with speaking(pages.language(user)):
                if user:
                    service.requests.count(user.id)
                elif needs != "anyone":
                    return pages.see_other(by_way_of("/sign-in", _this_page()))
                if browser.is_sending and not is_our_form(browser.csrf_token):
                    text = _("That form was out of date, or your browser keeps no cookies. Nothing was changed.")
                    return pages.notice(text, 403, link=(_("Open it again"), request.path))
                if needs == "name" and not browser.user.name:
                    return pages.see_other(by_way_of("/name", _this_page()))
                return view(browser, **path)

        return serve

    return decorate


def suspended_page(user: User) -> Response:
    assert user.suspension
    with speaking(pages.language(user)):
        return pages.page("suspended.html", 403, why=explained(user.suspension))


def is_our_form(csrf_token: str) -> bool:
    is_from_here = request.headers.get("Sec-Fetch-Site", "same-origin") in ("same-origin", "none")
    return is_from_here and hmac.compare_digest(
        request.form.get("csrf", "").encode(errors="replace"), csrf_token.encode()
    )


def next_page(path: str | None = None) -> str:
    """Where signing in leads. Only our own pages qualify, so no link can send someone elsewhere."""
    path = request.values.get("then", "") if path is None else path
    return path if _NEXT_PAGE.fullmatch(path) else ""


def _this_page() -> str:
    """With its query, where that says which page it is."""
    path = quote(request.path)
    query = urlencode({name: value for name, value in request.args.items() if name in ("name", "scripts")})
    return next_page(f"{path}?{query}") or path


def by_way_of(page: str, then: str) -> str:
    return f"{page}?{urlencode({'then': then}, safe='/')}" if next_page(then) else page
