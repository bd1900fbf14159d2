"""The review and the hint in a real browser, 360 pixels wide."""

import re

import pytest
from playwright.sync_api import expect

from tests.service.late_game import NAMES, dealt_table, late_table, links_of, to_the_end
from tests.service.reviewed_games import decisions_of, first_with, judge_as, make_review, record_of, reviewed_with
from tests.service.world import text_of
from tests.support.browser import check_page, is_too_wide, press, settle

pytestmark = pytest.mark.slow
THUMB = 44


def finished(world):
    player, _ = dealt_table(world, "winter", "spring")
    to_the_end(world, player.game)
    return player


def one_of_each_kind(player):
    latest_first = decisions_of(record_of(player))[::-1]
    found = {each.after: each for each in (first_with(verb, latest_first) for verb in ("stop", "plant", "move"))}
    return sorted(found.values())


def test_without_javascript_the_mails_link_lands_on_the_chart_and_each_pin_opens_its_better_move(world, phone):
    player = finished(world)
    mistakes = one_of_each_kind(player)
    reviewed_with(player, mistakes)
    world.work()
    link = re.search(r"The full review.*?(http\S+)", text_of(player.mails[-1]), re.DOTALL)[1]
    page = phone(link, java_script_enabled=False, has_touch=True)
    expect(page.locator("#chances")).to_be_in_viewport(ratio=1)
    for place, mistake in enumerate(mistakes):
        page.locator(".pin").nth(place).tap()
        expect(page.locator("#better")).to_have_text(mistake.better)
        for part in ("#verdict", "#on-table :is(.marked, .ring, .risk) >> nth=0"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        page.tap("#tab-review")
        expect(page.locator(".pin").nth(place)).to_have_attribute("aria-current", "true")


def test_the_review_takes_the_place_of_its_progress_by_itself(world, phone):
    player = finished(world)
    judge_as(player, one_of_each_kind(player), left=1)
    page = phone(links_of(player)["seat"])
    press(page, "#to-review")
    expect(page.locator("#reviewed")).to_be_in_viewport(ratio=1)
    check_page(page, "#review")
    make_review(player)
    expect(page.locator("#chances")).to_be_in_viewport(ratio=1)
    page.locator(".pin").first.focus()
    page.keyboard.press("Enter")
    expect(page.locator("#step-on b")).to_contain_text("1/")
    page.click("#mistake-after")
    expect(page.locator("#step-on b")).to_contain_text("2/")


@pytest.mark.parametrize(("scheme", "language"), [("light", "en"), ("dark", "es")])
def test_a_review_of_four_fits_with_a_thumbs_room_for_each_pin_and_axe_finds_nothing_serious(
    world, phone, scheme, language
):
    player, *_ = dealt_table(world, *NAMES)
    player.patch(name="W" * 40)
    to_the_end(world, player.game)
    kinds = one_of_each_kind(player)
    reviewed_with(player, [*kinds, *decisions_of(record_of(player))[: 12 - len(kinds)]])
    page = phone(f"{links_of(player)['seat']}?lang={language}#review", color_scheme=scheme)
    seat = page.url.partition("?")[0].partition("#")[0]
    boxes = [pin.bounding_box() for pin in page.locator(".pin").all()]
    assert [min(box["width"], box["height"]) >= THUMB for box in boxes] == [True] * 12
    page.click("#chance-figures summary")
    check_page(page, "#review")
    assert page.evaluate("review.scrollWidth <= review.clientWidth")
    for mistake in kinds:
        page.goto(f"{seat}?after={mistake.after}")
        settle(page)
        for part in ("#verdict", "#steps"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        check_page(page)


def test_a_hints_button_takes_no_tap_as_it_arrives_and_then_plays_the_turn(world, phone):
    actor, *_ = late_table(world)
    page = phone(links_of(actor)["seat"], is_time_held=True)
    settle(page)
    page.click("#do-hint")
    expect(page.locator("#play-hint")).to_be_in_viewport(ratio=1)
    page.click("#play-hint", force=True)
    expect(page.locator("#toast")).to_contain_text("the tap played nothing")
    assert (actor.view()["your_turn"], is_too_wide(page)) == (True, False)
    settle(page)
    check_page(page, "#turn")
    press(page, "#play-hint")
    expect(page.locator("#play-hint")).to_have_count(0)
    assert not actor.view()["your_turn"]
