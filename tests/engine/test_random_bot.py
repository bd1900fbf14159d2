from collections import Counter
from random import Random

import pytest

from livingforest_engine import Game, rules
from livingforest_engine.bots import BOTS
from livingforest_engine.viewing import view_of
from tests.engine.positions import NAMES, acting, drawing, play


def choices(state, times=1):
    view, moves, rng = view_of(state, 0, sealed=True), rules.legal_moves(state, 0), Random(0)
    return Counter(str(BOTS["random"](view, moves, rng)) for _ in range(times))


def line_drawn(state):
    while 0 in state.waiting_for:
        play(state, *choices(state))
    return " ".join(state.seats[0].line)


def test_it_draws_until_it_shows_two_uncancelled_solitary_symbols():
    assert line_drawn(drawing("bear toucan bee fox owl hare")) == "bear toucan bee fox owl"


def test_it_dismisses_a_varan_when_it_can_and_no_other_card():
    assert line_drawn(drawing("bear varan bee varan hare", fragments=1)) == "bear bee varan"


def test_it_picks_uniformly_among_its_actions_other_than_fragment_and_pass():
    counts = choices(acting(wind=3, water=2), times=2000)
    assert counts.keys() == {"move 1", "move 2", "move 3", "extinguish 2"}
    assert all(430 < count < 570 for count in counts.values())


def test_it_never_skips_a_bonus():
    state = acting(wind=4, water=2)
    play(state, "move 4")
    assert choices(state, times=50).keys() == {"extinguish 2"}


def test_it_takes_a_fragment_or_passes_when_it_has_nothing_else():
    assert choices(acting(), times=50).keys() == {"fragment", "pass"}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_plays_whole_games(players):
    game, rng = Game(NAMES[:players], seed=1), Random(0)
    while game.waiting_for:
        seat = game.waiting_for[0]
        game.play(seat, BOTS["random"](game.view(seat), game.legal_moves(seat), rng))
    assert game.phase == "over"
    assert game.winners
