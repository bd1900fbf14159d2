"""Meeting an SMTP server as it is."""

import ssl

import pytest
from aiosmtpd.smtp import AuthResult

from livingforest_service.ops.doctor import mail_checks
from livingforest_service.ops.doctor.report import Caution
from livingforest_service.settings import Settings
from livingforest_service.usecases import relay
from tests.support.mailbox import Mailbox
from tests.support.tls import self_signed

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*self_signed(tmp_path_factory.mktemp("tls")))
    return context


class Guarded(Mailbox):
    """It takes the password `right`, even without TLS. `.tries` says of each try whether it had TLS."""

    def __init__(self, tls=None):
        super().__init__(tls_context=tls, authenticator=self._check, auth_require_tls=False)
        self.tries = []

    def _check(self, server, session, envelope, mechanism, login):
        self.tries.append(bool(session.ssl))
        return AuthResult(success=login.password == b"right", handled=False)

    def with_password(self, password, scheme="smtp"):
        return f"{scheme}://me:{password}@127.0.0.1:{self.port}"


def mail_a_turn(world, url):
    world.configure(FOREST_SMTP_URL=url, FOREST_MAIL_DELAY=0)
    world.table("winter", "bot:random")
    world.work()


def test_ehlo_names_the_senders_domain_and_an_offer_of_starttls_is_taken_before_the_password(world, tls):
    with Guarded(tls) as server:
        mail_a_turn(world, server.with_password("right"))
    assert (server.tries, server.sessions[0].host_name) == ([True], "example.net")


def test_a_scheme_that_names_tls_checks_the_certificate(world, tls):
    with Guarded(tls) as server:
        mail_a_turn(world, server.with_password("right", "smtp+starttls"))
    assert (server.tries, "CERTIFICATE_VERIFY_FAILED" in world.service.store.relay.refusal()) == ([], True)


@pytest.mark.parametrize(("has_password", "mails"), [(False, 1), (True, 0)])
def test_a_server_whose_tls_is_broken_gets_mail_but_no_password(world, has_password, mails):
    with Guarded(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)) as server:
        mail_a_turn(world, server.with_password("right") if has_password else server.url)
    assert (len(server.messages), server.tries) == (mails, [])


@pytest.mark.slow
def test_a_refused_password_is_seldom_tried_and_a_corrected_one_at_once(world):
    with Guarded() as server:
        world.configure(FOREST_SMTP_URL=server.with_password("wrong"), FOREST_MAIL_DELAY=0)
        world.table("winter", "spring", "summer")
        for _ in range(15):
            world.configure()  # as another process
            world.later(2)
        assert len(server.tries) == 3
        for _ in range(15):
            world.later(100)
        world.configure(FOREST_SMTP_URL=server.with_password("right"))
        relay.retry_now(world.service)
        world.work()
        assert len(server.messages) == 3


def test_the_first_retry_that_leaves_takes_the_others_along(world):
    world.mailbox.refusal = "451 4.7.1 Daily limit reached"
    mail_a_turn(world, world.mailbox.url)
    for _ in range(12):
        world.later(100)
    world.table("spring", "bot:random")
    world.work()
    world.mailbox.refusal = None
    world.later(2)
    world.work()
    assert len(world.mailbox.messages) == 2


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_one_click_unsubscribing_is_offered_only_with_https(world, scheme):
    world.configure(FOREST_BASE_URL=f"{scheme}://forest.example.net")
    mail_a_turn(world, world.mailbox.url)
    (mail,) = world.mailbox.messages
    assert ("List-Unsubscribe" in mail, "List-Unsubscribe-Post" in mail) == (True, scheme == "https")


@pytest.mark.parametrize(
    ("relay_host", "base_url", "can_link"),
    [
        ("smtp.example.net", "http://localhost:8000", False),
        ("smtp.example.net", "https://forest.example.net", True),
        ("127.0.0.1", "http://127.0.0.1:8000", True),
    ],
)
def test_the_doctor_says_why_mails_have_no_links(relay_host, base_url, can_link):
    settings = Settings.from_env({"FOREST_SMTP_URL": f"smtp://{relay_host}", "FOREST_BASE_URL": base_url})
    links = [check for check in mail_checks.setting_checks(settings) if check.name == "Links"]
    assert (settings.mails_can_link, not links) == (can_link, can_link)
    for check in links:
        with pytest.raises(Caution, match="Set FOREST_BASE_URL"):
            check.run()


@pytest.mark.parametrize(("refusal", "is_paused"), [("550 Mailbox unavailable", False), ("550 5.1.1 Gone", True)])
def test_vague_words_that_the_relay_has_for_our_own_address_too_pause_nobody(world, refusal, is_paused):
    with Mailbox() as server:
        server.refusal = refusal
        mail_a_turn(world, server.url)
    assert world.service.store.users.by_name("winter").bouncing == is_paused
