"""The hard samples, through the listener to a game."""

import json

import pytest

from livingforest_engine.orders.parse import parse
from tests.service.mail_styles import SAMPLES, sample
from tests.support.replying import hand_over, listening

EXPECTED = json.loads((SAMPLES / "hard" / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_it_plays_its_orders_is_answered_and_pauses_the_address_as_expected(world, name):
    expected = EXPECTED[name]
    with listening(world) as port:
        winter, _ = world.table("winter", "spring")
        world.later(60)
        (mail,) = winter.mails
        data = sample(f"hard/{name}", str(mail["Reply-To"]), winter.email, str(mail["Message-ID"]))
        to, sender = ("forest@example.net", "") if b"Return-Path: <>" in data else (mail["Reply-To"], winter.email)
        assert hand_over(port, to, data.replace(b"\n", b"\r\n"), sender) == 250
    world.work()
    orders = parse("; ".join(expected["orders"])) if expected["orders"] else []
    assert len(winter.seat()["line"]) == (orders[0].most if orders else 0)
    assert winter.view()["your_turn"] == ("stop" not in expected["orders"])
    assert len(winter.mails) - 1 == expected["answer"]
    assert world.service.store.users.by_email(winter.email).bouncing == expected["dead"]
