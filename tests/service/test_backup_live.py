"""A host's tools beside a running `up`. One test, since starting the service is most of its cost."""

import json
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from redis import Redis

from tests.support import free_port, wait_until
from tests.support.player import Player
from tests.support.replying import hand_over
from tests.support.server import SCRIPTS, Server


@pytest.mark.slow
def test_a_backup_under_load_restores_into_an_emptied_service_and_its_games_play_on(world):
    inbound = free_port()
    settings = {"FOREST_INBOUND_PORT": inbound, "FOREST_MAIL_DELAY": 0, "FOREST_RATE_LIMITS": "off"}
    tokens = [world.player(name).token for name in ("winter", "spring", "summer")]
    with Server(world.env | settings, FOREST_LOG_LEVEL="debug") as server:
        by_mail, *busy = players = [Player(server.url, token) for token in tokens]
        games = {player: player.new_game() for player in players}
        address = str(wait_until(lambda: world.mailbox.to("winter@example.org"))[0]["Reply-To"])

        def say(player, word):
            player.call(
                "POST", f"/v1/games/{games[player]}/orders", {"orders": f"say {word}"}, **{"Idempotency-Key": word}
            )

        def load(player):
            """Chat, which shows any repeat, and on the side games against a bot."""
            side = player.new_game()
            number = 0
            while taking.poll() is None:
                number += 1
                say(player, str(number))
                if moves := player.call("GET", f"/v1/games/{side}/moves")["moves"]:
                    player.play(side, moves[-1])
            return side, number

        with ThreadPoolExecutor() as pool:
            taking = subprocess.Popen(
                [SCRIPTS / "forest-server", "backup", "-"], env=server.env, stdout=subprocess.PIPE
            )
            loads = [pool.submit(load, player) for player in busy]
            data = taking.stdout.read()
        assert taking.wait() == 0
        taking.stdout.close()

        Redis.from_url(world.env["REDIS_URL"]).flushall()
        subprocess.run([SCRIPTS / "forest-server", "restore", "-"], env=server.env, input=data, check=True)
        assert re.match(r"Reminders queued: [1-9]", server.run("remind").stderr)

        for player, (side, last) in zip(busy, (each.result() for each in loads), strict=True):

            def chat(player=player):
                events = player.call("GET", f"/v1/games/{games[player]}/events")["events"]
                return [int(event["text"]) for event in events if "text" in event]

            kept = len(chat())
            assert kept > 0
            for number in range(max(kept - 2, 1), last + 1):
                say(player, str(number))
            # A request in the very millisecond of the cut may count as played.
            assert chat() in ([*range(1, last + 1)], [n for n in range(1, last + 1) if n != kept + 1])
            view = player.await_turn(side)
            record = player.call("GET", f"/v1/games/{side}/record")
            own = [move for seat, move in record["moves"] if seat == view["you"]["seat"]]
            assert own == player.acknowledged[side][: len(own)]
            while (later := player.await_turn(side))["round"] == view["round"] and later["phase"] != "over":
                player.play(side, player.call("GET", f"/v1/games/{side}/moves")["moves"][-1])
        hand_over(inbound, address, f"From: winter@example.org\r\nTo: {address}\r\n\r\ndraw\r\n".encode())
        wait_until(lambda: (view := by_mail.view(games[by_mail]))["seats"][view["you"]["seat"]]["line"])

        wait_until(lambda: 'forest_workers{queue="bots"} 1.0' in requests.get(f"{server.url}/metrics").text)
        wait_until(lambda: len(world.redis.zrange("forest:stats:processes", 0, -1)) == 6)
        found = server.run("doctor").stdout.splitlines()
        assert [line.split(":")[0] for line in found if not line.startswith("ok")] == ["FAILED Persistence"]

        with socket.create_connection(("127.0.0.1", int(server.env["PORT"]))) as raw:
            raw.sendall(b"GET /private-path in a broken line\r\n\r\n")
            raw.recv(1)
        wait_until(lambda: "Invalid request" in server.output)
        logged = [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]
        assert {(line["process"], line["message"]) for line in logged} >= {("web", "request"), ("worker", "job")}
        secrets = [*tokens, address.partition("@")[0][-16:], world.service.store.secret(), "private-path"]
        assert [secret for secret in secrets if secret in server.output] == []
