"""The floor: Flask routes that do the least that Redis and RQ allow, served and worked as the real ones are."""

import sys
from collections.abc import Callable

from flask import Flask, Response, request
from redis import BlockingConnectionPool, Redis
from rq import Queue
from rq.serializers import JSONSerializer

from livingforest_service.ops.roles import web
from livingforest_service.settings import Settings
from livingforest_service.store.connection import POOL_OPTIONS
from livingforest_service.store.rq_internals import Worker

QUEUE = "bare"
settings = Settings.from_env()
_connection: list[Redis] = []


def redis() -> Redis:
    """On redis-py's own pool. Made on first use, which is after gevent's patching."""
    if not _connection:
        _connection.append(
            Redis(
                connection_pool=BlockingConnectionPool.from_url(
                    str(settings.redis_url), max_connections=50, **POOL_OPTIONS
                )
            )
        )
    return _connection[0]


def job(key: str) -> None:
    redis().set(key, b'"done"')


def build() -> tuple[Flask, Callable[[], None]]:
    app, queue = Flask(__name__), Queue(QUEUE, connection=redis(), serializer=JSONSerializer)

    @app.get("/read/<key>")
    def read(key: str) -> Response:
        return Response(redis().get(key) or b"null", content_type="application/json")

    @app.post("/write/<key>")
    def write(key: str) -> Response:
        with redis().pipeline() as pipe:
            pipe.watch(key)
            pipe.get(key)
            pipe.multi()
            pipe.set(key, request.get_data())
            queue.enqueue_call("benchmarks.bare_service.job", [key], result_ttl=0, pipeline=pipe)
            pipe.execute()
        return Response(b"{}", content_type="application/json")

    @app.post("/enqueue/<key>")
    def enqueue(key: str) -> Response:
        queue.enqueue_call("benchmarks.bare_service.job", [key], result_ttl=0)
        return Response(b"{}", content_type="application/json")

    return app, lambda: None


if __name__ == "__main__":
    if sys.argv[1] == "web":
        web.serve(settings, build)
    else:
        Worker([QUEUE], connection=redis(), serializer=JSONSerializer).work(logging_level="WARNING")
