"""The pages behind a mail's links. Opening one changes nothing, since mail scanners open them all."""

from typing import Any

from flask import Blueprint, Response, request

from livingforest_engine.language import speaking
from livingforest_service.errors import Problem
from livingforest_service.usecases import accounts, addresses, links, sign_in
from livingforest_service.usecases.service import Service
from livingforest_service.web.errors import dead_link
from livingforest_service.web.pages import language, notice
from livingforest_service.web.translation import _


def blueprint(service: Service) -> Blueprint:
    pages = Blueprint("mail_links", __name__, url_prefix="/mail")

    @pages.route("/unsubscribe/<link>", methods=["GET", "POST"])
    def unsubscribe(link: str) -> Response:
        if not (user := links.unsubscriber(service, link)):
            raise dead_link()
        with speaking(language(user.speaks)):
            if request.method != "POST":
                return notice(_("Stop all mail about your games?"), button=_("Stop the mail"))
            accounts.update(service, user, {"notices": {"mail": "none"}})
            return notice(
                _("You will get no more mail about your games. To get it again, reply `notify turn` to any of it.")
            )

    @pages.route("/address/<link>", methods=["GET", "POST"])
    def change_address(link: str) -> Response:
        if not (found := links.read(service, "address", link)):
            raise dead_link()
        user, other = found
        with speaking(language(user.speaks)):
            if request.method != "POST":
                return notice(_("Play from {address} from now on?", address=other), button=_("Mail a code there"))
            form: dict[str, Any] = {"button": _("Change my address"), "field": _("Code")}
            try:
                if "code" not in request.form:
                    sign_in.request_code(service, other, vouched=True)
                    return notice(_("Enter the code that is on its way to {address}.", address=other), **form)
                addresses.change(service, user, other, request.form["code"])
            except Problem as problem:
                return notice(problem.detail, 400, **(form if problem.code == "unauthenticated" else {}))
            return notice(_("Your address is now {address}. Your open turns are being mailed there.", address=other))

    return pages
