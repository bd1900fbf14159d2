"""Replies from an ordinary mailbox, on a real Dovecot."""

import re
from contextlib import suppress

import pytest

from livingforest_service.inbox import imap, watcher
from livingforest_service.inbox.watcher import Watcher
from livingforest_service.settings import Settings
from livingforest_service.store.client import Unavailable
from tests.service.test_deadlines import happened
from tests.support import wait_until
from tests.support.dovecot import Dovecot
from tests.support.replying import bounce_of, reply_to
from tests.support.tls import self_signed

PRIVATE = b"From: bank@example.org\r\nTo: forest@example.net\r\nSubject: Statement\r\n\r\ndraw\r\n"
SEEN = r"\Seen"


@pytest.fixture
def dovecot():
    with Dovecot() as dovecot:
        yield dovecot


def mailed_player(world, url):
    world.configure(FOREST_IMAP_URL=url)
    winter, _ = world.table("winter", "spring")
    world.later(60)
    return winter, winter.mails[0]


def watching(world):
    return Watcher(world.service, world.service.settings.imap)


def collect(world):
    """As a process that has just started."""
    settings = world.service.settings
    with imap.opened(settings.imap, settings.imap_folder) as folder:
        return watching(world).collect(folder)


def cards_drawn(player):
    player.world.work()
    return len(player.seat()["line"])


def test_in_the_hosts_own_mailbox_only_our_mail_is_fetched_and_marked(world, dovecot, monkeypatch):
    winter, mail = mailed_player(world, dovecot.url())
    collect(world)
    fetched, whole = [], imap.Folder.whole
    monkeypatch.setattr(imap.Folder, "whole", lambda folder, uid: fetched.append(uid) or whole(folder, uid))
    forged = mail["Reply-To"].replace("-1d-", "-2d-")
    dovecot.deliver(PRIVATE)
    dovecot.deliver(PRIVATE, r"\Deleted")
    dovecot.deliver(mail.as_bytes())
    dovecot.deliver(reply_to(mail, "draw", To=forged, In_Reply_To=None))
    dovecot.deliver(reply_to(mail, "draw"))
    dovecot.deliver(reply_to(mail, "draw"), SEEN)
    assert collect(world)
    assert not collect(world)
    assert dovecot.flags() == ["", r"\Deleted", "", "", SEEN, SEEN]
    assert fetched == [3, 4, 5, 6]
    assert cards_drawn(winter) == 2


def test_a_first_start_or_a_renumbered_folder_looks_back_days_and_plays_nothing_twice(world, dovecot):
    with dovecot.owner() as client:
        client.create('"Forest games"')
    winter, mail = mailed_player(world, dovecot.url(folder="Forest games"))
    recent = reply_to(mail, "draw")
    dovecot.deliver(recent, days_ago=2, folder='"Forest games"')
    dovecot.deliver(reply_to(mail, "draw"), days_ago=400, folder='"Forest games"')
    collect(world)
    assert (cards_drawn(winter), dovecot.flags('"Forest games"')) == (1, [SEEN, ""])
    with dovecot.owner() as client:
        client.delete('"Forest games"')
        client.create('"Forest games"')
    for data in (reply_to(mail, "draw"), recent):
        dovecot.deliver(data, folder='"Forest games"')
    collect(world)
    assert cards_drawn(winter) == 2


def test_a_reply_stays_unread_until_redis_has_it(world, dovecot):
    winter, mail = mailed_player(world, dovecot.url())
    collect(world)
    dovecot.deliver(reply_to(mail, "draw"))
    world.redis.config_set("maxmemory", 1)
    try:
        with pytest.raises(Unavailable):
            collect(world)
    finally:
        world.redis.config_set("maxmemory", 0)
    assert dovecot.flags() == [""]
    collect(world)
    assert (cards_drawn(winter), dovecot.flags()) == (1, [SEEN])


def test_mail_that_cannot_be_read_holds_up_no_bounce_behind_it(world, dovecot, monkeypatch, caplog):
    winter, mail = mailed_player(world, dovecot.url())
    monkeypatch.setattr(watcher, "MOST_MAIL_BYTES", 50_000)
    parts = "".join(f'Content-Type: multipart/mixed; boundary="b{n}"\r\n\r\n--b{n}\r\n' for n in range(500))
    dovecot.deliver(f"From: {mail['To']}\r\nTo: {mail['Reply-To']}\r\n{parts}\r\ndraw\r\n".encode())
    dovecot.deliver(reply_to(mail, "draw") + b"> x\r\n" * 10_000)
    dovecot.deliver(bounce_of(mail))
    collect(world)
    assert (cards_drawn(winter), dovecot.flags()) == (0, ["", "", SEEN])
    assert re.findall(r"Left mail (\d) unread:", caplog.text) == ["1", "2"]
    assert world.service.store.users.by_email(winter.email).bouncing


