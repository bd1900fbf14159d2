"""The table as it is drawn, and the commands that teach."""

import io
import re
import sys
import unicodedata
from functools import cache

import pytest

from livingforest_client.terminal import layout, lessons, screens, streams
from livingforest_engine import components as box
from livingforest_engine.language import LANGUAGES, speaking
from livingforest_engine.viewing import view_of
from tests.engine.positions import playout

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
NAMES = ["森の精霊" * 10, "\x1b[2Jevil\u202e", "x" * 40, "Zoe\u0301"]


@pytest.fixture(autouse=True)
def _plain_settings(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "TERM"):
        monkeypatch.delenv(name, raising=False)


@cache
def views(players=4, rules="house"):
    game = playout(players, rules)
    states = [state for state in game.states if state.waiting_for]
    seen = [view_of(state, state.waiting_for[0], sealed=True) for state in states[:: len(states) // 9]]
    seen.append(view_of(game.end))
    for view in seen:
        for seat, name in zip(view["seats"], NAMES, strict=False):
            seat["name"] = name
    return seen


def printed(lines, *, terminal=False, encoding="utf-8"):
    out = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    out.isatty = lambda: terminal
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        streams.show(lines)
    return out.buffer.getvalue().decode(encoding)


def columns_of(line):
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) == "W") for c in line)


def opening():
    return view_of(playout(2, "house").states[0], 0)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("width", [40, 60, 80])
def test_every_screen_fits_the_window_whatever_the_names(monkeypatch, language, width):
    monkeypatch.setenv("COLUMNS", str(width))
    with speaking(language):
        lines = [*lessons.rules(), *lessons.cards([*box.CARDS, *box.TREES]), *lessons.orders({"a": "b"})]
        lines += [line for view in (*views(), *views(2, "printed")) for line in screens.whole_table(view)]
    for line in printed(lines).splitlines():
        assert line.isprintable()
        assert columns_of(line) <= width, line


@pytest.mark.parametrize(
    ("terminal", "settings", "is_coloured"),
    [
        (True, {}, True),
        (False, {}, False),
        (True, {"NO_COLOR": "1"}, False),
        (True, {"NO_COLOR": ""}, True),
        (True, {"TERM": "dumb"}, False),
        (False, {"FORCE_COLOR": "1"}, True),
        (False, {"FORCE_COLOR": "0"}, False),
        (True, {"FORCE_COLOR": "1", "NO_COLOR": "1"}, False),
    ],
)
def test_colour_comes_only_where_wanted_and_changes_no_text(monkeypatch, terminal, settings, is_coloured):
    lines = screens.whole_table(views()[3])
    bare = printed(lines)
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    text = printed(lines, terminal=terminal)
    assert ("\x1b" in text) == is_coloured
    assert COLOUR.sub("", text) == bare


@pytest.mark.parametrize("encoding", ["ascii", "latin-1"])
def test_a_terminal_without_utf8_gets_the_same_board_in_its_own_characters(encoding):
    with speaking("es"):
        text = printed(screens.whole_table(opening()), encoding=encoding)
    assert "?" not in text
    assert re.search(r"[aá]rbol +T#[.·]{10} 2/12", text)


def test_a_tree_stands_in_its_row_under_its_column():
    view = opening()
    view["seats"][0]["forest"] = {"d2": "wind2", "d3": "flower1"}
    lines = printed(screens.position(view)).splitlines()
    header, _first, second, third = lines[-6:-2]
    assert header.index(" d ") + 1 == second.index("wind2") == third.index("flower1")
    assert (second.split()[0], third.split()[0]) == ("2", "3")


def test_a_spirit_stands_under_the_bonus_of_its_rock():
    view = opening()
    view["seats"][0]["rock"] = 10
    bonuses, _first_half, second_half = printed(screens.position(view)).splitlines()[1:4]
    assert second_half.index("10 you") == bonuses.index("extinguish")


def test_exactly_what_you_can_afford_is_marked_and_the_choices_come_last():
    view = opening()
    view |= {"phase": "action", "waiting_for": [0], "action": {"left": 2, "used": [], "bonus": {}, "steals": []}}
    view["seats"][0]["line"] = ["beetle", "bear", "weasel"]  # sun 5, sprout 3
    text = printed(screens.whole_table(view))
    cards = {name for row in view["reserve"] for name in row if box.CARDS[name].cost <= 5}
    assert set(re.findall(r"> +\d+ (\w+)", text)) == cards | {"sun1", "water1"}
    assert set(re.findall(r"\[(\w\d)\]", text)) == {"b2", "c1", "c3", "d2"}
    assert [line.split()[0] for line in text.splitlines()[-3:]] == ["pass", "Not", "Not"]
    assert "Not move: needs wind 1, you have 0." in text


def test_wrapping_keeps_a_figure_with_its_word_and_loses_nothing(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    assert layout.wrap("x" * 33 + " sun2 (5) x2") == ["x" * 33, "  sun2 (5) x2"]
    assert "".join(layout.wrap("森" * 50, hanging="")) == "森" * 50


def test_cards_are_found_in_either_language_with_no_server(forest, scripted):
    found = forest.json("cards", "LOBO", "sol2")
    assert [(card["name"], card["cost"], card["elements"]["wind"]) for card in found["cards"]] == [("wolf", 5, 2)]
    assert [tree["name"] for tree in found["trees"]] == ["sun2"]
    assert {*box.CARDS, *box.TREES} <= set(re.findall(r"\w+", forest.ok("cards")))
    assert forest("cards", "wolv") == (2, "", "wolv: no such animal or tree. Did you mean wolf?\n")
    assert not scripted.requests


def test_the_rules_come_as_text_and_as_json_with_no_server(forest, scripted):
    text = " ".join(forest.ok("rules").split())
    lines = [line for section in forest.json("rules")["sections"] for line in section["lines"]]
    assert lines
    assert all(line in text for line in lines)
    assert not scripted.requests
