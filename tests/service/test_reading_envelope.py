"""Whose mail it is, whether a person wrote it, and how much of it is read."""

import base64
import json
import random

import pytest

from livingforest_service.inbox.reading import MOST_MAIL_BYTES, UnreadableMail, limits, read_mail
from tests.service.mail_styles import SAMPLES, sample

TOKEN = "abcd1234-0-3a-abcdefghijklmnop"
OTHER = "zzzz9999-1-4d-abcdefghijklmnop"
TO = f"To: play+{TOKEN}@example.org"
HTML = "Content-Type: text/html"


def mail(*headers, body="draw"):
    return "\r\n".join([*headers, "", body]).encode()


def multipart(*parts, boundary="b"):
    body = "".join(f"--{boundary}\n{part}\n" for part in parts)
    return f"Content-Type: multipart/mixed; boundary={boundary}\n\n{body}--{boundary}--\n"


def nested(depth):
    return multipart(nested(depth - 1), boundary=f"b{depth}") if depth else "\ndraw"


def report(status, diagnosis=""):
    returned = (
        f"Content-Type: text/rfc822-headers\n\nSubject: user unknown 5.1.1\nMessage-ID:\n <{TOKEN}.7@example.org>"
    )
    cause = f"Content-Type: message/delivery-status\n\nStatus: {status}\nDiagnostic-Code: smtp; {diagnosis}"
    return f"From: MAILER-DAEMON@example.com\nTo: play@example.org\n{multipart(cause, returned)}".encode()


def test_the_token_comes_from_the_envelope_then_the_recipients_then_the_thread():
    thread = f"In-Reply-To: <{OTHER}.1@example.org>"
    assert read_mail(mail(TO), [f"play+{OTHER.upper()}@example.org"]).token == OTHER
    assert read_mail(mail(thread, TO), ["play@example.org"]).token == TOKEN
    assert read_mail(mail(thread, f"Delivered-To: {TOKEN}@example.org")).token == TOKEN
    assert read_mail(mail(thread, "To: play@example.org")).token == OTHER


def test_mail_without_a_token_is_not_ours_to_read_or_to_refuse():
    assert read_mail(mail("To: play@example.org", body=f"Message-ID: <{TOKEN}@example.org>")) is None
    assert read_mail(nested(limits.DEEPEST_MIME + 1).encode()) is None


def test_mail_that_we_sent_is_ignored():
    assert read_mail(mail(TO, "X-Living-Forest: 1", "Auto-Submitted: auto-generated")) is None


@pytest.mark.parametrize(
    ("headers", "sender", "name"),
    [
        (["From: =?UTF-8?B?QmVnb8OxYQ==?= <B@Example.com>"], "b@example.com", "Begoña"),
        (['From: "ana@example.com" <eve@example.com>'], "eve@example.com", "ana@example.com"),
        (["From: =?utf-8?q?a=0D=0Ab=1B?= <a@example.com>"], "a@example.com", "a b"),
        (["From: a@example.com, b@example.com"], "", ""),
        (["From: a@example.com", "From: b@example.com"], "", ""),
        (["From: " + "(" * 590], "", ""),
        ([], "", ""),
    ],
)
def test_the_sender_is_the_one_address_in_from(headers, sender, name):
    incoming = read_mail(mail(TO, *headers))
    assert (incoming.sender, incoming.sender_name) == (sender, name)


def test_a_mail_keeps_its_identity_however_it_travelled():
    assert read_mail(mail(TO, "Message-ID: <1@example.com>")).identity == "<1@example.com>"
    assert read_mail(mail(TO)).identity == read_mail(mail("Received: by another road", TO)).identity
    assert read_mail(mail(TO)).identity != read_mail(mail(TO, body="stop")).identity


@pytest.mark.parametrize(
    ("header", "envelope_sender", "kind"),
    [
        ("Auto-Submitted: no", "a@example.com", "reply"),
        ("X-Auto-Response-Suppress: All", None, "reply"),
        ("Subject: Re: Out of office", None, "reply"),
        ("Subject: Re: Your turn", "", "automatic"),
        ("Return-Path: <>", None, "automatic"),
        ("Auto-Submitted: Auto-Replied (holiday)", None, "automatic"),
        ("Subject: Automatic reply: Your turn", None, "automatic"),
        ("Subject: =?utf-8?q?Respuesta_autom=C3=A1tica:_Te_toca?=", None, "automatic"),
        ("Content-Disposition: reaction", None, "automatic"),
    ],
)
def test_only_a_person_gives_orders(header, envelope_sender, kind):
    incoming = read_mail(mail(TO, header), envelope_sender=envelope_sender)
    assert (incoming.kind, incoming.orders) == (kind, "draw" if kind == "reply" else "")


