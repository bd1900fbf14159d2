"""The commonest request, a plain GET of a view, answered ahead of Flask, whose dispatch costs as much as the view.

Anything unusual, errors included, goes on to the route, which remains the definition.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask

from livingforest_service.api.games import VIEW_ROUTE, tagged
from livingforest_service.api.metering import ROUTE_KEY
from livingforest_service.api.routing import bearer_token
from livingforest_service.errors import Problem
from livingforest_service.model.tables.views import own_view
from livingforest_service.store.tables import table_from
from livingforest_service.store.transactions import Unavailable
from livingforest_service.usecases.service import Service

_PATH = re.compile(VIEW_ROUTE.replace("<game_id>", "([a-z0-9]+)"))


def mount(app: Flask, service: Service) -> None:
    flask = app.wsgi_app

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_plain = environ["REQUEST_METHOD"] == "GET" and not (
            environ["QUERY_STRING"] or "HTTP_IF_NONE_MATCH" in environ
        )
        if is_plain and (path := _PATH.fullmatch(environ["PATH_INFO"])):
            with suppress(Problem, Unavailable):
                user, stored = service.store.users.by_token(bearer_token(environ), path[1])
                # Why a plan was dropped is the one part of a view that needs the reader's language.
                if user and not (view := own_view(table_from(stored), user))["you"]["dropped_plan"]:
                    service.requests.count(user.id)
                    body, tag = tagged(view)
                    environ[ROUTE_KEY] = VIEW_ROUTE
                    headers = [
                        ("ETag", f'"{tag}"'),
                        ("Content-Type", "application/json"),
                        ("Content-Length", str(len(body))),
                    ]
                    start_response("200 OK", headers)
                    return [body]
        return flask(environ, start_response)

    app.wsgi_app = serve  # type: ignore[method-assign]
