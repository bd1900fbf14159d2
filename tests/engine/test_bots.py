"""What holds for every bot, and the choices that `greedy` and `expert` must get right."""

import os
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from livingforest_engine import components as box
from livingforest_engine import rules, sim
from livingforest_engine.bots import BOTS, expert
from livingforest_engine.bots.expert import judge, turns
from livingforest_engine.bots.expert.features import features
from livingforest_engine.bots.expert.guess import guessed_state
from livingforest_engine.rules.round_end import winners_now
from livingforest_engine.rules.state import Stage
from livingforest_engine.shuffle import SeededDeal
from livingforest_engine.text.hints import hint
from livingforest_engine.viewing import view_of
from tests.engine.positions import TABLES, acting, arrange, drawing, play, playout

thinkers = pytest.mark.parametrize("bot", ["greedy", "expert"])


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(expert, "ACTION_BUDGET", 150)
    monkeypatch.setattr(expert, "DRAW_BUDGET", 300)


def answer(player, state, seat=0):
    return player(view_of(state, seat, sealed=True), rules.legal_moves(state, seat), Random(1))


def play_turn(bot, state):
    played = []
    while state.waiting_for == [0]:
        played.append(str(answer(BOTS[bot], state)))
        play(state, played[-1])
    return played


def decisions(count):
    """From each seeded game, so many real choices of each phase: in drawing, those with a risk."""
    for table in TABLES:
        steps = [step for step in playout(*table).steps if step.move]
        risks = [
            step for step in steps if step.before.stage is Stage.DRAW and step.before.seats[step.seat].solitary == 2
        ]
        actions = [step for step in steps if step.before.stage is Stage.ACTION]
        for step in Random(0).sample(risks, count) + Random(0).sample(actions, count):
            yield step.before, step.seat


def with_other_hidden_cards(state, viewer):
    """Reorder every deck and pile, trade the rivals' unseen cards with the piles, and change their sealed draws."""
    state, rng = state.copy(), Random(2)
    state.deal = SeededDeal.from_seed("another")
    for index, seat in enumerate(state.seats):
        unknown = len(seat.deck) - (seat.known if index == viewer else 0)
        seat.deck[:unknown] = rng.sample(seat.deck[:unknown], unknown)
        if index != viewer and seat.deck:
            if state.piles[0]:
                seat.deck[0], state.piles[0][0] = state.piles[0][0], seat.deck[0]
            if state.stage is Stage.DRAW and seat.line:
                seat.line[-1], seat.deck[-1] = seat.deck[-1], seat.line[-1]
                seat.recount()
    for pile in state.piles:
        rng.shuffle(pile)
    return state


@pytest.mark.parametrize("player", [*BOTS.values(), hint], ids=[*BOTS, "hint"])
def test_no_choice_or_hint_depends_on_hidden_cards(player, hasty):
    for state, seat in decisions(2):
        other = with_other_hidden_cards(state, seat)
        assert other.piles != state.piles
        assert answer(player, other, seat) == answer(player, state, seat)


@thinkers
def test_it_picks_a_listed_move_and_leaves_the_view_as_it_was(bot, hasty):
    for state, seat in decisions(2):
        view, moves = view_of(state, seat, sealed=True), rules.legal_moves(state, seat)
        assert BOTS[bot](view, moves, Random(0)) in moves
        assert view == view_of(state, seat, sealed=True)


def test_a_seed_gives_the_same_moves_whatever_the_process_hashes_strings_to():
    script = """if True:
        from random import Random
        from livingforest_engine import Game
        from livingforest_engine.bots import BOTS, expert
        expert.ACTION_BUDGET = expert.DRAW_BUDGET = 200
        game, rng = Game(["expert", "greedy"], seed=3), Random(3)
        while game.round < 5:
            seat = game.waiting_for[0]
            game.play(seat, BOTS[game.players[seat]](game.view(seat), game.legal_moves(seat), rng))
        print(game.events)
    """
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert b"planted" in first
    assert first == second


