"""A real SMTP server that keeps what it receives."""

import email
import email.policy

from aiosmtpd.controller import Controller

from tests.support import free_port


class Mailbox:
    """Listens at `.url` while started. `.messages` holds each mail, parsed, in order of arrival.

    While `.refusal` is set, it is the answer to each recipient. Keywords are aiosmtpd's.
    """

    def __init__(self, **options):
        self.refusal = None
        self.sessions = []  # of each mail
        self._options = {"hostname": "127.0.0.1", "server_hostname": "localhost", **options}
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self._deliveries = []
        self._controller = None

    @property
    def messages(self):
        return [message for _, message in self._deliveries]

    def to(self, address):
        """The mails whose envelope names this address."""
        return [message for recipients, message in self._deliveries if address.lower() in recipients]

    def start(self):
        if self._controller is None:
            self._controller = Controller(self, port=self.port, **self._options)
            self._controller.start()

    def stop(self):
        if self._controller is not None:
            self._controller.stop()
            self._controller = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802 (aiosmtpd's name)
        if not self.refusal:
            envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 (aiosmtpd's name)
        message = email.message_from_bytes(envelope.content.replace(b"\r\n", b"\n"), policy=email.policy.default)
        self._deliveries.append(([address.lower() for address in envelope.rcpt_tos], message))
        self.sessions.append(session)
        return "250 OK"
