"""What holds at every point of seeded games, for each number of players under each rule set."""

import json
from collections import Counter
from itertools import combinations, combinations_with_replacement
from random import Random

import pytest

from livingforest_engine import CARDS, TREES, IllegalMove, Move, rules, snapshot
from livingforest_engine import components as box
from livingforest_engine.rules.history import seen_by
from livingforest_engine.rules.state import Stage
from livingforest_engine.text.options import options
from livingforest_engine.text.refusals import explain
from livingforest_engine.viewing import state_seen, view_of
from tests.engine.positions import NAMES, TABLES, lively_move, play, playout, take_step

FIXED_CANDIDATES = [
    *map(Move, ("draw", "dismiss", "stop", "fragment", "skip", "pass")),
    *(Move("attract", (card,)) for card in CARDS),
    *(Move("extinguish", fires) for n in (1, 2, 3) for fires in combinations_with_replacement((0, 2, 3, 4), n)),
    *(Move("plant", (tree, cell)) for tree in TREES for cell in box.CELLS),
    *(Move("move", (steps,)) for steps in range(20)),
    *(Move("steal", (kind,)) for kind in box.TILE_KINDS),
]


@pytest.fixture(params=TABLES, ids=lambda table: f"{table[0]}p-{table[1]}")
def game(request):
    return playout(*request.param)


def round_openings(game):
    return [state for state in game.states if state.opening and is_untouched(state)]


def is_untouched(state):
    return all(
        not seat.line and seat.fragments == before[2]
        for seat, before in zip(state.seats, state.opening.seats, strict=True)
    )


def draw_a_line(state, seat, rng):
    moves, events = [], []
    while seat in state.waiting_for:
        moves.append(lively_move(state, seat, rng))
        events += rules.play(state, seat, moves[-1])
    return moves, events


def test_the_seeded_games_reach_every_move_and_every_kind_of_turn():
    steps = [step for table in TABLES for step in playout(*table).steps if step.move]
    assert {step.move.verb for step in steps} == {move.verb for move in FIXED_CANDIDATES}
    assert any(len(step.before.turn.bonus) == 2 for step in steps)
    assert any(len(step.before.turn.steals) > 1 for step in steps)


def test_cards_fragments_trees_and_tiles_are_conserved(game):
    players = len(game.end.seats)
    cards = Counter(box.STARTING_DECK * players + sum(box.PILES, ()) + ("varan",) * 23)
    trees = Counter({name: tree.copies[players] for name, tree in TREES.items()})
    for state in game.states:
        seats = state.seats
        places = [*state.piles, *state.reserve, *(seat.deck + seat.discard + seat.line for seat in seats)]
        assert Counter(card for place in places for card in place) + Counter(varan=state.varans) == cards
        assert Counter(tree for seat in seats for tree in seat.forest.values()) + Counter(state.trees) == trees
        assert state.fragments + sum(seat.fragments for seat in seats) == 20
        assert [sum(seat.tiles[kind] for seat in seats) for kind in box.TILE_KINDS] == [players] * 3
        assert min(state.fragments, state.varans, *state.trees.values()) >= 0
        assert all(min(seat.fragments, *seat.tiles.values()) >= 0 for seat in seats)
        assert len({seat.rock for seat in seats}) == players
        assert len(state.fires) <= 7


def test_every_listed_move_is_accepted_and_is_listed_once(game):
    for state in game.states:
        for seat in range(len(state.seats)):
            moves = rules.legal_moves(state, seat)
            assert bool(moves) == (seat in state.waiting_for)
            assert len({(move.verb, *sorted(move.args)) for move in moves}) == len(moves)
            for move in moves:
                assert rules.play(state.copy(), seat, Move.parse(str(move)))


