"""The route that providers post mail to. The shapes follow each provider's documentation."""

import json
import logging
import threading
from io import BytesIO
from urllib.parse import urlencode

import gevent
import pytest
from redis import ConnectionError as RedisConnectionError
from urllib3 import encode_multipart_formdata

from livingforest_service.inbox import intake
from livingforest_service.inbox.posted import forms, route
from livingforest_service.inbox.reading import MOST_MAIL_BYTES
from livingforest_service.ops import logs
from livingforest_service.usecases import mailbox
from tests.service.test_inbox_listener import cards_drawn
from tests.support.replying import bounce_of, reply_to

SECRET = "moss-on-the-north-side"


def multipart(fields):
    body, kind = encode_multipart_formdata(fields)
    return {"data": body, "content_type": kind}


def raw(mail, to, sender):
    return {"data": mail, "content_type": "message/rfc822", "headers": {"X-Envelope-To": to, "X-Envelope-From": sender}}


def mailgun(mail, to, sender):
    fields = {"recipient": to, "sender": sender, "subject": "Re: a=b&c", "body-mime": mail, "timestamp": "1"}
    return {"data": urlencode(fields), "content_type": "application/x-www-form-urlencoded"}


def mailgun_with_attachments(mail, to, sender):
    return multipart({"recipient": to, "sender": sender, "body-mime": mail})


def sendgrid(mail, to, sender):
    return multipart({"dkim": "none", "email": mail, "envelope": json.dumps({"to": [to], "from": sender})})


def cloudmailin(mail, to, sender):
    return multipart({"envelope[to]": to, "envelope[from]": sender, "message": mail})


def postmark(mail, to, sender):
    return {"json": {"OriginalRecipient": to, "Attachments": [], "RawEmail": mail.decode()}}


WITH_BYTES_AND_SENDER = [raw, mailgun, mailgun_with_attachments, sendgrid, cloudmailin]


@pytest.fixture
def post(world):
    world.configure(FOREST_INBOUND_SECRET=SECRET)
    route.mount(world.app, world.service, SECRET)

    def post(request, auth=("forest", SECRET)):
        return world.app.test_client().post(route.PATH, auth=auth, **request)

    return post


@pytest.fixture
def winter(world, post):
    winter, _ = world.table("winter", "spring")
    world.later(60)
    return winter


@pytest.fixture
def mail(winter):
    return winter.mails[0]


def drawing(mail, shape=raw, padding=b""):
    return shape(reply_to(mail, "draw") + padding, mail["Reply-To"], mail["To"])


class Body(BytesIO):
    """Calls `midway` once most of it has been read."""

    def __init__(self, data, midway):
        super().__init__(data)
        self._midway, self._mark = midway, 0.6 * len(data)

    def readinto(self, buffer):
        if self._midway and self.tell() > self._mark:
            midway, self._midway = self._midway, None
            midway()
        return super().readinto(buffer)


@pytest.mark.parametrize("shape", [*WITH_BYTES_AND_SENDER, postmark])
def test_a_reply_with_its_token_in_the_envelope_alone_plays_once(post, winter, mail, shape):
    request = shape(reply_to(mail, "draw", To="a@example.org", In_Reply_To=None), mail["Reply-To"], winter.email)
    assert [post(request).text for _ in range(2)] == ["Stored.\n"] * 2
    assert cards_drawn(winter) == 1


def test_a_bearer_token_and_no_envelope_will_do(post, winter, mail):
    request = {"data": reply_to(mail, "draw"), "headers": {"Authorization": f"Bearer {SECRET}"}}
    assert post(request, auth=None).status_code == 200
    assert cards_drawn(winter) == 1


@pytest.mark.parametrize("shape", WITH_BYTES_AND_SENDER)
def test_another_charset_arrives_unspoiled_and_a_mail_with_no_sender_plays_nothing(world, post, winter, mail, shape):
    head = f"From: {winter.email}\r\nContent-Type: text/plain; charset=koi8-r\r\n\r\n"
    assert post(shape(f"{head}say: ёж + 5%\r\n".encode("koi8-r"), mail["Reply-To"], winter.email)).status_code == 200
    assert post(shape(reply_to(mail, "draw"), mail["Reply-To"], "")).status_code == 200
    assert cards_drawn(winter) == 0
    assert [event["text"] for event in winter.events() if "text" in event] == ["ёж + 5%"]


@pytest.mark.parametrize(
    ("shape", "status"), [(raw, 422), (mailgun, 406), (sendgrid, 200), (cloudmailin, 422), (postmark, 403)]
)
def test_a_mail_that_can_never_play_gets_the_status_that_ends_its_providers_tries(post, winter, mail, shape, status):
    forged = mail["Reply-To"].replace("-1d-", "-2d-")
    answer = post(shape(reply_to(mail, "draw", To=forged, In_Reply_To=None), forged, winter.email))
    assert (answer.status_code, answer.text.split()[-1]) == (status, "forest+help@example.net")
    answer = post(shape(reply_to(mail, "draw\n" * 400), mail["Reply-To"], winter.email))
    assert (answer.status_code, "Send your orders again" in answer.text) == (status, True)
    assert cards_drawn(winter) == 0


