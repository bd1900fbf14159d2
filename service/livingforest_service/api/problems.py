"""Every error as an RFC 9457 problem."""

import logging
from http import HTTPStatus

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from livingforest_engine.language import speaking
from livingforest_service import fast_json
from livingforest_service.api.routing import locale_of, too_large
from livingforest_service.errors import Problem
from livingforest_service.translation import _
from livingforest_service.usecases.service import Unavailable, cause_of

log = logging.getLogger(__name__)


def mount(app: Flask) -> None:
    app.register_error_handler(Exception, _answer)


def _answer(error: Exception) -> Response:
    with speaking(locale_of(request)):
        problem = _as_problem(error)
    title = HTTPStatus(problem.status).phrase
    body = {"type": "about:blank", "title": title, "status": problem.status, "code": problem.code}
    body |= {"detail": problem.detail, **problem.extra}
    response = Response(fast_json.dumps(body), problem.status, content_type="application/problem+json")
    if "retry_after" in problem.extra:
        response.headers["Retry-After"] = problem.extra["retry_after"]
    if problem.code == "unauthenticated":
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response


def _as_problem(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, Unavailable):
        log.warning("Redis failed a request: %s", cause_of(error))
        if "maxmemory" in str(error):
            return Problem("unavailable", _("The service's Redis is full, so nothing was changed."), retry_after=30)
        detail = _("The service cannot use its Redis. Try again; with the same idempotency key, nothing plays twice.")
        return Problem("unavailable", detail, retry_after=1)
    if isinstance(error, HTTPException) and error.code and error.code < 500:
        return {
            404: Problem("not_found", _("There is no such route. /docs lists them.")),
            405: Problem("method_not_allowed", _("This route does not take that method.")),
            413: too_large(),
        }.get(error.code, Problem("unreadable", _("The request could not be read.")))
    log.error("A request to %s failed", request.url_rule, exc_info=error)
    return Problem("fault", _("The service failed. Its log has the cause."))
