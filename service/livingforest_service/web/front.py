"""The front page, and the files that every page loads."""

from flask import Blueprint, Response, send_from_directory

from livingforest_engine.language import speaking
from livingforest_service.usecases.service import Service
from livingforest_service.web import pages


def blueprint(service: Service) -> Blueprint:
    routes = Blueprint("front", __name__)

    @routes.get("/")
    def front() -> Response:
        with speaking(pages.language()):
            response = pages.page("front.html", base_url=service.settings.base_url)
        del response.headers["X-Robots-Tag"]
        return response

    @routes.get("/static/<name>")
    def static(name: str) -> Response:
        return send_from_directory(pages.STATIC, name, max_age=pages.YEAR_SECONDS)

    return routes