@pytest.mark.parametrize("auth", [None, ("forest", "wrong"), (SECRET, ""), ("forest", "ñ")])
def test_without_the_secret_the_body_is_not_read(post, mail, auth):
    body = BytesIO(reply_to(mail, "draw"))
    answer = post({"input_stream": body}, auth=auth)
    assert (answer.status_code, answer.headers["WWW-Authenticate"], body.tell()) == (401, route.CHALLENGE, 0)


@pytest.mark.parametrize(
    "request_",
    [
        {},
        {"json": {"TextBody": "draw"}},
        {"json": ["RawEmail"]},
        {"data": "[" * 100_000, "content_type": "application/json"},
        {"data": {"body-plain": "draw"}},
        multipart({"email": "To: a@example.org", "envelope": "{"}),
        {"data": b"--b\r\nContent-Disposition: form-data; name=email\r\n\r\nx", "content_type": "multipart/form-data"},
    ],
)
def test_a_post_with_no_raw_mail_says_how_to_set_up_the_provider(post, request_, caplog):
    answer = post(request_)
    assert (answer.status_code, answer.text.strip(), caplog.messages) == (400, route.NO_MAIL, [route.NO_MAIL])


def test_a_provider_is_asked_to_try_again_while_redis_is_away(world, post, winter, mail, monkeypatch):
    def fail(*_):
        raise RedisConnectionError

    request = drawing(mail)
    with monkeypatch.context() as patch:
        patch.setattr(world.service.store.queues, "add_once", fail)
        answer = post(request)
    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "30")
    assert post(request).status_code == 200
    assert cards_drawn(winter) == 1


def test_a_post_that_is_cut_short_plays_nothing(post, winter, mail):
    data = reply_to(mail, "draw")
    as_gunicorn_gives_it = {"CONTENT_LENGTH": str(len(data) + 1), "wsgi.input_terminated": True}
    assert post({"data": data, "environ_overrides": as_gunicorn_gives_it}).status_code == 503
    assert cards_drawn(winter) == 0


def test_a_post_over_the_limit_is_refused_with_or_without_a_length(post, mail, monkeypatch):
    monkeypatch.setattr(route, "MOST_POST_BYTES", 100_000)
    request = drawing(mail, padding=b"x" * 100_000)
    assert post(request).status_code == 413
    chunked = {"HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input_terminated": True}
    assert post(request | {"environ_overrides": chunked}).status_code == 413


def test_a_mail_may_have_40_mb_while_other_routes_keep_their_limit(post, winter, mail):
    head = f"From: {winter.email}\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\ndraw\r\n--b\r\n"
    fullest = f"{head}Content-Type: image/png\r\n\r\n".encode().ljust(MOST_MAIL_BYTES, b"x")
    assert post(raw(fullest + b"x", mail["Reply-To"], winter.email)).status_code == 422
    assert post(sendgrid(fullest, mail["Reply-To"], winter.email)).text == "Stored.\n"
    assert cards_drawn(winter) == 1
    assert winter.post(f"/v1/games/{winter.game}/orders", orders="x" * 70_000).status_code == 413


def test_while_one_large_mail_arrives_another_must_wait_and_a_small_one_need_not(post, mail):
    large = reply_to(mail, "status") + b"> " + b"x" * 2 * route.SMALL_POST_BYTES
    meanwhile = []
    body = Body(large, lambda: meanwhile.extend(post(each).status_code for each in ({"data": large}, drawing(mail))))
    first = post({"input_stream": body}).status_code
    assert (meanwhile, post({"data": large}).status_code) == ([503, 200], first)


def test_other_greenlets_run_while_a_mail_is_read(post, mail, monkeypatch):
    began, another_ran, read = threading.Event(), threading.Event(), intake.read

    def read_slowly(*arguments):
        began.set()
        assert another_ran.wait(5)
        return read(*arguments)

    def another():
        while not began.is_set():
            gevent.sleep(0.001)
        another_ran.set()

    monkeypatch.setattr(intake, "read", read_slowly)
    gevent.spawn(another)
    assert post(drawing(mail)).status_code == 200


def test_bounces_the_plain_address_and_the_postmaster_are_served_as_by_the_listener(world, post, winter, mail):
    stranger = f"From: {winter.email}\r\nSubject: Hello\r\n\r\nAnyone there?\r\n".encode()
    assert post(raw(stranger, "Postmaster@example.net", winter.email)).status_code == 200
    assert "Anyone there?" in mailbox.for_postmaster(world.service)[0][1]
    assert post(raw(stranger, "forest@example.net", winter.email)).status_code == 200
    world.work()
    assert len(winter.mails) == 2
    assert post(raw(bounce_of(mail), "forest@example.net", "<>")).status_code == 200
    world.work()
    assert world.service.store.users.by_name(winter.name).bouncing


def test_an_escape_across_two_steps_is_read_whole():
    for shift in range(4):
        value = b"x" * (forms.STEP_BYTES - shift) + b"\xff\xfe"
        assert forms.urlencoded(urlencode({"mail": value}).encode()) == {"mail": value}


def test_the_secret_stays_out_of_the_log(world, post):
    record = logging.makeLogRecord({"msg": f"Invalid header: Bearer {SECRET}"})
    assert logs.Formatter("web", world.service.settings, as_json=False).format(record).endswith("Bearer [hidden]")
