"""No mail is much more work to read than an ordinary one of its size, and little of it is kept."""

import json
from itertools import product
from string import ascii_lowercase

import pytest

from livingforest_service.inbox.reading import UnreadableMail, limits, order_lines, quoting, read_mail
from livingforest_service.inbox.reading.mime import decode
from tests.service.test_reading_envelope import multipart
from tests.support.costs import MB, memory, short_normalising, texts_given
from tests.support.hostile import ACCENTS, HEADERS, HTML, mail

HEADING = "On 1 Jan 2020, play@example.org wrote:\n"


def varied(pattern, count):
    """No two are alike, so that no cache hides what they cost."""
    return "".join(pattern.format("".join(pair)) for pair in list(product(ascii_lowercase, repeat=2))[:count])


@pytest.mark.parametrize(
    "body",
    [f"draw{ACCENTS * 9000}", f"draw\n{HEADING}{ACCENTS * 120_000}", f"draw\n-----\n{ACCENTS * 120_000}"],
    ids=["typed", "under a heading", "under a rule"],
)
def test_accents_are_never_sorted(body):
    with short_normalising():
        assert read_mail(mail(body)).orders.startswith("draw")


@pytest.mark.parametrize(
    ("limit", "unit", "build"),
    [
        (50_000, "lines", lambda n: mail(">\n" * n)),
        (50_000, "lines", lambda n: mail("<pre>" + "\n" * n, HTML)),
        (50_000, "tags of HTML", lambda n: mail("<!>" * n, HTML)),
        (5_000, "characters of headings", lambda n: mail("-----\n>\n" * (n // 5 - 1) + "-" * (5 + n % 5) + "\n>")),
        (500, "semicolons", lambda n: mail("say: " + ";" * n)),
    ],
)
def test_a_mail_is_read_up_to_each_limit_and_refused_past_it(limit, unit, build):
    assert read_mail(build(limit)).kind == "reply"
    with pytest.raises(UnreadableMail, match=f"more than {limit:,} {unit}.* Send your orders again"):
        read_mail(build(limit + 1))


def test_headings_without_end_are_not_all_looked_at():
    with texts_given(quoting, "is_heading") as looked_at, pytest.raises(UnreadableMail):
        read_mail(mail(f"{HEADING}> x\n" * 1000))
    assert sum(looked_at) < 10 * limits.MOST_HEADING_CHARACTERS


def test_a_reply_between_thirty_headed_quotations_plays():
    assert read_mail(mail(f"{HEADING}> x\n\n" * 30 + "draw")).orders == "draw"


@pytest.mark.parametrize(
    "body",
    ["Games. " * 100 + "\n" + "é" * 3000, f"attract {'wolf ' * 190}\n{varied('xy{}z. ', 100)}"],
    ids=["above a long line", "under a long order"],
)
def test_a_long_line_is_not_read_again_for_each_sentence_beside_it(body):
    with texts_given(order_lines, "fold") as folded, texts_given(order_lines, "statements") as parsed:
        read_mail(mail(body))
    assert sum(folded + parsed) < 20 * len(body)


def test_a_line_is_not_read_again_for_each_one_that_may_go_on_with_it():
    with texts_given(order_lines, "steps_of") as read:
        read_mail(mail("draw;" * 100 + "zork\n" + varied("3 {}\n", 19)))
    assert len(read) < 1200


def test_parts_within_parts_are_not_copied_at_each_level():
    part = multipart("\ndraw", "Content-Type: image/png\n\n" + "x" * MB)
    for depth in range(limits.DEEPEST_MIME - 1):
        part = multipart(part, boundary=f"b{depth}")
    data = (HEADERS + part).encode()
    with memory() as used:
        assert read_mail(data).orders == "draw"
    assert used.peak < MB


def test_a_long_tag_takes_no_memory_for_each_of_its_characters():
    data = mail(f"draw<a {'a' * 400_000}>", HTML)
    with memory() as used:
        assert read_mail(data).orders == "draw"
    assert used.peak < 5 * MB


def test_the_names_of_unknown_charsets_are_not_kept():
    decode(b"draw", "unknown")
    with memory() as used:
        assert {decode(b"draw", f"{number}-{'x' * 50}") for number in range(500)} == {"draw"}
    assert used.kept < 10_000


@pytest.mark.parametrize("label", ["KOI8-R", "koi8_r", "cskoi8r", "x-koi8-r"])
def test_a_charset_is_known_by_each_of_its_names(label):
    assert decode("да".encode("koi8-r"), label) == "да"


@pytest.mark.parametrize(
    "body",
    ["draw\n" + "Zork" * 4500 + "\nthen stop", f"attract {'wolf ' * 190}\n\n" * 15 + "atract wolf"],
    ids=["the word to blame", "the readings to offer"],
)
def test_little_is_kept_of_a_reply_that_is_asked_about(body):
    unclear = read_mail(mail(body)).unclear
    assert unclear
    assert len(json.dumps(unclear)) < 1000
