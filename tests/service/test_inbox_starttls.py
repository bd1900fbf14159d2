"""The listener with a certificate."""

import shutil
import socket
import ssl

import pytest

from livingforest_service.inbox.listener import Listener
from tests.service.test_inbox_doctor import invoke
from tests.service.test_inbox_listener import cards_drawn
from tests.support import wait_until
from tests.support.replying import connected, hand_over, listening, reply_to
from tests.support.tls import self_signed


@pytest.fixture
def files(tmp_path):
    return self_signed(tmp_path)


@pytest.fixture
def port(world, files):
    world.env |= {"FOREST_INBOUND_CERT": str(files[0]), "FOREST_INBOUND_KEY": str(files[1])}
    with listening(world) as port:
        yield port


def shown(port):
    with connected(port) as smtp:
        smtp.starttls()
        return ssl.DER_cert_to_PEM_cert(smtp.sock.getpeercert(binary_form=True))


def offers_tls(port):
    with connected(port) as smtp:
        smtp.ehlo()
        return smtp.has_extn("starttls")


def verdict(world):
    return next(line for line in invoke("doctor", env=world.env).stdout.splitlines() if line[7:].startswith("STARTTLS"))


def test_replies_play_with_tls_and_without(world, port, files):
    winter, _ = world.table("winter", "spring")
    world.later(60)
    mail = winter.mails[0]
    with connected(port) as smtp:
        smtp.starttls(context=ssl.create_default_context(cafile=files[0]))
        smtp.sendmail(winter.email, [str(mail["Reply-To"])], reply_to(mail, "draw") + b"> and so on\r\n" * 20_000)
    assert hand_over(port, mail["Reply-To"], reply_to(mail, "draw")) == 250
    assert cards_drawn(winter) == 2
    assert verdict(world).startswith("ok")


def test_without_a_certificate_none_is_offered(world):
    with listening(world) as port:
        assert not offers_tls(port)


def test_a_renewed_certificate_is_shown_once_its_key_has_come_too(world, port, files, tmp_path, caplog):
    first = files[0].read_text()
    (tmp_path / "renewed").mkdir()
    certificate, key = self_signed(tmp_path / "renewed")
    shutil.copy(certificate, files[0])
    assert [shown(port), shown(port)] == [first, first]
    assert [message.endswith("keeps its earlier certificate.") for message in caplog.messages] == [True]
    assert verdict(world).startswith("FAILED STARTTLS: There is no certificate with its own key")
    shutil.copy(key, files[1])
    assert shown(port) == certificate.read_text()


def test_a_certificate_that_comes_after_the_start_is_used_and_may_hold_its_key(world, files, tmp_path):
    both = tmp_path / "both.pem"
    world.env["FOREST_INBOUND_CERT"] = str(both)
    with listening(world) as port:
        assert not offers_tls(port)
        assert verdict(world).startswith(f"FAILED STARTTLS: Cannot read {both}: No such file")
        both.write_text("".join(file.read_text() for file in files))
        assert shown(port) == files[0].read_text()


def test_the_doctor_notices_a_listener_that_was_started_without_the_certificate(world, files):
    with listening(world):
        world.env |= {"FOREST_INBOUND_CERT": str(files[0]), "FOREST_INBOUND_KEY": str(files[1])}
        assert "gave no TLS" in verdict(world)


def test_failed_handshakes_are_no_fault_and_use_up_no_connections(world, files, caplog):
    with socket.create_server(("127.0.0.1", 0)) as listening_socket:
        port = listening_socket.getsockname()[1]
        world.configure(FOREST_INBOUND_PORT=port, FOREST_INBOUND_CERT=files[0], FOREST_INBOUND_KEY=files[1])
        with Listener(world.service, listening_socket) as listener:
            for last_words in (b"this is no handshake\r\n", b""):
                smtp = connected(port)
                smtp.ehlo()
                assert smtp.docmd("STARTTLS")[0] == 220
                smtp.send(last_words)
                smtp.close()
            assert shown(port)
            wait_until(lambda: not listener.conversations, timeout=5)
    assert [record.message for record in caplog.records if record.levelname != "INFO"] == []
