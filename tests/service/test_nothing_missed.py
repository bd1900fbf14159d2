"""What a player who reads only mail must hear of."""

import re

import pytest

from livingforest_service.usecases import relay
from tests.service.test_replies import mailed_table, reply, words, world  # noqa: F401 (a fixture)

# ruff: noqa: F811


def times_told(player, text):
    return sum(words(mail).count(text) for mail in player.mails)


@pytest.mark.slow
def test_each_line_of_chat_comes_once_whenever_it_is_said(world):
    first, second = mailed_table(world)
    second.play("say: between your mail and your reply")
    first.play("draw; stop; say: my own")
    second.play("draw; stop; say: before your turn")
    world.work()
    world.later(60)
    second.play("say: before a reminder")
    second.play("nudge")
    world.work()
    reply(world, first.mails[-1], "status")
    world.play_out([first, second])
    world.later(60)
    second.play("say: after the end")
    world.later(60)
    for text in ("between your mail and your reply", "before your turn", "before a reminder", "after the end"):
        assert (times_told(first, text), times_told(second, text)) == (1, 0), text
    assert (times_told(first, "my own"), times_told(second, "my own")) == (0, 1)


def test_more_chat_than_one_mail_holds_comes_in_the_next(world):
    first, second = mailed_table(world)
    for number in range(12):
        second.play(f"say: line{number:02} " + "la " * 300)
    while "There is more" in words(reply(world, first.mails[0], "status")[0]):
        pass
    assert len(first.mails) > 2
    assert re.findall(r"line(\d\d)", " ".join(map(words, first.mails))) == [f"{number:02}" for number in range(12)]


def test_chat_in_a_mail_that_came_back_is_sent_again(world):
    first, second = mailed_table(world)
    second.play("say: hello")
    (answer,) = reply(world, first.mails[0], "status")
    reply(world, answer, "", kind="automatic", cause="host", words="550 5.7.1 Sender blocked")
    world.later(180)
    assert first.mails[-1] is not answer
    assert "hello" in words(first.mails[-1])


def test_chat_that_format_1_logged_stays_in_the_story(world):
    first, second = mailed_table(world)
    second.play("say: old")
    world.edit(first.game, lambda table: [setattr(table, "said", 0), *(setattr(m, "heard", 0) for m in table.members)])
    second.play("say: new")
    (answer,) = reply(world, first.mails[0], "status")
    assert [words(answer).count(f'said: "{text}"') for text in ("old", "new")] == [1, 1]


@pytest.mark.parametrize(
    ("orders", "is_answered"),
    [("draw 3; stop", True), ("draw risk 40; stop", True), ("draw safe; stop", False), ("draw 2; stop", False)],
)
def test_a_reply_that_took_a_risk_is_answered_with_its_cards(world, orders, is_answered):
    first, _ = players = mailed_table(world)
    assert reply(world, first.mails[0], "draw; stop"), "the one confirmation"
    players[1].play("draw; stop")
    world.work()
    for player in players:
        player.play("pass")
    world.work()
    world.later(60)
    answers = reply(world, first.mails[-1], orders)
    assert len(answers) == is_answered
    if is_answered:
        assert re.findall(r"\w+", re.search(r"You drew (.*?)\.", words(answers[0]))[1]) == first.seat()["line"]


def test_your_own_bust_is_in_your_story(world):
    first, second = mailed_table(world)
    first.play("draw 14")
    assert first.seat()["solitary"] == 3
    second.play("draw; stop")
    world.work()
    world.later(60)
    assert re.search(r"Your third solitary, \w+, closed your line.* You drew [^.]+!\.", words(first.mails[-1]))


def test_invitees_hear_of_a_cancellation_but_not_the_one_who_declined(world):
    host, declining = world.player("winter"), world.player("spring")
    declining.game = host.post("/v1/games", players=["spring", "flor@example.net"]).json["id"]
    world.work()
    declining.play("decline")
    world.work()
    _, cancellation = world.mailbox.to("flor@example.net")
    assert cancellation["Subject"].endswith("Game cancelled")
    assert "spring declined" in words(cancellation)
    assert (len(declining.mails), len(host.mails)) == (1, 1)


def test_inviting_and_cancelling_cannot_flood_a_stranger(world):
    host = world.player("winter")
    for _ in range(8):
        host.post(f"/v1/games/{host.post('/v1/games', players=['flor@example.net']).json['id']}/cancel")
        world.work()
    assert len(world.mailbox.to("flor@example.net")) == 5


@pytest.mark.parametrize(
    ("waited", "subjects"), [(60, ["Your turn to act, round 1", "It is not your turn after all"]), (30, [])]
)
def test_you_hear_when_an_undo_takes_back_a_turn_that_was_mailed(world, waited, subjects):
    first, second = mailed_table(world, acting=True)
    before = len(second.mails)
    first.play("pass")
    world.later(waited)
    first.play("undo")
    world.later(60)
    assert [mail["Subject"].partition(": ")[2] for mail in second.mails[before:]] == subjects


def test_so_you_do_if_it_is_undone_while_its_mail_is_on_the_way(world, monkeypatch):
    first, second = mailed_table(world, acting=True)
    first.play("pass")
    send = relay.send

    def undo_and_send(*mail, **details):
        monkeypatch.setattr(relay, "send", send)
        first.play("undo")
        send(*mail, **details)

    monkeypatch.setattr(relay, "send", undo_and_send)
    world.later(60)
    assert f"{first.name} took back: pass" in words(second.mails[-1])


def test_mail_through_another_machines_relay_has_no_link_to_loopback(world, monkeypatch):
    sent = []
    world.configure(FOREST_SMTP_URL="smtps://user:word@smtp.example.org")
    monkeypatch.setattr(relay, "send", lambda _service, mail, **_: sent.append(mail))
    host = world.player("winter")
    host.post("/v1/games", players=["flor@example.net"])
    world.anyone.post("/v1/login", email=host.email)
    world.work()
    invitation = next(mail for mail in sent if mail["To"] == "flor@example.net")
    reply(world, invitation, "join", sender="other@example.net")
    reply(world, invitation, "join")
    world.later(60)
    assert len(sent) == 5
    for mail in sent:
        assert not re.search(r"http://|127\.0\.0\.1|localhost", words(mail) + mail.get_body(("html",)).get_content())
        assert "List-Unsubscribe" not in mail
    assert 'reply "notify off"' in words(invitation)
