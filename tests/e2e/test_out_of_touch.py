"""The page says when it may be out of date, and catches up by itself."""

import pytest
from playwright.sync_api import expect

from livingforest_service.web import table_page
from tests.service.late_game import arranged, links_of, to_the_end
from tests.support import wait_until
from tests.support.browser import in_both, press, settle


@pytest.mark.slow
@in_both
def test_a_service_that_is_down_is_said_to_be_and_a_move_tapped_meanwhile_plays_once(world, network, phone):
    player, _ = arranged(world)
    page = phone(links_of(player)["seat"])
    settle(page)
    network.go_down()
    expect(page.locator("#offline")).to_contain_text("this table may be out of date")
    expect(page.locator("#offline")).to_be_in_viewport()
    page.click("#do-draw")
    expect(page.locator("#offline")).to_contain_text("is being sent again")
    network.mend()
    network.lose_an_answer()
    while len(network.posts) < 2 or network.posts[-2:] != [303, 303]:
        page.click("#headline")  # any tap tries again at once
    expect(page.locator("#own-line li")).to_have_count(1)
    expect(page.locator("#offline")).to_be_hidden()
    assert len(player.seat()["line"]) == 1


@pytest.mark.slow
def test_a_request_that_hangs_is_given_up_and_sent_again(world, network, phone):
    player, _ = arranged(world)
    page = phone("about:blank")
    page.clock.install()
    page.goto(links_of(player)["seat"])
    settle(page)
    network.slow_down()
    page.click("#do-draw")
    wait_until(lambda: network.posts)
    page.clock.fast_forward(10_000)
    expect(page.locator("#offline")).to_contain_text("The service has not answered")
    network.mend()
    page.clock.fast_forward(3000)
    expect(page.locator("#own-line li")).to_have_count(1)
    assert (len(player.seat()["line"]), len(network.posts)) == (1, 2)


@pytest.mark.slow
def test_chat_still_arrives_when_the_game_is_over(world, phone):
    player, other = arranged(world)
    page = phone(links_of(player)["seat"])
    to_the_end(world, player.game)
    expect(page.locator("#ending")).to_be_in_viewport()
    other.play("say well played")
    expect(page.locator("#unread")).to_be_visible()
    expect(page.locator("#chat")).to_contain_text("well played")


@pytest.mark.slow
def test_a_revoked_page_shows_nothing_more_and_says_how_to_get_back_in(world, phone, monkeypatch):
    player, other = arranged(world)
    page, shown, show = phone(links_of(player)["seat"]), [], table_page.show
    monkeypatch.setattr(table_page, "show", lambda *call: shown.append(call) or show(*call))
    wait_until(lambda: world.service.waiting.total)
    assert player.request("DELETE", "/v1/me/links").status_code < 300
    other.play("say a secret")
    expect(page.get_by_role("button", name="fresh link")).to_be_visible()
    assert shown == []


@pytest.mark.slow
def test_without_javascript_a_round_that_is_resolving_has_a_way_on(world, phone):
    player, other = arranged(world)
    other.play("draw; stop")
    player.play("draw")
    page = phone(links_of(player)["seat"], java_script_enabled=False)
    press(page, "#do-stop")
    expect(page.locator("h1")).to_contain_text("resolving")
    world.work("resolve")
    page.click("#look-again")
    expect(page.locator("h1")).to_contain_text("your turn to act")


@pytest.mark.slow
def test_a_service_that_holds_no_request_is_asked_once_a_second(world, phone):
    player, _ = arranged(world)
    world.service.store.wakeups.release_all()
    page, asked = phone("about:blank"), []
    page.clock.install(time=0)
    page.clock.pause_at(10)
    page.on("response", lambda answer: "wait=" in answer.url and asked.append(answer.status))
    with page.expect_response("**/*wait=*"):
        page.goto(links_of(player)["seat"])
    for part in ("circle", "reserve", "turn"):  # time enough for many more
        page.click(f"#tab-{part}")
    assert asked == [204]
    with page.expect_response("**/*wait=*"):
        page.clock.run_for(1000)
