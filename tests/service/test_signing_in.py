"""Signing in with a browser."""

import logging
import re

import pytest

from livingforest_service.model.limits import DAY
from livingforest_service.usecases import sign_in
from tests.service.people import Phone, link_in, said_in
from tests.service.world import Player, refusal


def test_a_newcomer_is_asked_for_a_name_and_none_is_made_from_their_address(world):
    phone = Phone(world, "ana.lopez").sign_in()
    assert (phone.path, world.service.store.users.by_email(phone.email).name) == ("/name", None)
    assert phone.open("/account").path == "/name"
    world.player("Ana")
    assert "is taken" in phone.tap("Go on", name="ana").text
    assert 'value="ana"' in phone.page.text
    assert phone.tap("Go on", name="Anita").path == "/account"


def test_a_scanner_cannot_use_the_link_up_and_its_reader_can_once(world):
    world.player("winter")
    asking = Phone(world, "winter").open("/").tap("Mail me a code", email="winter@example.org")
    link, scanner = link_in(asking.last_mail(), "sign-in"), Phone(world, "scanner")
    for _ in range(6):
        scanner.open(link)
    assert scanner.cookies.post(scanner.path).status_code == 403
    assert "Hello, winter" in Phone(world, "winter").open(link).tap("Sign in").text
    late = Phone(world, "winter").open(link)
    assert "has been used" in late.text
    assert "Hello, winter" in late.tap("Mail me a code").tap("Sign in", code=late.code()).text


def test_a_link_ends_with_its_code_but_not_with_a_strangers_guesses(world):
    phone = Phone(world, "winter").open("/").tap("Mail me a code", email="winter@example.org")
    link, code = link_in(phone.last_mail(), "sign-in"), phone.code()
    for _ in range(5):
        assert "wrong, used or expired" in phone.tap("Sign in", code="00000000").text
    assert phone.tap("Sign in", code=code).status == 400
    assert phone.open(link).status == 200
    world.time += 15 * 60
    assert phone.open(link).status == 404


def test_the_code_can_be_typed_after_leaving_the_page_or_in_another_browser(world):
    phone = Phone(world, "winter").open("/").tap("Mail me a code", email="winter@example.org")
    assert phone.open("/").tap("Type your code").path == "/sign-in/code"
    other = Phone(world, "winter").open("/sign-in").tap("I have a code")
    assert other.tap("Sign in", email=phone.email, code=phone.code()).path == "/name"


def test_a_browser_stays_signed_in_and_is_listed_and_revoked_with_the_tokens(world):
    winter = world.player("winter")
    phone = Phone(world, "winter").sign_in()
    cookie = phone.cookies.get_cookie("session-8000")
    assert (cookie.http_only, cookie.same_site, cookie.max_age) == (True, "Lax", 180 * DAY)
    world.time += 170 * DAY
    assert "Hello, winter" in phone.open("/").text
    assert refusal(Player(world, "thief", cookie.value).get("/v1/me")) == (401, "unauthenticated")
    (listed,) = [token for token in winter.get("/v1/tokens").json["tokens"] if token["kind"] == "browser"]
    winter.request("DELETE", f"/v1/tokens/{listed['id']}")
    assert phone.open("/account").path == "/sign-in"
    phone.cookies.set_cookie("session-8000", winter.token)
    assert phone.open("/account").path == "/sign-in"


@pytest.mark.parametrize("signup", ["open", "invited"])
def test_no_page_shows_whether_an_address_has_an_account(world, signup):
    world.configure(FOREST_SIGNUP=signup)
    world.player("winter")

    def seen(name):
        phone = Phone(world, name).open("/")
        assert ("by invitation" in phone.text) == (signup == "invited")
        pages = [phone.tap("Mail me a code", email=phone.email).text, phone.tap("Sign in", code="1").text]
        pages += [(phone.tap("Mail me a new code").status, phone.text) for _ in range(5)]
        return str(pages).replace(name, "")

    assert seen("winter") == seen("nobody")


@pytest.mark.parametrize("then", ["//example.com", "https://example.com", "/\\example.com", "/account\n", "/seat/x"])
def test_signing_in_leads_only_to_our_own_pages(world, then):
    world.player("winter")
    phone = Phone(world, "winter").open("/")
    form = {"csrf": re.search(r'name="csrf" value="(\w+)"', phone.page.text)[1], "email": phone.email, "then": then}
    phone.cookies.post("/sign-in", data=form)
    assert phone.cookies.post("/sign-in/code", data=form | {"code": phone.code()}).location == "/"


@pytest.mark.parametrize("how", ["no token", "another's token", "another site"])
def test_no_form_from_elsewhere_changes_anything(world, how):
    link = world.player("spring").post("/v1/games", open_seats=1).json["invite_url"]
    phone, other = Phone(world, "winter").sign_up(), Phone(world, "summer").sign_up()
    token = re.search(r'name="csrf" value="(\w+)"', (phone if how == "another site" else other).page.text)[1]
    form = {"csrf": "" if how == "no token" else token, "bots": 1, "do": "token", "email": other.email, "sign_out": 1}
    headers = {"Sec-Fetch-Site": "cross-site"} if how == "another site" else {}
    stored = {key: world.redis.dump(key) for key in world.redis.scan_iter()}
    for path in ("/new", "/account", "/name", "/sign-in", "/sign-in/code", link.removeprefix("http://127.0.0.1:8000")):
        assert phone.cookies.post(path, data=form, headers=headers).status_code == 403
    assert {key: world.redis.dump(key) for key in world.redis.scan_iter()} == stored


