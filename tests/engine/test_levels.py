"""The levels below `expert`. `benchmarks/bots_strength.py` measures how far apart they are."""

from random import Random

import pytest

from livingforest_engine import rules, sim
from livingforest_engine.bots import BOTS
from livingforest_engine.rules.moves import PASS, SKIP
from livingforest_engine.rules.round_end import winners_now
from livingforest_engine.rules.state import Stage
from livingforest_engine.text.levels import LEVELS, bot_called, next_game
from livingforest_engine.viewing import view_of
from tests.engine.positions import acting, drawing, play, playout
from tests.engine.test_bots import answer, play_turn

levels = pytest.mark.parametrize("level", LEVELS[:-1])


@levels
def test_it_never_passes_or_skips_while_it_could_act(level):
    steps = [step for step in playout(2, "house").steps if step.move and step.before.stage is Stage.ACTION]
    for state, seat, *_ in Random(0).sample(steps, 15):
        could_act = set(rules.legal_moves(state, seat)) - {PASS, SKIP}
        assert not could_act or answer(BOTS[level], state, seat) in could_act


@levels
@pytest.mark.parametrize("round_number", range(1, 6))
def test_whatever_its_whims_it_takes_a_plain_win_and_no_certain_bust(level, round_number):
    state = acting(water=4, sprout=6, sun=6, fires=(2, 2, 4), extinguished=9)
    state.round = round_number
    play_turn(level, state)
    assert winners_now(state) == [0]

    state = drawing("bear fox bee hare weasel owl lynx beetle")
    state.round = round_number
    play(state, "draw; draw; draw; draw; draw")
    assert str(answer(BOTS[level], state)) == "stop"


@pytest.mark.slow
def test_the_ends_of_the_ladder_are_far_apart():
    assert sim.play_series([BOTS["easy"], BOTS["random"]], "house", 1, range(6)).wins[0] == 6
    assert sim.play_series([BOTS["hard"], BOTS["easy"]], "house", 1, range(6)).wins[0] >= 5


def ending(rivals, winner):
    view = view_of(playout(len(rivals) + 1, "house").end, 0)
    for seat, bot in zip(view["seats"], [None, *rivals], strict=True):
        seat |= {"bot": bot, "left": None}
    return view | {"winners": [winner]}


@pytest.mark.parametrize(
    ("rivals", "winner", "order"),
    [
        (["easy"], 0, "new bot:medium"),
        (["easy"], 1, "new bot:easy"),
        (["easy", "hard"], 0, "new bot:expert"),
        (["expert"], 1, "new bot:hard"),
        (["expert"], 0, None),
        (["easy", None], 0, None),
        (["greedy"], 0, None),
    ],
)
def test_an_ending_against_levels_alone_suggests_the_next_game(rivals, winner, order):
    suggested = next_game(ending(rivals, winner))
    assert (suggested and suggested.order) == order


@pytest.mark.parametrize(("word", "bot"), [("facil", "easy"), ("difícil", "hard"), ("hard", "hard"), ("x", "x")])
def test_a_level_answers_to_its_name_in_either_language(word, bot):
    assert bot_called(word) == bot
