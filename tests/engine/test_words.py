import ast
from pathlib import Path
from typing import get_args

import pytest

import livingforest_engine
from livingforest_engine import Refusal
from livingforest_engine.events import Event, RulesEvent
from livingforest_engine.text import events, facts, forecast, names, table
from livingforest_engine.text.ending import how_it_was_won
from livingforest_engine.text.refusals import REASONS, explain
from livingforest_engine.text.story import story
from livingforest_engine.viewing import view_of
from tests.engine.positions import NAMES, TABLES, acting, arrange, play, playout, refused

HOSTILE = "\x1b[2J{player}\r\nBcc: x\u202e\ud800"


def first_arguments(callees):
    """The text that the engine's source passes first to any of these functions or classes."""
    return {
        node.value
        for path in Path(livingforest_engine.__file__).parent.rglob("*.py")
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call) and call.args and ast.unparse(call.func).rpartition(".")[2] in callees
        for argument in call.args[:1]
        for node in ((argument.body, argument.orelse) if isinstance(argument, ast.IfExp) else (argument,))
        if isinstance(node, ast.Constant)
    }


def family(error):
    return {error.__name__}.union(*map(family, error.__subclasses__()))


def shapes(union):
    """By the `type` of an event, the TypedDict that has it."""
    return {name: shape for shape in get_args(union) for name in get_args(shape.__annotations__["type"])}


def test_every_reason_for_a_refusal_has_words():
    raised = first_arguments(family(Refusal))
    assert {"no_wind", "wrong_deal", "not_a_move"} <= raised <= REASONS.keys()


def test_every_reason_that_a_reader_is_given_has_words():
    given = {
        argument.value
        for path in Path(livingforest_engine.__file__).with_name("orders").glob("*.py")
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call)
        and ast.unparse(call.func).endswith((".refusal", ".expect", ".number", ".unexpected"))
        for argument in call.args[-1:]
        if isinstance(argument, ast.Constant)
    }
    assert {"needs_text", "needs_cell", "needs_percent", "needs_orders"} <= given <= REASONS.keys()


def test_every_type_of_event_happens_in_the_seeded_games_and_has_a_sentence():
    happened = [event for rules in TABLES for event in playout(*rules).events]
    assert {event["type"] for event in happened} == shapes(RulesEvent).keys()
    for event in happened:
        assert event.keys() - {"bust"} == shapes(RulesEvent)[event["type"]].__required_keys__
        sentence = events.sentence(event, events.Audience(NAMES))
        assert sentence.endswith("."), event
        assert event["seat"] is None or NAMES[event["seat"]] in sentence


def test_the_manual_lists_every_type_of_event():
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    assert [name for name in shapes(Event) if f"`{name}`" not in manual] == []


def test_an_event_from_a_later_release_is_told_by_its_bare_name():
    assert events.sentence({"type": "rated\n", "round": 1, "seat": 0}, events.Audience(NAMES)) == "rated "


@pytest.mark.parametrize(
    ("fields", "move", "words"),
    [
        (
            {"sun": 9, "reserve": "wolf badger raven"},
            "attract wolf badger",
            "that costs 13 sun and you have 9. Within reach: raven (2), wolf (5), badger (8).",
        ),
        ({"reserve": "wolf"}, "attract ram", "ram is not in the reserve. Nothing is within reach."),
        ({"sun": 10, "reserve": "wolf"}, "attract wolf wolf", "there is only one wolf."),
        ({"sprout": 5}, "plant sun2 a1", "a1 touches none of your trees. Free cells: b2, c1, c3, d2."),
        ({"sprout": 5}, "plant sun2 c2", "c2 already holds a tree. Free cells: b2, c1, c3, d2."),
        ({"sprout": 3}, "plant sun2 b2", "that costs 5 sprout and you have 3. Within reach: sun1 (3), water1 (3)."),
        ({"water": 4, "fires": [2, 3]}, "extinguish 2 3", "that takes 5 water and you have 4. Within reach: 3."),
        ({"water": 4}, "extinguish 2 2", "those Fires are not in the centre, which holds: 2."),
        ({"wind": 2}, "move 3", "you have 2 wind: the steps must be at least 1 and at most 2."),
        ({}, "move 1", "moving takes at least 1 wind, and you have 0."),
        ({}, "steal fire", "you have jumped nobody who holds a tile."),
        ({}, "skip", "no bonus action is on offer."),
    ],
)
def test_a_refusal_says_what_was_refused_and_why(fields, move, words):
    assert explain(refused(acting(**fields), move), NAMES) == f"{move}: {words}"


def test_a_refused_steal_names_the_tiles_on_offer():
    state = arrange(acting(wind=6), 1, tiles={"tree": 1, "fire": 0, "flower": 2})
    play(state, "move 6")
    expected = "steal fire: spring holds no fire tile. You can steal: tree or flower."
    assert explain(refused(state, "steal fire"), NAMES) == expected


def test_every_position_reads_as_plain_lines_whatever_the_players_are_called():
    game = playout(3, "house")
    lines = []
    for state in [*game.states[::5], game.end]:
        for viewer in (0, None):
            view = view_of(state, viewer, sealed=True)
            for seat in view["seats"]:
                seat["name"] = HOSTILE
            lines += [table.headline(view), *forecast.at_twelve(view), *how_it_was_won(view)]
            lines += [told.text for told in story(game.events, view)] if state is game.end else []
            for index in range(3):
                lines += [table.seat_title(view, index), *map(str, facts.of_seat(view, index))]
            for section in (facts.fires(view), facts.reserve(view), facts.supply(view)):
                lines += [section.title, *map(str, section.facts)]
    assert any("{player}" in line for line in lines)
    assert all(line and line.isprintable() for line in lines)


@pytest.mark.parametrize(("chance", "text"), [(0, "0%"), (0.001, "1%"), (0.25, "25%"), (0.999, "99%"), (1, "100%")])
def test_only_a_certainty_reads_0_or_100_percent(chance, text):
    assert names.percent(chance) == text
