"""The SMTP listener. It answers 250 only for a mail that is in Redis, and passes nothing on."""

import asyncio
import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

from aiosmtpd.smtp import SMTP, Envelope, Session, TLSSetupException, syntax

from livingforest_service.inbox.aiosmtpd_internals import RawSMTP
from livingforest_service.inbox.certificate import Certificate
from livingforest_service.inbox.intake import is_postmaster, own_domains, take
from livingforest_service.inbox.reading import MOST_MAIL_BYTES, UnreadableMail
from livingforest_service.inbox.reading.postmaster import as_text
from livingforest_service.model.incoming_mail import token_in
from livingforest_service.settings import domain_of
from livingforest_service.usecases import mailbox
from livingforest_service.usecases.service import Service, Unavailable

MOST_CONNECTIONS = 100
MOST_RECIPIENTS = 100
MOST_OF_EACH_COMMAND = 500
COMMAND_SECONDS = 300
# Any connection may hold a small mail, and only a few a large one. So memory is bounded, and photos delay no reply.
SMALL_MAIL_BYTES = 512 * 1024
MOST_LARGE_MAILS = 2
READING_THREADS = MOST_LARGE_MAILS + 2

STORED = "250 2.0.0 Stored"
BUSY = "421 4.3.2 Too many connections. Try again later"
TRY_LATER = "451 4.3.0 The mail could not be stored. Try again later"
NO_ROOM = "452 4.3.1 Busy with other large mails. Try again later"
TOO_MANY_RECIPIENTS = "452 4.5.3 Too many recipients"
NO_TOKEN = "550 5.7.1 This answers no game here, or its address was revoked. For a new one, write to {help}"
NO_RELAY = "550 5.7.1 Relaying denied"
TOO_LARGE = f"552 5.3.4 The mail is over {MOST_MAIL_BYTES:,} bytes. Send it without its attachments"

_END_OF_DATA = b"\r\n.\r\n"

log = logging.getLogger(__name__)


class Listener:
    """Serves a listening socket from a thread of its own, inside a `with` block."""

    def __init__(self, service: Service, listening: socket.socket) -> None:
        self._service = service
        self._socket = listening
        self.domain = _domain(service.settings.reply_to or service.settings.mail_from)
        self._domains = own_domains(service.settings)
        files = service.settings.inbound_certificate
        self.certificate = Certificate(files) if files else None
        self.conversations: set[_Conversation] = set()
        self.with_large_mail: set[_Conversation] = set()
        self._loop = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> "Listener":
        # aiosmtpd logs every stranger's bad command, unescaped.
        logging.getLogger("mail.log").setLevel(logging.ERROR)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        self._loop.set_default_executor(ThreadPoolExecutor(READING_THREADS))
        server = await self._loop.create_server(self._greet, sock=self._socket)
        await self._stopping.wait()
        server.close()

    def _greet(self) -> asyncio.BaseProtocol:
        return _Conversation(self) if len(self.conversations) < MOST_CONNECTIONS else _TurnedAway()

    async def handle_RCPT(  # noqa: N802 (aiosmtpd's name)
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        # An address of ours needs no token yet: it may be in In-Reply-To, or in the mail that a bounce returns.
        if not (_domain(address) in self._domains or token_in(address) or self._is_postmaster(address)):
            return NO_RELAY
        if len(envelope.rcpt_tos) >= MOST_RECIPIENTS:
            return TOO_MANY_RECIPIENTS
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_exception(self, error: Exception) -> str:
        """aiosmtpd would answer 500, and the sender would give up on the mail."""
        if isinstance(error, Unavailable):
            log.warning("Asked a sender to try later, since Redis failed: %s", error)
        elif isinstance(error, TLSSetupException):
            log.info("A sender's TLS handshake failed: %s", error.__cause__)
        elif not isinstance(error, ConnectionError):
            log.error("Asked a sender to try later, after a fault.", exc_info=error)
        return TRY_LATER

    def store(self, data: bytes, envelope: Envelope) -> str:
        sender = "" if envelope.mail_from == "<>" else envelope.mail_from
        try:
            is_ours = take(self._service, data, envelope.rcpt_tos, sender)
            status = STORED if is_ours else NO_TOKEN.format(help=self._service.settings.help_address)
        except UnreadableMail as error:
            status = f"554 5.6.0 {ascii(str(error))[1:-1]}"
        if status != STORED and any(map(self._is_postmaster, envelope.rcpt_tos)):
            mailbox.keep_for_postmaster(self._service, as_text(data))
            return STORED
        return status

    def _is_postmaster(self, address: str) -> bool:
        return is_postmaster(self._service.settings, address)


class _Conversation(RawSMTP):
    def __init__(self, listener: Listener) -> None:
        super().__init__(
            listener,
            data_size_limit=MOST_MAIL_BYTES,
            enable_SMTPUTF8=True,
            hostname=listener.domain,
            ident="Living Forest",
            tls_context=listener.certificate.current() if listener.certificate else None,
            timeout=COMMAND_SECONDS,
            command_call_limit=MOST_OF_EACH_COMMAND,
            loop=asyncio.get_running_loop(),
        )
        self._listener = listener
        listener.conversations.add(self)

    def connection_lost(self, error: Exception | None) -> None:
        self._listener.conversations.discard(self)
        super().connection_lost(error)

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:  # noqa: N802 (aiosmtpd's name)
        """aiosmtpd's own refuses long lines, and keeps an object a line: a gigabyte for a mail of empty ones."""
        envelope = self.envelope
        if arg or envelope is None or not envelope.rcpt_tos:
            await super().smtp_DATA(arg)  # It has the words for each of these mistakes.
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        try:
            mail = await self._receive()
            status = mail if isinstance(mail, str) else await asyncio.to_thread(self._listener.store, mail, envelope)
        finally:
            self._listener.with_large_mail.discard(self)
            self.forget_envelope()
        await self.push(status)

    async def _receive(self) -> bytes | str:
        """The mail, or the status that refuses it. The rest of a refused mail is read and dropped."""
        # Give back the line end of the DATA command: in an empty mail it begins the end mark.
        self.unread(b"\r\n")
        data = bytearray()
        size = -len(_END_OF_DATA)
        refusal = None
        while not data.endswith(_END_OF_DATA):
            try:
                chunk = await self.stream.readuntil(_END_OF_DATA)
            except asyncio.LimitOverrunError as overrun:
                chunk = await self.stream.read(overrun.consumed)
            data += chunk
            size += len(chunk)
            if size > MOST_MAIL_BYTES:
                refusal = TOO_LARGE
            elif size > SMALL_MAIL_BYTES and not refusal and not self._claim_room():
                refusal = NO_ROOM
            if refusal:
                self._listener.with_large_mail.discard(self)
                del data[: -len(_END_OF_DATA)]
        if refusal:
            return refusal
        del data[-len(b".\r\n") :]
        data = data.replace(b"\r\n.", b"\r\n")  # The sender doubled each dot that begins a line.
        return bytes(memoryview(data)[len(b"\r\n") :])

    def _claim_room(self) -> bool:
        holders = self._listener.with_large_mail
        if len(holders) < MOST_LARGE_MAILS:
            holders.add(self)
        return self in holders


class _TurnedAway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.WriteTransport)
        transport.write(f"{BUSY}\r\n".encode())
        transport.close()


def _domain(address: str) -> str:
    return domain_of(address).lower()
