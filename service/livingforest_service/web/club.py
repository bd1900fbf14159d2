"""The club's pages, for members: its open tables, its ratings and its players."""

from flask import Blueprint, Response, request

from livingforest_service.errors import Problem
from livingforest_service.letters.reader import Look
from livingforest_service.usecases import club, lobby
from livingforest_service.usecases.service import Service
from livingforest_service.web import pages
from livingforest_service.web.browser import Browser, page_for
from livingforest_service.web.translation import _


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("club", __name__)

    @routes.route("/lobby", methods=["GET", "POST"])
    @page_for(service, "name")
    def open_tables(browser: Browser) -> Response:
        refusal = None
        if browser.is_sending:
            try:
                return _sit(browser, request.form.get("game", ""))
            except Problem as problem:
                refusal = problem
        found = club.lobby(service, browser.user, pages.cursor())
        return browser.page("club/lobby.html", refusal, tables=found["games"], following=found["next"])

    @routes.get("/ratings")
    @page_for(service, "name")
    def ratings(browser: Browser) -> Response:
        scripts = "scripts" in request.args
        found = club.ratings(service, pages.cursor(), scripts=scripts)
        return browser.page(
            "club/ratings.html",
            rows=found["players"],
            following=found["next"],
            scripts=scripts,
            is_first_page=not pages.cursor(),
            own=club.player(service, browser.user)["rated"],
            near_own=club.cursor_near(service, browser.user),
        )

    @routes.get("/players")
    @routes.get("/players/<path:name>")
    @page_for(service, "name")
    def player(browser: Browser, name: str = "") -> Response:
        name = name or request.args.get("name", "").strip()
        try:
            found = club.player(service, browser.user, name)
        except Problem as problem:
            return browser.page("club/no_player.html", problem, name=name)
        return browser.page("club/player.html", player=found)

    return routes


def path_of(look: Look) -> str:
    """The page that shows what a typed order has asked to see."""
    what, which = look
    if what == "player":
        return (which and pages.player_path(which)) or "/players"
    return {"season": pages.season_path(which), "scripts": "/ratings?scripts=yes"}.get(what, f"/{what}")


def _sit(browser: Browser, game: str) -> Response:
    try:
        table = lobby.join(browser.service, browser.user, game, None, None)
    except Problem as problem:
        if problem.code != "not_found":
            raise
        raise Problem("not_found", _("That table is no longer open. Take a seat at another, or open one.")) from None
    return browser.go(pages.seat_path(table.id, table.member_for(browser.user.id).number))
