"""A player's mail program: it writes replies, and hands them to our listener."""

import smtplib
import socket
import uuid
from contextlib import contextmanager
from email import policy
from email.message import EmailMessage

from livingforest_service.inbox.listener import Listener


def reply_to(mail, typed, **headers):
    """The typed text above the quoted mail, as bytes. Keywords replace headers."""
    reply = EmailMessage(policy.SMTP.clone(max_line_length=998))
    usual = {
        "From": mail["To"],
        "To": mail["Reply-To"],
        "Subject": f"Re: {mail['Subject']}",
        "Message-ID": f"<{uuid.uuid4().hex}@example.org>",
        "In-Reply-To": mail["Message-ID"],
    }
    for name, value in (usual | {name.replace("_", "-"): value for name, value in headers.items()}).items():
        if value is not None:
            reply[name] = str(value)
    quoted = "".join(f"> {line}\n" for line in mail.get_body(("plain",)).get_content().splitlines())
    reply.set_content(f"{typed}\n\nOn Friday, {mail['From']} wrote:\n{quoted}")
    return reply.as_bytes()


def bounce_of(mail, words="550 5.1.1 No such user"):
    """As a mail server returns it: to the sender's plain address, with our token only in the returned mail."""
    text = f"""Return-Path: <>
From: MAILER-DAEMON@example.org
To: {mail["From"]}
Message-ID: <{uuid.uuid4().hex}@example.org>
Content-Type: multipart/report; report-type=delivery-status; boundary="b"

--b
Content-Type: message/delivery-status

Reporting-MTA: dns; example.org

Final-Recipient: rfc822; {mail["To"]}
Action: failed
Status: 5.0.0
Diagnostic-Code: smtp; {words}

--b
Content-Type: text/rfc822-headers

Message-ID: {mail["Message-ID"]}
Reply-To: {mail["Reply-To"]}

--b--
"""
    return text.replace("\n", "\r\n").encode()


def connected(port):
    return smtplib.SMTP("127.0.0.1", port, local_hostname="localhost", timeout=20)


def hand_over(port, recipient, data, sender="someone@example.org"):
    """The code with which the listener ends the matter."""
    with connected(port) as smtp:
        try:
            smtp.sendmail(sender, [str(recipient)], data)
        except smtplib.SMTPRecipientsRefused as refusal:
            return refusal.recipients[str(recipient)][0]
        except smtplib.SMTPResponseException as refusal:
            return refusal.smtp_code
    return 250


@contextmanager
def listening(world):
    """Give this world a listener, and yield its port."""
    with socket.create_server(("127.0.0.1", 0)) as listening_socket:
        port = listening_socket.getsockname()[1]
        world.configure(FOREST_INBOUND_PORT=port)
        with Listener(world.service, listening_socket):
            yield port
