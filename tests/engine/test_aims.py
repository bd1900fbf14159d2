"""`move to`, `steal any` and `attract from`, and the suggested plans that use them."""

import pytest

from livingforest_engine import IllegalMove, UnreadableOrder
from livingforest_engine.language import speaking
from livingforest_engine.orders.kinds import spell
from livingforest_engine.orders.parse import parse
from livingforest_engine.rules import actions
from livingforest_engine.suggestions import plans_in_time, whole_turns
from livingforest_engine.text import names
from livingforest_engine.text.refusals import explain
from livingforest_engine.viewing import view_of
from tests.engine.positions import acting, arrange
from tests.engine.test_order_playing import played, run


def refusal_of(state, text):
    with pytest.raises(IllegalMove) as caught:
        run(state, text)
    return explain(caught.value)


@pytest.mark.parametrize(
    ("english", "spanish"),
    [
        ("move to 4", "mover a 4"),
        (
            "move to plant steal any fire or tree or fragment",
            "mover a plantar quitar cualquiera fuego o árbol o fragmento",
        ),
        ("attract from wolf raven owl or move to fragment", "atraer de entre lobo cuervo lechuza o mover a fragmento"),
    ],
)
def test_each_reads_in_both_languages_wherever_its_line_is_wrapped(english, spanish):
    with speaking("es"):
        assert names.order(english) == spanish
    for text in (english, spanish):
        spaces = [at for at, character in enumerate(text) if character == " "]
        for wrapped in (text, *(f"{text[:at]}\n{text[at + 1 :]}" for at in spaces)):
            assert spell(parse(wrapped)) == english, wrapped


@pytest.mark.parametrize("text", ["move to", "move to 12", "move to sun", "move to plant sun2 b2", "attract from"])
def test_an_aim_that_names_nothing_is_unreadable(text):
    with pytest.raises(UnreadableOrder):
        parse(text)


@pytest.mark.parametrize(
    ("rival", "order", "moves"),
    [
        (6, "move to 4", "move 4"),
        (2, "move to 4 steal any fire", "move 3; steal fire"),
        (6, "move to extinguish", "move 4"),
        (4, "move to extinguish steal any tree", "move 9; steal tree"),
        (1, "move to fragment steal any", "move 2; steal tree"),
        (6, "move to plant steal any flower", "move 11; steal flower"),
        (6, "move to 0 steal any flower", "move 11; steal flower"),
    ],
)
def test_a_move_finds_its_rock_wherever_the_others_stand(rival, order, moves):
    assert played(arrange(acting(wind=11), 1, rock=rival), order) == moves


def test_a_rock_out_of_reach_says_why_and_lets_an_alternative_play():
    state = acting(wind=3)
    assert refusal_of(state, "move to 4") == "move to 4: getting there takes 4 wind and you have 3."
    assert "another spirit stands there" in refusal_of(state, "move to 6")
    assert played(state, "move to plant or move to attract") == "move 2"


def test_steal_any_makes_as_many_steals_as_are_owed_and_takes_only_what_it_names():
    state = acting(players=3, wind=9)
    arrange(state, 0, rock=0)
    arrange(state, 1, rock=2)
    arrange(state, 2, rock=3, tiles={"tree": 1, "fire": 0, "flower": 1})
    assert played(state, "move 1 steal any fire or tree") == "move 1"
    assert played(state, "move 2 steal any fire or tree") == "move 2; steal fire; steal tree"
    assert played(state, "move 2 steal flower steal any tree") == "move 2; steal flower; steal tree"
    assert "holds no fire tile" in refusal_of(state, "move 2 steal any fire")


def test_steal_any_on_its_own_skips_no_bonus_and_may_follow_the_end_of_the_turn():
    assert played(acting(wind=4, water=2), "move 4; steal any fire; extinguish 2").split("; ") == [
        "move 4",
        "extinguish 2",
    ]
    assert played(acting(wind=1), "fragment; move 1; steal any fire") == "fragment; move 1"


@pytest.mark.parametrize(
    ("sun", "reserve", "moves"),
    [
        (15, "wolf raven badger", "attract wolf badger raven"),
        (9, "wolf raven badger", "attract wolf raven"),
        (9, "raven badger", "attract badger"),
    ],
)
def test_attract_from_takes_each_in_turn_that_is_there_and_affordable(sun, reserve, moves):
    assert played(acting(sun=sun, reserve=reserve), "attract from wolf wolf badger raven") == moves


def test_attract_from_needs_one():
    why = refusal_of(acting(sun=4, reserve="wolf raven"), "attract from wolf badger")
    assert why.endswith("none of those is in the reserve for your 4 sun. Within reach: raven (2).")


def test_suggested_plans_make_the_suggested_turns_and_outlive_a_rival_who_gets_in_the_way():
    state = acting(sun=7, wind=2, reserve="wolf raven horse beaver meerkat coati")
    arrange(state, 1, rock=11, wind=3, sun=5)
    state.first = 1
    actions.begin_turn(state, 1)
    view = view_of(state, 0)
    view["you"]["plan"] = {"action": None}
    plans = [plan.removeprefix("plan ") for plan in plans_in_time(view)]
    assert any("attract from" in plan and "move to attract steal any" in plan for plan in plans)

    actions.begin_turn(state, 0)
    for plan, turn in zip(plans, whole_turns(view), strict=True):
        assert played(state, plan) == played(state, "; ".join(turn.orders))
    arrange(state, 1, rock=1)
    state.reserve = [[name for name in row if name != "wolf"] for row in state.reserve]
    assert "move 1; steal" in played(
        state, next(plan for plan in plans if "move to attract" in plan and "from" in plan)
    )
