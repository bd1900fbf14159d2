"""What store/keys.py declares of each family is what happens to it."""

from dataclasses import dataclass

import pytest

from livingforest_service.model.stored import Stored
from livingforest_service.store import codec, keys
from livingforest_service.store.keys import Backup, Erasure, Export, Family, family_of
from livingforest_service.usecases import heartbeat
from tests.service.club import open_table, play_season, season_of
from tests.service.test_backup import restore_afresh, stored, taken
from tests.service.test_replies import mailed_table, reply
from tests.support.keys import undeclared

WRITES = {
    "string": ("SET", "a"),
    "list": ("RPUSH", "a"),
    "hash": ("HSET", "a", "b"),
    "set": ("SADD", "a"),
    "zset": ("ZADD", 1, "a"),
    "stream": ("XADD", "*", "a", "b"),
}


def write(redis, key, kind):
    command, *values = WRITES[kind]
    redis.execute_command(command, key, *values)


def families_in(redis):
    return {family_of(key.decode()) for key in redis.scan_iter()}


@pytest.fixture
def winter(world):
    """A player in a store that has a key of each family that is backed up in step."""
    world.configure(FOREST_INBOUND_PORT=2525)
    world.redis.set(keys.FORMAT(), codec.FORMAT)
    winter = next(player for player in mailed_table(world) if player.name == "winter")
    winter.play("draw; say hello", key="once")
    spring = world.player("spring")
    play_season(world, winter, season_of(winter, [winter, spring], options={"rated": True}))
    season_of(spring, [winter, spring], joining=[])
    open_table(winter)
    world.work()
    world.anyone.post("/v1/login", email=winter.email)
    for _ in range(2):
        heartbeat.beat(world.service, "web")
        world.time += 10
    return winter


@pytest.mark.parametrize("kind", WRITES)
@pytest.mark.parametrize("key", ["forest:rating:1", "forest:secrets", "stray"])
def test_an_undeclared_key_of_any_type_is_found(world, key, kind):
    write(world.redis, key, kind)
    assert undeclared(world.redis) == [key.encode()]
    world.redis.flushall()


def test_a_key_of_the_wrong_type_or_that_should_expire_is_found(world):
    write(world.redis, keys.USER("1"), "hash")
    write(world.redis, keys.SEEN("1"), "string")
    assert undeclared(world.redis) == [b"forest:seen:1", b"forest:user:1"]
    world.redis.flushall()


def test_no_family_hides_another_and_only_an_accounts_own_object_is_exported_as_stored():
    assert [family_of(family()) for family in keys.FAMILIES] == keys.FAMILIES
    as_stored = {(family.type, family.erasure) for family in keys.FAMILIES if family.export is Export.AS_STORED}
    assert as_stored <= {("string", Erasure.WITH_ACCOUNT)}


def test_a_backup_holds_each_family_but_those_left_out(world, winter):
    for family in set(keys.FAMILIES) - families_in(world.redis):
        assert family.backup is not Backup.IN_STEP, f"Have the fixture make a key of {family.prefix}"
        write(world.redis, family(), "string" if family.type == "any" else family.type)
        world.redis.expire(family(), 100)
    restore_afresh(world, taken(world))
    assert families_in(world.redis) == {family for family in keys.FAMILIES if family.backup is not Backup.LEFT_OUT}


def test_once_its_work_is_done_a_deleted_account_is_only_in_keys_that_expire(world, winter):
    reply(world, next(mail for mail in winter.mails if winter.game in mail["Subject"]), "say again")
    user = world.service.store.users.by_name("winter")

    def erasures_of_traces():
        return {
            family_of(key.decode()).erasure
            for key, (_kind, values, _expires) in stored(world).items()
            if any(trace in part for trace in (user.id.encode(), b"winter") for part in (key, *values))
        }

    assert erasures_of_traces() >= {Erasure.WITH_ACCOUNT, Erasure.FOUND_FROM_ACCOUNT, Erasure.FROM_WITHIN}
    assert winter.request("DELETE", "/v1/me").status_code == 204
    world.later(6)
    assert erasures_of_traces() == {Erasure.EXPIRES}


def test_a_new_family_is_backed_up_exported_and_erased_by_its_declaration_alone(world, winter, monkeypatch):
    @dataclass
    class Badge(Stored):
        stars: int

    family = Family("forest:badge:", "string", Backup.COPIED, Export.AS_STORED, Erasure.WITH_ACCOUNT)
    monkeypatch.setattr(keys, "FAMILIES", [*keys.FAMILIES, family])
    world.redis.set(family(world.service.store.users.by_name("winter").id), codec.pack_object(Badge(3)))
    restore_afresh(world, taken(world))
    assert winter.get("/v1/me/export").json["badge"] == {"stars": 3}
    winter.request("DELETE", "/v1/me")
    assert family not in families_in(world.redis)
