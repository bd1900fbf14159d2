from fractions import Fraction
from itertools import permutations

import pytest

from livingforest_engine import IllegalMove, NotYourTurn
from livingforest_engine.odds import bust_chance
from livingforest_engine.orders.parse import parse
from livingforest_engine.orders.run import Run
from livingforest_engine.rules.state import Stage
from livingforest_engine.text.refusals import explain
from livingforest_engine.viewing import view_of
from tests.engine.positions import acting, arrange, drawing, play


def run(state, text):
    ran = Run(state, 0)
    for order in parse(text):
        ran.play(order)
    return ran


def played(state, text):
    return "; ".join(map(str, run(state, text).moves))


DECK = "owl fox weasel tanuki hummingbird bee bear"  # risks once two are drawn: 1/5, 1/4, 1/3, 1/2, 1


@pytest.mark.parametrize(
    ("orders", "cards", "closed"),
    [
        ("draw 3", 3, False),
        ("draw safe", 2, False),
        ("draw risk 25", 4, False),
        ("draw risk 24", 3, False),
        ("draw until sun 5", 2, False),
        ("draw until sun 2 or water 9 risk 50", 3, False),
        ("draw until sun 2 and water 2 risk 50", 5, False),
        ("draw until covered risk 100", 5, False),
        ("draw until sun 0", 1, False),
        ("draw safe; stop over 20", 2, False),
        ("draw safe; stop over 19", 2, True),
        ("draw 99; draw; draw safe; stop", 7, True),
    ],
)
def test_a_draw_order_draws_as_far_as_it_says_and_never_stops(orders, cards, closed):
    seat = run(drawing(DECK), orders).state.seats[0]
    assert (len(seat.line), seat.closed) == (cards, closed)


def test_fragments_are_spent_as_ordered_and_as_the_rules_allow():
    assert run(drawing("varan bee varan hare", fragments=1), "draw 3 dismiss varans").state.seats[0].line == [
        "bee",
        "varan",
    ]
    for rule_set, line in (("printed", ["owl", "fox", "bee"]), ("house", ["owl", "fox", "bear"])):
        state = drawing("owl fox bear bee hare", rule_set=rule_set, fragments=1)
        assert run(state, "draw 4 dismiss busts").state.seats[0].line == line


def test_a_plain_draw_at_three_solitary_is_refused_and_a_closed_line_is_out_of_turn():
    state = run(drawing("owl fox varan bee", fragments=1), "draw 3").state
    with pytest.raises(IllegalMove, match="three_solitary"):
        run(state, "draw")
    with pytest.raises(NotYourTurn):
        run(run(state, "stop").state, "draw safe")


@pytest.mark.parametrize(
    ("fields", "orders", "moves"),
    [
        ({"water": 7, "fires": [2, 2, 3, 4]}, "extinguish max", "extinguish 2 2 3"),
        ({"water": 6, "fires": [2, 3, 4]}, "extinguish max", "extinguish 2 4"),
        ({"sun": 3, "reserve": "wolf horse"}, "attract wolf or attract horse or fragment", "attract horse"),
        ({"wind": 1}, "skip; fragment; move 1; skip; pass", "fragment; move 1"),
        ({"wind": 2, "sun": 5, "reserve": "wolf"}, "move 2; fragment or attract wolf", "move 2; skip; fragment"),
        ({"wind": 2, "sun": 5, "reserve": "wolf"}, "move 2; attract wolf; fragment", "move 2; attract wolf; fragment"),
        (
            {"wind": 2, "sun": 5, "reserve": "wolf"},
            "fragment; move 2; extinguish 2 or attract wolf",
            "fragment; move 2; attract wolf",
        ),
        ({"wind": 6}, "move 6 steal fire", "move 6; steal fire"),
        ({"wind": 6}, "move 1 steal fire or fragment", "fragment"),
    ],
)
def test_an_action_order_plays_its_first_legal_alternative(fields, orders, moves):
    assert played(acting(**fields), orders) == moves


def test_or_steal_replaces_only_the_steal():
    state = arrange(acting(wind=6), 1, tiles={"tree": 1, "fire": 0, "flower": 1})
    assert played(state, "move 6 steal fire or steal flower or fragment") == "move 6; steal flower"


@pytest.mark.parametrize(
    ("state", "orders", "words"),
    [
        (acting(wind=1), "fragment; move 1; extinguish max", "your turn is over by then"),
        (acting(water=1), "extinguish max or move 1", "that takes 2 water and you have 1. move 1: moving takes"),
        (acting(fires=()), "extinguish max", "no Fires in the centre"),
        (acting(wind=2, sun=5, reserve="wolf"), "move 2; extinguish 2", "that takes 2 water and you have 0"),
        (drawing(DECK), "draw; stop; fragment", "Put `plan` before it"),
    ],
)
def test_a_refused_order_says_why(state, orders, words):
    with pytest.raises(IllegalMove) as caught:
        run(state, orders)
    assert words in explain(caught.value)


def share_of_orders_that_bust(state, hidden):
    """Brute force: really draw, from every order of the cards whose order the player cannot know."""
    busts = []
    for order in permutations(getattr(state.seats[0], hidden)[: -state.seats[0].known or None]):
        trial = state.copy()
        seat = trial.seats[0]
        seat.deck = [*order, *seat.deck[len(order) :]]
        seat.discard = [] if hidden == "discard" else seat.discard
        play(trial, "draw")
        busts.append(seat.solitary == 3)
    return Fraction(sum(busts), len(busts))


@pytest.mark.parametrize("drawn", range(5))
def test_the_odds_equal_enumeration(drawn):
    state = drawing("owl fox toucan lynx bee bear")
    for _ in range(drawn):
        play(state, "draw")
    assert bust_chance(state.seats[0]) == share_of_orders_that_bust(state, "deck")


def test_the_odds_equal_enumeration_across_a_reshuffle():
    state = drawing("owl fox", discard=["varan", "varan", "bee", "toucan", "hare"])
    play(state, "draw; draw")
    assert bust_chance(state.seats[0]) == share_of_orders_that_bust(state, "discard") == Fraction(2, 5)


@pytest.mark.parametrize(
    ("cards", "chance"),
    [("wolf spider hornedowl", 0), ("hippopotamus spider hornedowl", 1), ("spider hornedowl", Fraction(1, 3))],
)
def test_the_odds_know_the_cards_that_were_attracted(cards, chance):
    state = acting(sun=12, reserve=cards, deck=["bee", "bear", "hare"])
    play(state, f"attract {cards}")
    state.stage = Stage.DRAW
    arrange(state, 0, line=[], closed=False)
    play(state, "draw; draw")
    assert view_of(state, 0)["you"]["odds"]["bust"] == float(chance) == float(share_of_orders_that_bust(state, "deck"))
