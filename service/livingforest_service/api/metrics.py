"""`/metrics`, for Prometheus."""

import hmac
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from flask import Flask, Response, request

from livingforest_service.api.metering import BOUNDS
from livingforest_service.errors import Problem
from livingforest_service.model.work.queues import QUEUES
from livingforest_service.settings import Settings
from livingforest_service.usecases import monitoring
from livingforest_service.usecases.monitoring import Figures, Series
from livingforest_service.usecases.service import Service


def mount(app: Flask, service: Service) -> None:
    @app.get("/metrics")
    def metrics() -> Response:
        from prometheus_client import generate_latest  # slow to import, and few hosts need it

        _admit(service.settings)
        text = generate_latest(_Collector(monitoring.figures(service)))
        return Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")


def _admit(settings: Settings) -> None:
    if settings.metrics_token:
        given = request.headers.get("Authorization", "")
        if not hmac.compare_digest(given.encode(), f"Bearer {settings.metrics_token}".encode()):
            raise Problem("unauthenticated", "Send the host's FOREST_METRICS_TOKEN as a bearer token.")
    elif not settings.open_metrics or "X-Forwarded-For" in request.headers or "Forwarded" in request.headers:
        raise Problem("forbidden", "Metrics are closed until the host sets FOREST_METRICS_TOKEN.")


class _Collector:
    def __init__(self, figures: Figures) -> None:
        self._figures = figures

    def collect(self) -> Iterator[Any]:
        from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

        for name, meaning, label, values in self._gauges():
            gauge = GaugeMetricFamily(f"forest_{name}", meaning, labels=[label] if label else [])
            for which, value in values.items():
                gauge.add_metric([which] if label else [], value)
            yield gauge
        totals = self._figures.totals
        for name, meaning, labels in (
            ("requests", "Requests answered.", ["method", "route", "status"]),
            ("jobs", "Jobs run. Those of the notify queue are mails and webhooks.", ["queue", "kind", "outcome"]),
            ("reports", "Delivery reports that were no bounce.", ["cause"]),
        ):
            counter = CounterMetricFamily(f"forest_{name}", meaning, labels=labels)
            for series, total in _named(name, totals):
                counter.add_metric(series, total)
            yield counter
        durations = HistogramMetricFamily("forest_request_seconds", "Time to answer.", labels=["method", "route"])
        for series, microseconds in _named("request_microseconds", totals):
            counts = accumulate(totals.get(("requests_within", *series, str(bound)), 0) for bound in BOUNDS)
            bounds = [*map(str, BOUNDS[:-1]), "+Inf"]
            durations.add_metric(series, list(zip(bounds, counts, strict=True)), microseconds / 1e6)
        yield durations

    def _gauges(self) -> Iterator[tuple[str, str, str | None, Mapping[str, float]]]:
        figures = self._figures
        backlogs, alive, census = figures.backlogs.items(), figures.alive, figures.census
        yield "work_owed", "Work owed, due or not.", "queue", {name: each.owed for name, each in backlogs}
        yield "jobs_queued", "Jobs waiting for a worker.", "queue", {name: each.queued for name, each in backlogs}
        late = {name: each.late_seconds for name, each in backlogs}
        yield "work_late_seconds", "How late the latest work is.", "queue", late
        yield "work_failing", "Work that failed, and waits for another try.", None, {"": figures.failing}
        yield "reviews_owed", "Reviews that are being made, behind all play.", None, {"": figures.reviews_owed}
        yield "workers", "Live workers.", "queue", {name: alive[name] for name in QUEUES}
        yield "processes", "Other live processes.", "role", {role: alive[role] for role in ("web", "clock", "inbox")}
        yield "heartbeat_age_seconds", "Time since the last heartbeat.", "role", figures.heartbeat_ages
        if census:
            yield "accounts", "Accounts, at the last count.", None, {"": census.pop("accounts")}
            yield "games", "Games, at the last count.", "state", census


def _named(name: str, totals: Mapping[Series, int]) -> list[tuple[Sequence[str], int]]:
    return [(series[1:], total) for series, total in totals.items() if series[0] == name]
