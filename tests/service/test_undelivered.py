"""Telling a dead address from every other reason that a mail does not arrive. The wordings are model-labelled."""

import json

import pytest

from livingforest_service.inbox.reading import read_mail
from livingforest_service.model.undelivered import LONGEST_QUOTATION, cause_of, quoted
from tests.service.mail_styles import SAMPLES, sample
from tests.service.test_reading_envelope import TO, TOKEN, mail, report

HARD = json.loads((SAMPLES / "hard" / "expected.json").read_text())
WORDINGS = {
    "dead": [
        "550 5.1.1 <ana@example.com>: Recipient address rejected: User unknown in relay recipient table",
        "550-5.1.1 The email account that you tried to reach does not exist. Please try double-checking it",
        "550 5.2.1 The email account that you tried to reach is disabled. https://example.com/spam-policy",
        "550 5.4.1 Recipient address rejected: Access denied. AS(201806281)",
        "550 5.1.10 RESOLVER.ADR.RecipientNotFound; Recipient not found by SMTP address lookup",
        "554 delivery error: dd This user doesn't have a example.com account (ana@example.com) [0]",
        "550 5.5.0 Requested action not taken: mailbox unavailable",
        "550 5.7.1 No such user!",
        "511 sorry, no mailbox here by that name",
        "550 Unrouteable address",
        "Host or domain name not found. Name service error for name=example.com type=A",
        "550 ana@example.com is no longer in use",
        "550 There is nobody here by that name",
        "550 5.1.1 User ana not listed in the directory",
        "550 El buzón no existe",
        "550 5.1.1 User Unknown. Please check the address before sending again.",
        '550 5.1.1 <ana@example.com>: Recipient address rejected: unverified address: unknown user: "ana"',
        "No se ha encontrado la dirección",
    ],
    "host": [
        "550 5.1.0 <forest@play.example.org>: Sender address rejected: User unknown in local recipient table",
        "550 5.1.1 <forest@play.example.org>... User unknown",
        "553 5.1.2 Domain play.example.org not found",
        "550 play.example.org does not exist",
        "553 5.1.8 Domain of the address does not exist",
        "550 Sender verify failed: Unrouteable address",
        "550 5.1.1 Invalid address (in reply to MAIL FROM command)",
        "550 5.4.5 Daily user sending quota exceeded",
        "550 5.1.1 Hourly cap reached for 192.0.2.7",
        "550 SMTP AUTH is required for message submission on port 587",
        "550 5.1.1 [192.0.2.7] is not welcome here",
        "550 Please log in first",
        *("550 SMTP user is disabled", "550 Invalid From: address", "550 El dominio de origen no existe"),
        "550 Requested action not taken: mailbox unavailable invalid DNS MX or A/AAAA resource record",
        "550 5.4.1 Relay Access Denied",
        "554 5.7.1 <ana@example.com>: Recipient address rejected: Access denied",
        "550 5.7.1 Service unavailable; client host [192.0.2.7] blocked using a list",
        "550 5.2.1 The user you are trying to contact is receiving mail at a rate that prevents delivery",
    ],
    "full": [
        "552 5.2.2 Mailbox size limit exceeded: over quota",
        "552 5.2.2 The email account that you tried to reach is over quota and inactive",
        "550 mailbox unavailable: it is full",
    ],
    "unclear": [
        *("550 rejected", "550 Account disabled", "550 Domain not found: mg.example.net", "retry timeout exceeded"),
        "550 5.2.1 Not now",
        "450 User unknown",
        "450 4.1.2 <ana@example.com>: Recipient address rejected: Domain not found",
        "550 Mailbox temporarily disabled",
        "554 5.3.0 Host mx.example.com said: service unavailable",
    ],
}


@pytest.mark.parametrize(("cause", "words"), [(cause, each) for cause, some in WORDINGS.items() for each in some])
def test_only_evidence_about_the_recipient_shows_an_address_to_be_dead(cause, words):
    assert cause_of(words, "forest@play.example.org", "ana@example.com") == cause


@pytest.mark.parametrize("name", [name for name, expected in HARD.items() if not expected["answer"]])
def test_the_hard_reports_and_automatic_answers_are_told_apart(name):
    data = (SAMPLES / "hard" / name).read_text()
    for blank, value in (("TO", TO[4:]), ("FROM", "ana@example.com"), ("IN_REPLY_TO", f"<{TOKEN}.1@example.org>")):
        data = data.replace("{{" + blank + "}}", value)
    incoming = read_mail(data.encode(), own_address="play@example.org")
    assert incoming.kind == ("bounce" if HARD[name]["dead"] else "automatic")


@pytest.mark.parametrize(
    "subject", ["[Auto-Reply] Hi", "Automated answer", "Réponse automatique", "Vacation notice", "Ausente: Hola"]
)
def test_an_automatic_answer_shows_in_its_subject(subject):
    assert read_mail(mail(TO, f"Subject: {subject}")).kind == "automatic"
    assert read_mail(mail(TO, f"Subject: Re: {subject}")).kind == "reply"


def test_a_report_of_a_mail_that_is_still_on_its_way_is_no_failure():
    assert read_mail(report("5.1.1\nAction: delayed", "user unknown")).cause == "delayed"
    plain = sample("o40-bounce-plain.eml", TO[4:], "")
    assert read_mail(plain).cause == "full"
    assert read_mail(plain.replace(b"has given up on", b"will keep trying")).cause == "delayed"


def test_a_servers_words_are_quoted_as_one_short_line_without_addresses():
    assert quoted("550 <ana@example.com>\r\n\x1b[2Jgone") == "550 <...@example.com> [2Jgone"
    assert len(quoted("x " * 10_000)) == LONGEST_QUOTATION
