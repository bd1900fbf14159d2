"""The table for an onlooker."""

from flask import Blueprint, Response, request

from livingforest_engine.language import speaking
from livingforest_service.usecases import links
from livingforest_service.usecases.service import Service
from livingforest_service.web import pages, table_page
from livingforest_service.web.errors import dead_link
from livingforest_service.web.visit import Visit


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("watch", __name__)

    @routes.get("/watch/<link>")
    def watch(link: str) -> Response:
        if not (found := links.read(service, "watch", link)):
            raise dead_link()
        with speaking(pages.language()):
            service.requests.count(found[1])  # a game's onlookers share one allowance, and use up no player's
            return table_page.get(Visit(service, found[1], request.path))

    return routes
