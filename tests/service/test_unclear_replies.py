"""A reply plays all that was meant or nothing, from its bytes to the answer."""

import re
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest

from livingforest_service.inbox.intake import take
from livingforest_service.model.incoming_mail import ReplyToken
from tests.service.test_replies import mailed_table, reply, words, world  # noqa: F401 (a fixture)
from tests.support.replying import reply_to

# ruff: noqa: F811


def write(world, mail, typed, **headers):
    """The mails that come back at once."""
    before = len(world.mailbox.to(str(mail["To"])))
    assert take(world.service, reply_to(mail, typed, **headers))
    world.work()
    return world.mailbox.to(str(mail["To"]))[before:]


def first_tap(mail):
    link = re.search(r'href="(mailto:[^"]+)"', mail.get_body(("html",)).get_content())[1]
    return parse_qs(urlsplit(unescape(link)).query)["body"][0]


def invitation_to(world, address):
    world.configure(FOREST_MAIL_DELAY=0)
    host = world.player("winter")
    host.game = host.post("/v1/games", players=[address]).json["id"]
    world.work()
    return host, world.mailbox.to(address)[0]


def test_both_lines_play(world):
    first, second = mailed_table(world, acting=True)
    write(world, first.mails[0], "Take a fragment\nPass")
    assert (first.seat()["fragments"], second.view()["your_turn"]) == (1, True)


@pytest.mark.parametrize(
    ("language", "tap"), [("en", "fragment; pass; say: pass it"), ("es", "fragmento; pasar; decir: pass it")]
)
def test_an_unclear_line_plays_nothing_and_one_tap_on_the_answer_plays_it_all(world, language, tap):
    first, second = mailed_table(world, acting=True)
    first.patch(language=language)
    events = first.events()
    (answer,) = write(world, first.mails[0], "Hi!\nSnaffle a fragment\nPass\nsay: pass it")
    assert first.events() == events
    assert "Snaffle a fragment:" in words(answer)
    assert len(re.findall('["«]Snaffle["»]', words(answer))) == 1
    assert first_tap(answer) == tap
    write(world, answer, tap)
    assert (first.seat()["fragments"], second.view()["your_turn"]) == (1, True)


def test_a_refused_reply_says_that_its_chat_was_not_passed_on(world):
    first, _ = mailed_table(world)
    (answer,) = write(world, first.mails[0], "pass\nsay: hello")
    assert "was not passed on" in words(answer)


def test_a_yes_to_an_offered_reading_says_that_it_played_nothing(world):
    first, _ = mailed_table(world)
    (answer,) = write(world, first.mails[0], "Yes!")
    assert "only answers an invitation" in words(answer)
    write(world, answer, "Yes\nDraw one")
    assert len(first.seat()["line"]) == 1


@pytest.mark.parametrize(("typed", "language"), [("¡Sí, gracias!\nSent from my iPhone", "es"), ("Yes please", "en")])
def test_yes_accepts_an_invitation_and_sets_a_new_players_language_once(world, typed, language):
    host, invitation = invitation_to(world, "flor@example.net")
    assert "En español" in words(invitation)
    (welcome,) = write(world, invitation, typed)
    assert (host.view()["phase"], welcome["Content-Language"]) == ("draw", language)
    for orders in ("draw", "robar"):
        assert write(world, welcome, orders)[0]["Content-Language"] == language


@pytest.mark.parametrize(
    ("invited", "sender", "counts"),
    [
        ("flor+games@example.net", "flor@example.net", True),
        ("flor.diaz+games@gmail.com", "FlorDiaz@googlemail.com", True),
        ("flordiaz@gmail.com", "flor.diaz@gmail.com", True),
        ("flor.diaz@example.net", "flordiaz@example.net", False),
        ("flor+games@example.net", "flor@example.com", False),
        ("flor+games@example.net", "flor+other@example.net", False),
    ],
)
def test_a_reply_counts_from_the_mailboxs_own_spelling_of_the_address(world, invited, sender, counts):
    host, invitation = invitation_to(world, invited)
    write(world, invitation, "join", From=sender)
    assert (host.view()["phase"] == "draw") == counts


def next_round(world, players):
    world.to_actions(players)
    for _ in players:
        next(player for player in players if player.view()["your_turn"]).play("pass")
    world.later(60)
    world.later(60)


@pytest.mark.parametrize("orders", ["plan pass", "plan draw; stop", "auto draw; stop"])
def test_a_reply_to_an_earlier_round_moves_nothing_whichever_mail_it_answers(world, orders):
    winter, spring = players = world.player("winter"), world.player("spring")
    spring.patch(notices={"reveal": True})
    winter.game = spring.game = winter.post("/v1/games", players=["spring"]).json["id"]
    world.work()
    reply(world, spring.mails[0], "join")
    next_round(world, players)
    old = [mail for mail in spring.mails if ReplyToken.find(mail["Reply-To"]).turn.startswith("1")]
    assert {ReplyToken.find(mail["Reply-To"]).turn for mail in old} == {"1x", "1d"}
    for stage in ("draw", "action"):
        position = spring.view()["you"]["position"]
        for mail in old:
            (answer,) = reply(world, mail, orders)
            assert "earlier round" in words(answer) or (stage, orders[:4]) == ("action", "auto")
        assert spring.view()["you"]["position"] == position
        assert spring.view()["you"]["plan"] == {"draw": None, "action": None}
        if stage == "draw":
            world.to_actions(players)
            assert spring.view()["your_turn"] or winter.play("pass")


def test_the_answer_to_a_late_plan_takes_it_even_between_turns(world):
    first, second = players = mailed_table(world)
    next_round(world, players)
    first.play("draw; stop")
    (answer,) = reply(world, first.mails[0], "plan fragment")
    assert first.view()["you"]["plan"]["action"] is None
    reply(world, answer, "plan fragment")
    assert (first.view()["you"]["plan"]["action"], second.view()["your_turn"]) == ("fragment", True)


def test_an_address_of_format_1_that_names_no_round_stores_a_plan_and_never_plays_one(world):
    first, _ = players = mailed_table(world)
    next_round(world, players)
    user, mail = world.service.store.users.by_email(first.email), first.mails[0]
    token = ReplyToken.issue(
        world.service.store.secret(), user, first.game, ReplyToken.find(mail["Reply-To"]).member, "0x"
    )
    reply(world, mail, "plan draw", token=str(token))
    assert first.seat()["line"] == []
    first.play("draw; stop")
    reply(world, mail, "plan pass", token=str(token))
    assert first.view()["you"]["plan"]["action"] == "pass"
