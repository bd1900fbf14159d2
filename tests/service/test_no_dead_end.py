"""Dead links, dead addresses and finished games all lead on."""

import pytest

from livingforest_service.inbox.intake import take
from livingforest_service.model.limits import DAY
from livingforest_service.usecases import accounts, addresses, following
from tests.service.late_game import links_of
from tests.service.people import Correspondent, Phone, link_in, said_in
from tests.service.world import refusal
from tests.support.replying import bounce_of


@pytest.fixture
def winter(world):
    world.configure(FOREST_INBOUND_PORT=2525)
    players = world.table("winter", "spring", turn_limit="none")
    world.later(60)
    return next(player for player in players if player.name == "winter")


@pytest.mark.parametrize("was_open", [True, False])
def test_a_dead_links_page_mails_a_fresh_one(world, winter, was_open):
    old, phone = link_in(winter.mails[-1], "seat"), Phone(world, "winter")
    page = phone.open(old).path if was_open else old
    winter.patch(notices={"mail": "none", "quiet": "00:00-23:59"})
    world.later(15 * DAY)
    count = len(winter.mails)
    assert "cookies" not in phone.open(page).text
    assert "on its way" in phone.tap("Mail me a fresh link").text
    fresh = link_in(phone.last_mail(), "seat")
    assert (len(winter.mails), "your turn to draw" in phone.open(fresh).text) == (count + 1, True)


def test_a_dead_link_floods_nobody_and_its_page_claims_no_mail_that_is_not_sent(world, winter):
    old, phone = links_of(winter)["seat"], Phone(world, "thief")
    world.later(15 * DAY)
    count = len(winter.mails)
    claims = sum("on its way" in phone.open(old).tap("Mail me a fresh link").text for _ in range(12))
    world.work()
    assert claims == len(winter.mails) - count == 10
    world.later(DAY)
    take(world.service, bounce_of(winter.mails[-1]))
    world.work()
    assert "has come back" in phone.open(old).tap("Mail me a fresh link").text


@pytest.mark.parametrize(
    "path", ["/seat/x", "/mail/address/x", "/mail/unsubscribe/x", "/sign-in/x", "/games/abcdefgh/0"]
)
def test_a_wrong_link_offers_to_sign_in(world, path):
    assert Phone(world, "winter").open(path).offers("Mail me a code")


