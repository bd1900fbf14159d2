"""How the parts are put together for each process.

Each function imports what it needs, so that every process starts quickly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from typing import TYPE_CHECKING

from livingforest_service.settings import Settings

if TYPE_CHECKING:
    from socket import socket
    from wsgiref.types import WSGIApplication

    from livingforest_service.store.client import Client
    from livingforest_service.usecases.service import Service


def redis_url(settings: Settings) -> str:
    """REDIS_URL, or else that of a running `up`, once it is known to be usable."""
    from livingforest_service.ops.own_redis import local_redis

    url = settings.redis_url or local_redis.find(settings.data_dir)
    with _usable(settings, url):
        return url


@contextmanager
def redis_for_a_command(settings: Settings, *, any_format: bool = False) -> Iterator[Client]:
    """Works whether or not `up` is running."""
    from livingforest_service.ops.own_redis import local_redis

    given = settings.redis_url
    with (
        nullcontext(given) if given else local_redis.found_or_started(settings.data_dir) as url,
        _usable(settings, url, any_format=any_format) as redis,
    ):
        yield redis


@contextmanager
def _usable(settings: Settings, url: str, *, any_format: bool = False) -> Iterator[Client]:
    from livingforest_service.ops.outage import reported
    from livingforest_service.store import connection, formats

    redis = connection.connect(url, settings.redis_replicas)
    try:
        connection.check(redis)
        with reported():
            if not any_format:
                formats.check(redis)
            yield redis
    finally:
        redis.connection_pool.disconnect()


def service(settings: Settings, url: str, roles: Sequence[str] = ()) -> Service:
    """With `roles`, this process shows itself to `doctor` and `/metrics`."""
    from livingforest_service.ops.roles import reporting
    from livingforest_service.store import formats
    from livingforest_service.store.budget import budget_for
    from livingforest_service.store.connection import connect
    from livingforest_service.usecases.service import Service

    made = Service(settings, redis := connect(url, settings.redis_replicas, budget_for(settings, roles)))
    if roles:
        formats.adopt(redis)
        made.store.make_secret()
        made.store.queues.learn_version()
        reporting.start(made.store.stats, roles)
    return made


def web(settings: Settings, url: str) -> tuple[WSGIApplication, Callable[[], object]]:
    from livingforest_service.api import create_app
    from livingforest_service.ops.roles import clock
    from livingforest_service.usecases import heartbeat
    from livingforest_service.web import mount

    served = service(settings, url, ["web"])
    application = create_app(served)
    mount(application, served)
    if settings.inbound_secret:
        from livingforest_service.inbox.posted import route

        route.mount(application, served, settings.inbound_secret)
    clock.run_in_background(lambda: heartbeat.beat(served, "web"))
    return application, served.store.wakeups.release_all


def work(settings: Settings, url: str, queues: list[str]) -> None:
    from livingforest_service import jobs
    from livingforest_service.model.work.queues import with_lanes
    from livingforest_service.ops.outage import outlast
    from livingforest_service.ops.roles import worker
    from livingforest_service.usecases import relay

    if "notify" in queues and not settings.smtp:
        from livingforest_service.ops.roles.mail_console import MailConsole

        MailConsole(settings.maildir).start()
    served = outlast(lambda: service(settings, url, queues))
    senders = jobs.bind(served)
    if "notify" in queues:
        outlast(lambda: relay.retry_now(served))  # A restart may have brought a corrected setting.
    worker.run(lambda: served.store.queues.worker(with_lanes(queues)))
    senders.stop(worker.GRACE_SECONDS)


def inbound_socket(settings: Settings, port: int) -> socket:
    from livingforest_service.ops.launch.port import listen

    return listen(settings.inbound_host, port, setting="FOREST_INBOUND_PORT")


def open_inbox(settings: Settings, running: ExitStack) -> None:
    from livingforest_service.inbox.listener import Listener
    from livingforest_service.inbox.watcher import Watcher

    served = service(settings, redis_url(settings), ["inbox"])
    if settings.inbound_port:
        running.enter_context(Listener(served, inbound_socket(settings, settings.inbound_port)))
    if settings.imap:
        running.enter_context(Watcher(served, settings.imap))
