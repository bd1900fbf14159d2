"""Backups and restores, with the store changing at chosen moments. test_backup_live.py has real processes."""

import gzip
import io
import time
from itertools import count

import pytest

from livingforest_service.errors import SetupError
from livingforest_service.ops import backup
from livingforest_service.store.backup import archive, copying, restoring
from livingforest_service.store.backup.taking import Taking
from livingforest_service.store.codec import FORMAT
from livingforest_service.usecases import heartbeat, recovery
from tests.service.test_replies import mailed_table, reply
from tests.service.world import refusal, text_of


@pytest.fixture
def world(world):
    world.configure(FOREST_INBOUND_PORT=2525, FOREST_RATE_LIMITS="off")
    return world


def taken(world, meanwhile=lambda entry: None):
    def entries():
        for entry in Taking(world.redis, world.service.store.tables).entries(world.service.settings.secret):
            yield entry
            meanwhile(entry)

    archive.write(file := io.BytesIO(), world.time, entries())
    return file


def restore_afresh(world, file):
    world.redis.flushall()
    restoring.restore(world.redis, archive.read(file))


def stored(world, pattern="forest:*"):
    parts = copying.copy(world.redis, sorted(world.redis.keys(pattern)))
    return {part.key: (part.type, sorted(part.values), part.life_ms > 0) for part in parts}


def test_a_quiet_store_comes_back_as_it_was_with_the_keys_of_a_later_release(world):
    winter, _ = mailed_table(world)
    winter.play("draw; say hello", key="once")
    winter.post("/v1/games", players=["summer@example.org"])
    world.redis.set("forest:format", FORMAT)
    world.redis.set("forest:new:string", bytes(range(256)), ex=100)
    world.redis.rpush("forest:new:list", "b", "a", "b")
    world.redis.sadd("forest:new:set", "a", "é")
    world.redis.hset("forest:new:hash", "a", "")
    world.redis.zadd("forest:new:zset", {"a": 0.1, "b": float("inf")})
    world.redis.delete("forest:work:origins")  # which a backup leaves out
    before = stored(world)
    restore_afresh(world, taken(world))
    after = stored(world)
    assert after.keys() == before.keys()
    assert [key for key in before if after[key] != before[key] and b":owed:" not in key] == []
    assert world.service.store.stats.backlogs()["notify"].late_seconds == 0
    assert world.redis.lrange("forest:new:list", 0, -1) == [b"b", b"a", b"b"]
    assert world.redis.zscore("forest:new:zset", "a") == 0.1
    world.redis.delete(*world.redis.keys("forest:new:*"))


def test_requests_repeated_after_a_restore_play_once_wherever_the_backup_was_when_they_came(world):
    winter, spring = world.table("winter", "spring")
    serial, said, newcomers = count(), [], []

    def meanwhile(entry):
        if len(said) < 25:
            time.sleep(0.002)  # Redis's own clock tells receipts apart, by the millisecond.
            said.append(f"word{next(serial)}")
            winter.play(f"say {said[-1]}", key=said[-1])
            newcomers.append(world.player(said[-1]))
            newcomers[-1].game = newcomers[-1].post("/v1/games", key="new", players=["bot"]).json["id"]
            time.sleep(0.002)

    def chat():
        return [event["text"] for event in spring.events() if "text" in event]

    restore_afresh(world, taken(world, meanwhile))
    assert 0 < len(chat()) < len(said)
    for word in said:
        winter.play(f"say {word}", key=word)
    assert chat() == said
    known = [player for player in newcomers if player.get("/v1/me").status_code == 200]
    assert len(known) > 1
    for player in known:
        assert player.post("/v1/games", key="new", players=["bot"]).status_code == 201
        assert len(player.get("/v1/games").json["games"]) == 1


