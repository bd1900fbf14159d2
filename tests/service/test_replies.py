"""What a reply does once it has been read. Reading it, and getting it here, have tests of their own."""

import re
from itertools import count

import pytest

from livingforest_service.model.incoming_mail import Incoming, ReplyToken
from livingforest_service.usecases import mailed_orders
from tests.engine.positions import arrange
from tests.service.world import text_of

serial = count()


@pytest.fixture
def world(world):
    world.configure(FOREST_INBOUND_PORT=2525)
    return world


def token_of(mail):
    return str(ReplyToken.find(mail["Reply-To"]))


def reply(world, mail, orders, **changes):
    """Answer a mail, and give the mails that come back to its reader at once."""
    address = str(mail["To"])
    before = len(world.mailbox.to(address))
    incoming = Incoming(f"<{next(serial)}@example.org>", token_of(mail), "reply", address, "", orders)
    mailed_orders.accept(world.service, incoming._replace(**changes))
    world.work()
    return world.mailbox.to(address)[before:]


def words(mail):
    return " ".join(text_of(mail).split())


def mailed_table(world, *, acting=False):
    players = world.table("winter", "spring")
    if acting:
        world.to_actions(players)
        world.edit(players[0].game, lambda table: [arrange(table.state, seat, wind=1) for seat in (0, 1)])
    world.later(60)
    return players


def path_in(mail, kind):
    return re.search(rf"/mail/{kind}/[\w.-]+", f"{mail['List-Unsubscribe']} {text_of(mail)}")[0]


def test_a_reply_that_leaves_the_turn_open_is_answered_with_its_reply_address(world):
    winter, _ = mailed_table(world)
    (answer,) = reply(world, winter.mails[0], "draw", token=token_of(winter.mails[0]).upper())
    assert len(winter.seat()["line"]) == 1
    assert token_of(answer) == token_of(winter.mails[0]) == str(ReplyToken.find(answer["Message-ID"]))
    assert len(answer["Reply-To"].partition("@")[0]) <= 64


def test_ending_a_turn_is_confirmed_the_first_time_and_then_only_on_request(world):
    first, second = mailed_table(world, acting=True)
    (confirmation,) = reply(world, first.mails[0], "pass")
    (reopened,) = reply(world, confirmation, "undo")
    assert reply(world, reopened, "pass\nsay: your go") == []
    assert second.view()["your_turn"]
    (reopened,) = reply(world, first.mails[0], "undo; notify confirm")
    assert len(reply(world, reopened, "pass")) == 1


def test_moves_in_reply_to_an_old_turn_play_nothing_and_other_orders_work(world):
    first, second = mailed_table(world)
    old = first.mails[0]
    world.to_actions([first, second])
    (answer,) = reply(world, old, "fragment")
    assert first.seat()["fragments"] == 0
    assert "earlier mail" in words(answer)
    world.later(60)
    assert first.mails[-1] is answer, "the answer stands for the turn mail"
    reply(world, old, "auto draw safe; stop")
    assert first.view()["you"]["auto"] == "draw safe; stop"
    reply(world, answer, "fragment")
    assert "only in reply to the turn" in words(reply(world, old, "undo")[0])
    assert first.seat()["fragments"] == 1


def test_a_duplicate_plays_once_even_weeks_later(world):
    winter, _ = world.table("winter", "spring", turn_limit="none")
    world.later(60)
    assert len(reply(world, winter.mails[0], "draw", identity="<same@example.org>")) == 1
    world.redis.delete(*world.redis.keys("forest:receipt:*"))
    assert reply(world, winter.mails[0], "draw", identity="<same@example.org>") == []
    assert len(winter.seat()["line"]) == 1


def test_a_wrong_token_and_automatic_mail_play_nothing_and_get_no_answer(world):
    winter, spring = mailed_table(world)
    mail = winter.mails[0]
    token = ReplyToken.find(token_of(mail))
    forged = [token._replace(member=1 - token.member), token._replace(turn="1a"), token._replace(game="22222222")]
    for wrong in [*forged, token._replace(member=3), token._replace(signature="a" * 16)]:
        assert not mailed_orders.accept(world.service, Incoming("<x@y>", str(wrong), "reply", winter.email, "", "draw"))
    assert reply(world, mail, "draw", kind="automatic") == []
    assert winter.seat()["line"] == spring.seat()["line"] == []


