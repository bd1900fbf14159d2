"""The doctor's checks of mail, out and in."""

import smtplib
import time
from collections.abc import Callable
from contextlib import closing

from livingforest_service import tokens
from livingforest_service.channels.mail.compose import Headers, compose
from livingforest_service.channels.mail.send import AddressRefused, NotSent, PasswordRefused, rehearse, send
from livingforest_service.errors import SetupError
from livingforest_service.inbox import certificate, imap
from livingforest_service.inbox.intake import new_probe_word
from livingforest_service.letters import write
from livingforest_service.model.undelivered import Cause
from livingforest_service.ops.doctor.report import Caution, Check, NotSetUp
from livingforest_service.settings import (
    DEFAULT_SENDER,
    CertificateFiles,
    MailServer,
    Settings,
    domain_of,
    reachable_host,
)
from livingforest_service.usecases.service import Service

POLL_SECONDS = 0.1
NO_REPLIES = (
    "None of FOREST_IMAP_URL, FOREST_INBOUND_PORT and FOREST_INBOUND_SECRET is set, so nobody can play by replying. "
    "See docs/mail.md."
)


def setting_checks(settings: Settings) -> list[Check]:
    """These send nothing."""
    checks = [Check("Mail out", lambda: _smtp_lets_us_in(settings)), Check("Replies", lambda: _reply_address(settings))]
    if not settings.mails_can_link:
        checks.append(Check("Links", lambda: _no_links(settings)))
    if server := settings.imap:
        checks.append(Check("Mailbox", lambda: _mailbox_opens(server, settings.imap_folder)))
    if port := settings.inbound_port:
        checks.append(Check("Listener", lambda: _listener_greets(reachable_host(settings.inbound_host), port)))
        if files := settings.inbound_certificate:
            checks.append(Check("STARTTLS", lambda: _offers_tls(files, reachable_host(settings.inbound_host), port)))
    return checks


def delivery_checks(settings: Settings, address: str, service: Callable[[], Service], wait: float) -> list[Check]:
    return [
        Check("Sending", lambda: _mail_is_sent(settings, address)),
        Check("Receiving", lambda: _probe_comes_back(settings, service, wait)),
    ]


def _smtp_lets_us_in(settings: Settings) -> str:
    if not (server := settings.smtp):
        raise NotSetUp(f"FOREST_SMTP_URL is not set, so mail stays in {settings.maildir}.")
    where = f"{server.host}:{server.port}"
    try:
        rehearse(settings, server)
    except PasswordRefused:
        raise SetupError(
            f"{where} refused the password of {server.user!r}. Correct it in FOREST_SMTP_URL. "
            "Most providers want an app password."
        ) from None
    except NotSent as failure:
        if failure.cause is None:
            raise SetupError(
                f"{where} failed: {str(failure).rstrip('.')}. Check FOREST_SMTP_URL: "
                "port 465 goes with smtps://, and 587 with smtp+starttls://."
            ) from None
        if failure.cause is Cause.UNCLEAR:
            raise Caution(
                f"{where} refused a mail to our own address: {str(failure).rstrip('.')}. "
                "If it refuses others too, see to its account and rules. `--mail ADDRESS` tries another."
            ) from None
        if failure.cause is Cause.HOST:  # Any other is about our own address as a recipient.
            raise SetupError(
                f"{where} refuses mail from {settings.mail_from}: {str(failure).rstrip('.')}. "
                "Set FOREST_MAIL_FROM to an address that it takes, or see to that server's rules and quota."
            ) from None
    if settings.mail_from == DEFAULT_SENDER:
        raise SetupError(f"Mail would come from {DEFAULT_SENDER}, which few servers take. Set FOREST_MAIL_FROM.")
    return f"{where} {'accepts the password' if server.user else 'answers'}. Mail comes from {settings.mail_from}."


def _no_links(settings: Settings) -> str:
    raise Caution(
        f"Mails have no links, since {settings.base_url} is loopback and would not open on a player's machine. "
        "Set FOREST_BASE_URL to an address that players reach. Playing by reply works without it."
    )


def _reply_address(settings: Settings) -> str:
    if not settings.reply_to:
        raise NotSetUp(NO_REPLIES)
    return f"They go to {settings.reply_to}."


