import pytest

from livingforest_engine import UnreadableOrder
from livingforest_engine.orders.parse import parse
from livingforest_engine.orders.standing import stored_plan


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("pass; ahead draw safe; say hi\nstop", ["pass", "ahead draw safe; stop", "say: hi"]),
        ("pasar; Adelantar: robar seguro\nparar", ["pass", "ahead draw safe; stop"]),
        ("ahead; ahead draw; ahead stop", ["ahead draw; stop"]),
        ("ahead; auto draw safe; ahead draw", ["ahead", "auto draw safe", "ahead draw"]),
        ("plan pass; ahead draw; stop", ["plan pass; ahead draw; stop"]),
        ("plan draw 2; pass; ahead", ["plan draw 2; pass; ahead"]),
        ("plan draw 2; ahead draw", ["plan draw 2", "ahead draw"]),
        ("plan pass; ahead always; fragment", ["plan pass", "ahead always", "fragment"]),
        ("adelantar nunca; adelantar\nsiempre; adelantar no", ["ahead never", "ahead always", "ahead off"]),
        ("Fragmento y paso. Adelanto el robo", ["fragment", "pass", "ahead"]),
        ("Paso y robo por adelantado", ["pass", "ahead"]),
        ("Go ahead, draw", ["draw"]),
        ("Adelanto 2", ["move 2"]),
        ("Adelanto una casilla", ["move 1"]),
    ],
)
def test_ahead_takes_the_draws_after_it_and_joins_a_plan_of_actions(text, orders):
    assert list(map(str, parse(text))) == orders


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ahead 2", "ahead_before_number"),
        ("ahead safe", "needs_draws"),
        ("Ahead by two", "needs_draws"),
        ("adelantar dos", "ahead_before_number"),
        ("ahead draw; pass", "action_under_ahead"),
        ("plan fragment; ahead draw; pass", "action_under_ahead"),
        ("draw ahead", "ahead_comes_first"),
        ("Go ahead", "no_orders"),
        ("I'm ahead", "no_such_order"),
        ("Well ahead", "no_such_order"),
        ("Voy a adelantar", "no_such_order"),
        ("ahead?", "question"),
    ],
)
def test_ahead_counts_only_at_the_start_of_an_order_and_never_before_a_number(text, reason):
    with pytest.raises(UnreadableOrder) as caught:
        parse(text)
    assert caught.value.reason == reason


def test_the_reading_offered_for_draw_ahead_keeps_the_orders_beside_it():
    with pytest.raises(UnreadableOrder) as caught:
        parse("extinguish max and then draw ahead")
    assert caught.value.facts["likely"] == ["extinguish max; ahead draw safe"]


@pytest.mark.parametrize("text", ["pass", "fragment; pass; ahead", "move to 4; ahead draw safe; stop over 35"])
def test_a_stored_plan_reads_back_with_its_ahead(text):
    assert [stored_plan(text)] == parse(f"plan {text}")
