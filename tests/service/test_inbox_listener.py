"""Our SMTP listener, spoken to over real connections."""

import smtplib
from contextlib import ExitStack, suppress

import pytest

from livingforest_service.inbox import listener
from livingforest_service.inbox.reading import MOST_MAIL_BYTES
from tests.service.test_inbox_doctor import invoke
from tests.support import wait_until
from tests.support.replying import bounce_of, connected, hand_over, listening, reply_to


@pytest.fixture
def port(world):
    with listening(world) as port:
        yield port


@pytest.fixture
def winter(world, port):
    winter, _ = world.table("winter", "spring")
    world.later(60)
    return winter


@pytest.fixture
def mail(winter):
    return winter.mails[0]


def cards_drawn(player):
    player.world.work()
    return len(player.seat()["line"])


def begin_data(smtp, mail):
    smtp.ehlo()
    smtp.mail("winter@example.org")
    smtp.rcpt(str(mail["Reply-To"]))
    assert smtp.docmd("DATA")[0] == 354


def test_a_reply_plays_once_however_often_it_arrives(port, winter, mail):
    data = reply_to(mail, "draw")
    assert [hand_over(port, mail["Reply-To"], data) for _ in range(3)] == [250] * 3
    assert cards_drawn(winter) == 1


def test_the_token_may_be_in_the_envelope_alone_or_in_in_reply_to_alone(port, winter, mail):
    assert (
        hand_over(port, mail["Reply-To"].upper(), reply_to(mail, "draw", To="a@example.org", In_Reply_To=None)) == 250
    )
    assert hand_over(port, "forest@example.net", reply_to(mail, "draw", To="forest@example.net")) == 250
    assert cards_drawn(winter) == 2


def test_mail_without_a_valid_token_or_for_another_domain_is_refused(world, port, winter, mail):
    forged = mail["Reply-To"].replace("-1d-", "-2d-")
    assert hand_over(port, forged, reply_to(mail, "draw", To=forged, In_Reply_To=None)) == 550
    assert hand_over(port, "forest+x@example.net", b"From: a@example.org\r\n\r\ndraw\r\n") == 550
    assert hand_over(port, "spring@example.org", reply_to(mail, "draw")) == 550
    assert (cards_drawn(winter), len(world.mailbox.messages)) == (0, 2)


def test_a_bounce_to_our_plain_address_is_taken(world, port, winter, mail):
    assert hand_over(port, "forest@example.net", bounce_of(mail), sender="") == 250
    world.work()
    assert world.service.store.users.by_email(winter.email).bouncing


def test_while_redis_takes_no_writes_the_sender_is_asked_to_try_again(world, port, winter, mail):
    data = reply_to(mail, "draw")
    world.redis.config_set("maxmemory", 1)
    try:
        assert hand_over(port, mail["Reply-To"], data) == 451
    finally:
        world.redis.config_set("maxmemory", 0)
    assert cards_drawn(winter) == 0
    assert hand_over(port, mail["Reply-To"], data) == 250
    assert cards_drawn(winter) == 1


@pytest.mark.parametrize(
    "data",
    [b"", b"\r\n", b".first\r\n..\r\n.\r\nlast.\r\n", b"x" * 300_000 + b".\r\n", b"a\n.\nb\r\n", b"\r\n" * 400_000],
    ids=len,
)
def test_dots_long_lines_and_empty_lines_arrive_as_they_were_sent(port, monkeypatch, data):
    arrived = []
    monkeypatch.setattr(listener, "take", lambda service, data, *envelope: not arrived.append(data))
    with connected(port) as smtp:
        begin_data(smtp, {"Reply-To": "forest@example.net"})
        smtp.send((b"\r\n" + data).replace(b"\r\n.", b"\r\n..")[2:] + b".\r\n")
        assert smtp.getreply()[0] == 250
    assert arrived == [data]


def test_a_mail_over_the_limit_is_refused_whether_or_not_it_says_so(port, winter, mail):
    with connected(port) as smtp:
        smtp.ehlo()
        assert smtp.esmtp_features["size"] == str(MOST_MAIL_BYTES)
        assert smtp.mail(winter.email, [f"SIZE={MOST_MAIL_BYTES + 1}"])[0] == 552
        begin_data(smtp, mail)
        smtp.send(reply_to(mail, "draw") + b"x" * MOST_MAIL_BYTES + b"\r\n.\r\n")
        assert smtp.getreply()[0] == 552
        smtp.sendmail(winter.email, [str(mail["Reply-To"])], reply_to(mail, "draw"))
    assert cards_drawn(winter) == 1


def test_a_mail_nested_too_deep_is_refused_for_good(port, mail):
    parts = "".join(f'Content-Type: multipart/mixed; boundary="b{n}"\r\n\r\n--b{n}\r\n' for n in range(500))
    data = f"From: {mail['To']}\r\nTo: {mail['Reply-To']}\r\n{parts}\r\ndraw\r\n"
    assert hand_over(port, mail["Reply-To"], data.encode()) == 554


def test_large_mails_wait_their_turn_and_small_ones_pass_them(port, mail, monkeypatch):
    monkeypatch.setattr(listener, "SMALL_MAIL_BYTES", 20_000)
    large = reply_to(mail, "status") + b"> " + b"x" * 2 * listener.SMALL_MAIL_BYTES + b"\r\n"
    with ExitStack() as stack:
        for _ in range(listener.MOST_LARGE_MAILS):
            smtp = connected(port)
            stack.callback(smtp.close)
            begin_data(smtp, mail)
            smtp.send(large)
        wait_until(lambda: hand_over(port, mail["Reply-To"], large) == 452)
        assert hand_over(port, mail["Reply-To"], reply_to(mail, "draw")) == 250
    wait_until(lambda: hand_over(port, mail["Reply-To"], large) == 250)


def test_connections_past_the_limit_are_asked_to_come_back(port, monkeypatch):
    def lets_us_in():
        with suppress(smtplib.SMTPConnectError), connected(port):
            return True

    monkeypatch.setattr(listener, "MOST_CONNECTIONS", 2)
    with connected(port), connected(port), pytest.raises(smtplib.SMTPConnectError, match="421"):
        connected(port)
    wait_until(lets_us_in)


@pytest.mark.parametrize("address", ["Postmaster", "POSTMASTER@Example.net"])
def test_mail_for_the_postmaster_is_kept_for_the_host(world, port, address):
    data = b"From: admin@example.com\r\nSubject: Your DNS\r\n\r\nIt is \x1b[2Jbroken.\r\n"
    assert [hand_over(port, to, data) for to in (address, "postmaster@example.com")] == [250, 550]
    shown = invoke("postmaster", env=world.env).stdout
    assert ("Subject: Your DNS" in shown, "It is [2Jbroken." in shown) == (True, True)
    assert "warn   Postmaster: 1 kept" in invoke("doctor", env=world.env).stdout
