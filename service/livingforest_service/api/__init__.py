"""The REST API."""

from flask import Flask

from livingforest_service.api import accounts, club, docs, games, health, links, metering, metrics, problems
from livingforest_service.api.application import Application
from livingforest_service.api.routing import MOST_BODY_BYTES, Routes
from livingforest_service.usecases.service import Service


def create_app(service: Service) -> Flask:
    app = Application(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BODY_BYTES
    groups: list[Routes] = [accounts.routes, games.routes, links.routes, club.routes, health.routes]
    for routes in groups:
        routes.mount(app, service)
    docs.mount(app, groups)
    problems.mount(app)
    metrics.mount(app, service)
    metering.mount(app, service)
    return app
