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
            if not (found := links.read(service, "watch", link)):
                return pages.notice(_("This link is wrong, or no longer works. A player can send you a new one."), 404)
            service.requests.count(found[1])  # a game's onlookers share one allowance, and use up no player's
            return table_page.get(Visit(service, found[1], request.path))

    return routes
