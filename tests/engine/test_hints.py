from random import Random

import pytest

from livingforest_engine import rules
from livingforest_engine.advice import judging
from livingforest_engine.bots import expert
from livingforest_engine.language import speaking
from livingforest_engine.orders.kinds import Ahead, Stop
from livingforest_engine.orders.parse import parse
from livingforest_engine.orders.run import Run
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.state import Stage
from livingforest_engine.text import names
from livingforest_engine.text.hints import hint
from livingforest_engine.viewing import view_of
from tests.engine.positions import NAMES, TABLES, acting, arrange, drawing, play, playout

NEXT_TO_A_CORNER = {"c3": "sun1", "d3": "wind1"}


def hint_for(state, seat=0, **options):
    view = view_of(state, seat, sealed=True)
    for seen, name in zip(view["seats"], NAMES, strict=False):
        seen["name"] = name
    return hint(view, rules.legal_moves(state, seat), Random(0), **options)


def after(state, moves):
    play(state, moves)
    return state


@pytest.mark.parametrize(
    ("state", "orders", "reason"),
    [
        (after(drawing("bear fox bee hare weasel owl lynx beetle"), "draw;" * 4 + "draw"), "stop", "is 100%"),
        (after(drawing("varan bee", fragments=1), "draw"), "dismiss; draw", "this Varan for good"),
        (drawing("bear fox owl bee hare boar weasel"), "draw ", "a third solitary, which costs an action"),
        (after(drawing("panda elephant ram goat fawn tanuki"), "draw;" * 4 + "draw"), "stop", "is already 12"),
        (acting(water=4, fires=(2, 2, 4), extinguished=9), "extinguish 2 2", "win the game"),
        (acting(sprout=5, fires=(4, 4)), "plant ", "puts up with 2 Varans"),
        (drawing("bear fox owl bee", fragments=1), "draw ", "draw one card and ask again"),
        (acting(sprout=5), "plant ", "tree score to 3"),
        (arrange(acting(wind=2, rock=4), 1, flower=11), "steal flower", "should keep spring from winning"),
    ],
)
def test_a_hint_gives_the_reason_that_decided_it(state, orders, reason):
    found = hint_for(state)
    assert orders in found.orders
    assert reason in found.why


def test_a_corner_tree_that_is_planted_for_its_bonus_says_so():
    found = hint_for(acting(sprout=3, water=6, fires=(2, 2, 2, 2, 3, 3), forest=NEXT_TO_A_CORNER, extinguished=3))
    assert " e3" in found.orders
    assert found.orders.count("extinguish") == 2
    assert found.why.startswith("The corner's bonus puts out Fires. It takes the fire score to 10.")


def test_a_hint_is_in_the_players_language():
    with speaking("es"):
        words = str(hint_for(acting(water=4, fires=(2, 2), extinguished=9)))
    assert words.startswith("Prueba con «")
    assert "apagar 2 2" in words
    assert "ganar la partida" in words


def test_a_hint_for_a_line_drawn_ahead_is_an_order_to_draw_ahead():
    (order,) = parse(hint_for(drawing("bear fox bee hare weasel owl lynx beetle"), is_ahead=True).orders)
    assert isinstance(order, Ahead)
    assert order.orders[-1] == Stop()


@pytest.mark.parametrize("table", TABLES)
def test_a_hint_sent_as_it_is_finishes_the_turn_in_either_language(table, monkeypatch):
    monkeypatch.setattr(expert, "ACTION_BUDGET", 150)
    monkeypatch.setattr(expert, "DRAW_BUDGET", 300)
    steps = [step for step in playout(*table).steps if step.move]
    for stage, count in ((Stage.DRAW, 2), (Stage.ACTION, 6)):
        for state, seat, *_ in Random(0).sample([step for step in steps if step.before.stage is stage], count):
            orders = hint_for(state, seat).orders
            with speaking("es"):
                assert parse(names.order(orders)) == parse(orders)
            run = Run(state.copy(), seat)
            for order in parse(orders):
                run.play(order)
            assert seat not in run.state.waiting_for
            assert stage is Stage.DRAW or "; ".join(map(str, run.moves)) == orders


def test_a_review_finds_no_fault_with_the_action_turn_of_a_hint(monkeypatch):
    monkeypatch.setattr(expert, "ACTION_BUDGET", 400)
    steps = playout(2, "house", "seed").steps
    starts = [step.before for step in steps if step.move and step.before.stage is Stage.ACTION]
    for state in starts[:40:5]:
        moves = [Move.parse(move) for move in hint_for(state, state.turn.seat).orders.split("; ")]
        assert judging.judge(view_of(state, state.turn.seat, sealed=True), moves) is None