def test_greedy_beats_random():
    assert sim.play_series([BOTS["greedy"], BOTS["random"]], "house", 1, range(20)).wins[0] == 20


def test_greedy_wins_in_all_three_ways_at_a_table_of_four():
    tally = sim.play_series([BOTS["greedy"]] * 4, "house", 1, range(12))
    assert {way for _, way in tally.ways} == {"fire", "tree", "flower"}


@thinkers
def test_it_takes_the_fires_that_win(bot):
    state = acting(water=4, sprout=6, sun=6, fires=(2, 2, 4), extinguished=9)
    play_turn(bot, state)
    assert winners_now(state) == [0]


@thinkers
def test_it_steals_the_tile_that_a_rival_would_win_with(bot):
    state = arrange(acting(wind=2, sprout=8, water=2, rock=4), 1, flower=11)
    assert winners_now(state) == [1]
    assert "steal flower" in play_turn(bot, state)


@thinkers
def test_it_dismisses_a_varan(bot):
    state = drawing("varan bee", fragments=1)
    play(state, "draw")
    assert str(answer(BOTS[bot], state)) == "dismiss"


@thinkers
@pytest.mark.parametrize(("rest", "wanted"), [("owl lynx beetle", "stop"), ("dolphin cricket panther", "draw")])
def test_at_two_solitary_symbols_it_goes_by_what_its_deck_still_holds(bot, rest, wanted):
    state = drawing(f"bear fox bee hare weasel {rest}")
    play(state, "draw; draw; draw; draw; draw")
    assert str(answer(BOTS[bot], state)) == wanted


@thinkers
def test_it_does_not_draw_away_its_twelfth_flower(bot):
    state = drawing("panda elephant ram goat fawn tanuki")
    play(state, "draw; draw; draw; draw; draw")
    assert str(answer(BOTS[bot], state)) == "stop"


def test_expert_takes_the_fire_that_the_next_player_would_win_with():
    state = arrange(acting(water=2, sprout=11, sun=12, fires=(2,)), 1, water=2, extinguished=10)
    assert "extinguish 2" in play_turn("expert", state)


def test_expert_finds_a_win_that_needs_a_theft_a_bonus_and_a_second_action():
    forest = dict(zip(["b2", "a2", "d2", "e2", "b1", "c1", "d1"], list(box.TREES)[:7], strict=True))
    state = acting(sprout=8, wind=2, rock=10, forest=forest)
    state.seats[1].rock = 11
    play_turn("expert", state)
    assert state.seats[0].score()["tree"] == 12


def test_expert_keeps_to_its_budget_among_thousands_of_moves():
    state = acting(players=4, sun=99, water=9, sprout=11, wind=14, fires=(2, 2, 3, 3, 4, 4), forest={"b1": "twice"})
    assert len(rules.legal_moves(state, 0)) > 4000
    counter = judge.Judge(judge.fitted_network(), expert.ACTION_BUDGET)
    turns.best_plan(state, counter)
    assert -expert.ACTION_BUDGET / 10 < counter.budget <= 0


def test_the_network_gives_what_its_weights_say():
    network = judge.Network(hidden=[[1, 2], [-3, 1]], biases=[0.5, 0], output=[2, 7], direct=[0.25, -1])
    assert network.strength((4, 1)) == pytest.approx(2 * (4 + 2 + 0.5) + 0 + 1 - 1)


def test_a_seat_has_as_many_features_after_its_turn_as_before():
    assert len(features(acting(), 0, [0, 1])) == len(features(acting(), 0, []))


def test_a_guessed_position_has_decks_of_the_right_size_and_no_card_twice():
    for state, seat in decisions(3):
        view = view_of(state, seat, sealed=True)
        guess = guessed_state(view, Random(0))
        assert [len(other.deck) for other in guess.seats] == [seen["deck"] for seen in view["seats"]]
        held = Counter(card for other in guess.seats for card in other.deck + other.discard + other.line)
        assert {held[card] for card in box.STARTING_DECK} == {len(state.seats)}
        assert all(held[card] <= 1 for pile in box.PILES for card in pile)
