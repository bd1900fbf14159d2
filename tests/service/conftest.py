import pytest

from livingforest_service import tokens
from tests.service.world import World, seeded_secrets
from tests.support.keys import undeclared


@pytest.fixture
def world(redis_url, mailbox, monkeypatch):
    monkeypatch.setattr(tokens, "secrets", seeded_secrets())
    world = World(redis_url, mailbox)
    yield world
    world.service.store.wakeups.release_all()
    wrong = undeclared(world.redis)
    world.redis.close()
    assert wrong == [], "Declare each family of keys in store/keys.py."
