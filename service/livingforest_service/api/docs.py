"""The OpenAPI document, built from the routes, and the page that shows it."""

import inspect
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from flask import Flask, Response
from flask_swagger_ui import get_swaggerui_blueprint

from livingforest_service.api import answers
from livingforest_service.api.routing import LONGEST_KEY, Route, Routes, json_response
from livingforest_service.errors import STATUS_BY_CODE

_INTRODUCTION = """\
Most routes need a token, sent as `Authorization: Bearer TOKEN`. Get one in either way:

- [Sign in](/sign-in?then=/account), and make one under "Browsers and tokens".
- Send `POST /v1/login` your address, then `POST /v1/tokens` the code that is mailed to it.

Paste it under **Authorize** to try the routes here. `POST /v1/games` starts a game against a bot, and its answer has
the `id` for the other routes. Apart from addresses and codes, each example works as it stands.
"""
_PARAMETER = r"<(?:path:)?(\w+)>"
_KEY_HEADER = {
    "in": "header",
    "name": "Idempotency-Key",
    "description": "A repeat within 24 hours takes no effect, and gets the first request's status.",
    "schema": {"type": "string", "maxLength": LONGEST_KEY},
}


def mount(app: Flask, groups: Sequence[Routes]) -> None:
    document = cache(lambda: _document(groups))

    @app.get("/openapi.json")
    def openapi() -> Response:
        return json_response(document(), 200)

    @app.get("/docs")
    @app.get("/docs/")
    def docs() -> str:
        """Ours, since the library's own page is laid out for a desktop."""
        return Path(__file__).with_name("docs.html").read_text("utf-8")

    app.register_blueprint(get_swaggerui_blueprint("/docs", "/openapi.json"))


def _document(groups: Sequence[Routes]) -> dict[str, Any]:
    from apispec import APISpec  # slow to import, and seldom needed
    from apispec.ext.marshmallow import MarshmallowPlugin

    spec = APISpec(
        "Living Forest by correspondence",
        "1",
        "3.1.0",
        [MarshmallowPlugin()],
        info={"description": _INTRODUCTION},
        security=[{"token": []}],
    )
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    for routes in groups:
        for route in routes:
            path = re.sub(_PARAMETER, r"{\1}", route.path)
            spec.path(path, operations={route.method.lower(): _operation(route) | {"tags": [routes.tag]}})
    return spec.to_dict()


def _operation(route: Route) -> dict[str, Any]:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    parameters: list[dict[str, Any]] = [
        {"in": "path", "name": name, "required": True, "schema": {"type": "string"}}
        for name in re.findall(_PARAMETER, route.path)
    ]
    if route.query:
        parameters.append({"in": "query", "schema": type(route.query)})
    if route.idempotent:
        parameters.append(dict(_KEY_HEADER))
    responses: dict[str, Any] = {str(route.status): {"description": "Done."}}
    if route.answer:
        responses[str(route.status)]["content"] = {"application/json": {"schema": route.answer}}
    if route.not_yet:
        responses["202"] = {
            "description": "It is being made. Ask again after `Retry-After` seconds.",
            "headers": {"Retry-After": {"schema": {"type": "integer"}}},
            "content": {"application/json": {"schema": route.not_yet}},
        }
    if route.media_type:
        responses[str(route.status)]["content"] = {route.media_type: {"schema": {"type": "string"}}}
    if route.method == "GET" and route.answer is answers.ViewSchema:
        responses["304"] = {"description": "The view is the one named in If-None-Match."}
    for family in "45":
        codes = ", ".join(f"`{code}` {status}" for code, status in STATUS_BY_CODE.items() if str(status)[0] == family)
        responses[f"{family}XX"] = {
            "description": f"A problem: {codes}.",
            "content": {"application/problem+json": {"schema": answers.ProblemSchema}},
        }
    operation = {"operationId": route.handler.__name__, "summary": summary, "description": description}
    more: dict[str, Any] = {"parameters": parameters, "responses": responses}
    if route.body:
        required = any(field.required for field in route.body.fields.values())
        content = {"schema": type(route.body), "example": route.example}
        more["requestBody"] = {"required": required, "content": {"application/json": content}}
    if route.public:
        more["security"] = []
    return operation | more
