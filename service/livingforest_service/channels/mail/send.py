"""Handing a message to the mail server, or with none set to a Maildir."""

import mailbox
import smtplib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from email.message import EmailMessage
from email.utils import parseaddr
from pathlib import Path
from typing import Any

from livingforest_service.channels.mail.tls import context_for
from livingforest_service.channels.time_limit import cut_off_after
from livingforest_service.model.undelivered import Cause, cause_of, is_beyond_doubt, quoted
from livingforest_service.settings import MailServer, Settings, domain_of

TIMEOUT_SECONDS = 30
TOTAL_SECONDS = 45


class NotSent(Exception):
    """The message did not go, and may on a later try. The text is one short line, fit for a log."""

    def __init__(self, words: str, cause: Cause | None = None) -> None:
        super().__init__(quoted(words))
        self.cause = cause  # if the server let us in, and then refused the mail


class AddressRefused(NotSent):
    """The server says that this recipient does not exist."""


class PasswordRefused(NotSent):
    pass


class _Listed(smtplib.SMTP):
    """Listed before it connects, so that it can be cut off during the greeting too."""

    def __init__(self, opened: list[smtplib.SMTP], host: str, port: int, domain: str, **options: Any) -> None:
        opened.append(self)
        super().__init__(host, port, domain, timeout=TIMEOUT_SECONDS, **options)


class _ListedTLS(_Listed, smtplib.SMTP_SSL):
    pass


def send(settings: Settings, message: EmailMessage) -> None:
    with _as_not_sent(settings):
        if not settings.smtp:
            _file_away(settings.maildir, message)
            return
        with _logged_in(settings.smtp, settings.mail_from) as smtp:
            try:
                # Not `send_message`, which puts ">" before a line that begins with "From".
                data = message.as_bytes(policy=message.policy.clone(linesep="\r\n"))
                smtp.sendmail(parseaddr(message["From"])[1], [parseaddr(message["To"])[1]], data)
            except smtplib.SMTPRecipientsRefused as error:
                _blame_relay_if_it_refuses_all(smtp, parseaddr(settings.mail_from)[1], *error.recipients.values())
                raise


def _blame_relay_if_it_refuses_all(smtp: smtplib.SMTP, own: str, answer: tuple[int, bytes]) -> None:
    """Vague words about a recipient show nothing, if our own address gets the very same."""
    if answer[0] >= 500 and not is_beyond_doubt(_words(*answer)):
        with suppress(smtplib.SMTPServerDisconnected):
            if smtp.mail(own)[0] == 250 and smtp.rcpt(own) == answer:
                raise smtplib.SMTPSenderRefused(*answer, own)


def rehearse(settings: Settings, server: MailServer) -> None:
    """All but the mail itself, to our own address. Many servers refuse a sender only once a recipient is named."""
    own = parseaddr(settings.mail_from)[1]
    with _as_not_sent(settings), _logged_in(server, settings.mail_from) as smtp:
        code, reply = smtp.mail(own)
        if code != 250:
            raise smtplib.SMTPSenderRefused(code, reply, own)
        code, reply = smtp.rcpt(own)
        if code not in (250, 251):
            raise smtplib.SMTPRecipientsRefused({own: (code, reply)})


@contextmanager
def _as_not_sent(settings: Settings) -> Iterator[None]:
    own = parseaddr(settings.mail_from)[1]
    try:
        yield
    except smtplib.SMTPRecipientsRefused as error:
        recipient, answer = next(iter(error.recipients.items()))
        cause = cause_of(words := _words(*answer), own, recipient)
        raise (AddressRefused if cause is Cause.DEAD else NotSent)(words, cause) from None
    except smtplib.SMTPAuthenticationError as error:
        raise PasswordRefused(f"The password was refused: {_words(error.smtp_code, error.smtp_error)}") from None
    except (smtplib.SMTPSenderRefused, smtplib.SMTPDataError) as error:
        raise NotSent(_words(error.smtp_code, error.smtp_error), Cause.HOST) from None
    except (OSError, UnicodeError) as error:
        raise NotSent(f"{type(error).__name__}: {error}") from None


def _words(code: int, reply: bytes | str) -> str:
    return f"{code} {reply.decode(errors='replace') if isinstance(reply, bytes) else reply}"


@contextmanager
def _logged_in(server: MailServer, sender: str) -> Iterator[smtplib.SMTP]:
    where, opened = (server.host, server.port, domain_of(sender).encode("idna").decode()), list[smtplib.SMTP]()

    def connect() -> smtplib.SMTP:
        if server.scheme == "smtps":
            return closer.enter_context(closing(_ListedTLS(opened, *where, context=context_for(server))))
        return closer.enter_context(closing(_Listed(opened, *where)))

    with ExitStack() as closer, cut_off_after(TOTAL_SECONDS, lambda: opened[-1].sock if opened else None):
        smtp = _secured(server, connect)
        if server.user:
            _log_in(smtp, server.user, server.password or "")
        yield smtp
        with suppress(OSError):  # the message is accepted, so a failed goodbye must not send it again
            smtp.quit()


def _secured(server: MailServer, connect: Callable[[], smtplib.SMTP]) -> smtplib.SMTP:
    """A connection that has been greeted, with TLS if the scheme demands it or the server offers it."""
    smtp = connect()
    is_offered = False
    try:
        smtp.ehlo_or_helo_if_needed()
        is_offered = server.scheme == "smtp" and smtp.has_extn("starttls")
        if is_offered or server.scheme == "smtp+starttls":
            smtp.starttls(context=context_for(server))
            smtp.ehlo_or_helo_if_needed()
    except OSError:
        smtp.close()
        if server.user or not is_offered:
            raise
        # Its TLS is broken, and there is no password to protect.
        smtp = connect()
        smtp.ehlo_or_helo_if_needed()
    return smtp


def _log_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    """By one mechanism: smtplib would try a refused password again with each that the server has."""
    offered = smtp.esmtp_features.get("auth", "").upper().split()
    if chosen := next((mechanism for mechanism in ("PLAIN", "LOGIN") if mechanism in offered), None):
        smtp.esmtp_features["auth"] = chosen
    smtp.login(user, password)


def _file_away(maildir: Path, message: EmailMessage) -> None:
    maildir.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for folder in (maildir, maildir / "tmp", maildir / "new", maildir / "cur"):
        folder.mkdir(mode=0o700, exist_ok=True)
    mailbox.Maildir(maildir).add(message)
