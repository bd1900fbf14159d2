"""`forest-server user` and `forest-server game`. Suspension has a file of its own."""

import json
import os
import pty
import subprocess

import pytest

from livingforest_service.errors import Problem, SetupError
from tests.service.hosts import as_json, run
from tests.service.people import said_in
from tests.service.world import Player, refusal
from tests.support import free_port
from tests.support.server import SCRIPTS, clean_env, forest_server


def test_accounts_are_listed_with_their_state_and_invited_addresses_last(world):
    winter, _spring = world.player("winter"), world.player("spring")
    winter.post("/v1/games", players=["ana@example.org"])
    run(world, "user", "suspend", "spring", "--reason", "spam")
    listed = as_json(world, "user", "list")
    assert [(each["name"], each["email"], each["open_games"], each["suspended"]) for each in listed] == [
        ("spring", "spring@example.org", 0, True),
        ("winter", "winter@example.org", 1, False),
        (None, "ana@example.org", 0, False),
    ]
    rows = run(world, "user", "list").stdout.splitlines()
    assert [row.split("  ")[-1].strip() for row in rows] == ["STATE", "suspended: spam", "active", "invited"]


def test_adding_an_account_again_gives_another_token_for_it(world):
    first = run(world, "user", "add", "winter", "winter@example.org").stdout.strip()
    second = as_json(world, "user", "add", "winter", "winter@example.org")["token"]
    assert first != second
    assert [Player(world, "", token).get("/v1/me").json["name"] for token in (first, second)] == ["winter"] * 2


def test_a_link_and_a_move_come_as_json_too(world):
    world.player("winter")
    assert "/sign-in/" in as_json(world, "user", "link", "winter")["link"]
    assert as_json(world, "user", "set-address", "winter", "New@example.org")["email"] == "new@example.org"


def test_a_new_name_reaches_open_games_and_must_be_free(world):
    first, second = world.table("winter", "spring")
    assert as_json(world, "user", "rename", first.email, "Ana Pérez")["name"] == "Ana Pérez"
    assert second.view()["seats"][0]["name"] == "Ana Pérez"
    with pytest.raises(Problem, match="taken"):
        run(world, "user", "rename", second.name, "ana pérez")


def test_a_script_deletes_an_account_only_by_saying_yes(world):
    first, second = world.table("winter", "spring")
    with pytest.raises(SetupError, match=f"user delete {first.email} --yes"):
        run(world, "user", "delete", first.name)
    assert first.get("/v1/me").status_code == 200
    assert as_json(world, "user", "delete", first.name, "--yes")["deleted"]
    assert first.get("/v1/me").status_code == 401
    assert second.view()["seats"][0]["name"] == "(deleted)"


def test_games_are_listed_with_the_open_ones_first_and_can_be_narrowed(world):
    winter, spring = world.player("winter"), world.player("spring")
    lobby = winter.post("/v1/games", players=["spring"]).json["id"]
    world.time += 60
    ended = winter.post("/v1/games", players=["bot"]).json["id"]
    assert as_json(world, "game", "cancel", ended)["phase"] == "cancelled"
    assert [(each["id"], each["waiting_for"]) for each in as_json(world, "game", "list")] == [
        (lobby, ["spring"]),
        (ended, []),
    ]
    for narrowed in (["--open"], ["--user", spring.name]):
        assert [row.split()[0] for row in run(world, "game", "list", *narrowed).stdout.splitlines()] == ["ID", lobby]


def test_a_game_is_shown_without_its_seed_sealed_draws_or_standing_orders(world):
    first, _second = world.table("winter", "spring")

    def shown():
        return run(world, "game", "show", first.game).stdout + run(world, "game", "show", first.game, "--json").stdout

    before = shown()
    first.play("draw; plan plant sun2 b2")
    assert shown() == before
    assert "sealed, still drawing" in before
    assert world.service.store.tables.load(first.game).seed not in before


