"""Counting and logging requests, by the pattern of their route: a path can hold a secret.

This runs for every request, so it only adds to a list in memory.
"""

import logging
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Request

from livingforest_service.api.flask_internals import request_in
from livingforest_service.usecases import monitoring
from livingforest_service.usecases.monitoring import Series
from livingforest_service.usecases.service import Service

BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0, float("inf"))

log = logging.getLogger(__name__)


def mount(app: Flask, service: Service) -> None:
    meter = Meter(app.wsgi_app, service.settings.log_level)
    app.wsgi_app = meter.serve  # type: ignore[method-assign]
    monitoring.add_counts_of(service, meter.drain)


class Meter:
    def __init__(self, application: WSGIApplication, log_level: str) -> None:
        self._application = application
        self._is_quiet = log_level == "warning"
        self._counts: dict[tuple[str, str, bool, str], list[float]] = {}  # a count for each bound, then the seconds

    def serve(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = perf_counter()

        def start(status: str, *more: Any) -> Any:
            seconds = perf_counter() - began
            request = request_in(environ)
            rule = request.url_rule
            waits = "wait=" in environ.get("QUERY_STRING", "")
            # Without a route the method is the caller's own text, and would make series without end.
            key = (request.method, rule.rule, waits, status) if rule else ("", "unknown", False, status)
            if (counts := self._counts.get(key)) is None:
                counts = self._counts[key] = [0] * (len(BOUNDS) + 1)
            counts[bisect_left(BOUNDS, seconds)] += 1
            counts[-1] += seconds
            if not self._is_quiet or status[0] == "5":
                _log(request, key[0], key[1], int(status[:3]), seconds)
            return start_response(status, *more)

        return self._application(environ, start)

    def drain(self) -> Iterator[tuple[Series, int]]:
        drained, self._counts = self._counts, {}
        for (method, route, waits, status), (*counts, seconds) in drained.items():
            labels = (method, f"{route}?wait" if waits else route)
            yield ("requests", *labels, status[:3]), int(sum(counts))
            yield ("request_microseconds", *labels), round(seconds * 1e6)
            for bound, count in zip(BOUNDS, counts, strict=True):
                if count:
                    yield ("requests_within", *labels, str(bound)), int(count)


def _log(request: Request, method: str, route: str, status: int, seconds: float) -> None:
    is_read = method in ("GET", "HEAD") and status < 400
    level = logging.WARNING if status >= 500 else logging.DEBUG if is_read else logging.INFO
    if log.isEnabledFor(level):
        facts = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
        if status < 400 and (game := (request.view_args or {}).get("game_id")):
            facts["game"] = game
        log.log(level, "request", extra={"facts": facts})