@pytest.mark.parametrize("moment", ["game", "log", "owed", "user"])
@pytest.mark.slow
def test_a_game_that_moves_on_during_the_backup_does_not_stall(world, moment):
    players = world.table("winter", "spring")
    (alone,) = world.table("summer", "bot:random")
    alone.post(f"/v1/games/{alone.game}/cancel")  # read before any open game
    steps = [lambda: [player.play("draw; stop") for player in players], lambda: world.later(61)]

    def meanwhile(entry):
        if steps and entry.key.startswith(f"forest:{moment}:".encode()):
            steps.pop(0)()

    restore_afresh(world, taken(world, meanwhile))
    assert len(steps) < 2
    world.later(61)
    world.later(61)
    asked = [player for player in players if player.view()["your_turn"]]
    assert asked
    assert all(player.mails for player in asked)
    assert [player.get("/v1/games").json["games"][0]["your_turn"] for player in asked] == [True] * len(asked)
    assert world.redis.zcard(f"forest:games:{world.service.store.users.by_name('winter').id}") == 1


def test_mail_that_went_is_not_sent_again_and_mail_that_waited_goes(world):
    winter, spring = mailed_table(world)
    lobby = winter.post("/v1/games", players=["summer@example.org"]).json["id"]
    (alone,) = world.table("autumn", "bot:random")
    alone.post(f"/v1/games/{alone.game}/cancel")
    world.work()
    winter.post("/v1/games", players=["spring"])
    sent = len(world.mailbox.messages)
    restore_afresh(world, taken(world))
    world.later(600)
    assert [str(mail["To"]) for mail in world.mailbox.messages[sent:]] == [spring.email]
    assert winter.get(f"/v1/games/{lobby}").json["phase"] == "lobby"


def test_players_whose_moves_a_restore_lost_are_reminded_and_can_play_them_again(world):
    winter, spring = mailed_table(world)
    spring.play("draw; stop")
    winter.post("/v1/games", players=["summer@example.org"])
    winter.post(f"/v1/games/{winter.post('/v1/games', players=['spring']).json['id']}/cancel")
    world.work()
    file = taken(world)
    winter.play("draw; stop")
    restore_afresh(world, file)
    sent = len(world.mailbox.messages)
    assert recovery.remind_everyone(world.service) == 2
    world.later(600)
    assert sorted(str(mail["To"]) for mail in world.mailbox.messages[sent:]) == ["summer@example.org", winter.email]
    assert "If you had played this turn, play it again." in " ".join(text_of(winter.mails[-1]).split())
    reply(world, winter.mails[-1], "draw; stop")
    assert winter.view()["phase"] == "action"


def test_a_reply_that_arrives_again_after_a_restore_plays_once(world):
    winter, _ = mailed_table(world)
    reply(world, winter.mails[0], "draw", identity="<before@example.org>")
    file = taken(world)
    reply(world, winter.mails[0], "draw", identity="<after@example.org>")
    restore_afresh(world, file)
    for identity, cards in (("<before@example.org>", 1), ("<after@example.org>", 2)):
        reply(world, winter.mails[0], "draw", identity=identity)
        assert len(winter.seat()["line"]) == cards


def test_the_time_since_the_backup_comes_back_on_deadlines(world):
    winter, _ = world.table("winter", "spring", turn_limit="1h")
    for role in ("web", "clock"):
        heartbeat.beat(world.service, role)
        world.configure()
    file = taken(world)
    world.time += 7 * 86400
    restore_afresh(world, file)
    world.work()
    assert winter.view()["your_turn"]
    assert winter.seat()["deadline"].startswith("2027-01-22T09:00:00")


def test_nothing_shows_until_all_is_restored_and_an_interrupted_restore_can_be_run_again(world, monkeypatch):
    monkeypatch.setattr(copying, "STEP", 2)
    winter, _ = world.table("winter", "spring")
    file, before = taken(world), stored(world, "forest:game*")
    world.redis.flushall()

    def cut_off():
        yield from archive.read(file)
        assert refusal(winter.get("/v1/me")) == (401, "unauthenticated")
        monkeypatch.setattr(restoring, "_clear", lambda *_: None)  # as after a SIGKILL
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restoring.restore(world.redis, cut_off())
    monkeypatch.undo()
    assert world.redis.keys("forest:restore:*:forest:game:*")
    restoring.restore(world.redis, archive.read(file))
    assert (stored(world, "forest:game*"), world.redis.keys("forest:restore:*")) == (before, [])


