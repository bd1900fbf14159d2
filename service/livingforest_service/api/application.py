"""Flask and its responses, less the work for features that we do not use. Each method here is Flask's to override."""

from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import WSGIEnvironment

from flask import Flask, Request, Response
from flask.sessions import NullSession, SessionInterface


class _NoSessions(SessionInterface):
    """Pages keep signed cookies of their own."""

    _none = NullSession()  # which cannot be changed

    def open_session(self, app: Flask, request: Request) -> NullSession:
        return self._none


class Application(Flask):
    session_interface = _NoSessions()

    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view of ours is a coroutine."""
        return func


class JsonResponse(Response):
    """A whole body, with headers that need no correcting on the way out."""

    def __init__(self, body: bytes, status: int) -> None:
        super().__init__([body], status, content_type="application/json")
        self.headers.add("Content-Length", len(body))

    def get_wsgi_response(self, environ: WSGIEnvironment) -> tuple[Iterable[bytes], str, list[tuple[str, str]]]:
        body = [] if environ["REQUEST_METHOD"] == "HEAD" else [self.get_data()]
        return body, self.status, self.headers.to_wsgi_list()
