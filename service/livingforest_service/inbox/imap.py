"""One connection to a mailbox. Reading changes nothing in it."""

import imaplib
import re
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any

from imap_tools import AND, BaseMailBox, MailBox, MailBoxStartTls, MailBoxUnencrypted
from imap_tools.errors import ImapToolsError, MailboxFolderSelectError, MailboxLoginError

from livingforest_service.channels.mail.tls import context_for
from livingforest_service.model.undelivered import quoted
from livingforest_service.settings import MailServer

TIMEOUT_SECONDS = 20
GLANCE_SECONDS = 0.5
LOST_CONNECTION = (OSError, imaplib.IMAP4.abort)


class MailboxFailure(Exception):
    """The message names the cause and the remedy, and never the password."""


class LoginRefused(MailboxFailure):
    pass


class MailWithheld(Exception):
    """The server will not hand over one mail, and the connection is still good."""


class Folder:
    """Commands go straight to imaplib where imap-tools does too much: its `flag` expunges, and its `fetch` parses."""

    def __init__(self, box: BaseMailBox, name: str) -> None:
        self._box = box
        self._client = box.client
        box.folder.set(name)
        self.validity = int(self._client.response("UIDVALIDITY")[1][0] or 0)
        # Some servers tell what they can do only after the login.
        self.can_idle = b"IDLE" in b" ".join(self._client.capability()[1]).upper().split()

    def last_uid(self) -> int:
        return max(self._search("UID *"), default=0)

    def uids_since(self, day: date) -> list[int]:
        return self._search(str(AND(date_gte=day)))

    def uids_after(self, last: int) -> list[int]:
        self._client.untagged_responses.clear()  # imaplib would keep them for ever.
        self._client.noop()  # A search need not see mail that the server has yet to announce.
        self._client.response("EXISTS")
        return [uid for uid in self._search(f"UID {last + 1}:*") if uid > last]  # "*" always matches the last mail.

    def headers(self, uid: int, most_bytes: int) -> bytes:
        return self._literal(uid, f"BODY.PEEK[HEADER]<0.{most_bytes}>")

    def size(self, uid: int) -> int:
        found = re.search(r"RFC822\.SIZE (\d+)", str(self._fetch(uid, "RFC822.SIZE")))
        return int(found[1]) if found else 0

    def whole(self, uid: int) -> bytes:
        return self._literal(uid, "BODY.PEEK[]")

    def mark_seen(self, uid: int) -> None:
        self._client.uid("STORE", str(uid), "+FLAGS.SILENT", r"(\Seen)")  # A refusal loses nothing.

    def idle(self, seconds: float, may_go_on: Callable[[], bool]) -> None:
        """Return when the folder changes, after that long, or as soon as it may not go on."""
        if self._client.response("EXISTS")[1] != [None]:
            return
        end = time.monotonic() + seconds
        with self._box.idle as idle:
            while (began := time.monotonic()) < end and may_go_on():
                # A closed connection ends the wait early, and with no answer.
                if idle.poll(GLANCE_SECONDS) or time.monotonic() - began < GLANCE_SECONDS / 2:
                    return

    def interrupt(self) -> None:
        """End the connection from another thread."""
        with suppress(OSError):
            self._client.sock.shutdown(socket.SHUT_RDWR)

    def _search(self, criteria: str) -> list[int]:
        return sorted(map(int, self._box.uids(criteria, charset=None)))

    def _literal(self, uid: int, section: str) -> bytes:
        """Empty if the mail has been deleted meanwhile."""
        parts = self._fetch(uid, section)
        return next((bytes(part[1]) for part in parts if isinstance(part, tuple)), b"")

    def _fetch(self, uid: int, item: str) -> list[Any]:
        try:
            status, parts = self._client.uid("FETCH", str(uid), f"({item})")
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error as error:  # how imaplib reports BAD
            raise MailWithheld(error) from None
        if status != "OK":
            self._client.untagged_responses.pop("FETCH", None)  # A part of it would pass for the next mail.
            raise MailWithheld(f"{status} {parts}")
        return list(parts)


@contextmanager
def opened(server: MailServer, folder: str) -> Iterator[Folder]:
    """Any failure of the connection, also inside the block, is a MailboxFailure."""
    where = f"The mailbox at {server.host}:{server.port}"
    try:
        box = _connect(server)
        try:
            if server.scheme == "imap" and "STARTTLS" in box.client.capabilities:
                box.client.starttls(context_for(server))
            _log_in(box, server, where)
            yield Folder(box, folder)
        finally:
            with suppress(OSError):
                box.client.shutdown()
    except MailboxFolderSelectError:
        raise MailboxFailure(f"{where} has no folder {folder!r}. Make it, or correct FOREST_IMAP_URL.") from None
    except (OSError, UnicodeError, imaplib.IMAP4.error, ImapToolsError) as error:
        raise MailboxFailure(
            f"{where} failed: {quoted(str(error))}. If this lasts, check the scheme, host and port in FOREST_IMAP_URL."
        ) from None


def _connect(server: MailServer) -> BaseMailBox:
    if server.scheme != "imap":
        secure = MailBox if server.scheme == "imaps" else MailBoxStartTls
        return secure(server.host, server.port, TIMEOUT_SECONDS, ssl_context=context_for(server))
    return MailBoxUnencrypted(server.host, server.port, TIMEOUT_SECONDS)


def _log_in(box: BaseMailBox, server: MailServer, where: str) -> None:
    user, password = server.user or "", server.password or ""
    plain = (user + password).isascii() and (user + password).isprintable()
    try:
        (box.login if plain else box.login_utf8)(user, password, initial_folder=None)
    except imaplib.IMAP4.abort:
        raise
    except (MailboxLoginError, imaplib.IMAP4.error):
        raise LoginRefused(
            f"{where} refused the password of {user!r}. Correct it in FOREST_IMAP_URL. "
            "Most providers want an app password, and TLS (imaps://)."
        ) from None
