"""Input that nobody would write, from a seed: runs of one awkward piece, between the pieces of real input."""

import os
from random import Random

TOKEN = "abcd1234-0-3a-abcdefghijklmnop"
HEADERS = f"To: play+{TOKEN}@example.org\nFrom: Ana Fox <ana@example.org>\n"
HTML = "Content-Type: text/html\n"
ACCENTS = "\u0301\u0316"  # out of their canonical order, so `normalize` has to sort them


def _pieces(words, *others):
    return [*words.split(), *others]


ORDER_PIECES = _pieces(
    """draw stop safe until sun 3 or and plan auto ahead attract wolf plant sun2 b2 move steal fire pass dismiss varans
    say: name new bot invite title quiet replace with games away please the take not wait sorry hm yes sí pasó robar Ana
    Name: Hi, wrote: 2020 a@b.co rules= <mailto: www. decır: :) 🐺 ﷺ é""",
    *" \t\n;,.:!?#\"'«<>-_=@(9x\0\u200d\u0f73",
    *(ACCENTS, ". ", "; ", "\n\n", "\n> ", "-----\n", "1.", "- ", "On 1 Jan 2020 a@b.co wrote:\n", "a: b\n"),
)
HTML_PIECES = _pieces(
    """< > </ <a <p> </p> <br> <hr> <div> </div> <li> <td> <pre> <blockquote> </blockquote> <style> </style <!-- -->
    <! <? =" =' " ' = id= href= style= class=signature & &# &#x &amp; &nbsp 9 f ;base64, draw name: wrote:""",
    *(" ", "\n", ACCENTS),
)
MIME_PIECES = _pieces(
    """Content-Type: text/html multipart/mixed multipart/alternative message/delivery-status ;boundary=b ;charset=
    ;format=flowed ;report-type=delivery-status utf-7 utf-16 idna Content-Transfer-Encoding:base64 From: Subject: Cc:
    Content-Transfer-Encoding:quoted-printable Message-ID: Status:5.1.1 Diagnostic-Code: mailer-daemon@a.co =?utf-8?q?
    =?x?b? ?= = ( ) < > " ; : , @ a 9 draw""",
    *(" ", "\n", "\n ", "\r", "\n\n", "\n--b\n", "\n--b--\n", "\0", ACCENTS),
    "Content-Type: multipart/mixed; boundary=b\n\n--b\n",
)


def seeds(usual):
    """`FUZZ_TIMES=100` tries that many times as many inputs, and `FUZZ_SEED=7` other ones."""
    return [f"{os.environ.get('FUZZ_SEED', 0)}/{n}" for n in range(usual * int(os.environ.get("FUZZ_TIMES", 1)))]


def filled(unit, size):
    """To about `size` bytes."""
    return unit * (size // len(unit.encode()))


def text_from(seed, pieces, size):
    """Up to three runs, which share about `size` bytes."""
    chance = Random(seed)

    def few(least):
        return chance.choice(["", " "]).join(chance.choices(pieces, k=chance.randint(least, 3)))

    runs = chance.randint(1, 3)
    gaps = [few(0) + chance.choice(["", " ", "\n"]) for _ in range(runs)]
    return "".join(gap + filled(few(1) + chance.choice(["", " "]), size // runs) for gap in gaps) + few(0)


def mail(body, headers=""):
    return f"{HEADERS}{headers}\n{body}".encode()


def orders_from(seed, size):
    return text_from(seed, ORDER_PIECES, size)


def plain_mail_from(seed, size):
    return mail(orders_from(seed, size))


def html_mail_from(seed, size):
    return mail(text_from(seed, HTML_PIECES, size), HTML)


def mime_from(seed, size):
    return (HEADERS + text_from(seed, MIME_PIECES, size)).encode()