def test_every_other_move_is_refused_in_words_and_changes_nothing(game):
    rng = Random(0)
    acting = [state for state in game.states if state.stage is Stage.ACTION]
    for before in [*rng.sample(acting, 40), *rng.sample(game.states, 15), game.end]:
        state = before.copy()
        reserve = sorted(card for row in state.reserve for card in row)
        sets = [*combinations_with_replacement(reserve, 2), *list(combinations(reserve, 3))[::5]]
        candidates = [*FIXED_CANDIDATES, *(Move("attract", cards) for cards in sets)]
        refusals = {}
        for seat in range(len(state.seats)):
            listed = set(rules.legal_moves(state, seat))
            for move in candidates if listed else candidates[::20]:
                if move not in listed:
                    try:
                        rules.play(state, seat, move)
                    except IllegalMove as refusal:
                        refusals[refusal.reason] = refusal
                    else:
                        pytest.fail(f"{move} was accepted from seat {seat} in round {state.round}, but is not listed")
            assert (state, state.events) == (before, [])
        assert all(explain(refusal, NAMES).startswith(f"{refusal.order}: ") for refusal in refusals.values())


def test_a_game_restored_from_its_snapshot_at_any_point_plays_on_the_same(game):
    for step, after in zip(game.steps, game.states[1:], strict=True):
        restored = snapshot.load(json.loads(json.dumps(snapshot.dump(step.before))))
        assert restored == step.before
        assert take_step(restored, step.seat, step.move) == step.events
        assert restored == after


def test_simultaneous_draws_commute(game):
    rng = Random(0)
    openings = round_openings(game)
    assert len(openings) == game.end.round
    for opening in openings:
        in_order, interleaved = opening.copy(), opening.copy()
        lines = [draw_a_line(in_order, seat, rng)[0] for seat in range(len(opening.seats))]
        turns = [seat for seat, moves in enumerate(lines) for _ in moves]
        rng.shuffle(turns)
        for seat in turns:
            rules.play(interleaved, seat, lines[seat].pop(0))
        assert interleaved == in_order


def test_until_the_reveal_others_learn_only_that_a_seat_has_finished(game):
    rng = Random(0)
    for opening in round_openings(game):
        drawer, *others = rng.sample(range(len(opening.seats)), len(opening.seats))
        state = opening.copy()
        events = draw_a_line(state, drawer, rng)[1]
        assert view_of(state) != view_of(opening)
        for viewer in (*others, None):
            expected = view_of(opening, viewer, sealed=True) | {"waiting_for": sorted(others)}
            assert view_of(state, viewer, sealed=True) == expected
            assert seen_by(viewer, events) == [{"type": "finished", "round": state.round, "seat": drawer}]
        assert seen_by(drawer, events) == events


def test_a_sealed_view_shows_the_others_as_the_round_began_through_every_draw(game):
    for state in game.states:
        if state.opening is None:
            assert view_of(state, 0, sealed=True) == view_of(state, 0)
            continue
        if is_untouched(state):
            opening = view_of(state)
        view = view_of(state, 0, sealed=True)
        assert (view["seats"][1:], view["supply"]) == (opening["seats"][1:], opening["supply"])


def test_no_view_depends_on_the_order_of_hidden_cards(game):
    for state in game.states[::5]:
        other = state.copy()
        for seat in other.seats:
            unknown = len(seat.deck) - seat.known
            seat.deck[:unknown] = seat.deck[:unknown][::-1]
        other.piles = [pile[::-1] for pile in other.piles]
        assert view_of(other, 0) == view_of(state, 0)


def test_the_events_that_a_seat_has_seen_grow_only_at_the_end_and_come_to_hold_all(game):
    events = game.events
    final = seen_by(0, events)
    assert sorted(map(id, final)) == sorted(map(id, events))
    for count in range(0, len(events), 7):
        seen = seen_by(0, events[:count])
        assert seen == final[: len(seen)]


def test_a_view_is_enough_to_know_your_legal_moves(game):
    for state in game.states:
        for seat in {0, *state.waiting_for[-1:]}:
            view = json.loads(json.dumps(view_of(state, seat, sealed=True)))
            assert rules.legal_moves(state_seen(view), seat) == rules.legal_moves(state, seat)


def test_the_options_cover_every_legal_verb_with_examples_that_play(game):
    for state in game.states:
        for seat in {0, *state.waiting_for[-1:]}:
            offered = options(view_of(state, seat, sealed=True))
            assert {option.order.split()[0] for option in offered} == {m.verb for m in rules.legal_moves(state, seat)}
            for option in offered:
                after = state.copy()
                play(after, option.example.replace(" steal", "; steal"), seat)
                assert not (option.example.startswith("move") and after.turn.steals)
