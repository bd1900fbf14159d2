"""The `inbox` and `doctor` commands, as a host meets them."""

import os
import socket
from contextlib import nullcontext

import pytest
from typer.testing import CliRunner

from livingforest_service import cli
from livingforest_service.errors import SetupError
from livingforest_service.inbox.intake import new_probe_word, take
from livingforest_service.ops.launch import port as ports
from livingforest_service.ops.launch.child import Child
from livingforest_service.settings import Settings, is_setting
from tests.support import free_port, wait_until
from tests.support.dovecot import Dovecot
from tests.support.processes import running
from tests.support.redis_server import RedisServer
from tests.support.replying import hand_over, listening
from tests.support.server import SCRIPTS, clean_env

MAIL_CHECKS = ("Redis", "Mail out", "Replies", "Mailbox", "Listener", "Sending", "Receiving")


@pytest.fixture
def redis_url():
    with RedisServer("--appendonly", "yes") as server:
        yield server.url


def invoke(*arguments, env):
    without_own_settings = dict.fromkeys(filter(is_setting, os.environ))
    return CliRunner().invoke(cli.app, arguments, env=without_own_settings | env, catch_exceptions=False)


def doctor(*arguments, env):
    """The exit code, and for each check that mail needs its verdict and finding."""
    result = invoke("doctor", *arguments, env=env)
    lines = [(line[:7].strip(), *line[7:].split(": ", 1)) for line in result.stdout.splitlines()]
    return result.exit_code, {name: f"{verdict} {finding}" for verdict, name, finding in lines if name in MAIL_CHECKS}


def forward(mailbox, deliver):
    """Make the test's mail server pass on what is for our domain."""

    class Forwarding(list):
        def append(self, delivery):
            super().append(delivery)
            (recipient,), message = delivery
            if recipient.endswith("@example.net"):
                deliver(recipient, message.as_bytes(policy=message.policy.clone(linesep="\r\n")))

    mailbox._deliveries = Forwarding()


def test_a_service_without_mail_is_healthy_and_is_told_what_it_lacks(redis_url):
    code, found = doctor(env={"REDIS_URL": redis_url})
    assert (code, [finding.split()[0] for finding in found.values()]) == (0, ["ok", "off", "off"])
    assert "FOREST_IMAP_URL" in found["Replies"]


def test_every_fault_is_reported_with_the_setting_to_change():
    closed = f"me:hunter2@127.0.0.1:{free_port()}"
    env = {
        "REDIS_URL": f"redis://{closed}",
        "FOREST_SMTP_URL": f"smtp://{closed}",
        "FOREST_IMAP_URL": f"imap://{closed}",
    }
    code, found = doctor("--mail", "host@example.org", env=env | {"FOREST_INBOUND_PORT": str(free_port())})
    remedies = {"Redis": "REDIS_URL", "Mail out": "FOREST_SMTP_URL", "Mailbox": "FOREST_IMAP_URL"}
    remedies |= {"Listener": "forest-server inbox", "Sending": "FOREST_SMTP_URL", "Receiving": "REDIS_URL"}
    assert code == 1
    assert [name for name, word in remedies.items() if not (found[name][:6] == "FAILED" and word in found[name])] == []
    assert "hunter2" not in str(found)


@pytest.mark.parametrize("address", ["forest+{token}@example.net", "forest@example.net"])
def test_the_probe_passes_only_if_it_reaches_the_listener(world, address):
    world.configure(FOREST_REPLY_TO=address)
    with listening(world) as port:
        code, found = doctor("--mail", "host@example.org", "--wait", "0", env=world.env)
        assert (code, found["Sending"][:2], found["Listener"][:2]) == (1, "ok", "ok")
        assert "MX record" in found["Receiving"]
        forward(world.mailbox, lambda recipient, data: hand_over(port, recipient, data))
        assert doctor("--mail", "host@example.org", env=world.env)[0] == 0
    assert len(world.mailbox.to("host@example.org")) == 1


def test_the_bounce_of_a_probe_does_not_pass_for_it(world):
    word = new_probe_word()
    world.service.store.inbox.expect_probe(word)
    names_it = f"X-Failed-Recipients: forest+{word}@example.net\r\nIn-Reply-To: <{word}@example.net>\r\n"
    assert not take(world.service, f"To: forest@example.net\r\n{names_it}\r\nTo: {word}\r\n".encode())
    assert not world.service.store.inbox.has_seen_probe(word)


@pytest.mark.slow
def test_one_inbox_process_serves_both_ways_in_and_stops_cleanly(world):
    with Dovecot() as dovecot:
        world.configure(FOREST_IMAP_URL=dovecot.url(), FOREST_INBOUND_PORT=free_port())
        forward(world.mailbox, lambda recipient, data: dovecot.deliver(data))
        with running("inbox", env=clean_env(**world.env)) as inbox:
            wait_until(lambda: world.redis.keys("forest:mailbox:*"))
            code, found = doctor("--mail", "host@example.org", env=world.env)
            assert (code, [finding[:2] for finding in found.values()]) == (0, ["ok"] * 7)
            assert inbox.stop() == 0


def test_an_unconfigured_inbox_idles(tmp_path):
    console = tmp_path / "console"
    with console.open("wb") as output:
        inbox = Child("inbox", [str(SCRIPTS / "forest-server"), "inbox"], env=clean_env(), output=output)
    try:
        wait_until(lambda: "Idle" in console.read_text())
        assert inbox.poll() is None
    finally:
        assert inbox.stop() == 0


def test_an_inbound_port_in_use_names_its_setting(monkeypatch):
    monkeypatch.setitem(ports.listen.__kwdefaults__, "wait", 0)
    monkeypatch.setattr(cli, "until_signalled", nullcontext)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = cli.Settings.from_env({"FOREST_INBOUND_PORT": str(taken.getsockname()[1])})
        monkeypatch.setattr(cli.Settings, "from_env", lambda: settings)
        with pytest.raises(SetupError, match="set FOREST_INBOUND_PORT"):
            cli.up()


@pytest.mark.parametrize(
    ("env", "remedy"),
    [
        ({"FOREST_IMAP_URL": "imaps://imap.example.org"}, "a user and a password"),
        ({"FOREST_IMAP_URL": "imap+starttls://a:b@imap.example.org:993"}, "goes with imaps://"),
        ({"FOREST_INBOUND_PORT": "8000"}, "Give each its own"),
    ],
)
def test_a_way_in_that_cannot_work_is_refused_at_the_start(env, remedy):
    with pytest.raises(SetupError, match=remedy):
        Settings.from_env(env)
