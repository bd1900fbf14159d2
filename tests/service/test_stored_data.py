"""Data that earlier releases wrote must open and play on. Never remake a data set to get these to pass."""

import gzip
import json
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from random import Random
from unittest import mock

import pytest
from typer.testing import CliRunner

from livingforest_client import config
from livingforest_engine.bots import BOTS
from livingforest_engine.rules.moves import Move
from livingforest_service import cli, wiring
from livingforest_service.errors import SetupError
from livingforest_service.inbox.intake import take
from livingforest_service.model.limits import DAY
from livingforest_service.ops import backup
from livingforest_service.store import formats, keys
from livingforest_service.store.codec import FORMAT
from livingforest_service.usecases import forgetting
from tests.service.world import Player, refusal
from tests.support import free_port
from tests.support.server import SCRIPTS, clean_env, forest_server

STORED = Path(__file__).parent.parent / "stored"
each_format = pytest.mark.parametrize(
    "folder", [STORED / f"format-{n}" for n in range(1, FORMAT + 1)], ids=lambda f: f.name
)


def load_raw(world, folder):
    for row in map(json.loads, (folder / "redis.jsonl").read_text().splitlines()):
        world.redis.execute_command(row["command"], row["key"], *map(b64decode, row["values"]))
        if row["life_ms"]:
            world.redis.pexpire(row["key"], row["life_ms"])


def load_backup(world, folder):
    with backup.checked(world.service.settings, str(folder / "backup.gz")) as (file, contents):
        backup.restore(world.redis, file, contents)


def opened(world, folder, load):
    """The stored facts, and each game's players."""
    facts = json.loads((folder / "facts.json").read_text())
    load(world, folder)
    formats.check(world.redis)
    world.time = facts["time"]
    world.configure(**facts["settings"])
    tables = {}
    for state, game in facts["games"].items():
        tables[state] = [Player(world, name, token) for name, token in game["tokens"].items()]
        for player in tables[state]:
            player.game = game["id"]
    return facts, tables


@each_format
@pytest.mark.parametrize("load", [load_raw, load_backup])
def test_stored_games_open_as_they_were_with_their_tokens_addresses_and_owed_work(world, folder, load):
    facts, tables = opened(world, folder, load)
    for state, game in facts["games"].items():
        view = tables[state][0].view()
        assert (view["phase"], view["round"]) == (game["phase"], game["round"])
        assert [seat.get("line") for seat in view["seats"]] == game["lines"]
        assert len(tables[state][0].events()) == game["events"]
        assert [listed["id"] for listed in tables[state][0].get("/v1/games").json["games"]] == [game["id"]]
    phases = {game["phase"] for game in facts["games"].values()}
    assert phases == {"lobby", "draw", "resolving", "action", "over", "cancelled"}
    (winner,) = tables["over"]
    kept, served = json.loads((folder / "record.json").read_text()), winner.get(f"/v1/games/{winner.game}/record").json
    assert (served["moves"], served["deal"], served["seed"]) == (kept["moves"], kept["deal"], kept["seed"])

    drawing, onlooker = tables["draw"]
    assert onlooker.view()["seats"][0]["line"] == [] != drawing.seat()["line"]
    reply = "From: {from}\r\nTo: {to}\r\nMessage-ID: <1@example.org>\r\n\r\nstop\r\n".format(**facts["reply"])
    assert take(world.service, reply.encode())
    stealing, _ = tables["action"]
    assert "steal fire" in stealing.moves()
    assert stealing.play("undo")["view"]["action"]["steals"] == []
    planning, away = tables["standing"]
    you = planning.view()["you"]
    assert (you["auto"], you["plan"]) == ("draw safe; stop", {"draw": None, "action": "fragment"})
    assert [player.get("/v1/me").json["away_until"] for player in (planning, away)] == [None, "2027-01-22T08:00:00Z"]
    assert world.app.test_client().get(facts["unsubscribe"]).status_code == 200

    assert max(each.late_seconds for each in world.service.store.stats.backlogs().values()) < 61
    world.later(61)
    assert not drawing.view()["your_turn"]
    assert [tables[state][0].view()["phase"] for state in ("reveal", "round-end")] == ["action", "draw"]
    assert tables["thinking"][0].view()["waiting_for"] == [tables["thinking"][0].view()["you"]["seat"]]
    assert [len(player.mails) for player in (tables["lobby"][1], winner, *tables["cancelled"])] == [1, 0, 0]


