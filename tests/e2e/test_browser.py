"""The pages in real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect

from livingforest_service import tokens
from tests.service.late_game import dealt_table, late_table, links_of, play_until, to_the_end
from tests.service.world import World, seeded_secrets
from tests.support.browser import NO_CHROMIUM, PHONE, check_page, chromium, need, serving

PHONE_HEIGHT = 640
# What a player who likes trees would click next, in order of preference.
NEXT_CONTROL = """() => ["#do-draw-safe", "#do-stop", "[id^=do-steal]", "#commit button", "#action-plant",
    "#action-extinguish", "#action-move", "#action-attract", "#action-fragment", "#do-pass"
].find(selector => document.querySelector(selector))"""


@pytest.fixture(scope="module")
def browser():
    need(shutil.which("chromium"), NO_CHROMIUM)
    with chromium() as browser:
        yield browser


@pytest.fixture
def world(redis_url, mailbox, monkeypatch):
    monkeypatch.setattr(tokens, "secrets", seeded_secrets())
    with serving(World(redis_url, mailbox)) as world:
        yield world


@pytest.fixture
def phone(browser, world):
    """Opens pages, none of which may break its policy, throw, ask another host or send a Referer."""
    pages, faults = [], []

    def check(request):
        if not request.url.startswith(world.service.settings.base_url) or request.headers.get("referer"):
            faults.append(request.url)

    def open_page(url, **options):
        page = browser.new_page(viewport={"width": PHONE, "height": PHONE_HEIGHT}, **options)
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", check)
        pages.append(page)
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


def settle(page):
    page.wait_for_selector("#table:not([aria-busy])", state="attached")


def take_turn(page, button="play"):
    """Click until the page asks for nothing more. Returns the controls used."""
    used = []
    while control := page.evaluate(NEXT_CONTROL):
        used.append(control)
        if control.startswith("#action"):
            if page.get_attribute(control, "open") is None:
                page.click(f"{control} summary")
            if control == "#action-plant":
                new = page.locator(f"{control} .pick:has(.note:text-is('new'))")
                (new if new.count() else page.locator(f"{control} .cards .pick")).last.click()
                page.locator(f"{control} .cell.pick").last.click()
            elif control in ("#action-move", "#action-attract"):
                page.locator(f"{control} .pick").first.click()
            control = f"{control} [name={button}]"
        page.locator(control).last.click()
        settle(page)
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
def test_a_whole_game_is_played_by_clicking_and_then_stepped_through(world, phone):
    (player,) = dealt_table(world, "winter", "bot:greedy")
    page, used = phone(links_of(player)["seat"]), set()
    while catch_up(page, player):
        used.update(take_turn(page))
    assert {"#do-draw-safe", "#do-stop", "#action-plant", "#action-extinguish", "#action-move"} <= used
    expect(page.locator("h1")).to_contain_text("Game over")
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
            page.reload()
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
                page.keyboard.press(key)
                return settle(page)
        raise AssertionError(f"Tab never reaches {selector}")

    page.fill("#said", "half a thou")
    page.focus("#decision")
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


def test_a_move_whose_answer_is_lost_plays_once_when_it_is_sent_again(world, phone):
    first, _ = world.table("winter", "spring")
    page = phone(links_of(first)["seat"])

    def lose_answer(route):
        if route.request.method == "POST":
            route.fetch()
        route.abort()

    page.route("**/games/**", lose_answer)
    page.click("#do-draw")
    expect(page.locator("#offline")).to_be_visible()
    settle(page)
    page.unroute("**/games/**")
    page.click("#do-draw")
    expect(page.locator("#own-line li")).to_have_count(1)
    assert len(first.seat()["line"]) == 1


@pytest.mark.parametrize(("scheme", "language"), [("light", "en"), ("dark", "es")])
@pytest.mark.slow
def test_pages_fit_a_phone_and_axe_finds_nothing_serious(world, phone, scheme, language):
    actor, *_ = late_table(world)
    actor.patch(name="W" * 40)
    actor.play("say " + "w" * 200)
    page = phone(f"{world.service.settings.base_url}/?lang={language}", color_scheme=scheme)

    def check(part="html"):
        page.evaluate("document.querySelectorAll('#decision details').forEach(d => { d.name = ''; d.open = true })")
        check_page(page, part)

    check()
    page.goto(links_of(actor)["seat"])
    seat = page.url
    check()
    page.goto(f"{seat}?try=extinguish max; pass")
    check("#decision")
    actor.play("pass; ahead draw")
    page.goto(seat)
    check("#ahead")
    play_until(world, actor.game, lambda state: state.phase == "draw")
    page.goto(seat)
    check("#decision")
    to_the_end(world, actor.game)
    page.goto(f"{links_of(actor)['watch']}?step=9")
    check("#decision")
    page.goto(f"{world.service.settings.base_url}/seat/wrong")
    check()
