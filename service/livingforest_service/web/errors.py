"""Every error as a page."""

import logging

from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from livingforest_engine.language import speaking
from livingforest_service.errors import Problem
from livingforest_service.usecases.service import Unavailable, cause_of
from livingforest_service.web import pages
from livingforest_service.web.translation import _

log = logging.getLogger(__name__)


def as_page(error: Exception) -> Response:
    with speaking(pages.language()):
        response = pages.notice(*_explained(error))
    if isinstance(error, Problem) and "retry_after" in error.extra:
        response.headers["Retry-After"] = error.extra["retry_after"]
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response


def for_lost_browser() -> Response | None:
    """An address that matches no route belongs to no blueprint, and would get the API's JSON."""
    error = request.routing_exception
    if error is None or (error.code or 0) < 400 or request.path.startswith("/v1/"):
        return None
    return as_page(error) if "text/html" in request.headers.get("Accept", "") else None


def _explained(error: Exception) -> tuple[str, int]:
    if isinstance(error, Problem):
        return error.detail, error.status
    if isinstance(error, Unavailable):
        log.warning("Redis failed a page: %s", cause_of(error))
        return _("The service cannot reach its games just now. Try again in a moment: nothing is played twice."), 503
    if isinstance(error, HTTPException) and error.code and error.code < 500:
        if error.code == 413:
            return _("That is too much text, so nothing was played. Go back and shorten it."), 413
        return _("There is no such page."), error.code
    # The rule and not the path, which may hold a link's secret.
    log.error("The page %s failed", request.url_rule, exc_info=error)
    return _("The service failed. Try again, and if it goes on, tell whoever runs it: their log has the cause."), 500
