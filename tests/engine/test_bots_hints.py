from random import Random

import pytest

from livingforest_engine import rules
from livingforest_engine.language import speaking
from livingforest_engine.rules.moves import Move
from livingforest_engine.text.hints import advice, hint
from livingforest_engine.viewing import view_of
from tests.engine.positions import NAMES, acting, drawing, play, playout


def named_view(state, seat=0):
    view = view_of(state, seat, sealed=True)
    for seen, name in zip(view["seats"], NAMES, strict=False):
        seen["name"] = name
    return view


def after(state, moves):
    play(state, moves)
    return state


@pytest.mark.parametrize(
    ("state", "move", "fact"),
    [
        (drawing("bee"), "draw", "cannot be your third solitary"),
        (after(drawing("bear fox owl bee hare boar"), "draw; draw"), "draw", "is 25%"),
        (after(drawing("bear fox owl bee"), "draw; draw"), "stop", "is 50%"),
        (after(drawing("varan bee", fragments=1), "draw"), "dismiss", "this Varan for good"),
        (after(drawing("boar bee", fragments=1), "draw"), "dismiss", "boar (sun -2, sprout 2)"),
        (acting(water=4, fires=(2, 2, 3)), "extinguish 2 2", "fire score to 3 and keeps Onibi's Varans away"),
        (acting(water=2, fires=(2, 3)), "extinguish 2", "fire score to 2."),
        (
            acting(sprout=5, forest={"c1": "sun1"}),
            "plant sun2 c3",
            "score to 4 and gives you sun 2 and column c: sun +1",
        ),
        (acting(sprout=3, forest={"b1": "sun1"}), "plant sun1 a1", "It gives you sun 1 and the corner's bonus (2 Frag"),
        (acting(sun=5, reserve="ram"), "attract ram", "can start with ram (flower 2)"),
        (acting(wind=2, sun=9), "move 2", "rock 2, bonus: attract"),
        (acting(wind=2), "move 2", "rock 2, no bonus (needs sun 2, you have 0)"),
        (acting(wind=6), "move 6", "a Victory tile from spring and land on rock 7"),
        (after(acting(wind=6), "move 6"), "steal tree", "rises to 3, and that of spring falls to 1"),
        (acting(fragments=1), "fragment", "2 Fragments"),
    ],
)
def test_a_reason_states_the_facts_of_the_move(state, move, fact):
    words = advice(named_view(state), Move.parse(move))
    assert words.startswith(f'Try "{move}". ')
    assert fact in words


def test_a_hint_names_the_winning_order_in_the_players_language():
    state = acting(fires=(2, 2), extinguished=9, line=["bear", "fox", "lynx", "hummingbird"])
    with speaking("es"):
        words = hint(named_view(state), rules.legal_moves(state, 0), Random(0))
    assert words == "Prueba con «apagar 2 2». Tu puntuación de fuego sube a 12."


def test_every_move_of_a_whole_game_has_a_reason_in_both_languages():
    for step in playout(3, "printed").steps:
        if step.move:
            view = named_view(step.before, step.seat)
            english = advice(view, step.move)
            with speaking("es"):
                spanish = advice(view, step.move)
            assert english.split(". ", 1)[1][:12] != spanish.split(". ", 1)[1][:12]


def test_out_of_turn_a_hint_says_that_there_is_no_move():
    assert hint(named_view(acting(), 1), [], Random(0)) == "You have no move to make just now."
