"""The prompt, against a server that says what a test needs. tests/e2e/test_demo.py plays on the real one."""

import pytest

from livingforest_client.terminal.completion import completions
from livingforest_engine import Game
from livingforest_engine.language import speaking

NO_EVENTS = (200, {"events": []})
ACTIONS = ["attract raven", "attract wolf", "attract raven wolf", "plant sun1 b2", "plant sun1 c1", "plant sun2 d2"]


def view(position="p1", **changes):
    seen = Game(["winter", "spring"], seed=1).view(0)
    seen["you"] |= {"position": position, "joined": True}
    for seat, name in zip(seen["seats"], ["winter", "spring"], strict=True):
        seat["name"] = name
    return seen | {"your_turn": True} | changes


def sitting_down():
    return [(200, view()), NO_EVENTS, (200, view()), NO_EVENTS]


def orders_sent(scripted):
    return [(seen.body["orders"], seen.body["position"]) for seen in scripted.requests if seen.body]


def test_a_refusal_does_not_end_the_game_and_orders_carry_the_position_on_screen(forest, scripted):
    scripted.answers = [
        *sitting_down(),
        (422, {"code": "illegal", "detail": "Not that."}),
        (409, {"code": "stale", "detail": "Too late."}),
        (200, view("p2")),
        (200, {"played": ["draw"], "notes": ["A note."], "view": view("p3")}),
        NO_EVENTS,
    ]
    text = forest.ok("play", stdin=b"stop\ndraw\nforest draw\nquit\ndraw\n", terminal=True)
    assert orders_sent(scripted) == [("stop", "p1"), ("draw", "p1"), ("draw", "p2")]
    assert all(said in text for said in ("Not that.", "Too late.", "Played: draw.", "A note."))


def test_it_waits_through_a_rate_limit_and_tells_what_the_others_did(forest, scripted):
    waiting = view(your_turn=False, waiting_for=[1])
    busy = (429, {"code": "rate_limited", "detail": "Not so fast."})
    took = {"n": 1, "type": "took_fragment", "round": 1, "seat": 1}
    scripted.answers = [(200, waiting), NO_EVENTS, (200, waiting), busy, (200, view()), (200, {"events": [took]})]
    text = forest.ok("play", terminal=True)
    assert text.index("Still trying.") < text.index("spring took a Fragment.") < text.index("your turn to draw")


def test_an_empty_line_catches_up_with_moves_made_elsewhere(forest, scripted):
    later = (200, view("p2", round=2))
    scripted.answers = [*sitting_down(), later, later, NO_EVENTS]
    assert "Round 2: your turn" in forest.ok("play", stdin=b"\n", terminal=True).split("forest> ")[1]


def test_a_finished_game_shows_its_result_and_asks_nothing(forest, scripted):
    over = (200, view(id="g1", phase="over", winners=[1], waiting_for=[], your_turn=False))
    scripted.answers = [over, NO_EVENTS, over, NO_EVENTS]
    assert "spring won the game.\n" in (said := forest.ok("play", stdin=b"draw\n", terminal=True))
    assert said.split()[-3:] == ["1", "=", "4."], "the sums, and no prompt, come last"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("help", "stop over 35"), ("Reglas", "The aim"), ("cards lobo", "wolf"), ("cartas wolv", "Did you mean wolf?")],
)
def test_the_prompt_teaches_in_either_language_without_sending_an_order(forest, scripted, typed, shown):
    scripted.answers = sitting_down()
    assert shown in forest.ok("play", stdin=f"{typed}\nsalir\n".encode(), terminal=True).split("forest> ")[1]
    assert not orders_sent(scripted)


@pytest.mark.parametrize(
    ("before", "begun", "offered"),
    [
        ("", "pla", ["plan", "plant"]),
        ("", "q", ["quit"]),
        ("plant ", "", ["sun1", "sun2"]),
        ("PLANT sun1 ", "", ["b2", "c1"]),
        ("attract wolf ", "", ["raven"]),
        ("attract wolf; plant sun2 ", "", ["d2"]),
        ("attract wolf or ", "att", ["attract"]),
        ("auto draw ", "s", ["safe"]),
        ("plan attract ", "", ["stag"]),
        ("plan move to ", "p", ["plant"]),
        ("plan pass; ahead ", "d", ["dismiss", "draw"]),
        ("say ", "", []),
    ],
)
def test_tab_offers_what_can_come_next(before, begun, offered):
    assert completions(before, begun, ACTIONS, ["quit"], ["stag"]) == offered


def test_tab_speaks_spanish_and_needs_no_accents():
    with speaking("es"):
        assert completions("atraer ", "tejo", ["attract badger"], [], []) == ["tejón"]
