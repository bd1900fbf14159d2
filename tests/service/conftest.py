import pytest
from redis import Redis

from livingforest_service import tokens
from tests.service.world import World, seeded_secrets
from tests.support.keys import undeclared


@pytest.fixture
def world(redis_url, mailbox, monkeypatch):
    monkeypatch.setattr(tokens, "secrets", seeded_secrets())
    world = World(redis_url, mailbox)
    yield world
    world.service.store.wakeups.release_all()
    world.redis.close()
    with Redis.from_url(redis_url) as redis:
        assert undeclared(redis) == [], "Declare each family of keys in store/keys.py."
