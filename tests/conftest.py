"""Fixtures for the real parts. Each imports what it needs when asked, so engine tests start quickly."""

import signal

import pytest


def pytest_configure():
    """A run started in the background ignores Ctrl-C, and would hand that down to the programs that tests interrupt."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def redis_server():
    from tests.support.redis_server import RedisServer

    with RedisServer() as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    """An empty Redis, private to this test process."""
    from redis import Redis

    with Redis.from_url(redis_server.url) as redis:
        redis.flushall()
    return redis_server.url


@pytest.fixture
def mailbox():
    from tests.support.mailbox import Mailbox

    with Mailbox() as mailbox:
        yield mailbox