@pytest.mark.parametrize("when", ["before", "during"])
def test_a_store_with_an_account_is_left_as_it_is(world, when):
    world.table("winter", "spring")
    file = taken(world)
    world.redis.flushall()

    def entries():
        yield from archive.read(file)
        world.player("summer")

    if when == "before":
        world.player("summer")
    with pytest.raises(SetupError, match="already has accounts"):
        restoring.restore(world.redis, entries())
    assert (len(world.redis.keys("forest:user:*")), world.redis.keys("*game*")) == (1, [])


def test_a_redis_too_small_for_the_backup_is_left_empty(world):
    # Far more than Redis's client buffers, which count as used memory and shrink when they please.
    for number in range(32):
        world.redis.set(f"forest:large{number}", bytes(2**19))
    world.player("winter")
    file = taken(world)
    world.redis.flushall()
    world.redis.config_set("maxmemory", world.redis.info("memory")["used_memory"] + 2**20)
    try:
        with pytest.raises(SetupError, match="Raise its maxmemory"):
            restoring.restore(world.redis, archive.read(file))
    finally:
        world.redis.config_set("maxmemory", 0)
    assert set(world.redis.keys()) <= {b"forest:restore:owner"}


def test_a_full_redis_can_be_backed_up(world):
    winter, _ = world.table("winter", "spring")
    world.redis.config_set("maxmemory", 1)
    try:
        file = taken(world)
    finally:
        world.redis.config_set("maxmemory", 0)
    restore_afresh(world, file)
    assert winter.play("draw")["played"] == ["draw"]


def test_a_cut_or_damaged_file_is_refused(world):
    world.table("winter", "spring")
    whole = taken(world).getvalue()
    text = gzip.decompress(whole)
    spoiled = [whole[:size] for size in (*range(0, len(whole), 37), len(whole) - 1)]
    spoiled += [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in range(20, len(whole), 37)]
    edited = (text.replace(b"winter", b"summer"), text[: text.rindex(b"{")], text + b"[]\n", b"[]\n")
    for data in (*spoiled, *map(gzip.compress, edited), text):
        with pytest.raises(SetupError, match=r"damaged|not a backup"):
            archive.check(io.BytesIO(data))
    assert archive.check(io.BytesIO(whole))[0] == (world.time, 2, 1)


def test_the_file_is_private_and_holds_the_secret_that_a_restore_must_match(world, tmp_path):
    world.configure(FOREST_SECRET="the old secret")
    winter, _ = mailed_table(world)
    (path := tmp_path / "backup").write_text("older")
    assert "2 accounts and 1 game." in backup.back_up(world.service, world.redis, str(path))
    assert (path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (0o600, [path])
    world.redis.flushall()
    world.configure(FOREST_SECRET="another")
    with pytest.raises(SetupError, match="Unset FOREST_SECRET"), backup.checked(world.service.settings, str(path)):
        pass
    world.configure(FOREST_SECRET="")
    assert world.service.store.secret() != "the old secret"
    with backup.checked(world.service.settings, str(path)) as (file, contents):
        backup.restore(world.redis, file, contents)
    reply(world, winter.mails[0], "draw")
    assert len(winter.seat()["line"]) == 1


@pytest.mark.parametrize("name", ["", "missing/backup"])
def test_a_path_that_will_not_do_is_named(world, tmp_path, name):
    with pytest.raises(SetupError, match="Cannot write the backup to"):
        backup.back_up(world.service, world.redis, str(tmp_path / name))
    with pytest.raises(SetupError, match="Cannot read"), backup.checked(world.service.settings, str(tmp_path / name)):
        pass
