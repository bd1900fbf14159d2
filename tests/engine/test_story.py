"""What a reader is told of the past, and of how a game ended."""

import pytest

from livingforest_engine import rules
from livingforest_engine.language import speaking
from livingforest_engine.text import forecast, names
from livingforest_engine.text.ending import how_it_was_won
from livingforest_engine.text.story import news, story
from tests.engine.positions import acting, closing, drawing, play
from tests.engine.test_forecasts import seen


def told(events, state, seat):
    return [each.text for each in story(events, seen(state, seat))]


def test_a_line_and_a_turn_are_each_one_sentence():
    state = drawing("bee owl toucan hare")
    events = play(state, "draw; draw; draw; stop")
    assert told(events, state, 1) == ["winter drew bee, owl!, toucan+."]
    state = acting(sprout=5, water=2)
    events = play(state, "plant sun2 b2; extinguish 2")
    assert told(events, state, 0) == ["You planted a sun2 tree at b2 and put out 1 Fire (2)."]
    with speaking("es"):
        assert told(events, state, 1) == ["winter ha plantado un árbol sol2 en b2 y apagado 1 Fuego (2)."]


@pytest.mark.parametrize(
    ("rule_set", "fragments", "moves", "why"),
    [
        ("house", 1, "draw", "a Fragment can dismiss a third solitary only if it is a Varan."),
        ("printed", 0, "draw", "You had no Fragment to dismiss it."),
        ("printed", 1, "draw", "Dismiss it, or have one action instead of two."),
        ("printed", 1, "draw; stop", "cost one of your two actions."),
    ],
)
def test_a_bust_names_its_card_its_cost_and_why_no_fragment_helped(rule_set, fragments, moves, why):
    state = drawing("owl fox bear bee", rule_set=rule_set, fragments=fragments)
    events = play(state, f"draw; draw; {moves}")
    (bust,) = news(events, seen(state, 0)).yours
    assert "bear" in bust
    assert bust.endswith(why)
    assert told(events, state, 1)[-1] == "winter drew a third solitary, which costs an action."


def test_a_third_solitary_that_was_dismissed_is_no_bust():
    state = drawing("owl fox bear bee", rule_set="printed", fragments=1)
    events = play(state, "draw; draw; draw; dismiss")
    assert news(events, seen(state, 0)).yours == []
    events[-1]["by_bot"] = True
    assert news(events, seen(state, 0)).yours == ["A bot playing for you dismissed bear!."]


def test_varans_and_thefts_are_told_apart_to_those_whom_they_touch():
    state = closing({"water": 0}, {"water": 0}, fires=(2, 2, 3))
    yours, rest = news(rules.resolve(state), seen(state, 1))
    assert yours == ["Round 1: Onibi gave you 3 Varans: your water fell short of the Fires."]
    assert "Onibi gave 3 Varans to winter." in rest
    state = acting(wind=6)
    events = play(state, "move 6; steal fire")
    assert news(events, seen(state, 1)).yours == ["winter jumped you and stole a fire tile."]
    undo = {"type": "undid", "round": 1, "seat": 0, "moves": ["move 6", "steal fire"]}
    nudge = {"type": "nudged", "round": 1, "seat": 0, "name": "winter"}
    assert news([*events, nudge, undo], seen(state, 1)).yours == []


def test_a_rival_at_twelve_is_warned_of():
    state = acting(extinguished=11)
    assert forecast.at_twelve(seen(state, 1)) == ["winter stands at 12 Fires. If that holds, this is the last round."]


def test_the_end_says_how_and_gives_the_sums_only_of_a_tie():
    state = closing({"extinguished": 11}, {"flower": 3})
    rules.resolve(state)
    assert how_it_was_won(seen(state, 0)) == ["winter reached 12 Fires."]
    state = closing({"extinguished": 11}, {"flower": 13}, {"flower": 9})
    rules.resolve(state)
    assert how_it_was_won(seen(state, 0)) == [
        "spring reached 14 flowers.",
        "winter reached 12 Fires.",
        "So the sum of tree, fire and flower decided: spring 2 + 1 + 14 = 17; winter 2 + 12 + 1 = 15.",
    ]


@pytest.mark.parametrize(
    ("seconds", "left"),
    [(-5, "no time left"), (59, "under a minute left"), (7199, "119 minutes left"), (93_599, "1 day and 1 hour left")],
)
def test_the_time_left_is_never_rounded_up(seconds, left):
    assert names.time_left("1970-01-03T00:00:00Z", 2 * 86400 - seconds) == left
