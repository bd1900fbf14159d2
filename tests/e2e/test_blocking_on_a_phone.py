"""Blocking from a table's chat and unblocking on the account page, in real Chromium at a phone's width."""

import pytest
from playwright.sync_api import expect

from livingforest_service.usecases import sign_in
from tests.support.browser import is_too_wide, press

LONG_NAME = "W" * 40


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["en", "es"])
def test_a_player_is_blocked_from_the_chat_and_unblocked_on_the_account_page(world, phone, locale):
    me, pest = world.table("winter", "spring")
    pest.patch(name=LONG_NAME)
    pest.play("say: rude")
    user = world.service.store.users.by_name(me.name)
    page = phone(sign_in.unmailed_link(world.service, user, f"/games/{me.game}"), locale=locale)
    with page.expect_navigation():
        page.click("button.primary")
    press(page, "#tab-talk")
    expect(page.locator("#chat")).to_contain_text("rude")
    expect(page.locator("#blocking summary")).to_be_in_viewport(ratio=1)
    press(page, "#blocking summary")
    assert not is_too_wide(page)
    press(page, "button[name=block]")
    expect(page.locator("#chat")).not_to_contain_text("rude")
    assert me.get("/v1/me").json["blocked"] == [LONG_NAME]

    page.goto(f"{world.service.settings.base_url}/account?open=blocked#blocked")
    assert not is_too_wide(page)
    with page.expect_navigation():
        page.click("button[value=unblock]")
    assert me.get("/v1/me").json["blocked"] == []
