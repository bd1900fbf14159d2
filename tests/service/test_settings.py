import pytest

from livingforest_service.errors import SetupError
from livingforest_service.settings import MailServer, Settings


def settings(**env):
    return Settings.from_env(env)


def test_with_nothing_set_the_service_is_private_and_open_to_sign_up():
    found = settings()
    assert (found.host, found.port, found.base_url) == ("127.0.0.1", 8000, "http://127.0.0.1:8000")
    assert (found.redis_url, found.secret, found.smtp) == (None, None, None)
    assert (found.open_signup, found.rate_limits, found.mail_delay) == (True, True, 60)


def test_an_empty_variable_counts_as_unset():
    assert settings(PORT="", REDIS_URL=" ", FOREST_SMTP_URL="") == settings()


@pytest.mark.parametrize("env", [{"FOREST_HOST": "0.0.0.0"}, {"FOREST_BASE_URL": "https://forest.example.org"}])
def test_a_public_service_admits_only_the_invited_unless_told_otherwise(env):
    assert not settings(**env).open_signup
    assert settings(**env, FOREST_SIGNUP="open").open_signup


@pytest.mark.parametrize(
    ("env", "base_url"),
    [
        ({"FOREST_HOST": "0.0.0.0", "PORT": "81"}, "http://127.0.0.1:81"),
        ({"FOREST_HOST": "::"}, "http://[::1]:8000"),
        ({"FOREST_BASE_URL": "https://forest.example.org/"}, "https://forest.example.org"),
    ],
)
def test_the_base_url_can_be_opened(env, base_url):
    assert settings(**env).base_url == base_url


def test_a_mail_login_is_decoded_and_becomes_the_sender():
    found = settings(FOREST_SMTP_URL="smtp+starttls://me%40example.org:a%2Fb@mail.example.org")
    assert found.smtp == MailServer("smtp+starttls", "mail.example.org", 587, "me@example.org", "a/b")
    assert found.mail_from == "me@example.org"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("PORT", "0"),
        ("PORT", "65536"),
        ("WEB_CONCURRENCY", "-1"),
        ("FOREST_SIGNUP", "closed"),
        ("FOREST_RATE_LIMITS", "0"),
        ("FOREST_MAIL_DELAY", "-1"),
        ("FOREST_MAIL_DELAY", "nan"),
        ("FOREST_MAIL_DELAY", "1m"),
        ("FOREST_BASE_URL", "forest.example.org"),
        ("FOREST_BASE_URL", "http://["),
        ("FOREST_SMTP_URL", "mail.example.org"),
        ("FOREST_INBOUND_SECRET", "short"),
        ("FOREST_INBOUND_SECRET", "long enough, but not/for a URL"),
        ("FOREST_INBOUND_CERT", "without-a-listener.pem"),
        ("FOREST_INBOUND_KEY", "without-a-certificate.pem"),
        ("FOREST_MAIL_FROM", "forest"),
        ("FOREST_MAIL_FROM", "forest@example.org\nBcc: other@example.org"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(SetupError, match=f"^{name} "):
        settings(**{name: value})


def test_the_listener_may_be_public_while_the_web_port_is_not():
    assert settings(FOREST_HOST="::").inbound_host == "::"
    found = settings(FOREST_INBOUND_HOST="0.0.0.0")
    assert (found.host, found.inbound_host) == ("127.0.0.1", "0.0.0.0")


def test_with_posted_mail_the_plain_address_is_ours_and_no_inbox_is_needed():
    found = settings(FOREST_INBOUND_SECRET="hunter2" * 3, FOREST_REPLY_TO="forest@example.org")
    assert (found.reply_to, found.help_address, found.needs_inbox) == (
        "forest@example.org",
        "forest@example.org",
        False,
    )
    assert "hunter2" not in repr(found)


def test_passwords_are_never_shown():
    with pytest.raises(SetupError) as refusal:
        settings(FOREST_SMTP_URL="smtp://me:hunter2/x@mail.example.org")
    good = settings(
        FOREST_SMTP_URL="smtp://me:hunter2@host", REDIS_URL="redis://:hunter2@host", FOREST_SECRET="hunter2"
    )
    assert "hunter2" not in f"{refusal.value} {good!r}"