def test_a_reply_from_another_address_plays_nothing_and_the_player_can_move_there(world):
    winter, _ = mailed_table(world)
    old, other = winter.mails[0], "snow@example.net"
    (warning,) = reply(world, old, "draw", sender=other)
    assert (winter.seat()["line"], world.mailbox.to(other)) == ([], [])
    browser, link = world.app.test_client(), path_in(warning, "address")
    world.configure(FOREST_SIGNUP="invited")
    assert other in browser.get(link).text
    browser.post(link)
    world.work()
    assert browser.post(link, data={"code": "0"}).status_code == 400
    code = re.search(r"\d{8}", text_of(world.mailbox.to(other)[0]))[0]
    assert browser.post(link, data={"code": code}).status_code == 200
    world.work()
    assert (reply(world, old, "draw"), browser.get(link).status_code) == ([], 404)
    reply(world, world.mailbox.to(other)[-1], "draw")
    assert len(winter.seat()["line"]) == 1


def test_revoking_ends_old_reply_addresses_and_mails_a_new_one(world):
    winter, _ = mailed_table(world)
    winter.request("DELETE", "/v1/me/links")
    world.work()
    old, new = winter.mails
    assert reply(world, old, "draw") == []
    assert len(reply(world, new, "draw")) == len(winter.seat()["line"]) == 1


def test_a_loop_with_an_unrecognised_responder_dies_and_moves_are_still_answered(world):
    winter, _ = mailed_table(world)
    answers = 0
    while answers < 50 and reply(world, winter.mails[-1], ""):
        answers += 1
    assert answers == 10
    assert len(reply(world, winter.mails[-1], "draw")) == 1


def test_someone_with_no_account_joins_by_reply_in_the_inviters_language(world):
    world.configure(FOREST_SIGNUP="invited", FOREST_MAIL_DELAY=0)
    host = world.player("winter")
    host.patch(language="es")
    host.game = host.post("/v1/games", players=["flor@example.net"]).json["id"]
    world.work()
    (invitation,) = world.mailbox.to("flor@example.net")
    assert "aceptar" in text_of(invitation)
    (welcome,) = reply(world, invitation, "Aceptar", sender_name="Flor Álvarez")
    assert "Flor Álvarez" in [seat["name"] for seat in host.view()["seats"]]
    assert "Fragmento" in words(welcome)
    reply(world, welcome, "robar; parar")
    assert len(host.view()["waiting_for"]) == 1


def test_on_request_the_reveal_is_mailed_and_takes_a_plan(world):
    first, second = mailed_table(world)
    for player in (first, second):
        reply(world, player.mails[0], "notify reveal")
    world.to_actions([first, second])
    world.work()
    assert (len(first.mails), len(second.mails)) == (2, 3)
    reply(world, second.mails[-1], "plan fragment")
    assert second.view()["you"]["plan"]["action"] == "fragment"


def test_a_hard_bounce_pauses_the_address_and_tells_the_table(world):
    first, second = mailed_table(world)
    assert reply(world, first.mails[0], "", kind="bounce") == []
    assert f"Mail to {first.name} bounces" in words(second.mails[-1])
    world.to_actions([first, second])
    world.later(60)
    assert len(first.mails) == 1
    assert len(reply(world, first.mails[0], "status")) == 1


def test_one_click_unsubscribes_and_merely_opening_the_link_does_not(world):
    first, second = mailed_table(world)
    mail, browser = first.mails[0], world.app.test_client()
    link = path_in(mail, "unsubscribe")
    assert (browser.get(link).status_code, browser.post(link + "x").status_code) == (200, 404)
    assert first.get("/v1/me").json["notices"]["mail"] == "turn"
    assert browser.post(link, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    world.to_actions([first, second])
    world.later(60)
    assert first.mails == [mail]
    assert len(reply(world, mail, "notify turn")) == 1
    assert first.get("/v1/me").json["notices"]["mail"] == "turn"


def test_undo_does_not_let_a_reply_to_an_old_turn_play(world):
    first, second = mailed_table(world)
    world.to_actions([first, second])
    reply(world, first.mails[0], "fragment; undo; fragment")
    assert first.seat()["fragments"] == 0


def test_the_cap_on_answers_swallows_no_turn_mail(world):
    winter, spring = world.player("winter"), world.player("spring")
    winter.post("/v1/games", players=["spring"])
    world.work()
    while reply(world, spring.mails[0], "status"):
        pass
    (answer,) = reply(world, spring.mails[0], "join\ndraw")
    assert "Your turn" in words(answer)


def test_someone_who_has_resigned_is_told_so_once_and_is_promised_no_turn(world):
    winter, _ = mailed_table(world)
    for orders in (f"resign {winter.game}", "status", "draw"):
        (answer,) = reply(world, winter.mails[0], orders)
        assert words(answer).count("a bot plays your seat") == 1
        assert "until your turn comes" not in words(answer)
