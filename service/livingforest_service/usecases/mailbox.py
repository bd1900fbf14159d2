"""What the inbox remembers between mails: how far it has read a mailbox, and which probes the doctor has sent."""

from livingforest_service.store.inbox import Cursor
from livingforest_service.usecases.service import Service

__all__ = ["Cursor", "is_expected_probe", "mark_read", "read_so_far"]


def read_so_far(service: Service, mailbox: str) -> Cursor | None:
    return service.store.inbox.cursor(mailbox)


def mark_read(service: Service, mailbox: str, cursor: Cursor) -> None:
    service.store.inbox.move_cursor(mailbox, cursor)


def is_expected_probe(service: Service, word: str) -> bool:
    """If so, the doctor now learns that it has arrived."""
    return service.store.inbox.note_probe(word)
