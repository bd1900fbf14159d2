"""Fixtures for the real parts. Each imports what it needs when asked, so engine tests start quickly."""

import pytest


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