@pytest.mark.parametrize(
    ("status", "diagnosis", "kind"),
    [
        ("5.1.1", "550 host 10.4.2.1 knows no spam@example.com", "bounce"),
        ("5.1.10", "", "bounce"),
        ("5.0.0", "550 No such user here", "bounce"),
        ("5.0.0", "550 rejected", "automatic"),
        ("4.4.1", "connection timed out", "automatic"),
        ("4.1.1", "450 user unknown", "automatic"),
        ("5.2.2", "", "automatic"),
        ("5.7.1", "550 sender does not exist", "automatic"),
        ("5.0.0", "550 mailbox unavailable: spam", "automatic"),
    ],
)
def test_only_a_dead_address_is_a_bounce(status, diagnosis, kind):
    incoming = read_mail(report(status, diagnosis))
    assert (incoming.kind, incoming.token) == (kind, TOKEN)


def test_a_bounce_in_plain_words_is_read_too():
    full = sample("o40-bounce-plain.eml", "play@example.org", "").replace(b"turn-1.mossy-hollow", TOKEN.encode())
    assert read_mail(full).kind == "automatic"
    assert read_mail(full.replace(b"Mailbox is over quota. (#5.2.2)", b"550 User unknown")).kind == "bounce"


@pytest.mark.parametrize("embedded", [False, True])
def test_a_reply_with_a_20_mb_photo_plays(embedded):
    photo = (base64.b64encode(bytes(57)).decode() + "\r\n") * (20 * 1024 * 1024 // 57)
    attached = ("\ndraw", f"Content-Type: image/jpeg\nContent-Transfer-Encoding: base64\n\n{photo}")
    parts = [f'{HTML}\n\ndraw<img src="data:image/jpeg;base64,{photo}">'] if embedded else attached
    assert read_mail(f"{TO}\n{multipart(*parts)}".encode()).orders == "draw"


@pytest.mark.parametrize(
    ("limit", "unit", "build"),
    [
        (MOST_MAIL_BYTES, "bytes", lambda n: mail(TO, "Content-Type: image/png").ljust(n)),
        (limits.MOST_HEADER_BYTES, "bytes of headers", lambda n: f"{TO}\nX: ".ljust(n - 2, "x").encode() + b"\n\n"),
        (limits.MOST_PARTS, "parts", lambda n: f"{TO}\n{multipart(*['X: y'] * n)}".encode()),
        (limits.DEEPEST_MIME, "levels of parts", lambda n: f"{TO}\n{nested(n)}".encode()),
        (limits.MOST_TEXT_BYTES, "bytes of text", lambda n: mail(TO, body=">" * n)),
        (limits.DEEPEST_HTML, "levels of HTML", lambda n: mail(TO, HTML, body="<div>" * n)),
        (limits.MOST_TYPED_LINES, "lines", lambda n: mail(TO, body="draw\n" * n)),
        (limits.MOST_TYPED_CHARACTERS, "characters", lambda n: mail(TO, body="x" * n)),
    ],
)
def test_a_mail_is_read_up_to_each_limit_and_refused_past_it(limit, unit, build):
    assert read_mail(build(limit)).kind == "reply"
    with pytest.raises(UnreadableMail, match=f"more than {limit:,} {unit}"):
        read_mail(build(limit + 1))


@pytest.mark.parametrize("charset", ["rot13", "hex", "idna", "undefined", "utf-7", "unicode_escape", "a\0b", ""])
def test_any_charset_gives_text_that_can_be_stored(charset):
    orders = read_mail(mail(TO, f'Content-Type: text/plain; charset="{charset}"', body=r"say: +2AA- \ud800")).orders
    assert orders.encode().startswith(b"say: ")


def damaged(data, chance):
    scraps = [b"\n", b"\n\n", b"\0", b"\xff", b"=?x?b?", b"?=", b"<", b">", b'"', b"(", b";", b":", b"&#", b"<![", b"#"]
    for _ in range(chance.randint(1, 12)):
        start, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        scrap = chance.choice([chance.choice(scraps), chance.randbytes(3), data[other : other + 40]])
        data = data[:start] + scrap + data[start + chance.choice([0, 0, 1, 30]) :]
    return data


@pytest.mark.slow
def test_damaged_mail_is_read_without_a_fault():
    chance = random.Random(1)
    for path in sorted(SAMPLES.glob("*.eml")) * 12:
        incoming = read_mail(damaged(sample(path.name, "a@example.org", "b@example.com"), chance), [TOKEN])
        assert "\\u0000" not in json.dumps(incoming, ensure_ascii=False).encode().decode()
        assert incoming.kind == "reply" or not incoming.orders
