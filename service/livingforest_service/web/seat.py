"""A seat: its link, its page, and the forms sent from that page."""

import hmac
from urllib.parse import urlencode

from flask import Blueprint, Response, request
from itsdangerous import BadData, URLSafeSerializer

from livingforest_engine.language import speaking
from livingforest_engine.text import names
from livingforest_service.errors import Problem
from livingforest_service.usecases import links, play, seats
from livingforest_service.usecases.play import Message
from livingforest_service.usecases.service import Service
from livingforest_service.web import forms, pages, table_page
from livingforest_service.web.errors import dead_link
from livingforest_service.web.translation import _
from livingforest_service.web.visit import Visit

SEAT_COOKIE, NOTES_COOKIE = "seat", "notes"
NOTES_SECONDS = 30
LONGEST_NOTE, MOST_NOTES = 500, 5  # a cookie holds 4 KB


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("seat", __name__)

    @routes.get("/seat/<link>")
    def open_link(link: str) -> Response:
        """Move the secret from the address bar to a cookie that only this seat's page receives."""
        if not (found := links.read(service, "seat", link)):
            raise dead_link()
        path = _path(*found[1])
        response = pages.see_other(path)
        _set_cookie(service, response, path, SEAT_COOKIE, link, links.SEAT_LINK_SECONDS)
        return response

    @routes.route("/games/<game>/<int:number>", methods=["GET", "POST"])
    def seat(game: str, number: int) -> Response:
        found = links.read(service, "seat", request.cookies.get(SEAT_COOKIE, ""))
        if not found or found[1] != [game, number]:
            with speaking(pages.language()):
                text = _("Open this seat with the link in your latest mail, or with `forest open`. It needs cookies.")
                return pages.notice(text, 403)
        visit = Visit(service, game, _path(game, number), found[0])
        with speaking(pages.language(found[0].speaks)):
            service.requests.count(found[0].id)
            return _receive(visit) if request.method == "POST" else _show(visit)

    return routes


def _path(game: str, number: int) -> str:
    return f"/games/{game}/{number}"


def _show(visit: Visit) -> Response:
    if NOTES_COOKIE not in request.cookies or "wait" in request.args:
        return table_page.get(visit)
    try:
        notes = _notes_signer(visit).loads(request.cookies[NOTES_COOKIE])
    except BadData:
        notes = []
    response = table_page.show(visit, visit.look(), notes=notes)
    response.delete_cookie(NOTES_COOKIE, visit.path)
    return response


def _receive(visit: Visit) -> Response:
    assert visit.user
    form = request.form
    is_ours = request.headers.get("Sec-Fetch-Site", "same-origin") in ("same-origin", "none")
    if not (is_ours and hmac.compare_digest(form.get("csrf", "").encode(), visit.csrf_token.encode())):
        text = _("That form did not come from your table's page, so nothing was played.")
        return pages.notice(text, 403, back=visit.path)
    position = form.get("position")
    try:
        text = forms.orders_in(form)
        if "preview" in form:
            moves = play.dry_run(visit.service, visit.user, Message(visit.game, text, position)).moves
            return pages.see_other(f"{visit.path}?{urlencode({'try': '; '.join(moves), 'at': position or ''})}")
        # One page has many buttons, and each is a request of its own.
        key = f"page {form['key']} {position} {text}" if form.get("key") else None
        played = seats.play_seat(visit.service, visit.user, Message(visit.game, text, position, key))
    except Problem as problem:
        drawn = problem.extra.get("played")
        notes = [_("Played: {moves}.", moves=names.order("; ".join(drawn)))] if drawn else []
        return table_page.show(visit, visit.look(), notes=notes, refusal=problem)
    place = "?guide={0}#{0}".format(*played.guides) if played.guides else "#talk" if "say" in form else ""
    response = pages.see_other(visit.path + place)
    if played.notes:
        notes = [note[:LONGEST_NOTE] for note in played.notes[-MOST_NOTES:]]
        _set_cookie(visit.service, response, visit.path, NOTES_COOKIE, _notes_signer(visit).dumps(notes), NOTES_SECONDS)
    return response


def _notes_signer(visit: Visit) -> URLSafeSerializer:
    return links.signer(visit.service, "notes")


def _set_cookie(service: Service, response: Response, path: str, name: str, value: str, seconds: int) -> None:
    # Lax, since a click in a mail comes from another site, and a Strict cookie would miss the redirect that follows.
    secure = service.settings.base_url.startswith("https:")
    response.set_cookie(name, value, seconds, path=path, secure=secure, httponly=True, samesite="Lax")
