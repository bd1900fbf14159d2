"""Your seasons, and one season: its page, its forms, its standings as a file, and its games for an onlooker."""

from collections.abc import Callable
from functools import wraps

from flask import Blueprint, Response, request

from livingforest_engine.club import SeasonGame
from livingforest_engine.language import speaking
from livingforest_engine.view import ENDED
from livingforest_service.errors import Problem
from livingforest_service.usecases import accounts, games, seasons
from livingforest_service.usecases.service import Service
from livingforest_service.web import forms, pages, season_link, table_page
from livingforest_service.web.browser import Browser, View, is_our_form, page_for
from livingforest_service.web.season_link import Guest
from livingforest_service.web.translation import _
from livingforest_service.web.visit import Visit, Watcher

PATH = "/seasons/<string(length=8):season>"
MOST_RESULTS = 10  # until all are asked for: a season can have over a thousand


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("season", __name__)

    @routes.get("/seasons")
    @page_for(service, "name")
    def own_seasons(browser: Browser) -> Response:
        found = seasons.page(service, browser.user, pages.cursor())
        return browser.page("club/seasons.html", seasons=found["seasons"], following=found["next"])

    @routes.get("/season/<link>")
    def open_link(link: str) -> Response:
        return season_link.open_link(service, link)

    @routes.route(PATH, methods=["GET", "POST"])
    @_for_guest(service)
    def season(guest: Guest) -> Response:
        if not guest.browser.is_sending:
            return _show(guest)
        if not is_our_form(guest.csrf_token):
            text = _("That form was out of date. Nothing was changed.")
            return pages.notice(text, 403, link=(_("Back to the season"), guest.path))
        try:
            return _receive(guest)
        except Problem as problem:
            return _show(guest, problem)

    @routes.get(PATH + pages.STANDINGS)
    @_for_guest(service)
    def standings(guest: Guest) -> Response:
        sheet = seasons.standings_csv(service, guest.user, guest.season)
        headers = pages.HEADERS | {"Content-Disposition": f'attachment; filename="season-{guest.season}.csv"'}
        return Response(sheet.encode("utf-8-sig"), 200, headers, "text/csv")  # Excel takes UTF-8 only after a BOM

    @routes.get(PATH + "/games/<string(length=8):game>")
    @_for_guest(service)
    def watch(guest: Guest, game: str) -> Response:
        if "wait" not in request.args:
            return table_page.show(_onlooker(guest, game))
        has_changed = table_page.hold(_onlooker(guest, game))
        if isinstance(again := season_link.admit(service, guest.season), Response):  # revoked meanwhile
            return again
        return table_page.show(_onlooker(again, game)) if has_changed else table_page.unchanged()

    return routes


def _for_guest(service: Service) -> Callable[[View], View]:
    """Gives the view its Guest, in their language."""

    def decorate(view: View) -> View:
        @wraps(view)
        def serve(season: str, **path: str) -> Response:
            if isinstance(guest := season_link.admit(service, season), Response):
                return guest
            with speaking(pages.language(guest.user)):
                service.requests.count(guest.user.id)
                return view(guest, **path)

        return serve

    return decorate


def _onlooker(guest: Guest, game: str) -> Visit:
    watcher = Watcher(guest.user, guest.season)
    return Visit(guest.browser.service, game, request.path, is_signed_in=guest.is_signed_in, watcher=watcher)


def _show(guest: Guest, refusal: Problem | None = None) -> Response:
    service = guest.browser.service
    season = seasons.show(service, guest.user, guest.season)
    running = [game for game in season["games"] if game["phase"] not in ENDED]
    ended = [game for game in reversed(season["games"]) if game["phase"] in ENDED]
    return guest.browser.page(
        "club/season.html",
        refusal,
        csrf=guest.csrf_token,
        season=season,
        path=guest.path,
        reader=guest.user,
        is_signed_in=guest.is_signed_in,
        running=running,
        results=ended if request.args.get("whole") == "results" else ended[:MOST_RESULTS],
        ended=len(ended),
        path_of=lambda game: _path_of(guest, game),
        zone=pages.zone(guest.user),
        clock=service.now(),
    )


def _path_of(guest: Guest, game: SeasonGame) -> str:
    """The season's link opens no seat, but the seat's own link may have, and only its full path gets that cookie."""
    if game["is_yours"] and guest.is_signed_in:
        return f"/games/{game['id']}"
    if game["is_yours"] and game["phase"] not in ENDED:
        return pages.seat_path(game["id"], games.seat_number(guest.browser.service, guest.user, game["id"]))
    return f"{guest.path}/games/{game['id']}"


def _receive(guest: Guest) -> Response:
    service, user, season = guest.browser.service, guest.user, guest.season
    match request.form.get("do"):
        case "join":
            _join(guest)
        case "decline":
            _decline(guest)
        case "leave":
            seasons.leave(service, user, season)
        case "start":
            seasons.start(service, user, season)
        case "cancel":
            seasons.cancel(service, user, season)
        case "close":
            return season_link.close_link(guest)
        case _:
            raise Problem("invalid", _("That form was out of date. Nothing was changed."))
    return guest.browser.go(guest.path)


def _join(guest: Guest) -> None:
    service, user = guest.browser.service, guest.user
    if not user.name and seasons.show(service, user, guest.season)["phase"] == "lobby":
        user = accounts.change_settings(service, user, forms.introduction(request.form))
    seasons.join(service, user, guest.season)


def _decline(guest: Guest) -> None:
    """The page was drawn before the start, so its button must not resign any game."""
    try:
        seasons.leave(guest.browser.service, guest.user, guest.season, even_if_begun=False)
    except Problem as problem:
        if problem.code != "stale":
            raise
        detail = _('The season has begun meanwhile, so you are still in it. To go, open "Leave this season" below.')
        raise Problem("stale", detail) from None
