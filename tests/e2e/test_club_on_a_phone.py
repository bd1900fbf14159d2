"""The club's pages in real Chromium at a phone's width."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from livingforest_service.usecases import links, sign_in
from tests.service.busy_club import busy_club
from tests.service.club import finish, people, running, season_of
from tests.support.browser import check_page

pytestmark = pytest.mark.slow
# A link within a sentence is as high as its line.
SMALL_TARGETS = """() => [...document.querySelectorAll("button, .button, .member, .switch a, summary, .check")]
  .filter(each => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
  .map(each => each.outerHTML)"""


def signed_in(world, phone, player, **options):
    page = phone(sign_in.unmailed_link(world.service, world.service.store.users.by_name(player.name)), **options)
    tap(page, "button.primary")
    return page


def tap(page, selector):
    with page.expect_navigation():
        page.locator(selector).first.click()


@pytest.mark.parametrize(("locale", "scheme"), [("en", "light"), ("es", "dark")])
def test_every_page_of_a_busy_club_fits_and_can_be_tapped(world, phone, locale, scheme):
    link, pages = busy_club(world)
    page = phone(link, locale=locale, color_scheme=scheme)
    tap(page, "button.primary")
    for name, url in pages.items():
        assert page.goto(url).ok, name
        page.evaluate("document.querySelectorAll('.sheet details').forEach(each => each.open = true)")
        check_page(page)
        assert page.evaluate(SMALL_TARGETS) == [], name


def test_a_table_and_a_season_are_set_and_joined_without_javascript(world, phone):
    host, guest = (signed_in(world, phone, each, java_script_enabled=False) for each in people(world, 2))
    tap(host, "#club [href='/lobby']")
    tap(host, "button[name=rated]")
    tap(guest, "#club [href='/lobby']")
    tap(guest, "button[name=game]")
    expect(guest.locator("#headline")).to_contain_text("your turn to draw")

    host.goto(f"{world.service.settings.base_url}/seasons/new")
    host.fill("[name=players]", "p1")
    host.select_option("[name=table_size]", "3")
    tap(host, "#new button")
    tap(host, "#new button.primary")
    tap(guest, ".brand")
    tap(guest, "#invitations a")
    tap(guest, "button[value=join]")
    expect(guest.locator("#own")).to_contain_text("Your turn")
    expect(guest.locator("button[value=leave]")).to_be_hidden()
    with guest.expect_download() as download:
        guest.click("#csv")
    assert Path(download.value.path()).read_bytes().startswith(b"\xef\xbb\xbfname,")


def test_a_seasons_game_is_watched_live_by_its_link_until_that_is_revoked(world, phone):
    organiser, *players = people(world, 3)
    season = season_of(organiser, players, games_each=2, options={"rated": True})
    link = links.season_link(world.service, world.service.store.users.by_name("p0"), season[-8:]).url
    page = phone(link)
    tap(page, "#running a")
    finish(world, page.url[-8:], "p2", "p1")
    expect(page.locator("#ending")).to_contain_text("New ratings: p2")
    expect(page.locator("#places")).to_have_text("1. p2 2. p1")
    tap(page, "#to-season")
    tap(page, "#running a")
    organiser.request("DELETE", "/v1/me/links")
    finish(world, running(organiser, season)[0]["id"], "p2", "p1")
    expect(page.locator("h1")).to_contain_text("no longer works")
