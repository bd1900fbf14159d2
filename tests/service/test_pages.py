"""What the pages show, and what their forms play."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from livingforest_engine import components as box
from livingforest_service.web import art, table_page
from tests.service.late_game import NAMES, dealt_table, late_table, play_until, to_the_end
from tests.service.pages import Visitor, words
from tests.support import wait_until

MARKUP = "<b x='\">{{7*7}}"


@pytest.fixture
def actor(world):
    return late_table(world)[0]


def test_the_front_page_teaches_the_game_in_the_browsers_language_and_links_to_the_api(world):
    client = world.app.test_client()
    assert "How to play" in words(client.get("/"))
    assert 'href="/docs"' in client.get("/").text
    assert "Cómo se juega" in words(client.get("/", headers={"Accept-Language": "es-ES"}))


def test_a_language_chosen_on_a_page_stays_in_that_browser_and_leaves_the_account_alone(world):
    first, _ = world.table("winter", "spring")
    visitor = Visitor(first)
    visitor.get("?lang=es")
    assert "te toca robar" in words(visitor.get())
    assert "your turn to draw" in words(Visitor(first).get("?lang=xx"))
    first.patch(language="es")
    assert "te toca robar" in words(Visitor(first).get())


def test_a_wrong_address_is_a_page_for_a_browser_and_json_for_the_api(world):
    client, browser = world.app.test_client(), {"Accept": "text/html,*/*"}
    assert "no such page" in words(client.get("/games/lost", headers=browser))
    assert client.get("/v1/lost", headers=browser).json["code"] == client.get("/lost").json["code"] == "not_found"


def test_every_kind_of_page_forbids_inline_code_and_other_hosts(world, actor):
    seat = Visitor(actor)
    for page in (seat.get(), Visitor(actor, "watch").get(), seat.client.get("/"), seat.client.get("/seat/wrong")):
        policy = page.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert set(re.findall(r" ([^\s;]*['*:][^\s;]*)", policy)) == {"'none'", "'self'"}
        assert not re.search(r"<style| style=| on\w+=|<script(?! src=\"/static)", page.text)
        shapes = set(re.findall(r'<use href="#([\w-]+)"', page.text))
        assert shapes <= set(re.findall(r' id="([\w-]+)"', page.text))


def test_every_animal_has_a_face_of_its_own(world):
    assert art.ANIMALS.keys() == box.CARDS.keys()
    assert len(set(art.ANIMALS.values())) == len(box.CARDS)
    drawn = set(re.findall(r' id="([\w-]+)"', world.app.test_client().get("/").text)) | {"b-none"}
    assert {part for look in art.ANIMALS.values() for part in (f"b-{look.behind}", f"f-{look.front}")} <= drawn


def test_no_page_changes_with_a_sealed_draw_a_decks_order_or_anothers_standing_orders(world):
    first, second, _ = world.table("winter", "spring", "summer")
    onlookers = [Visitor(first), Visitor(second, "watch")]
    before = [visitor.steady() for visitor in onlookers]
    second.play("draw 2; auto stop over 77; plan fragment")

    def reorder(table):
        for cards in (*table.state.piles, *(seat.deck for seat in table.state.seats)):
            cards.reverse()

    world.edit(first.game, reorder)
    assert [visitor.steady() for visitor in onlookers] == before
    assert "stop over 77" in words(Visitor(second).get())


def test_users_text_stays_text(world):
    first, _ = world.table("winter", "spring")
    first.patch(name=MARKUP)
    visitor = Visitor(first)
    pages = [visitor.send(say=MARKUP), visitor.send(typed=f"</textarea>{MARKUP}"), visitor.get(f"?try={MARKUP}")]
    to_the_end(world, first.game)
    for page in (*pages, Visitor(first, "watch").get("?step=3")):
        assert MARKUP in words(page)
        assert "<b x" not in page.text


def test_chat_is_never_read_as_orders(world):
    first, _ = world.table("winter", "spring")
    Visitor(first).send(say="well; draw\nstop")
    assert first.events()[-1]["text"] == "well; draw stop"
    assert first.seat()["line"] == []


def test_a_form_sent_twice_plays_once_and_an_old_one_plays_nothing(world):
    first, _ = world.table("winter", "spring")
    visitor = Visitor(first)
    form = visitor.fields()
    assert [visitor.send(orders="draw", **form).status_code for _ in range(2)] == [200, 200]
    assert "The game has moved on" in words(visitor.send(orders="draw 2", **form))
    assert len(first.seat()["line"]) == 1


def test_refused_orders_are_explained_and_kept_for_correcting(world):
    visitor = Visitor(world.table("winter", "spring")[0])
    answer = visitor.send(typed="draw\natract wolf")
    assert answer.status_code == 400
    assert 'Did you mean "attract"' in words(answer)
    assert ">draw\natract wolf</textarea>" in answer.text
    assert "Played: draw." in words(visitor.send(typed="draw; dismiss"))
    assert "too much text" in words(visitor.send(typed="x" * 70_000))


def test_an_answers_notes_are_shown_once(world):
    visitor = Visitor(world.table("winter", "spring")[0])
    assert '<p class="note">' in visitor.send(orders="auto off").text
    assert '<p class="note">' not in visitor.get().text
    assert '<details id="guide-cards" open>' in visitor.send(typed="cards").text


def test_a_preview_shows_the_result_and_plays_nothing_until_it_is_committed(actor):
    visitor, before = Visitor(actor), actor.view()
    score, fire = actor.seat()["score"]["fire"], before["fires"][0]
    preview = visitor.send(verb="extinguish", pick=fire, preview="")
    assert f"fire {score} → {score + 1}" in words(preview)
    longer = visitor.send(draft=f"extinguish {fire}", preview="pass")
    assert f"extinguish {fire}; pass" in words(longer)
    assert "it ends your turn" in words(longer)
    assert actor.view() == before
    visitor.send(orders=f"extinguish {fire}")
    assert actor.seat()["score"]["fire"] == score + 1
    assert "The game has moved on" in words(visitor.get(f"?{preview.request.query_string.decode()}"))
    visitor.send(orders="undo")
    assert actor.seat()["score"]["fire"] == score


def test_the_card_picked_for_the_top_is_drawn_first(actor):
    pair = next(move.split()[1:] for move in actor.moves() if move.startswith("attract") and move.count(" ") == 2)
    Visitor(actor).send(verb="attract", pick=pair, first=pair[0])
    assert actor.view()["you"]["top"][:2] == pair


@pytest.mark.parametrize("form", [{"verb": "attract"}, {"verb": "plant", "pick": "sun2"}])
def test_an_unfinished_pick_says_what_is_missing(actor, form):
    answer = Visitor(actor).send(**form)
    assert answer.status_code == 422
    assert re.search(f'<details class="action" id="action-{form["verb"]}"[^>]* open>', answer.text)


def test_a_player_whose_turn_is_to_come_is_offered_plans_that_can_be_stored(world):
    players = world.table("winter", "spring")
    world.to_actions(players)
    visitor = Visitor(players[1])
    plan = re.search(r'value="plan ([^"]+)"', visitor.get().text)[1]
    assert "Forget your plans" in words(visitor.send(orders=f"plan {plan}"))
    assert players[1].view()["you"]["plan"]["action"] == plan


def test_only_a_person_can_be_nudged_and_even_in_a_game_without_deadlines(world):
    first, second = world.table("winter", "spring", "bot", turn_limit="none")
    first.play("draw; stop")
    assert f"You nudged {second.name}." in words(Visitor(first).send(orders="nudge"))
    assert 'value="nudge"' in Visitor(first).get().text
    second.play("draw; stop")
    assert 'value="nudge"' not in Visitor(first).get().text


def test_a_held_request_ends_with_the_new_page_or_else_empty(world, monkeypatch):
    first, second = world.table("winter", "spring")
    visitor = Visitor(first, "watch")
    with ThreadPoolExecutor() as pool:
        held = pool.submit(visitor.get, f"?wait={visitor.version()}")
        wait_until(lambda: world.service.waiting.total)
        second.play("say hello")
        assert "hello" in words(held.result(timeout=10))
    monkeypatch.setattr(table_page, "LONGEST_WAIT_SECONDS", 0)
    assert visitor.get(f"?wait={visitor.version()}").status_code == 204


@pytest.mark.parametrize("kind", ["seat", "watch"])
def test_a_finished_game_is_stepped_through_and_charted_with_each_rounds_closing_scores(world, actor, kind):
    visitor = Visitor(actor, kind)
    assert "Looking back" not in words(visitor.get("?step=1"))
    closing = []

    def note_closing(state):
        if state.stage.name == "ROUND_END":
            closing.append(" ".join("{tree}/{fire}/{flower}".format(**seat.score()) for seat in state.seats))

    first_noted = actor.view()["round"]
    play_until(world, actor.game, note_closing)
    end = visitor.get()
    assert closing
    assert " ".join(f"{number} {scores}" for number, scores in enumerate(closing, first_noted)) in words(end)
    assert end.text.count("<polyline") == 4 * 4  # three charts and the key
    assert "Looking back at round 1." in words(visitor.get("?step=-5"))
    assert re.search(r"Step 1 of \d+ \w+ drew", words(visitor.get("?step=1")))
    assert words(visitor.get("?step=99999")) == words(visitor.get("?step=x")) == words(end)


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.slow
def test_every_kind_of_position_in_a_game_has_a_page_for_each_viewer(world, language):
    players = dealt_table(world, *NAMES)
    visitors = [Visitor(players[0]), Visitor(players[0], "watch")]
    kinds = set()

    def kind_of(state):
        turn, is_bust = state.turn, state.seats[0].solitary >= box.SOLITARY_LIMIT
        return state.stage.name, 0 in state.waiting_for, is_bust, *turn.bonus, bool(turn.steals)

    while players[0].view()["phase"] != "over":
        play_until(world, players[0].game, lambda state: kind_of(state) not in kinds)
        kinds.add(kind_of(world.service.store.tables.load(players[0].game).state))
        assert [visitor.get(f"?lang={language}").status_code for visitor in visitors] == [200, 200]
    assert {"REVEAL", "ROUND_END", "OVER"} <= {kind[0] for kind in kinds}
    assert any(kind[1] and kind[-1] for kind in kinds), "no steal was owed"