@pytest.mark.parametrize("other", ["bot", "spring@example.org"])
def test_what_players_wrote_is_only_text_to_a_terminal(world, other):
    winter = world.player("winter")
    winter.game = winter.post("/v1/games", players=[other]).json["id"]
    winter.play("say: hello \x1b[2J\x9b\u202e there")
    world.edit(winter.game, lambda table: setattr(table, "title", "Cup\x1b[2J\nforged"))
    for words in (["show", winter.game], ["list"], ["show", winter.game, "--json"], ["list", "--json"]):
        lines = run(world, "game", *words).stdout.split("\n")
        assert all(map(str.isprintable, lines))
        assert any("Cup" in line and "forged" in line for line in lines)
    assert 'winter said: "hello' in run(world, "game", "show", winter.game).stdout


def test_a_replaced_seat_stays_with_its_bot_and_everyone_is_told(world):
    first, second = world.table("winter", "spring")
    run(world, "game", "replace", first.game, first.name)
    world.work()
    assert f"given the seat of {first.name} to a bot" in said_in(second.mails[-1])
    assert "given your seat to a bot" in said_in(first.mails[-1])
    assert second.view()["waiting_for"] == [1]
    first.play("back")
    run(world, "user", "suspend", first.name)
    run(world, "user", "restore", first.name)
    assert first.seat()["left"] == "removed"
    assert refusal(first.send("draw")) == (403, "forbidden")
    assert "given your seat to a bot" in first.send("draw").json["detail"]


@pytest.mark.parametrize("who", ["spring", "SPRING@example.org", "1"])
def test_replacing_a_guest_in_a_lobby_frees_the_seat(world, who):
    winter, spring = world.player("winter"), world.player("spring")
    game = winter.post("/v1/games", players=["spring", "bot"]).json["id"]
    assert as_json(world, "game", "replace", game, who)["open_seats"] == 1
    world.work()
    assert spring.get("/v1/games").json["games"] == []
    assert "took spring off the table" in said_in(winter.mails[-1])


def test_a_cancelled_game_is_mailed_to_its_players(world):
    players = world.table("winter", "spring")
    run(world, "game", "cancel", players[0].game)
    world.work()
    assert ["The game was cancelled" in said_in(player.mails[-1]) for player in players] == [True, True]


def test_each_refusal_says_why(world):
    winter = world.player("winter")
    running, ended, lobby = (winter.post("/v1/games", players=[who]).json["id"] for who in ("bot", "bot", "a@b.org"))
    run(world, "game", "cancel", ended)
    for words, why in {
        ("show", "nothing1"): "game list",
        ("cancel", "nothing1"): "game list",
        ("cancel", ended): "was cancelled",
        ("replace", ended, "winter"): "was cancelled",
        ("replace", running, "spring"): "Nobody at this table",
        ("replace", running, "bot"): "a bot's already",
        ("replace", lobby, "winter"): f"game cancel {lobby}",
    }.items():
        with pytest.raises(Problem, match=why):
            run(world, "game", *words)


@pytest.mark.slow
def test_with_nothing_running_a_terminal_deletes_an_account_by_typing_its_name(tmp_path):
    env = clean_env(FOREST_DATA=tmp_path / "data", PORT=free_port())
    forest_server("user", "add", "winter", "winter@example.org", env=env)
    for typed, status, left in ((b"y\n", 1, ["winter"]), (b"winter\n", 0, [])):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, typed)
        command = [SCRIPTS / "forest-server", "user", "delete", "winter"]
        assert subprocess.run(command, stdin=terminal, env=env, timeout=60, check=False).returncode == status
        os.close(keyboard)
        os.close(terminal)
        assert [each["name"] for each in json.loads(forest_server("user", "list", "--json", env=env).stdout)] == left


def test_a_number_that_is_also_a_name_replaces_nobody(world):
    host = next(player for player in world.table("winter", "spring") if player.name == "winter")
    host.patch(name="1")
    with pytest.raises(Problem, match="one player's name and another's number"):
        run(world, "game", "replace", host.game, "1")
    with pytest.raises(Problem, match="No account has"):
        run(world, "user", "suspend", "\udcff")
