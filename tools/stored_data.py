"""Make the data set that every later release must open: python -m tools.stored_data [--overwrite]

It goes to tests/stored/format-N. Once a release has written that format, the folder must never change.
"""

import argparse
import json
import os
import random
import re
import sys
from base64 import b64encode
from pathlib import Path

from livingforest_client import config
from livingforest_service.ops.backup import back_up
from livingforest_service.store.codec import FORMAT
from livingforest_service.usecases import heartbeat
from tests.engine.positions import arrange
from tests.service.world import World, sensible, text_of
from tests.support.mailbox import Mailbox
from tests.support.redis_server import RedisServer

SETTINGS = {"FOREST_INBOUND_PORT": "2525", "FOREST_RATE_LIMITS": "off"}


def fill(world):
    """Set a table for each state. Returns what a test needs to play on, and a finished game's record."""
    games = {}

    def table(state, *bots, **options):
        games[state] = world.table(f"{state}-a", *(bots or [f"{state}-b"]), **options)
        return games[state]

    world.play_out(over := table("over", "bot:random"))
    record = over[0].get(f"/v1/games/{over[0].game}/record").json
    (alone,) = table("cancelled", "bot:random")
    alone.post(f"/v1/games/{alone.game}/cancel")
    world.work()

    drawing, _ = table("draw", draws="sealed")
    drawing.play("draw 2")
    planning, away = table("standing")
    planning.play("auto draw safe; stop; plan fragment")
    away.play("away 7d")
    world.to_actions(acting := table("action"))
    world.to_actions(closing := table("round-end", rules="printed", draws="open"))
    # Waiting for a steal to come up by chance would take many rounds.
    world.edit(acting[0].game, lambda table: [arrange(table.state, seat, wind=6) for seat in (0, 1)])
    acting[0].play("fragment")
    acting[0].play("move 6")
    assert (acting[0].view()["action"]["steals"], acting[0].view()["you"]["can_undo"]) == ([1], True)
    world.later(61)
    mail = drawing.mails[-1]

    # From here on no worker runs, so jobs and mail stay owed.
    for player in closing:
        while moves := player.moves():
            player.play(sensible(player, moves, random.Random(0)))
    for player in table("reveal"):
        player.play("draw; stop")
    table("thinking", "bot:random")
    games["lobby"] = host, guest = world.player("lobby-a"), world.player("lobby-b")
    host.game = guest.game = host.post("/v1/games", players=[guest.name]).json["id"]
    for role in ("web", "clock"):
        world.configure()  # Each process has one heartbeat.
        heartbeat.beat(world.service, role)
    facts = {
        "time": world.time,
        "settings": SETTINGS,
        "games": {state: _described(players) for state, players in games.items()},
        "reply": {"from": drawing.email, "to": str(mail["Reply-To"])},
        "unsubscribe": re.search(r"/mail/unsubscribe/[\w.-]+", f"{mail['List-Unsubscribe']} {text_of(mail)}")[0],
    }
    return facts, record


def _described(players):
    view = players[0].view()
    return {
        "id": view["id"],
        "phase": view["phase"],
        "round": view["round"],
        "tokens": {player.name: player.token for player in players},
        "lines": [seat.get("line") for seat in view["seats"]],
        "events": len(players[0].events()),
    }


def raw_data(redis):
    """Each key as the command that makes it, in base64. Apart from the backup's code, so that each checks the other."""
    commands = {
        b"string": lambda key: ("SET", [redis.get(key)]),
        b"list": lambda key: ("RPUSH", redis.lrange(key, 0, -1)),
        b"set": lambda key: ("SADD", sorted(redis.smembers(key))),
        b"hash": lambda key: ("HSET", [part for pair in redis.hgetall(key).items() for part in pair]),
        b"zset": lambda key: (
            "ZADD",
            [part for name, score in redis.zrange(key, 0, -1, withscores=True) for part in (b"%r" % score, name)],
        ),
    }
    for key in sorted(redis.keys("forest:*")):
        command, values = commands[redis.type(key)](key)
        encoded = [b64encode(value).decode() for value in values]
        yield {"command": command, "key": key.decode(), "values": encoded, "life_ms": max(redis.pttl(key), 0)}


def make(folder):
    mailbox = Mailbox()
    mailbox.start()
    try:
        with RedisServer() as server:
            world = World(server.url, mailbox, **SETTINGS)
            world.redis.set("forest:format", FORMAT)
            facts, record = fill(world)
            folder.mkdir(parents=True, exist_ok=True)
            back_up(world.service, world.redis, str(folder / "backup.gz"))
            (folder / "redis.jsonl").write_text("".join(json.dumps(row) + "\n" for row in raw_data(world.redis)))
    finally:
        mailbox.stop()
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
    (folder / "record.json").write_text(json.dumps(record) + "\n")
    (folder / "config.json").unlink(missing_ok=True)
    os.environ["FOREST_CONFIG"] = str(folder / "config.json")
    game = facts["games"]["draw"]
    profile = {"url": "http://127.0.0.1:8000", "token": game["tokens"]["draw-a"], "game": game["id"], "language": "en"}
    config.save_profile("default", profile)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--overwrite", action="store_true", help="only while no release has written this format")
    target = Path(__file__).parent.parent / "tests" / "stored" / f"format-{FORMAT}"
    if not parser.parse_args().overwrite and target.exists():
        sys.exit(f"{target} exists, and stands for data that hosts keep. If none can yet, add --overwrite.")
    make(target)
    print(f"Wrote {target}")
