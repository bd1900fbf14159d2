import zlib

import pytest

from livingforest_engine import bots, verify


def all_that_is_stored(world):
    values = []
    for key in world.redis.scan_iter("forest:*"):
        kind = world.redis.type(key)
        parts = (
            [world.redis.get(key)] if kind == b"string" else world.redis.lrange(key, 0, -1) if kind == b"list" else []
        )
        values += [key, *(zlib.decompress(part[1:]) if part[:2] == b"\x01x" else part for part in parts)]
    return b" ".join(values)


def test_an_export_holds_the_account_and_each_game_as_its_player_may_see_it(world):
    drawer, exporter = world.table("winter", "spring")
    drawer.play("draw; say hello")
    exporter.post("/v1/games", players=["flor@example.net"])
    export = exporter.get("/v1/me/export").json
    running, lobby = export["games"]
    assert (export["account"]["email"], len(export["tokens"]), lobby["view"]["phase"]) == (exporter.email, 1, "lobby")
    assert (running["view"], running["events"]) == (exporter.view(), exporter.events())
    assert running["record"]["moves"] == []


@pytest.mark.slow
def test_a_deleted_player_leaves_no_name_address_or_words_and_the_others_play_on(world, monkeypatch):
    monkeypatch.setitem(bots.BOTS, bots.DEFAULT_BOT, bots.BOTS["random"])
    leaver, stayer = sorted(world.table("winter", "spring"), key=lambda player: player.name, reverse=True)
    leaver.play("auto draw 3; stop\nsay my secret recipe")
    leaver.patch(name="Frost")
    alone = leaver.post("/v1/games", players=["bot:random"]).json["id"]
    events = len(stayer.events())
    traces = (b"winter", b"Frost", b"recipe", f"game:{alone}".encode(), f"log:{alone}".encode())
    assert all(trace in all_that_is_stored(world) for trace in traces)
    assert leaver.request("DELETE", "/v1/me").status_code == 204
    assert [trace for trace in traces if trace in all_that_is_stored(world)] == []
    assert (leaver.get("/v1/me").status_code, len(stayer.events())) == (401, events)
    world.play_out([stayer])
    assert "(deleted)" in verify(stayer.get(f"/v1/games/{stayer.game}/record").json).players
