"""Whole turns and games in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.service.late_game import dealt_table, late_table, links_of, play_until, to_the_end
from tests.support.browser import check_page, press, settle

# What a player who likes trees would click next, in order of preference.
NEXT_CONTROL = """() => ["#do-draw-safe:enabled", "#do-stop:enabled", "[id^=do-steal]:enabled", "#commit button",
    "#action-plant", "#action-extinguish", "#action-move", "#action-attract", "#action-fragment", "#do-skip", "#do-pass"
].find(selector => document.querySelector(selector))"""
# Whatever is not wholly on the screen, is cut short, or is too small for a finger.
OUT_OF_REACH = """() => {
  const overflows = (each) => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1;
  const box = (each) => each.getBoundingClientRect();
  const buttons = [...document.querySelectorAll("#decision :is(button, .button, summary), #asides button, #tabs a")];
  const faults = buttons.filter((each) => each.checkVisibility() && (box(each).height < 44 || overflows(each)));
  const news = document.querySelector("#news li");
  if (news && box(news).top + 17 > box(document.getElementById("above")).bottom) faults.push(news);
  faults.push(...[document.getElementById("turn"), document.documentElement].filter(overflows));
  return faults.map((each) => each.innerText.slice(0, 400));
}"""


def take_turn(page, button="play", at_each=lambda: None):
    """Click until the page asks for nothing more. Returns the controls used."""
    used = []
    while control := page.evaluate(NEXT_CONTROL):
        used.append(control.removesuffix(":enabled"))
        at_each()
        if control.startswith("#action"):
            if page.get_attribute(control, "open") is None:
                press(page, f"{control} summary")
            if control == "#action-plant":
                new = page.locator(f"{control} .pick:has(.note:text-matches('^(new|nuevo)$'))")
                (new if new.count() else page.locator(f"{control} .cards .pick")).last.click()
                page.locator(f"{control} .cell.pick").last.click()
            elif control in ("#action-move", "#action-attract"):
                page.locator(f"{control} .pick:has(:enabled)").first.click()
            control = f"{control} [name={button}]"
        press(page, f"{control} >> nth=-1")
        assert not page.locator("#messages .alert").count(), page.inner_text("#messages")
    return used


def catch_up(page, player):
    """Wait for the page to learn by itself that it is this player's turn, or that the game is over."""
    while not (view := player.view())["your_turn"] and view["phase"] != "over":
        player.world.work("resolve", "bots")
    shown = f"#table:has([name=position][value='{view['you']['position']}']) .yours" if view["your_turn"] else "#steps"
    page.wait_for_selector(shown, state="attached")
    return view["your_turn"]


@pytest.mark.slow
@pytest.mark.parametrize(("engine", "language"), [("chromium", "es"), ("firefox", "en")])
def test_a_whole_game_is_played_with_each_turn_on_one_screen_and_then_stepped_through(world, phone, language):
    (player,) = dealt_table(world, "winter", "bot:greedy", "bot:greedy", "bot:greedy")
    page, used = phone(f"{links_of(player)['seat']}?lang={language}"), set()

    def check_the_screen():
        assert page.evaluate(OUT_OF_REACH) == []

    while catch_up(page, player):
        used.update(take_turn(page, at_each=check_the_screen))
    assert {"#do-draw-safe", "#do-stop", "#action-plant", "#action-extinguish", "#action-move"} <= used
    expect(page.locator("#ending")).to_be_in_viewport(ratio=1)
    page.goto(page.url.partition("?")[0].partition("#")[0] + "?lang=en")
    page.click("#step-first")
    expect(page.locator("h1")).to_have_text("Looking back at round 1.")
    page.click("#step-round-after")
    expect(page.locator("h1")).to_have_text("Looking back at round 2.")


@pytest.mark.slow
def test_a_round_is_played_with_javascript_off(world, phone):
    (player,) = dealt_table(world, "winter", "bot:greedy")
    page, used = phone(links_of(player)["seat"], java_script_enabled=False), []
    while (view := player.view())["round"] == 1:
        if view["your_turn"]:
            page.goto(page.url.partition("#")[0])
            used += take_turn(page, "preview")
        world.work("resolve", "bots")
    assert {"#do-stop", "#commit button"} <= set(used)
    assert any(event["type"] == "planted" and event["seat"] == view["you"]["seat"] for event in player.events())


def test_a_link_clicked_on_another_site_opens_the_seat_and_a_double_click_draws_once(world, phone):
    first, _ = world.table("winter", "spring")
    page = phone("about:blank")
    page.set_content(f'<a href="{links_of(first)["seat"]}">Play</a>')
    page.click("a")
    expect(page.locator("#do-draw")).to_be_in_viewport(ratio=1)
    assert "/seat/" not in page.url
    settle(page)
    page.hover("#do-draw")
    for count in (1, 2):  # with the first click answered before the second
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        settle(page)
    assert len(first.seat()["line"]) == 1


@pytest.mark.slow
def test_a_turn_is_played_by_keyboard_and_a_live_update_keeps_what_is_picked_and_typed(world, phone):
    actor, other, *_ = late_table(world)
    page = phone(links_of(actor)["seat"])
    expect(page.locator("#action-move")).to_be_in_viewport(ratio=1)

    def tab_to(selector, key):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                settle(page)
                page.keyboard.press(key)
                return settle(page)
        raise AssertionError(f"Tab never reaches {selector}")

    page.click("#tab-talk")
    page.fill("#said", "half a thou")
    page.click("#tab-turn")
    tab_to("#action-attract summary", "Enter")
    tab_to("#pick-attract [name=pick]", "Space")
    card = page.input_value(":focus")
    other.play("say hurry up")
    expect(page.locator("#chat")).to_contain_text("hurry up")
    expect(page.locator(f"#attract-{card}:checked")).to_be_focused()
    tab_to("#pick-attract [name=preview]", "Enter")
    tab_to("#commit button", "Enter")
    assert actor.view()["you"]["top"][0] == card
    expect(page.locator("#said")).to_have_value("half a thou")


@pytest.mark.parametrize(("scheme", "language"), [("light", "en"), ("dark", "es")])
@pytest.mark.slow
def test_pages_fit_a_phone_and_axe_finds_nothing_serious(world, phone, scheme, language):
    actor, *_ = late_table(world)
    actor.patch(name="W" * 40)
    actor.play("say " + "w" * 200)
    page = phone(f"{world.service.settings.base_url}/?lang={language}", color_scheme=scheme)

    def check(*parts):
        for part in parts or ("turn",):
            page.evaluate("part => location.hash = part", part)
            page.evaluate("document.querySelectorAll('details:not(.action)').forEach(each => each.open = true)")
            settle(page)
            check_page(page)

    check_page(page)
    page.goto(links_of(actor)["seat"])
    seat = page.url
    check("circle", "reserve", "seats", "talk", "history", "more", "guides", "turn")
    for verb in ("attract", "extinguish", "plant", "move"):
        press(page, f"#action-{verb} summary")
        check_page(page, "#turn")
        press(page, f"#action-{verb} summary")
    page.goto(f"{seat}?try=extinguish max; pass")
    check()
    actor.play("pass; ahead draw")
    page.goto(seat)
    check()
    play_until(world, actor.game, lambda state: state.phase == "draw")
    page.goto(seat)
    check()
    to_the_end(world, actor.game)
    page.goto(seat)
    check()
    page.goto(f"{links_of(actor)['watch']}?step=9")
    check()
    page.goto(f"{world.service.settings.base_url}/seat/wrong")
    check_page(page)
