"""A tap plays what was under it, and nothing that was typed or picked is lost."""

import pytest
from playwright.sync_api import expect

from tests.service.late_game import arranged, late_table, links_of, to_the_end
from tests.support import wait_until
from tests.support.browser import in_both, press, settle

SAFE_THEN_RISKY = "bee owl fox hare bear boar"


def middle_of(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def said(player):
    return [event["text"] for event in player.events() if event["type"] == "said"]


@pytest.fixture
def finger(phone, engine):
    """Opens a seat, and gives its page and a way to tap a point. Over BiDi, Firefox makes no click of a touch."""

    def open_seat(player):
        page = phone(links_of(player)["seat"], is_time_held=True, has_touch=engine == "chromium")
        settle(page)
        return page, page.touchscreen.tap if engine == "chromium" else page.mouse.click

    return open_seat


@pytest.mark.slow
@in_both
def test_the_draw_buttons_keep_their_places_so_a_second_tap_on_draw_safe_does_not_stop(world, finger):
    player, _ = arranged(world, deck=SAFE_THEN_RISKY, fragments=1)
    page, tap = finger(player)
    buttons = ("#do-draw", "#do-draw-safe", "#do-dismiss", "#do-stop")
    places = [page.locator(button).bounding_box() for button in buttons]
    point = middle_of(page, "#do-draw-safe")
    tap(*point)
    expect(page.locator("#own-line li")).to_have_count(3)
    settle(page)
    tap(*point)
    settle(page)
    assert [page.locator(button).bounding_box() for button in buttons] == places
    assert min(place["height"] for place in places) >= 44
    expect(page.locator("#do-draw-safe")).to_contain_text("the next card has a risk")
    assert (player.seat()["line"], player.view()["your_turn"]) == (["bee", "owl", "fox"], True)


@pytest.mark.slow
@in_both
def test_a_second_tap_on_play_this_steals_nothing_even_a_long_time_later(world, finger):
    player, _ = arranged(world, acts=True, wind=6)
    page, tap = finger(player)
    page.goto(f"{page.url}?try=move 6")
    settle(page)
    box = page.locator("#commit button").bounding_box()
    tap(*middle_of(page, "#commit button"))
    expect(page.locator("#commit")).to_have_count(0)
    settle(page)
    for steal in page.locator("#steals button").all():
        place = steal.bounding_box()
        assert place["y"] + place["height"] <= box["y"]
    tap(box["x"] + 5, box["y"] + 5)
    settle(page)
    assert player.view()["action"]["steals"] == [1]


@pytest.mark.slow
@in_both
def test_a_button_that_has_just_come_under_the_finger_plays_nothing_and_says_so(world, finger):
    player, other = arranged(world, deck=SAFE_THEN_RISKY)
    page, tap = finger(player)
    player.play("draw 3")  # from a mail, say
    other.play("draw; stop")
    expect(page.locator("#own-line li")).to_have_count(3)
    tap(*middle_of(page, "#do-draw"))
    expect(page.locator("#toast")).to_contain_text("That button had just changed")
    assert len(player.seat()["line"]) == 3
    settle(page)
    other.play("say take your time")  # which changes no button, and so holds none back
    expect(page.locator("#unread")).to_be_visible()
    tap(*middle_of(page, "#do-draw"))
    expect(page.locator("#own-line li")).to_have_count(4)


@pytest.mark.slow
@in_both
def test_on_a_slow_network_a_second_tap_plays_nothing_and_says_so(world, network, finger):
    player, _ = arranged(world, deck=SAFE_THEN_RISKY)
    player.play("draw")
    page, tap = finger(player)
    network.slow_down()
    tap(*middle_of(page, "#do-draw"))
    tap(*middle_of(page, "#do-stop"))
    expect(page.locator("#toast")).to_contain_text("Your last tap is still on its way")
    expect(page.locator("#sending")).to_be_in_viewport()
    expect(page.locator("#sending")).to_be_visible()
    network.mend()
    expect(page.locator("#own-line li")).to_have_count(2)
    assert (len(network.posts), player.view()["your_turn"]) == (1, True)


def test_a_double_tap_plays_once_and_says_so(world, finger):
    player, _ = arranged(world, deck=SAFE_THEN_RISKY)
    page, _ = finger(player)
    page.dblclick("#do-draw")
    expect(page.locator("#toast")).to_contain_text("That was a double tap")
    settle(page)
    assert player.seat()["line"] == ["bee"]


@pytest.mark.slow
@in_both
def test_a_preview_outlasts_chat_and_a_change_of_language_and_back_leads_to_its_picks(world, phone):
    player, _ = arranged(world, acts=True, wind=2)
    page = phone(links_of(player)["seat"])
    press(page, "#action-move summary")
    page.check("#move-1")
    press(page, "#pick-move [name=preview]")
    expect(page.locator("#draft")).to_contain_text("move 1")
    page.go_back()
    expect(page.locator("#move-1")).to_be_visible()
    expect(page.locator("#move-1")).to_be_checked()
    press(page, "#pick-move [name=preview]")

    page.click("#tab-talk")
    page.fill("#said", "watch this")
    press(page, "#say button")
    expect(page.locator("#chat")).to_contain_text("watch this")
    page.fill("#said", "half a thou")
    page.click("a[hreflang=es]")
    expect(page.locator("#tab-turn")).to_have_text("Previa")
    expect(page.locator("#said")).to_have_value("half a thou")
    page.click("#tab-turn")
    press(page, "#commit button")
    assert player.events()[-1]["type"] in ("moved", "gained_fragments")


@pytest.mark.parametrize("has_script", [True, False])
@pytest.mark.slow
def test_typed_orders_are_still_there_after_their_preview(world, phone, has_script):
    player, _ = arranged(world, acts=True, wind=2)
    page = phone(links_of(player)["seat"], java_script_enabled=has_script)
    page.click("#tab-more")
    page.click("#typing summary")
    page.fill("#typed", "move 1 or fragment")
    page.click("#type [name=preview]")
    expect(page.locator("#draft")).to_be_in_viewport()
    page.click("#tab-more")
    expect(page.locator("#typed")).to_be_visible()
    expect(page.locator("#typed")).to_have_value("move 1 or fragment")


@pytest.mark.slow
@in_both
def test_what_is_typed_while_a_line_of_chat_is_on_its_way_stays_and_a_lost_answer_posts_once(world, network, phone):
    player, _ = arranged(world)
    page = phone(links_of(player)["seat"])
    page.click("#tab-talk")
    network.slow_down()
    network.lose_an_answer()
    page.fill("#said", "good luck")
    page.keyboard.press("Enter")
    wait_until(lambda: network.posts)
    expect(page.locator("#unsent")).to_have_text("good luck")
    page.keyboard.type("good luck and")
    network.mend()
    expect(page.locator("#offline")).to_contain_text("will count only once")
    page.keyboard.type(" have fun")
    page.click("#chat-title")  # any tap tries again at once
    expect(page.locator("#chat")).to_contain_text("good luck")
    expect(page.locator("#said")).to_have_value("good luck and have fun")
    expect(page.locator("#unsent")).to_be_empty()
    assert (said(player), len(network.posts)) == (["good luck"], 2)


@pytest.mark.slow
def test_a_line_of_chat_whose_answer_was_lost_posts_once_across_a_reload(world, network, phone):
    player, _ = arranged(world)
    page = phone(links_of(player)["seat"] + "#talk")
    network.lose_an_answer()
    page.fill("#said", "hello")
    page.keyboard.press("Enter")
    expect(page.locator("#offline")).to_be_visible()
    page.reload()
    wait_until(lambda: len(network.posts) > 1)
    settle(page)
    assert (said(player), page.input_value("#said"), page.inner_text("#unsent")) == (["hello"], "", "")


def test_a_line_of_chat_that_is_refused_comes_back_to_its_box(world, phone):
    player, _ = arranged(world)
    page = phone(links_of(player)["seat"] + "#talk")
    page.evaluate("document.querySelector('#say [name=csrf]').value = 'old'")
    page.fill("#said", "hello")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("That form did not come from")
    expect(page.locator("#said")).to_have_value("hello")


@pytest.mark.slow
def test_buttons_that_an_answer_brings_under_the_finger_from_another_part_wait_too(world, finger):
    player, _ = arranged(world)
    page, tap = finger(player)
    page.click("#tab-more")
    page.click("#typing summary")
    page.fill("#typed", "plan fragment")
    page.click("#type [name=play]")
    expect(page.locator("#messages")).to_contain_text("Stored for your next actions")
    tap(*middle_of(page, "#do-draw"))
    expect(page.locator("#toast")).to_contain_text("That button had just changed")


@in_both
@pytest.mark.slow
def test_new_chat_shows_a_mark_until_it_is_read(world, phone):
    player, other = arranged(world)
    page = phone(links_of(player)["seat"])
    expect(page.locator("#unread")).to_be_hidden()
    other.play("say hello")
    expect(page.locator("#unread")).to_be_in_viewport()
    page.click("#tab-talk")
    expect(page.locator("#chat p")).to_be_in_viewport()
    expect(page.locator("#unread")).to_be_hidden()
    page.goto(page.url.partition("#")[0])
    expect(page.locator("#unread")).to_be_hidden()


@in_both
@pytest.mark.slow
def test_each_part_is_one_tap_away_and_has_the_screen_to_itself(world, phone):
    player, _ = arranged(world)
    page = phone(links_of(player)["seat"])
    taps = {f"#tab-{part}": part for part in ("circle", "reserve", "seats", "talk", "history", "more", "turn")}
    for link, part in (taps | {"#scores a >> nth=1": "seats", "#to-rules": "guides"}).items():
        page.click(link)
        expect(page.locator(".part:visible")).to_have_id(part)


@pytest.mark.slow
def test_a_button_that_comes_where_another_was_tapped_waits_longer_than_the_rest(world, finger):
    player, _ = arranged(world, acts=True)
    page, tap = finger(player)
    tap(*middle_of(page, "#do-pass"))
    expect(page.locator("#commit")).to_be_visible()
    page.evaluate("document.getAnimations().forEach(each => each.currentTime = 1000)")
    assert [
        page.locator(each).evaluate("it => it.getAnimations().length") for each in ("#start-again", "#commit button")
    ] == [0, 1]


def test_the_rules_are_one_tap_away_and_a_tap_explains_a_symbol(world, finger):
    player, _ = arranged(world, deck="owl bee")
    player.play("draw")
    page, tap = finger(player)
    for piece, meaning in (("#own-line li", "A solitary card."), ("#own-totals li >> nth=1", "Water puts out Fires")):
        tap(*middle_of(page, piece))
        expect(page.locator("#toast")).to_contain_text(meaning)
    tap(*middle_of(page, "#to-rules"))
    expect(page.get_by_text("The aim")).to_be_in_viewport()


@pytest.mark.slow
@in_both
def test_in_the_replay_the_buttons_and_the_board_are_in_sight_and_every_tap_takes_a_step(world, network, finger):
    player, *_ = late_table(world)
    to_the_end(world, player.game)
    page, tap = finger(player)
    press(page, "#step-first")
    network.slow_down()
    for _ in range(5):
        tap(*middle_of(page, "#step-after"))
    network.mend()
    expect(page.locator("#latest")).to_contain_text("Step 5 of")
    for part in ("#steps", "#replayed .circle", "#replayed .cell >> nth=-1", "#scores"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
