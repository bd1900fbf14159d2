"""The host's mail fails past a deadline, with real processes, a real Postfix and a real Dovecot."""

import time

import pytest

from tests.support import wait_until
from tests.support.dovecot import Dovecot
from tests.support.player import Player
from tests.support.postfix import Postfix
from tests.support.replying import reply_to
from tests.support.server import Server

pytestmark = pytest.mark.slow

SENDER, WINTER = "forest@example.net", "winter@example.org"
TURN_SECONDS = 4


def serving(relay, dovecot):
    return Server(
        FOREST_SMTP_URL=relay.url, FOREST_IMAP_URL=dovecot.url(), FOREST_MAIL_FROM=SENDER, FOREST_MAIL_DELAY=0
    )


def seated(server):
    """A player against a bot, and a function that gives the types of their game's events."""
    winter = Player(server.url, server.add_user("winter"))
    table = {"players": ["bot:random"], "options": {"turn_limit": f"{TURN_SECONDS}s"}}
    game = winter.call("POST", "/v1/games", table)["id"]
    return winter, game, lambda: {event["type"] for event in winter.call("GET", f"/v1/games/{game}/events")["events"]}


def test_a_relay_that_refuses_the_sender_costs_nobody_and_play_goes_on_once_it_is_mended(mailbox):
    with Postfix(mailbox, known="other@example.net") as postfix, Dovecot() as dovecot, serving(postfix, dovecot) as up:
        _, _, happened = seated(up)
        time.sleep(2 * TURN_SECONDS)
        report = up.run("doctor").stdout
        print(report)
        assert "550 5.1.0" in report.partition("FAILED Mail out:")[2]
        assert "Sender address rejected" in report.partition("FAILED Failing work:")[2].splitlines()[0]
        assert "ok     Paused addresses" in report
        assert not happened() & {"timed_out", "mail_bounced"}
        postfix.restart(known=SENDER)
        wait_until(lambda: mailbox.to(WINTER))
        mailed = time.monotonic()
        wait_until(lambda: "timed_out" in happened())
        print(f"Timed out {time.monotonic() - mailed:.1f} s after the mail")
        assert TURN_SECONDS - 1 < time.monotonic() - mailed < TURN_SECONDS + 5
        assert "ehlo=2 starttls=1" in postfix.log


def test_a_reply_that_waits_in_a_silent_mailbox_plays_before_any_timeout(mailbox):
    with Dovecot() as dovecot, serving(mailbox, dovecot) as up:
        wait_until(lambda: "The mailbox was read" in up.run("doctor").stdout)
        with dovecot.frozen():
            winter, game, happened = seated(up)
            (mail,) = wait_until(lambda: mailbox.to(WINTER))
            dovecot.file_away(reply_to(mail, "draw; stop"))
            time.sleep(2 * TURN_SECONDS)
            report = up.run("doctor").stdout
            print(report)
            assert "FAILED Reading: The mailbox has not been read" in report
            assert "timed out" in report.partition("FAILED Mailbox:")[2]
            assert not happened() & {"timed_out", "mail_bounced"}
        mended = time.monotonic()
        wait_until(lambda: winter.view(game)["phase"] == "action")
        print(f"Played {time.monotonic() - mended:.1f} s after the mending")
        assert "timed_out" not in happened()