def test_a_seat_link_opens_one_seat_and_offers_the_way_to_sign_in(world):
    winter, _ = sorted(world.table("winter", "spring"), key=lambda player: player.name, reverse=True)
    world.later(60)
    phone = Phone(world, "winter").open(link_in(winter.mails[-1], "seat"))
    seat = phone.path
    assert "away 7d" not in phone.text
    assert "Hello" not in phone.open("/").text
    phone.open(seat).tap("Sign in").tap("Mail me a code", email=phone.email).tap("Sign in", code=phone.code())
    assert (phone.path, "away 7d" in phone.text) == (seat, True)
    assert "You are away" in phone.tap("Send", typed="away 7d").text


def test_being_signed_in_opens_nobody_elses_seat(world):
    first, _ = world.table("winter", "spring")
    phone = Phone(world, "summer").sign_up()
    assert {phone.open(path).status for path in (f"/games/{first.game}", f"/games/{first.game}/0")} == {404}


def test_the_hosts_link_makes_their_account_once_even_where_sign_up_is_by_invitation(world):
    world.configure(FOREST_SIGNUP="invited")
    phone = Phone(world, "host").open(sign_in.unmailed_link(world.service))
    assert world.service.store.users.host() is None
    assert "has no address of yours" in phone.tap("Sign in").tap("Go on", name="Ana").text
    assert "Hello, Ana" in Phone(world, "host").open(sign_in.unmailed_link(world.service)).tap("Sign in").text


def test_the_code_mail_leads_with_its_button_and_ends_with_the_shell(world):
    text = said_in(Phone(world, "winter").open("/").tap("Mail me a code", email="winter@example.org").last_mail())
    assert (
        text.index("/sign-in/") < text.index("It works once") < text.index(" From a shell") < text.index("forest login")
    )


def test_no_page_claims_a_mail_that_this_service_cannot_send(world):
    world.configure(FOREST_SMTP_URL="")
    phone = Phone(world, "winter").open("/").tap("Mail me a code", email="winter@example.org")
    assert "not set up to send mail" in phone.text
    assert "on its way" not in phone.text


def test_no_secret_of_a_browser_is_logged(world, caplog):
    caplog.set_level(logging.DEBUG, "livingforest_service")
    world.configure(FOREST_LOG_LEVEL="debug")
    invite = world.player("spring").post("/v1/games", open_seats=1).json["invite_url"]
    phone = Phone(world, "winter").open(invite).tap("Mail me a code", email="winter@example.org")
    link, code = link_in(phone.last_mail(), "sign-in"), phone.code()
    phone.open(link).tap("Sign in").tap("Join the game", name="winter").open("/account").tap("Make a token")
    secrets = [invite[-20:], link[-20:], code, phone.cookies.get_cookie("session-8000").value]
    secrets.append(re.search(r"forest_\w+", phone.text)[0])
    logged = caplog.text + str([getattr(record, "facts", "") for record in caplog.records])
    assert "/join/<link>" in logged
    assert [secret for secret in secrets if secret in logged] == []


def test_signing_out_closes_the_seats_that_links_had_opened(world):
    (winter,) = world.table("winter", "bot:random")
    world.later(60)
    phone = Phone(world, "winter").open(link_in(winter.mails[-1], "seat"))
    seat = phone.path
    phone.sign_in().tap("Account").tap("Sign out")
    assert phone.open(seat).status == 403


def test_an_invitee_who_chose_no_language_reads_each_browsers_and_is_mailed_in_the_first(world):
    world.player("winter").post("/v1/games", players=["lola@example.org"])
    phone = Phone(world, "lola", "es")
    phone.open(link_in(phone.last_mail(), "seat")).tap("Unirme", name="Lola")
    assert "Hello, Lola" in Phone(world, "lola", "en").sign_in().text
    assert (
        "Hola, Lola"
        in Phone(world, "lola", "fr")
        .open("/")
        .tap("Mail me a code", email=phone.email)
        .tap("Sign in", code=phone.code())
        .text
    )
    assert world.service.store.users.by_name("Lola").speaks == "es"


def test_a_reload_makes_no_second_token_and_changed_quiet_times_are_kept(world):
    winter = world.player("winter")
    phone = Phone(world, "winter").sign_in().tap("Account").tap("Make a token")
    assert Player(world, "winter", re.search(r"forest_\w+", phone.text)[0]).get("/v1/me").status_code == 200
    assert "forest_" not in phone.reload().text
    for fields, quiet in (({"reveal": "on"}, None), ({"quiet_from": "23:00"}, "23:00-08:00"), ({"quiet": None}, None)):
        phone.tap("Save", **fields)
        assert winter.get("/v1/me").json["notices"]["quiet"] == quiet
