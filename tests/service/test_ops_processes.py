import mailbox
from email.message import EmailMessage

import pytest
from redis import ConnectionError as RedisConnectionError

from livingforest_service.errors import SetupError
from livingforest_service.ops import outage
from livingforest_service.ops.launch import supervisor
from livingforest_service.ops.launch.child import Child
from livingforest_service.ops.roles.mail_console import MailConsole
from tests.support import wait_until
from tests.support.processes import descendants, is_gone


def test_a_child_that_ignores_sigterm_is_killed_with_all_it_started():
    child = Child("stubborn", ["sh", "-c", "trap '' TERM; sleep 30 & wait"])
    [grandchild] = wait_until(lambda: descendants(child))
    assert child.stop(timeout=0.05) == -9
    wait_until(lambda: is_gone(grandchild))


def test_a_child_that_cannot_start_is_given_up_on(monkeypatch):
    monkeypatch.setattr(supervisor, "RESTART_DELAYS", (0,))
    with supervisor.Supervisor() as parent:
        parent.watch(Child("broken", ["false"]))
        with pytest.raises(SetupError, match="broken process cannot start"):
            parent.run_until(lambda: False)


def test_an_outage_is_logged_once_at_each_end(monkeypatch, caplog):
    monkeypatch.setattr(outage, "RETRY_SECONDS", 0)
    failures = [RedisConnectionError("gone")] * 3

    def attempt():
        if failures:
            raise failures.pop()
        return "done"

    assert outage.outlast(attempt) == "done"
    assert caplog.messages == ["Waiting for Redis: gone", "Redis is back."]


def deliver(maildir, subject, body):
    message = EmailMessage()
    message["To"], message["Subject"] = "winter@example.org", subject
    message.set_content(body)
    mailbox.Maildir(maildir).add(message)


def test_the_console_shows_each_new_mail_once_and_leaves_it_in_the_maildir(tmp_path):
    deliver(tmp_path / "mail", "Old", "Already seen")
    console = MailConsole(tmp_path / "mail")
    deliver(tmp_path / "mail", "Tu código", "123456")
    shown = console.new_mail()
    assert "To: winter@example.org\nSubject: Tu código\n\n123456\n" in shown
    assert "Already seen" not in shown
    assert console.new_mail() == ""
    assert len(mailbox.Maildir(tmp_path / "mail")) == 2


def test_the_console_prints_no_control_characters(tmp_path):
    console = MailConsole(tmp_path / "mail")
    deliver(tmp_path / "mail", "=?utf-8?q?a=1B[2Jb?=", "c\x1b]0;title\x07d\x9b\u202ee")
    shown = console.new_mail()
    assert "c]0;titlede" in shown
    assert shown.replace("\n", "").isprintable()
