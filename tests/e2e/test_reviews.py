"""A review by real processes, with no shortcut in the judging."""

import os
import signal

import pytest
import requests

from livingforest_engine.reviewing import Reviewer
from livingforest_engine.text.review import explained, three_lines
from tests.service.people import said_in
from tests.support import wait_until
from tests.support.processes import child_named
from tests.support.server import Server

pytestmark = pytest.mark.slow


def test_a_killed_workers_review_is_resumed_and_reaches_the_ending_mail(mailbox):
    settings = {"FOREST_SMTP_URL": mailbox.url, "FOREST_REVIEW_WAIT": 600, "FOREST_RATE_LIMITS": "off"}
    with Server(settings) as server, requests.Session() as http:
        http.headers["Authorization"] = f"Bearer {server.add_user('winter')}"
        game = (
            f"{server.url}/v1/games/" + http.post(f"{server.url}/v1/games", json={"players": ["bot:easy"]}).json()["id"]
        )
        while (view := http.get(f"{game}?wait=25").json())["phase"] != "over":
            if view["your_turn"]:
                orders = http.post(f"{game}/orders", json={"orders": "hint"}).json()["hint"]["orders"]
                assert http.post(f"{game}/orders", json={"orders": orders}).ok

        wait_until(lambda: http.get(f"{game}/review").json().get("done"), timeout=60)
        os.kill(child_named(server.process, "worker bots").pid, signal.SIGKILL)
        done = [http.get(f"{game}/review").json()["done"]]
        while (answer := http.get(f"{game}/review?wait=1")).status_code == 202:
            done.append(answer.json()["done"])
            assert len(done) < 120
        wait_until(lambda: mailbox.to("winter@example.org"), timeout=20)
        record = http.get(f"{game}/record").json()
    assert done == sorted(done)
    assert answer.json() == explained(Reviewer(record).findings(), record["players"])
    ending = said_in(mailbox.to("winter@example.org")[-1])
    assert all(line in ending for line in three_lines(answer.json(), view["you"]["seat"]))