def _mailbox_opens(server: MailServer, name: str) -> str:
    try:
        with imap.opened(server, name) as folder:
            how = "announces new mail at once (IDLE)" if folder.can_idle else "has no IDLE, so it is polled"
    except imap.MailboxFailure as failure:
        raise SetupError(str(failure)) from None
    return f"{server.host}:{server.port} opens {name}, and {how}."


def _listener_greets(host: str, port: int) -> str:
    try:
        with closing(smtplib.SMTP(timeout=5, local_hostname="localhost")) as smtp:
            _, greeting = smtp.connect(host, port)
    except OSError:
        greeting = b""
    if b"Living Forest" not in greeting:
        raise SetupError(
            f"No inbox answers on port {port} of {host}. Start `forest-server up` or `forest-server inbox` "
            "with these settings, or run this on the machine that has it."
        )
    return f"The inbox answers on port {port} of {host}."


def _offers_tls(files: CertificateFiles, host: str, port: int) -> str:
    certificate.load(files)
    try:
        with closing(smtplib.SMTP(host, port, timeout=5, local_hostname="localhost")) as smtp:
            smtp.starttls()  # Like most senders, this does not ask who signed the certificate.
    except OSError as error:
        raise SetupError(
            f"{files.chain} is usable, but port {port} of {host} gave no TLS: {str(error).rstrip('.')}. "
            "Start `forest-server inbox` with these settings, as a user who may read the certificate and its key."
        ) from None
    return f"The listener offers it, and {files.chain} is usable."


def _mail_is_sent(settings: Settings, address: str) -> str:
    if not settings.smtp:
        raise SetupError("FOREST_SMTP_URL is not set, so no mail leaves this machine. See docs/mail.md.")
    word = tokens.new_id()
    _send_probe(settings, address, word)
    return f"The mail server took a mail for {address} with the word {word}. Check that it arrives, and not as spam."


def _probe_comes_back(settings: Settings, service: Callable[[], Service], wait: float) -> str:
    if not settings.reply_to:
        raise SetupError(NO_REPLIES)
    if not settings.smtp:
        raise SetupError("The probe cannot be sent until FOREST_SMTP_URL is set.")
    inbox, word = service().store.inbox, new_probe_word()
    address = settings.reply_to.replace("{token}", word)
    inbox.expect_probe(word)
    started = time.monotonic()
    _send_probe(settings, address, word)
    while not inbox.has_seen_probe(word):
        if time.monotonic() - started > wait:
            raise SetupError(f"A probe to {address} did not reach the service in {wait:g} s. {_remedy(settings)}")
        time.sleep(POLL_SECONDS)
    return f"A probe to {address} reached the service in {time.monotonic() - started:.1f} s."


def _remedy(settings: Settings) -> str:
    taker = "inbox" if settings.needs_inbox else "web"
    advice = [f"Check that `forest-server up` or `{taker}` runs with these settings, or give it longer with --wait."]
    if settings.imap:
        advice.append(
            f"If the probe is in the spam folder, add a filter that keeps it in {settings.imap_folder}. "
            "If it bounced, set FOREST_REPLY_TO to the mailbox's plain address."
        )
    if settings.inbound_port:
        advice.append(
            "The domain's MX record must name this machine, and its port 25 must lead to "
            f"port {settings.inbound_port} of {settings.inbound_host}."
        )
    if settings.inbound_secret:
        advice.append(
            "The domain's MX record must name your provider, which must post the raw mail with FOREST_INBOUND_SECRET. "
            "Its log shows what it was answered."
        )
    return " ".join(advice)


def _send_probe(settings: Settings, address: str, word: str) -> None:
    message_id = f"<{word}@{domain_of(settings.mail_from)}>"
    try:
        send(settings, compose(write.probe(word), Headers(settings.mail_from, address, message_id, time.time())))
    except AddressRefused as refusal:
        raise SetupError(f"The mail server knows no {address} ({refusal}). Check that address.") from None
    except NotSent as failure:
        raise SetupError(
            f"The mail to {address} did not go ({failure}). "
            "Check FOREST_SMTP_URL, and that its account may send as FOREST_MAIL_FROM."
        ) from None
