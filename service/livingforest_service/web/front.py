"""The front page, which is home once signed in, and the files that every page loads."""

from flask import Blueprint, Response, send_from_directory

from livingforest_service.usecases import accounts, games, seasons, sign_in
from livingforest_service.usecases.service import Service
from livingforest_service.web import cookies, levels, pages
from livingforest_service.web.browser import Browser, page_for
from livingforest_service.web.signing_in import AWAITED_CODE
from livingforest_service.web.translation import _


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("front", __name__)

    @routes.get("/")
    @page_for(service, "anyone")
    def front(browser: Browser) -> Response:
        if browser.caller:
            return _home(browser) if browser.user.name else browser.go("/name")
        response = browser.page("front.html", awaits_code=bool(cookies.signed(service, AWAITED_CODE)))
        del response.headers["X-Robots-Tag"]
        return response

    @routes.get("/next")
    @page_for(service, "account")
    def next_game(browser: Browser) -> Response:
        listed, _following = games.entries(service, browser.user)
        waiting = [each for each in listed if each.game["your_turn"]]
        if not waiting:
            return browser.go("/", [_("No game is waiting for you.")])
        return browser.go(pages.seat_path(waiting[0].game["id"], waiting[0].number))

    @routes.get("/static/<name>")
    def static(name: str) -> Response:
        return send_from_directory(pages.STATIC, name, max_age=pages.YEAR_SECONDS)

    return routes


def _home(browser: Browser) -> Response:
    service, user = browser.service, browser.user
    listed, following = games.entries(service, user, pages.cursor())
    response = browser.page(
        "home.html",
        entries=listed,
        following=following,
        level=levels.suited_to(service, user, listed),
        seasons=seasons.page(service, user)["seasons"],
        account=accounts.show(service, user),
        has_no_address=user.email == sign_in.HOSTS_ADDRESS and service.settings.smtp is not None,
        clock=service.now(),
        zone=pages.zone(user),
    )
    return browser.stay_signed_in(response)
