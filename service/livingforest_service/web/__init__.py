"""Pages for a browser."""

from flask import Flask

from livingforest_service.usecases.service import Service
from livingforest_service.web import (
    account,
    club,
    errors,
    front,
    mail_links,
    new_game,
    new_season,
    season,
    seat,
    signing_in,
    watch,
)


def mount(app: Flask, service: Service) -> None:
    for pages in (
        front.blueprint(service),
        signing_in.blueprint(service),
        new_game.blueprint(service),
        account.blueprint(service),
        seat.blueprint(service),
        watch.blueprint(service),
        mail_links.blueprint(service),
        club.blueprint(service),
        new_season.blueprint(service),
        season.blueprint(service),
    ):
        pages.register_error_handler(Exception, errors.as_page)
        app.register_blueprint(pages)
    app.before_request(errors.for_lost_browser)
