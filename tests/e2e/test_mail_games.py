"""Whole games by mail alone: the guests have no account, and send only what their mails offer."""

import re

import pytest

from livingforest_service.inbox import imap
from livingforest_service.inbox.watcher import Watcher
from tests.service import conftest
from tests.service.world import text_of
from tests.support.dovecot import Dovecot
from tests.support.replying import hand_over, listening, reply_to

GUESTS = ("spring@example.org", "summer@example.org")
MOST_MAILS_A_ROUND = 1.1
MOST_STEPS = 200

world = conftest.world


def offers(mail):
    """The replies that a mail holds ready to copy."""
    return re.findall(r"^  (\S.*)\n {6}\(", text_of(mail), re.MULTILINE)


def choice(mail, join, auto):
    offered = offers(mail)
    return next((reply for reply in (join, auto) if reply in offered), offered[0] if offered else None)


def play(world, send, language, join, auto):
    """The host invites, and from then on also only replies."""
    host = world.player("winter")
    assert host.patch(language=language).status_code == 200
    host.game = host.post("/v1/games", players=list(GUESTS)).json["id"]
    read = dict.fromkeys((host.email, *GUESTS), 0)
    typed = {address: [] for address in read}
    rounds = []  # the round that the game was in as each mail went out
    for _ in range(MOST_STEPS):
        for seconds in (0, 60):
            world.later(seconds)
            view = host.view()
            rounds += [view["round"]] * (len(world.mailbox.messages) - len(rounds))
        if view["phase"] == "over":
            break
        for address in read:
            mails = world.mailbox.to(address)
            unread, read[address] = mails[read[address] :], len(mails)
            if unread and (orders := choice(unread[-1], join, auto)):
                send(unread[-1], reply_to(unread[-1], orders))
                typed[address].append(orders)
    assert view["winners"]
    for address in GUESTS:
        assert typed[address][:2] == [join, auto]
    for address in read:
        mails = [
            (number, mail) for number, mail in zip(rounds, world.mailbox.messages, strict=True) if mail["To"] == address
        ]
        assert {mail["Content-Language"] for _, mail in mails} == {language}
        assert [mail for _, mail in mails if "\n!! " in text_of(mail)] == [], "an offered reply was refused"
        assert "forest verify" in text_of(mails[-1][1])
        # The one confirmation of a round 1 action can leave once round 2 has begun. The closing mail is in no round.
        count = sum(number >= 2 and "-2x-" not in mail["Reply-To"] for number, mail in mails[:-1])
        print(f"{address}: {count} mails in {view['round'] - 1} rounds")
        assert count <= MOST_MAILS_A_ROUND * (view["round"] - 1)


def test_a_whole_game_through_the_listener_takes_one_mail_a_round(world):
    with listening(world) as port:

        def send(mail, data):
            assert hand_over(port, mail["Reply-To"], data, sender=str(mail["To"])) == 250

        play(world, send, "en", "join", "auto draw safe; stop")


@pytest.mark.slow
def test_a_whole_game_in_spanish_through_a_mailbox_takes_one_mail_a_round(world):
    with Dovecot() as dovecot:
        world.configure(FOREST_IMAP_URL=dovecot.url())
        server = world.service.settings.imap
        with imap.opened(server, "INBOX") as folder, dovecot.owner() as owner:

            def send(mail, data):
                owner.append("INBOX", None, None, data)
                # Not by IDLE, which has a test of its own: Dovecot holds each announcement for half a second.
                Watcher(world.service, server).collect(folder)

            play(world, send, "es", "aceptar", "auto robar seguro; parar")
        assert set(dovecot.flags()) == {r"\Seen"}
