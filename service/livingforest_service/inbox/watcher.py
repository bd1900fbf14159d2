"""Watching an ordinary mailbox, which may be the host's own: mail that is not ours stays as it is."""

import logging
import threading
import time
from contextlib import suppress
from datetime import date, timedelta

from livingforest_service.inbox import imap
from livingforest_service.inbox.imap import Folder, LoginRefused, MailboxFailure, MailWithheld
from livingforest_service.inbox.intake import MOST_HEADER_BYTES, may_be_ours, take
from livingforest_service.inbox.reading import MOST_MAIL_BYTES, UnreadableMail
from livingforest_service.model.undelivered import quoted
from livingforest_service.settings import MailServer
from livingforest_service.usecases import mailbox
from livingforest_service.usecases.mailbox import Cursor, Withheld
from livingforest_service.usecases.service import Service, Unavailable

FIRST_LOOK_BACK = timedelta(days=3)
POLL_SECONDS = 15.0
# IDLE can miss a mail that lands just as it begins. That is likeliest after another mail, so it starts out short.
IDLE_SECONDS = (1, 2, 5, 15, 60)
RECONNECT_SECONDS = (0.5, 1, 2, 2, 5, 5, 5, 5, 10, 10, 10, 30)
# Providers lock an account that keeps trying a wrong password.
LOGIN_AGAIN_SECONDS = (5, 15, 30, 60, 120, 300)
# A server's NO does not show whether it is for good.
FETCH_AGAIN_SECONDS = (0, 5, 30, 300, 1800, 7200)

log = logging.getLogger(__name__)


class Watcher:
    """Watches from a thread of its own inside a `with` block, and outlasts any failure of the mailbox or of Redis."""

    def __init__(self, service: Service, server: MailServer) -> None:
        self._service = service
        self._server = server
        self._name = f"{server.user}@{server.host}/{service.settings.imap_folder}"
        self._folder: Folder | None = None
        self._failures = 0
        self._complaint: str | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> "Watcher":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        if self._folder:
            self._folder.interrupt()
        self._thread.join(timeout=1)  # It may be waiting for a connection.

    def collect(self, folder: Folder) -> bool:
        """Deal with the mail that has come since the last time, and say whether there was any."""
        began, cursor = self._service.now(), mailbox.read_so_far(self._service, self._name)
        withheld = mailbox.withheld(self._service, self._numbering(folder))
        if cursor is None or cursor.validity != folder.validity:
            last = folder.last_uid()
            for uid in folder.uids_since(date.today() - FIRST_LOOK_BACK):
                if uid not in withheld:
                    self._try(folder, uid)
            cursor = Cursor(folder.validity, last)
            mailbox.mark_read(self._service, self._name, cursor)
        new = folder.uids_after(cursor.uid)
        for uid in new:
            if uid not in withheld:
                self._try(folder, uid)
            mailbox.mark_read(self._service, self._name, cursor._replace(uid=uid))
        for uid, state in sorted(withheld.items()):
            if state.next_try <= began:
                self._try(folder, uid, state.tries)
        mailbox.note_read(self._service, began)
        return bool(new)

    def _numbering(self, folder: Folder) -> str:
        return f"{self._name}/{folder.validity}"

    def _try(self, folder: Folder, uid: int, tries: int = 0) -> None:
        """A mail that cannot be fetched is set aside, also if the server hangs up on it, so that it blocks no other."""
        try:
            self._consider(folder, uid)
        except (MailWithheld, *imap.LOST_CONNECTION) as error:
            is_last = tries >= len(FETCH_AGAIN_SECONDS)
            again = None if is_last else Withheld(tries + 1, self._service.now() + FETCH_AGAIN_SECONDS[tries])
            mailbox.note_withheld(self._service, self._numbering(folder), uid, again)
            if not tries:
                mailbox.note_skipped(self._service, uid, f"the server did not hand it over: {quoted(str(error))}.")
            elif is_last:
                log.warning("Mail %d is not asked for again.", uid)
            if not isinstance(error, MailWithheld):
                raise
        else:
            if tries:
                mailbox.note_withheld(self._service, self._numbering(folder), uid, None)

    def _consider(self, folder: Folder, uid: int) -> None:
        if not may_be_ours(self._service.settings, folder.headers(uid, MOST_HEADER_BYTES)):
            return
        if folder.size(uid) > MOST_MAIL_BYTES:
            mailbox.note_skipped(self._service, uid, f"it is over {MOST_MAIL_BYTES:,} bytes.")
        elif self._is_stored(uid, folder.whole(uid)):
            folder.mark_seen(uid)

    def _is_stored(self, uid: int, data: bytes) -> bool:
        try:
            return take(self._service, data)
        except Unavailable:
            raise
        except UnreadableMail as error:
            mailbox.note_skipped(self._service, uid, str(error))
        except Exception:  # One mail must not hold up all those behind it.
            log.exception("A fault in reading mail %d.", uid)
            mailbox.note_skipped(self._service, uid, "a fault, which the log has.")
        return False

    def _run(self) -> None:
        self._note_trouble("It has yet to answer.")
        while not self._stopping.is_set():
            try:
                with imap.opened(self._server, self._service.settings.imap_folder) as self._folder:
                    self._watch(self._folder)
            except LoginRefused as refusal:
                self._back_off(str(refusal), LOGIN_AGAIN_SECONDS)
            except MailboxFailure as failure:
                self._back_off(str(failure), RECONNECT_SECONDS)
            except Unavailable as error:
                self._back_off(f"Replies wait in the mailbox, since Redis failed: {error}", RECONNECT_SECONDS)
            except Exception as error:
                self._back_off(f"Reading the mailbox failed: {error!r}", RECONNECT_SECONDS)

    def _watch(self, folder: Folder) -> None:
        quiet = 0
        while not self._stopping.is_set():
            quiet = 0 if self.collect(folder) else quiet + 1
            if self._complaint:
                log.warning("Reading the mailbox again.")
                self._complaint = None
            if folder.can_idle:
                folder.idle(_step(IDLE_SECONDS, quiet), lambda: mailbox.may_rest(self._service))
            else:
                self._rest(POLL_SECONDS)
            self._failures = 0
            mailbox.begin_reading(self._service)

    def _rest(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end and mailbox.may_rest(self._service):
            if self._stopping.wait(min(imap.GLANCE_SECONDS, seconds)):
                return

    def _back_off(self, complaint: str, pauses: tuple[float, ...]) -> None:
        if self._stopping.is_set():
            return
        if complaint != self._complaint:
            log.warning("%s", complaint)
        self._complaint = complaint
        self._note_trouble(complaint)
        self._stopping.wait(_step(pauses, self._failures))
        self._failures += 1

    def _note_trouble(self, trouble: str) -> None:
        with suppress(Unavailable):
            mailbox.note_trouble(self._service, trouble)


def _step(steps: tuple[float, ...], count: int) -> float:
    return steps[min(count, len(steps) - 1)]
