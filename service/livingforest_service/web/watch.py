"""The table for an onlooker."""

from flask import Blueprint, Response, request

from livingforest_engine.language import speaking
from livingforest_service.usecases import links
from livingforest_service.usecases.service import Service
from livingforest_service.web import pages, table_page
from livingforest_service.web.translation import _
from livingforest_service.web.visit import Visit


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("watch", __name__)

    @routes.get("/watch/<link>")
    def watch(link: str) -> Response:
        with speaking(pages.language()):
            if found := links.read(service, "watch", link):
                visit = Visit(service, found[1], request.path)
                service.requests.count(visit.game)  # a game's onlookers share one allowance, and use up no player's
                if "wait" not in request.args:
                    return table_page.show(visit)
                has_changed = table_page.hold(visit)
                if links.read(service, "watch", link):  # it may have been revoked meanwhile
                    return table_page.show(visit) if has_changed else table_page.unchanged()
            return pages.notice(_("This link is wrong, or no longer works. A player can send you a new one."), 404)

    return routes
