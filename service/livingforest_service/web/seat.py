"""A seat: its link, its page, and the forms sent from that page."""

from urllib.parse import urlsplit

from flask import Blueprint, Response, request

from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.orders.commands import Rematch
from livingforest_engine.text import names
from livingforest_service.errors import Problem
from livingforest_service.usecases import games, links, play, seats
from livingforest_service.usecases.play import Message
from livingforest_service.usecases.service import Service
from livingforest_service.web import address, club, cookies, forms, hints, pages, signing_in, table_page
from livingforest_service.web.browser import SEAT, Browser, is_our_form, page_for, suspended_page
from livingforest_service.web.translation import _
from livingforest_service.web.visit import Visit


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("seat", __name__)

    @routes.route("/seat/<link>", methods=["GET", "POST"])
    def open_link(link: str) -> Response:
        """Move the secret from the address bar to a cookie that only this seat's page receives."""
        browser, found = Browser(service), links.trace(service, "seat", link)
        if found is None:
            with speaking(pages.language()):
                heading = _("This link is wrong, or no longer works. Sign in to reach your games.")
                return signing_in.form(browser, heading, "", status=404)
        path = pages.seat_path(*found.subject)
        response = pages.see_other(
            path + (f"?lang={request.args['lang']}" if request.args.get("lang") in LANGUAGES else "")
        )
        if browser.is_signed_in_as(found.owner):
            return response
        if not found.is_live:
            return _fresh_link(browser, link, found, is_wanted=browser.is_sending, status=404)
        # It outlasts the link, so that the seat's page can still offer a fresh one.
        cookies.keep(service, response, SEAT, link, pages.YEAR_SECONDS, path)
        return response

    @routes.get("/games/<string(length=8):game>")
    @page_for(service, "account")
    def own_seat(browser: Browser, game: str) -> Response:
        return browser.go(pages.seat_path(game, games.seat_number(service, browser.user, game)))

    @routes.route("/games/<game>/<int:number>", methods=["GET", "POST"])
    def seat(game: str, number: int) -> Response:
        if isinstance(visit := _admit(service, game, number), Response):
            return visit
        assert visit.user
        with speaking(pages.language(visit.user)):
            service.requests.count(visit.user.id)
            if request.method == "POST":
                return _receive(visit)
            if "wait" not in request.args:
                return _show(visit)
            has_changed = table_page.hold(visit)
            if isinstance(visit := _admit(service, game, number), Response):  # revoked meanwhile
                return visit
            return table_page.show(visit) if has_changed else table_page.unchanged()

    return routes


def _admit(service: Service, game: str, number: int) -> Visit | Response:
    """By a live link or by being signed in. Anyone else gets the page that leads to one of those."""
    browser, link, path = Browser(service), request.cookies.get(SEAT, ""), pages.seat_path(game, number)
    found = links.trace(service, "seat", link) if link else None
    found = found if found and found.subject == [game, number] else None
    signed_in = browser.caller and browser.user
    if user := found.owner if found and found.is_live else signed_in or browser.suspended:
        if user.suspension:
            return suspended_page(user)
        return Visit(service, game, path, user, is_signed_in=browser.is_signed_in_as(user))
    if found:
        return _fresh_link(browser, link, found, is_wanted=False, status=403)
    with speaking(pages.language()):
        return signing_in.form(browser, _("Sign in to open this seat."), path, status=403)


def _fresh_link(browser: Browser, link: str, found: links.Traced, *, is_wanted: bool, status: int) -> Response:
    """It goes to the link's owner alone, whoever asks."""
    with speaking(pages.language(found.owner)):
        refusal = None
        if is_wanted:
            try:
                return _mail_link(browser, found)
            except Problem as problem:
                refusal = problem
        return browser.page("fresh_link.html", refusal, status, link=link, then=pages.seat_path(*found.subject))


def _mail_link(browser: Browser, found: links.Traced) -> Response:
    seats.mail_link(browser.service, found.owner, found.subject[0])
    if browser.service.settings.smtp is None:
        return browser.go(request.path, [_("A fresh link has been made.")])
    return browser.go(request.path, [_("A fresh link is on its way to this seat's player.")])


def _show(visit: Visit) -> Response:
    response = table_page.show(visit, cookies.signed(visit.service, cookies.NOTES))
    cookies.forget_notes(response)
    return response


def _receive(visit: Visit) -> Response:
    assert visit.user
    form = request.form
    if not is_our_form(visit.csrf_token):
        text = _("That form did not come from your table's page, so nothing was played.")
        return pages.notice(text, 403, link=(_("Back to the table"), visit.path))
    try:
        message = forms.message_in(form, visit.game, visit.user)
        if "preview" in form:
            moves = play.dry_run(visit.service, visit.user, message).moves
            return pages.see_other(address.of_preview(visit.path, moves, message.position, form.get("typed")) + "#turn")
        played = seats.play_seat(visit.service, visit.user, message, is_signed_in=visit.is_signed_in)
    except Problem as problem:
        drawn = problem.extra.get("played")
        notes = [_("Played: {moves}.", moves=names.order("; ".join(drawn)))] if drawn else []
        return table_page.show(visit, notes, problem)
    target = _page_after(visit, message, played)
    response = pages.see_other(target)
    notes = [note for note in played.notes if not (played.hint and note == str(played.hint))]
    cookies.leave_notes(visit.service, response, urlsplit(target).path, notes)
    hints.keep(visit, response, played)
    return response


def _page_after(visit: Visit, message: Message, played: play.Played) -> str:
    user, table = played.user, played.table
    if other := played.new_game or played.sat_at:
        return pages.seat_path(other.id, other.member_for(user.id).number)
    if played.looks:
        return club.path_of(played.looks[0])
    if "games" in played.guides or not table.seats(user.id):
        return "/"
    if visit.is_signed_in and table.rematch and Rematch() in message.orders.commands:
        return pages.seat_path(table.rematch, games.seat_number(visit.service, user, table.rematch))
    # A preview lasts for as long as its position does.
    is_previewing = request.args.get("at") == table.position(table.member_for(user.id))
    changes: dict[str, str | None] = {} if is_previewing else dict.fromkeys(address.PREVIEW)
    if "typed" in request.form:
        changes["typed"] = None
    if played.guides:
        return f"{address.at_table(visit.path, changes | {'guide': played.guides[0]})}#guide-{played.guides[0]}"
    return address.at_table(visit.path, changes) + ("#talk" if "say" in request.form else "#turn")
