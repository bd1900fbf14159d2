"""The base of every object that is stored."""

from dataclasses import dataclass, field, fields
from typing import Any

NOT_STORED = {"is_stored": False}  # as a field's metadata


@dataclass(slots=True)
class Stored:
    """A new field needs a default, since what an earlier release stored lacks it."""

    # What a later release stored here. It is written back as it came, so that processes can be upgraded one by one.
    unknown: Any = field(default=None, kw_only=True, repr=False, metadata=NOT_STORED)


_STORED_FIELDS: dict[type[Stored], tuple[str, ...]] = {}


def stored_fields(kind: type[Stored]) -> tuple[str, ...]:
    if kind not in _STORED_FIELDS:
        _STORED_FIELDS[kind] = tuple(each.name for each in fields(kind) if each.metadata != NOT_STORED)
    return _STORED_FIELDS[kind]