@each_format
@pytest.mark.slow
def test_every_stored_game_plays_to_its_end(world, folder):
    _, tables = opened(world, folder, load_raw)
    guest = tables["lobby"][1]
    assert guest.post(f"/v1/games/{guest.game}/join").status_code == 200
    del tables["cancelled"]
    everyone = [player for players in tables.values() for player in players]
    rng, client = Random(0), world.app.test_client()

    def call(player, route, **body):
        """Without the checks of schemas, which take most of the time."""
        path, headers = f"/v1/games/{player.game}{route}", {"Authorization": f"Bearer {player.token}"}
        response = client.post(path, headers=headers, json=body) if body else client.get(path, headers=headers)
        assert response.status_code == 200, response.json
        return response.json

    for _ in range(200):
        world.time += 6
        world.work("resolve", "bots")
        views = {player: view for player in everyone if (view := call(player, ""))["phase"] != "over"}
        if not (everyone := list(views)):
            break
        for player, view in views.items():
            if view["your_turn"] and view["phase"] == "draw":
                call(player, "/orders", orders="draw safe; stop")
            while view["phase"] == "action" and view["your_turn"]:
                move = str(BOTS["greedy"](view, list(map(Move.parse, call(player, "/moves")["moves"])), rng))
                view = call(player, "/orders", orders=move)["view"]
    assert everyone == []


@each_format
def test_the_stored_record_and_client_config_are_read(folder, monkeypatch):
    assert subprocess.run([SCRIPTS / "forest", "verify", folder / "record.json"], env=clean_env()).returncode == 0
    monkeypatch.setenv("FOREST_CONFIG", str(folder / "config.json"))
    game = json.loads((folder / "facts.json").read_text())["games"]["draw"]
    current, profiles = config.load()
    assert (profiles[current]["token"], profiles[current]["game"]) == (game["tokens"]["draw-a"], game["id"])


def test_a_data_set_is_not_overwritten_unasked():
    made = subprocess.run([sys.executable, "-m", "tools.stored_data"], cwd=STORED.parent.parent, capture_output=True)
    assert (made.returncode, b"--overwrite" in made.stderr) == (1, True)


def test_a_process_raises_the_format_of_an_older_store_and_a_backup_does_not(world, tmp_path):
    load_raw(world, STORED / "format-1")
    assert forest_server("backup", tmp_path / "backup", env=clean_env(**world.env)).returncode == 0
    assert world.redis.get("forest:format") == b"1"
    with mock.patch("livingforest_service.ops.roles.reporting.start"):
        wiring.service(world.service.settings, world.env["REDIS_URL"], ["clock"])
    assert int(world.redis.get("forest:format")) == FORMAT


def test_a_process_makes_the_secret_as_it_starts_and_not_with_the_first_mail(world):
    assert not world.redis.exists(keys.SECRET())
    with mock.patch("livingforest_service.ops.roles.reporting.start"):
        wiring.service(world.service.settings, world.env["REDIS_URL"], ["clock"])
    assert world.redis.exists(keys.SECRET())


def everything_in(redis):
    return {key: redis.dump(key) for key in redis.scan_iter()}


@pytest.mark.parametrize("command", ["up", "web", "worker bots", "clock", "user add a a@example.org", "backup -"])
def test_a_store_of_a_newer_format_is_refused_untouched(world, command, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    world.redis.set("forest:format", FORMAT + 1)
    before = everything_in(world.redis)
    with pytest.raises(SetupError, match=f"format {FORMAT + 1}, from a newer release"):
        CliRunner().invoke(cli.app, command, env=world.env | {"PORT": str(free_port())}, catch_exceptions=False)
    assert everything_in(world.redis) == before


def test_a_backup_of_a_newer_format_is_refused_untouched(world, tmp_path):
    header = {"kind": "living-forest backup", "format": FORMAT + 1}
    (tmp_path / "new").write_bytes(gzip.compress(json.dumps(header).encode() + b"\nunknown"))
    result = forest_server("restore", tmp_path / "new", env=clean_env(**world.env))
    assert (result.returncode, "from a newer release" in result.stderr, world.redis.keys()) == (1, True, [])


def test_a_game_of_a_newer_format_is_neither_played_nor_backed_up(world, tmp_path):
    winter, _ = world.table("winter", "spring")
    world.redis.setrange(f"forest:game:{winter.game}", 0, bytes([FORMAT + 1]))
    before = world.redis.get(f"forest:game:{winter.game}")
    assert refusal(winter.send("draw")) == (503, "unavailable")
    with pytest.raises(Exception, match="newer version"):
        backup.back_up(world.service, world.redis, str(tmp_path / "backup"))
    assert (world.redis.get(f"forest:game:{winter.game}"), list(tmp_path.iterdir())) == (before, [])


@pytest.mark.parametrize("load", [load_raw, load_backup])
def test_the_games_of_format_1_are_unrated_and_count_once_in_their_players_records(world, load):
    _, tables = opened(world, STORED / "format-1", load)
    views = [players[0].view() for players in tables.values()]
    assert {(view["options"]["rated"], view["listed"], view["season"]) for view in views} == {(False, False, None)}
    (player,) = tables["over"]
    (listed,) = player.get("/v1/games").json["games"]
    assert listed["began_at"] <= listed["ended_at"]
    assert listed["winners"] == player.view()["winners"] != []
    for _day in range(2):
        forgetting.begin_daily_sweep(world.service)
        world.later(DAY)
        record = player.get("/v1/players").json
        has_won = player.view()["you"]["seat"] in listed["winners"]
        assert (record["games"], record["wins"], record["rated"], record["seconds_to_move"]) == (1, has_won, None, None)
    assert (player.get("/v1/ratings").json["players"], player.mails) == ([], [])
