"""What the inbox remembers between mails, and how it shows that the mailbox is being read."""

import logging

from livingforest_service.store.inbox import Cursor, Withheld
from livingforest_service.store.mailbox_watch import ANSWER_SECONDS
from livingforest_service.usecases import heartbeat
from livingforest_service.usecases.service import Service

__all__ = ["Cursor", "Withheld"]

UNHURRIED_READING_SECONDS = 60

SKIPPED = "skipped"  # counted beside the causes of delivery reports

log = logging.getLogger(__name__)


def read_so_far(service: Service, mailbox: str) -> Cursor | None:
    return service.store.inbox.cursor(mailbox)


def mark_read(service: Service, mailbox: str, cursor: Cursor) -> None:
    service.store.inbox.move_cursor(mailbox, cursor)


def withheld(service: Service, mailbox: str) -> dict[int, Withheld]:
    """By UID, the mails to ask for again."""
    return service.store.inbox.withheld(mailbox)


def note_withheld(service: Service, mailbox: str, uid: int, state: Withheld | None) -> None:
    service.store.inbox.note_withheld(mailbox, uid, state)


def note_skipped(service: Service, uid: int, why: str) -> None:
    log.warning("Left mail %d unread: %s", uid, why)
    service.store.relay.note_report(SKIPPED, f"UID {uid}, {why}", service.now())


def note_read(service: Service, began: float) -> None:
    """All mail that had come by then is stored. After a gap, every running deadline is moved."""
    if service.store.mailbox_watch.note_read(began, service.now()):
        heartbeat.end_outage(service, "mailbox")


def note_trouble(service: Service, trouble: str) -> None:
    service.store.mailbox_watch.note_trouble(service.now(), trouble)


def may_rest(service: Service) -> bool:
    """False if a deadline is waiting for the mailbox. An inbox that stops asking counts as gone."""
    return service.store.mailbox_watch.may_rest(service.now(), ANSWER_SECONDS)


def begin_reading(service: Service) -> None:
    """A server may be slow while no deadline is waiting for it."""
    service.store.mailbox_watch.may_rest(service.now(), UNHURRIED_READING_SECONDS)


def is_expected_probe(service: Service, word: str) -> bool:
    """If so, the doctor now learns that it has arrived."""
    return service.store.inbox.note_probe(word)


def keep_for_postmaster(service: Service, text: str) -> None:
    service.store.inbox.keep_for_postmaster(text, service.now())
    log.warning("A mail for the postmaster has come. Read it with `forest-server postmaster`.")


def for_postmaster(service: Service) -> list[tuple[float, str]]:
    return service.store.inbox.for_postmaster()
