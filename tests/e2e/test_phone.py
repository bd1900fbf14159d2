"""Someone with only a phone, in real Chromium."""

import pytest
from playwright.sync_api import expect

from livingforest_service.model.limits import DAY
from tests.service.late_game import links_of
from tests.service.people import Correspondent, Phone, link_in
from tests.support.browser import PHONE, check_page, is_too_wide, settle
from tests.support.sweeps import sweep

MOST_TAPS, MOST_FIELDS = 6, 3


def sign_up(world, page, name, before_each=lambda: None):
    code = Phone(world, "ana").code
    for field, text in (("email", lambda: "ana@example.org"), ("code", code), ("name", lambda: name)):
        page.fill(f"input[name={field}]", text())
        before_each()
        with page.expect_navigation():
            page.click("button.primary")


@pytest.mark.parametrize(
    ("locale", "labels", "has_script"),
    sweep(
        [
            ("en-GB", ("Mail me a code", "Sign in", "Go on", "Play a bot", "Draw"), True),
            ("en-GB", ("Mail me a code", "Sign in", "Go on", "Play a bot", "Draw"), False),
            ("es-MX", ("Enviarme un código", "Iniciar sesión", "Continuar", "Jugar contra un bot", "Robar"), True),
        ],
        lambda locale, *_: locale == "es-MX",
    ),
)
def test_a_first_move_is_six_taps_and_three_fields_from_the_front_page(world, phone, locale, labels, has_script):
    page = phone(
        world.service.settings.base_url,
        locale=locale,
        timezone_id="America/Mexico_City",
        has_touch=True,
        java_script_enabled=has_script,
    )
    answers = {"email": lambda: "ana@example.org", "code": Phone(world, "ana").code, "name": lambda: "Ana"}
    taps = fields = 0
    for label in labels:
        for field in page.locator("input:visible:required:not(#said)").all():
            expect(field).to_be_in_viewport(ratio=1)
            if not field.evaluate("field => field == document.activeElement"):
                field.tap()
                taps += 1
            page.keyboard.type(answers[field.get_attribute("name")]())
            fields += 1
        button = page.locator(f"button:has(b:text-is('{label}'))")
        expect(button).to_be_in_viewport(ratio=1)
        assert not is_too_wide(page)
        button.tap()
        if label != labels[-1]:
            expect(button).to_have_count(0)
            page.wait_for_load_state()
        taps += 1
    expect(page.locator("#own-line li")).to_have_count(1)
    assert (taps <= MOST_TAPS, fields <= MOST_FIELDS) == (True, True), (taps, fields)
    user = world.service.store.users.by_name("Ana")
    assert (user.speaks, user.time_zone) == (locale[:2], "America/Mexico_City" if has_script else "UTC")


@pytest.mark.slow
def test_the_browser_offers_its_time_zone_and_a_script_follows_an_order_off_the_table(world, phone):
    world.player("ana")
    page = phone(world.service.settings.base_url, timezone_id="Asia/Tokyo")
    page.fill("[name=email]", "ana@example.org")
    page.click("button.primary")
    page.fill("[autocomplete=one-time-code]", Phone(world, "ana").code())
    page.click("button.primary")
    page.click("#to-account")
    page.click("#profile summary")
    page.click("#own-zone")
    expect(page.locator("#profile .note")).to_have_text("Saved.")
    assert world.service.store.users.by_name("ana").time_zone == "Asia/Tokyo"

    page.goto(
        world.player("spring").post("/v1/games", open_seats=2, options={"on_decline": "reopen"}).json["invite_url"]
    )
    page.click("button.primary")
    page.click("#leave summary")
    page.click("#do-decline")
    expect(page.locator("h1")).to_have_text("Hello, ana")


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "locale"), [("light", "en"), ("dark", "es")])
def test_the_pages_around_a_game_fit_a_phone_and_axe_finds_nothing_serious(world, phone, scheme, locale):
    world.configure(FOREST_INBOUND_PORT=2525)
    base, host, long = world.service.settings.base_url, world.player("winter"), "W" * 40
    page = phone(base, color_scheme=scheme, locale=locale)

    def check(url=None):
        if url:
            page.goto(url)
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        check_page(page)

    host.patch(name="M" * 40)
    invite = host.post("/v1/games", players=["x" * 60 + "@example.org"], open_seats=1, title=long * 2).json[
        "invite_url"
    ]
    check(invite)
    page.goto(base)
    sign_up(world, page, long, check)
    check(invite)
    host.game = host.post("/v1/games", players=["ana@example.org"], title=long * 2).json["id"]
    check(f"{base}/games/{host.game}")
    check(f"{base}/new")
    page.fill("[name=player]", "y" * 60 + "@example.org")
    page.select_option("[name=open_seats]", "1")
    page.click("button.primary")
    settle(page)
    check()
    check(base)
    check(f"{base}/account")
    page.click("[value=token]")
    check()

    world.work()
    Correspondent(world, "other").reply("join", mail := world.mailbox.to("ana@example.org")[-1])
    check(link_in(world.mailbox.to("ana@example.org")[-1], "address"))
    page.click("button")
    check()
    check(link_in(mail, "unsubscribe"))
    check(link_in(world.mailbox.to("ana@example.org")[0], "sign-in"))
    old = links_of(host)["seat"]
    world.time += 15 * DAY
    check(old)


@pytest.mark.slow
def test_the_api_documentation_fits_a_phone(world, browsers):
    with browsers("chromium").new_context(viewport={"width": PHONE, "height": 640}, is_mobile=True) as context:
        page = context.new_page()
        page.goto(f"{world.service.settings.base_url}/docs")
        expect(page.locator(".info")).to_contain_text("POST /v1/tokens")
        page.click("#operations-Games-create_game .opblock-summary-control")
        expect(page.locator("textarea")).to_contain_text('"turn_limit": "3d"')
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE
