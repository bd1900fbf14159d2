"""Each forecast is held to what then happens, in seeded games whose supplies are also made to run short."""

import re
from random import Random

import pytest

from livingforest_engine import components as box
from livingforest_engine import rules
from livingforest_engine.rules import reach, round_end
from livingforest_engine.rules.moves import Move
from livingforest_engine.rules.state import Stage
from livingforest_engine.text import forecast, why_not
from livingforest_engine.text.options import options
from livingforest_engine.viewing import view_of
from tests.engine.positions import NAMES, TABLES, acting, closing, playout

pytestmark = pytest.mark.parametrize(("players", "rule_set"), TABLES)


def positions(players, rule_set, stage):
    """Each as it was played, or with few Varans, Fragments or trees left."""
    rng = Random(f"{players} {rule_set}")
    states = [state for state in playout(players, rule_set).states if state.stage is stage and state.waiting_for]
    for played in rng.sample(states, min(len(states), 120)):
        state = played.copy()
        if rng.random() < 0.6 and not state.turn.bonus:
            state.varans, state.fragments = rng.randrange(6), rng.randrange(3)
            state.trees = {name: left * (rng.random() < 0.3) for name, left in state.trees.items()}
            state.opening = state.opening and (state.fragments, state.varans, state.opening[2])
        yield state


def seen(state, seat, sealed=False):
    view = view_of(state, seat, sealed=sealed)
    for each, name in zip(view["seats"], NAMES, strict=False):
        each["name"] = name
    return view


def closed(state):
    """The events of the round's end, if nobody did anything more."""
    trial = state.copy()
    trial.take_events()
    round_end.close_round(trial)
    return trial.take_events()


def dealt(state):
    return {event["seat"]: event["count"] for event in closed(state) if event["type"] == "took_varans"}


def promised(told, you):
    shares = re.findall(rf"\b(you|{'|'.join(NAMES)})(?: take | \+)(\d)", " ".join(told))
    return {you if who == "you" else NAMES.index(who): int(count) for who, count in shares}


def after_steals(state, move):
    trial = state.copy()
    events = rules.play(trial, state.turn.seat, move)
    while trial.turn.steals:
        events += rules.play(trial, state.turn.seat, Move("steal", (reach.stealable(trial)[-1],)))
    return trial, events


def test_the_varans_the_fires_and_the_end_are_as_forecast(players, rule_set):
    was_short = False
    for state in positions(players, rule_set, Stage.ACTION):
        events = closed(state)
        for viewer in (0, players - 1, None):
            view = seen(state, viewer)
            assert promised(forecast.varans(view), viewer) == dealt(state)
            assert forecast.fires_to_come(view) == [fire for event in events for fire in event.get("fires", ())]
            assert bool(forecast.at_twelve(view)) == (events[0]["type"] == "game_over")
        was_short |= any(count < len(state.fires) for count in dealt(state).values())
    assert was_short


def test_while_draws_are_sealed_a_forecast_is_exact_or_says_that_it_is_a_limit(players, rule_set):
    kinds = set()
    for state in positions(players, rule_set, Stage.DRAW):
        if round_end.winners_now(state):  # by flowers that are still sealed
            continue
        told, due = " ".join(forecast.varans(seen(state, 0, sealed=True))), dealt(state).get(0, 0)
        most = re.search(r"up to (\d)", told)
        assert due <= int(most[1]) if most else promised([told], 0).get(0, 0) == due
        kinds.add(bool(most) if told else None)
    assert kinds == {None, False, True}


def test_a_move_brings_the_bonus_and_the_steals_that_it_offers(players, rule_set):
    kinds = set()
    for state in positions(players, rule_set, Stage.ACTION):
        seat = state.turn.seat
        for option in (each for each in options(seen(state, seat)) if each.name.startswith("move")):
            trial, events = after_steals(state, Move.parse(option.name))
            gained = trial.seats[seat].fragments - state.seats[seat].fragments
            gift = re.search(r"rock (\d+), (?:bonus: ([^;]+)|no bonus \(.+?\))", option.detail)
            assert int(gift[1]) == trial.seats[seat].rock
            assert gift[2] == ("1 Fragment" if gained else next(iter(trial.turn.bonus), None))
            if trial.turn.bonus:
                assert gift[2] in {move.verb for move in rules.legal_moves(trial, seat)}
            robbed = {NAMES[event["victim"]] for event in events if event["type"] == "stole"}
            assert robbed == {name for name in NAMES if name in option.detail}
            kinds.add(gift[2] and bool(gained))
    assert kinds == {None, False, True}


def test_a_corner_gives_the_fragments_that_it_shows(players, rule_set):
    for left in range(4):
        state = acting(
            players=players, rule_set=rule_set, sprout=9, forest=dict.fromkeys(["b2", "a2", "d2", "e2"], "sun1")
        )
        state.fragments = left
        for cell, corner in forecast.corners(seen(state, 0)).items():
            trial, _ = after_steals(state, Move("plant", ("sun2", cell)))
            assert trial.seats[0].fragments - state.seats[0].fragments == corner.fragments


def test_exactly_the_moves_that_cannot_be_made_have_a_reason(players, rule_set):
    for stage, verbs in ((Stage.DRAW, {"draw", "dismiss", "stop"}), (Stage.ACTION, set(reach.REGULAR_ACTIONS))):
        for state in positions(players, rule_set, stage):
            seat = state.waiting_for[0]
            if stage is Stage.DRAW or not state.turn.steals:
                reasons = why_not.closed_moves(seen(state, seat, sealed=True))
                assert reasons.keys() == verbs - {move.verb for move in rules.legal_moves(state, seat)}
                assert all(reasons.values())


def test_three_varans_between_two_players_are_two_and_one(players, rule_set):
    others = [{"water": 9}] * (players - 2)
    state = closing({"water": 0}, {"water": 0}, *others, fires=(2, 2, 3), varans=3, rules=box.RULE_SETS[rule_set])
    assert forecast.varans(seen(state, 1)) == ["As things stand, Onibi deals Varans: you +1, winter +2."]