def test_the_page_that_turns_mail_off_shows_the_state_and_turns_it_on(world, winter):
    phone = Phone(world, "winter").open(link_in(winter.mails[-1], "unsubscribe"))
    assert "You get no mail" in phone.tap("Stop the mail").reload().text
    assert phone.cookies.post(phone.path, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert winter.get("/v1/me").json["notices"]["mail"] == "none"
    assert "You get mail" in phone.tap("Turn the mail on").text
    assert winter.get("/v1/me").json["notices"]["mail"] == "turn"


@pytest.mark.slow
def test_the_mail_that_gives_your_seat_to_a_bot_has_your_link(world):
    (winter,) = world.table("winter", "bot:random", turn_limit="1d")
    while not winter.seat()["left"]:
        world.later(DAY)
    (mail,) = [mail for mail in winter.mails if "a bot plays your seat" in said_in(mail)]
    assert Phone(world, "winter").open(link_in(mail, "seat")).status == 200


def test_a_rematch_by_seat_link_is_mailed_since_the_link_opens_one_game(world):
    (winter,) = world.table("winter", "bot:random")
    winter.post(f"/v1/games/{winter.game}/cancel")
    world.work()
    phone = Phone(world, "winter").open(links_of(winter)["seat"]).tap("Play again")
    assert "is being mailed to you" in phone.text
    assert phone.open(f"/games/{winter.view()['rematch']}/0").status == 403
    assert "your turn to draw" in phone.open(link_in(phone.last_mail(), "seat")).text


def test_home_puts_the_most_urgent_game_first_and_one_tap_leads_to_the_next(world):
    winter, spring = world.player("winter"), world.player("spring")
    for title, limit in (("Soon", "5h"), ("Unhurried", "none"), ("Later", "3d"), ("Gone", "1d")):
        game = winter.post("/v1/games", players=["bot"], title=title, options={"turn_limit": limit}).json["id"]
    winter.post(f"/v1/games/{game}/cancel")
    spring.post("/v1/games", players=["winter"], title="Asked")
    winter.post("/v1/games", open_seats=1, title="Lobby")
    phone = Phone(world, "winter").sign_in()
    expected = ["Soon", "5 hours left", "Later", "3 days left", "Unhurried", "Asked", "Lobby", "Gone"]
    assert sorted(expected, key=phone.text.index) == expected
    assert not phone.tap("Soon").offers("Next game")
    assert "Later" in phone.tap("Send", typed="draw; stop").tap("Next game").text


def test_an_account_moves_from_a_dead_address_and_keeps_its_turns_and_invitations(world, winter):
    phone, old = Phone(world, "winter").sign_in(), winter.mails[0]
    invited = [
        world.player("summer").post("/v1/games", players=[each]).json["id"] for each in ("winter", "new@example.org")
    ]
    take(world.service, bounce_of(old))
    world.work()
    phone.open("/").tap("Change my address").tap("Mail a code there", email="new@example.org")
    mail, code = phone.last_mail("new@example.org"), phone.code("new@example.org")
    assert "It moves your Living Forest account" in said_in(mail)
    assert "forest login" not in said_in(mail)
    assert refusal(world.anyone.post("/v1/tokens", email="new@example.org", code=code)) == (401, "unauthenticated")
    assert (
        "Your address is now new@example.org" in phone.open("/").tap("Account").tap("Change my address", code=code).text
    )
    mover = Correspondent(world, "new")
    count = len(mover.mails)
    world.work()
    by_game = {mail["Subject"].split()[2].rstrip(":"): mail for mail in mover.mails[count:]}
    assert by_game.keys() == {winter.game, *invited}
    for game in invited:
        mover.reply("join", by_game[game])
        assert winter.get(f"/v1/games/{game}").json["phase"] == "draw"
    assert not Correspondent(world, "new").reply("draw", old)


@pytest.mark.parametrize("has_account", [True, False])
def test_an_invitee_who_answers_from_another_address_can_move_there_and_join(world, winter, has_account):
    winter.game = winter.post("/v1/games", players=["work@example.org"]).json["id"]
    if has_account:
        world.player("home")
    world.work()
    work, home = Correspondent(world, "work"), Correspondent(world, "home")
    home.reply("join", work.mails[-1])
    link, phone = link_in(work.mails[-1], "address"), Phone(world, "home")
    code = phone.open(link).tap("Mail a code there").code()
    assert (
        "Your address is now home@example.org"
        in Phone(world, "home").open(link).tap("Change my address", code=code).text
    )
    world.work()
    home.reply("join")
    assert winter.view()["phase"] == "draw"
    assert world.service.store.users.by_email(work.email) is None


def test_only_the_owner_of_an_address_learns_that_it_has_an_account(world, winter):
    answers = [winter.post("/v1/me/address", email=f"{name}@example.org") for name in ("nobody", "spring")]
    assert answers[0].text.replace("nobody", "spring") == answers[1].text
    assert refusal(winter.request("PUT", "/v1/me/address", json={"code": "1"})) == (401, "unauthenticated")
    answer = winter.request("PUT", "/v1/me/address", json={"code": Phone(world, "spring").code()})
    assert "has an account of its own" in answer.json["detail"]
    world.later(15 * 60)
    assert winter.get("/v1/me").json["moving_to"] is None


def test_the_host_can_move_an_account(world, winter):
    addresses.change(world.service, accounts.named(world.service, "Winter"), "new@example.org")
    world.work()
    assert "Played: draw" in said_in(Correspondent(world, "new").reply("draw"))


def test_without_replies_a_mail_leads_with_its_button_and_shell_commands_come_last(world):
    winter = world.player("winter")
    winter.post("/v1/games", players=["bot"])
    world.player("spring").post("/v1/games", players=["winter"])
    world.later(60)
    assert len(winter.mails) == 2
    for text in map(said_in, winter.mails):
        table = text.index("The race to" if "Your turn" in text else "Players")
        assert text.index("/seat/") < table < text.index(" forest play" if "Your turn" in text else " forest login")


def test_each_example_in_the_api_document_works_as_it_stands(world):
    winter, document = world.player("winter"), world.app.test_client().get("/openapi.json").json
    assert "POST /v1/tokens" in document["info"]["description"]
    game, tried = "", []
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            if "requestBody" in operation:
                example = operation["requestBody"]["content"]["application/json"]["example"]
                if "code" in example:
                    world.work()
                    example["code"] = Phone(world, "").code(world.mailbox.messages[-1]["To"])
                answer = winter.request(method.upper(), path.replace("{game_id}", game), json=example)
                assert answer.status_code < 300, (path, answer.json)
                game = answer.json["id"] if path == "/v1/games" else game
                tried.append(path)
    assert len(tried) == 10
    assert winter.get(f"/v1/games/{game}").json["options"]["turn_limit"] == "3d"


def test_a_move_that_is_cut_short_has_ended_the_old_links_and_can_be_repeated(world, winter, monkeypatch):
    old = links_of(winter)["seat"]
    winter.post("/v1/me/address", email="new@example.org")
    code = {"code": Phone(world, "new").code()}
    with monkeypatch.context() as broken:
        broken.setattr(following, "follow", None)
        assert winter.request("PUT", "/v1/me/address", json=code).status_code == 500
    assert Phone(world, "thief").open(old).status == 404
    assert winter.request("PUT", "/v1/me/address", json=code).status_code == 200
    assert "Your turn" in Phone(world, "new").last_mail()["Subject"]