def test_two_watchers_are_woken_by_idle_and_outlast_a_restart_of_the_server(world, dovecot, monkeypatch, caplog):
    winter, mail = mailed_player(world, dovecot.url())
    monkeypatch.setattr(watcher, "IDLE_SECONDS", (600,))
    with watching(world), watching(world):
        wait_until(lambda: world.redis.keys("forest:mailbox:*"))
        dovecot.deliver(reply_to(mail, "draw"))
        wait_until(lambda: cards_drawn(winter))
        dovecot.stop()
        wait_until(lambda: "failed" in caplog.text)
        dovecot.start()
        dovecot.deliver(reply_to(mail, "draw"))
        wait_until(lambda: dovecot.flags() == [SEEN, SEEN])
    assert cards_drawn(winter) == 2


def test_a_server_without_idle_is_polled(world, monkeypatch):
    monkeypatch.setattr(watcher, "POLL_SECONDS", 0.05)
    monkeypatch.delattr(imap.Folder, "idle")
    with Dovecot(extra="imap_capability = IMAP4rev1") as dovecot:
        winter, mail = mailed_player(world, dovecot.url())
        with watching(world):
            wait_until(lambda: world.redis.keys("forest:mailbox:*"))
            dovecot.deliver(reply_to(mail, "draw"))
            wait_until(lambda: cards_drawn(winter))


@pytest.mark.parametrize("password", ["not-it", "contraseña"])
def test_a_wrong_password_is_one_clear_line_that_does_not_hold_it(world, dovecot, caplog, password):
    world.configure(FOREST_IMAP_URL=dovecot.url(password=password))
    with watching(world):
        (line,) = wait_until(lambda: caplog.messages)
    assert "refused the password of 'forest@example.net'. Correct it in FOREST_IMAP_URL" in line
    assert password not in line


def test_tls_needs_a_certificate_that_is_trusted(tmp_path, monkeypatch):
    certificate, key = self_signed(tmp_path)
    with Dovecot(tls=(certificate, key)) as dovecot:
        servers = [Settings.from_env({"FOREST_IMAP_URL": dovecot.url(s)}).imap for s in ("imaps", "imap+starttls")]
        for server in servers:
            with pytest.raises(imap.MailboxFailure, match="CERTIFICATE_VERIFY_FAILED"), imap.opened(server, "INBOX"):
                pass
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        for server in servers:
            with imap.opened(server, "INBOX") as folder:
                assert folder.can_idle


def test_plain_imap_takes_up_an_offer_of_starttls_whatever_the_certificate(tmp_path):
    with Dovecot(tls=self_signed(tmp_path)) as dovecot:
        with imap.opened(Settings.from_env({"FOREST_IMAP_URL": dovecot.url()}).imap, "INBOX"):
            pass
        assert ", TLS" in wait_until(lambda: re.findall("Login: .*", dovecot.log))[0]


@pytest.mark.parametrize("refusal", ["no-after", "disconnect-immediately"])
@pytest.mark.parametrize(("lasts", "cards"), [(2, 2), (9, 1)])
def test_a_mail_that_is_withheld_blocks_no_other_and_is_asked_for_a_few_times(world, refusal, lasts, cards):
    with Dovecot(extra=f"imap_fetch_failure = {refusal}") as dovecot:
        winter, mail = mailed_player(world, dovecot.url())
        collect(world)
        dovecot.file_away(reply_to(mail, "draw"), mode=0)
        dovecot.deliver(reply_to(mail, "draw"))
        for _ in range(lasts):
            with suppress(imap.MailboxFailure):
                collect(world)
            world.time += 7200
        assert cards_drawn(winter) == 1
        dovecot.make_readable()
        collect(world)
        assert cards_drawn(winter) == cards


def test_a_deadline_has_a_healthy_mailbox_read_at_once(world, dovecot, monkeypatch):
    monkeypatch.setattr(watcher, "IDLE_SECONDS", (600,))
    world.configure(FOREST_IMAP_URL=dovecot.url())
    with watching(world):
        wait_until(
            lambda: world.redis.keys("forest:mailbox:*") and not world.service.store.mailbox_watch.reading().trouble
        )
        (winter,) = world.table("winter", "bot:random", turn_limit="2s")
        world.later(2)
        assert not happened(winter, "timed_out")
        wait_until(lambda: world.service.store.mailbox_watch.reading().read == world.time, timeout=3)
        world.later(1)
    assert happened(winter, "timed_out")
