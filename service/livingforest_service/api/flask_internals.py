"""Every use of Flask's and Werkzeug's internals. Check these before raising their bounds in pyproject.toml."""

from wsgiref.types import WSGIEnvironment

from flask import Request, request


def current_request() -> Request:
    """The request itself, where `flask.request` looks it up again for each attribute."""
    found: Request = request._get_current_object()  # type: ignore[attr-defined]
    return found


def request_in(environ: WSGIEnvironment) -> Request:
    """For WSGI middleware, from Flask's routing until its answer is complete."""
    found: Request = environ["werkzeug.request"]
    return found
