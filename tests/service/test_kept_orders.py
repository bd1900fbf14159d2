"""What a message leaves in Redis is bounded: with the table, and in its receipt."""

import pytest

from livingforest_engine.orders.kinds import spell
from livingforest_engine.orders.parse import parse
from livingforest_service.errors import Problem
from livingforest_service.model.orders.sorting import read_orders
from livingforest_service.store import keys
from tests.service.world import refusal
from tests.support.costs import short_normalising
from tests.support.hostile import ACCENTS

LONG_DRAW = "draw until " + " or ".join(["sun 9"] * 60) + ";"


def largest(world, family):
    return max(world.redis.strlen(key) for key in world.redis.keys(family.prefix + "*"))


@pytest.mark.parametrize(
    "orders",
    [*(f"{verb} {LONG_DRAW * 8}" for verb in ("auto", "plan", "ahead")), f"plan {LONG_DRAW * 110}", ACCENTS * 5001 * 2],
    ids=["auto", "plan", "ahead", "60 KB", "accents"],
)
def test_orders_too_long_to_keep_are_refused_whole(world, orders):
    winter, _ = world.table("winter", "spring")
    body = f'{{"orders": "draw; {orders}"}}'
    answer = winter.request("POST", f"/v1/games/{winter.game}/orders", {"Idempotency-Key": "k"}, data=body)
    assert (refusal(answer), answer.json["played"], winter.seat()["line"]) == ((413, "too_large"), [], [])
    assert "Send fewer" in answer.json["detail"]
    assert max(largest(world, keys.RECEIPT), largest(world, keys.TABLE)) < 5000


@pytest.mark.parametrize("verb", ["invite", "replace", "new", "name"])
def test_an_endless_name_in_an_order_is_neither_looked_up_nor_quoted_whole(world, verb):
    host = world.player("winter")
    host.game = host.post("/v1/games", players=["spring@example.org"]).json["id"]
    with short_normalising():
        answer = host.send(f"{verb} a{ACCENTS * 2000}", key="k")
    assert refusal(answer) == (413, "too_large")
    assert answer.json["detail"].endswith("this order takes at most 1000 characters. Write it more briefly.")
    assert largest(world, keys.RECEIPT) < 1000


def test_draws_that_answer_a_line_drawn_ahead_have_the_same_limit():
    orders = read_orders(LONG_DRAW * 8)
    with pytest.raises(Problem, match="at most 4000 characters"):
        orders.with_draws_ahead()


def test_a_plan_of_200_orders_is_kept(world):
    winter, _ = world.table("winter", "spring")
    notes = winter.play("plan " + "fragment or pass;" * 200)["notes"]
    assert notes[0].count("fragment or pass") == 200


def test_orders_that_the_same_message_replaces_are_not_echoed_in_its_receipt(world):
    winter, _ = world.table("winter", "spring")
    winter.play("draw; stop")
    winter.play(";".join(f"auto draw {count}; plan draw {count}" for count in range(1, 101)), key="k")
    assert largest(world, keys.RECEIPT) < 1000


@pytest.mark.parametrize(
    ("message", "stored"),
    [
        ("auto draw; auto off; auto stop", "auto off; auto stop"),
        ("plan pass; plan draw; plan skip", "plan draw; plan skip"),
        ("plan draw; pass; plan off; plan stop", "plan draw; pass; plan off; plan stop"),
        ("ahead always; auto draw; ahead off", "auto draw; ahead off"),
    ],
)
def test_an_order_is_replaced_only_by_one_that_sets_the_same_things(message, stored):
    assert spell(read_orders(message).standing) == spell(parse(stored))


def test_a_receipt_keeps_only_the_last_notes(world):
    winter, _ = world.table("winter", "spring")
    winter.play("quiet 22:00-08:00;" * 200, key="k")
    assert largest(world, keys.RECEIPT) < 2000
