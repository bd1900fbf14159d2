"""The pages behind a mail's links. Opening one changes nothing, since mail scanners open them all."""

from flask import Blueprint, Response, request

from livingforest_engine.language import speaking
from livingforest_service.errors import Problem
from livingforest_service.model.user import User
from livingforest_service.usecases import accounts, addresses, links
from livingforest_service.usecases.service import Service
from livingforest_service.web import pages, signing_in
from livingforest_service.web.browser import Browser, suspended_page
from livingforest_service.web.translation import _


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("mail_links", __name__, url_prefix="/mail")

    @routes.route("/unsubscribe/<link>", methods=["GET", "POST"])
    def unsubscribe(link: str) -> Response:
        """A mail program's one-click POST has none of our fields, and stops the mail."""
        if not (user := links.unsubscriber(service, link)):
            return _dead(service)
        if user.suspension:
            return suspended_page(user)
        with speaking(pages.language(user)):
            if request.method == "POST":
                wanted = "turn" if request.form.get("mail") == "turn" else "none"
                user = accounts.change_settings(service, user, {"notices": {"mail": wanted}})
            more = (_("More settings"), "/account?open=notices#notices")
            if user.wants_mail:
                return pages.notice(_("You get mail about your games."), button=_("Stop the mail"), link=more)
            text = _("You get no mail about your games. Their clocks run all the same.")
            return pages.notice(text, button=_("Turn the mail on"), hidden={"mail": "turn"}, link=more)

    @routes.route("/address/<link>", methods=["GET", "POST"])
    def change_address(link: str) -> Response:
        if not ((found := links.trace(service, "address", link)) and found.is_live):
            return _dead(service)
        user, other = found.owner, found.subject
        if user.suspension:
            return suspended_page(user)
        with speaking(pages.language(user)):
            try:
                return _move(service, user, other)
            except Problem as problem:
                return _about_move(service, user, other, problem)

    return routes


def _move(service: Service, user: User, other: str) -> Response:
    if "code" in request.form:
        moved = addresses.finish_change(service, user, request.form["code"])
        text = _(
            "Your address is now {address}. Any open turn or invitation is mailed there again.", address=moved.email
        )
        return pages.notice(text)
    if request.method == "POST":
        addresses.begin_change(service, user, other)
        return pages.see_other(request.path)
    return _about_move(service, user, other)


def _about_move(service: Service, user: User, other: str, refusal: Problem | None = None) -> Response:
    is_sent = accounts.moving_to(service, user) == other
    values = {"address": other, "is_sent": is_sent, "refusal": refusal and refusal.detail, "settings": service.settings}
    return pages.page("move.html", 400 if refusal else 200, **values)


def _dead(service: Service) -> Response:
    with speaking(pages.language()):
        heading = _("This link is wrong, or no longer works. Sign in to reach your account.")
        return signing_in.form(Browser(service), heading, "/account", status=404)
