"""Hints at the shell, at the prompt and in Python, against the real service."""

import shlex

import pytest

from livingforest_client import Client, ForestError, Hint
from livingforest_client.terminal.player import Player
from livingforest_engine.language import LANGUAGES
from tests.client.shapes import assert_has_the_keys_of


@pytest.fixture
def game(ana, luis):
    ana.rest.game = luis.rest.game = ana.ok("new", "luis").strip()
    luis.ok("join")
    return ana.rest.game


@pytest.fixture
def client(world, ana):
    with Client(world.service.settings.base_url, ana.rest.token) as client:
        yield client


def at_the_prompt(ana, luis, typed, **settings):
    """The answer to each line. With a friend at the keyboard, the prompt never waits."""
    text = ana.ok("hotseat", stdin=typed.encode(), terminal=True, FOREST_GUESTS=luis.rest.token, **settings)
    return text.split("ana> ")[1:]


def line_of(shell):
    view = shell.rest.view()
    return view["seats"][view["you"]["seat"]]["line"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_hint_plays_nothing_and_its_command_plays_the_whole_turn(world, ana, luis, game, language):
    def follow_hint(shell):
        before = shell.rest.view()
        suggested = shell("hint", "--game", game, FOREST_LANGUAGE=language).err.partition(": forest ")[2]
        assert shell.rest.view()["you"]["position"] == before["you"]["position"]
        shell.ok(*shlex.split(suggested))
        assert not shell.rest.view()["your_turn"]

    follow_hint(ana)
    follow_hint(luis)
    world.work("resolve")
    follow_hint(ana if ana.rest.view()["your_turn"] else luis)


def test_a_program_gets_a_hint_or_the_reason_why_there_is_none(client, game):
    hint = client.hint(game)
    assert_has_the_keys_of(Hint, hint)
    assert not client.play(game, hint["orders"])["view"]["your_turn"]
    with pytest.raises(ForestError, match="nothing for you to decide") as raised:
        client.hint(game)
    assert (raised.value.code, raised.value.exit_code) == ("no_hint", 5)


@pytest.mark.parametrize(
    ("language", "typed", "offered"),
    [("en", "hint\ncards\nOK\n", '"ok"'), ("es", "pista\nvale\n", "«vale»"), ("en", "draw; hint\nok\n", '"ok"')],
)
def test_a_word_accepts_a_hint(ana, luis, game, language, typed, offered):
    assert offered in at_the_prompt(ana, luis, typed, FOREST_LANGUAGE=language)[0]
    assert not ana.rest.view()["your_turn"]


@pytest.mark.parametrize(
    ("typed", "cards"), [("ok\n", 0), ("hint\n\n\nwait\n", 0), ("hint\nok then\n", 0), ("hint\ndraw\nok\n", 1)]
)
def test_no_hint_is_played_by_accident(ana, luis, game, typed, cards):
    at_the_prompt(ana, luis, typed)
    assert (len(line_of(ana)), ana.rest.view()["your_turn"]) == (cards, True)


def test_a_hint_lapses_with_a_move_made_elsewhere(client, ana, game):
    player = Player(client, game)
    player.play("hint")
    ana.ok("draw")
    with pytest.raises(ForestError) as raised:
        player.play(player.hint)
    player.look()
    assert (raised.value.code, player.hint, len(line_of(ana))) == ("stale", None, 1)


def test_a_hint_for_the_next_line_draws_it_ahead_once(world, ana, luis, game):
    world.to_actions([ana.rest, luis.rest])
    first = ana if ana.rest.view()["your_turn"] else luis
    first.ok("pass")
    first.ok("ahead", "draw")
    assert '"ok"' in first.ok("play", stdin=b"hint\n", terminal=True).split("ahead> ")[1]
    with Client(world.service.settings.base_url, first.rest.token) as client:
        player = Player(client, game)
        player.play("hint")
        player.play(player.hint)
    assert len(player.view["you"]["ahead"]["line"]) > 1
    assert player.hint is None
