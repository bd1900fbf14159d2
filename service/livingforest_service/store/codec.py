"""Tables, logs and accounts as bytes: a format number, then JSON, which is deflated if it is seldom read."""

import zlib
from dataclasses import fields
from operator import attrgetter
from typing import Any

from livingforest_engine import snapshot
from livingforest_engine.events import Event
from livingforest_service import fast_json
from livingforest_service.errors import Problem
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Member, Table, UndoPoint
from livingforest_service.model.user import User
from livingforest_service.translation import _

FORMAT = 1
_MARK = bytes([FORMAT])
_DEFLATED = ord("x")  # zlib's first byte, with which no JSON begins
_COMMON_KEYS = ("type", "round", "seat")
_member_row = attrgetter(*(field.name for field in fields(Member)))


def pack(value: Any, *, deflate: bool = False) -> bytes:
    data = fast_json.dumps(value)
    return _MARK + (zlib.compress(data, 9) if deflate else data)


def unpack(data: bytes) -> Any:
    if data[0] != FORMAT:
        raise Problem("unavailable", _("This was stored by a newer version of the service. The host must upgrade."))
    return fast_json.loads(zlib.decompress(data[1:]) if data[1] == _DEFLATED else data[1:])


def pack_table(table: Table) -> bytes:
    stored = {
        "id": table.id,
        "options": table.options,
        "members": list(map(_member_row, table.members)),
        "seed": table.seed,
        "created": table.created,
        "state": table.state and snapshot.dump(table.state),
        "cancelled": table.cancelled,
        "ended": table.ended,
        "undo_point": table.undo_point,
        "rematch": table.rematch,
    }
    return pack(stored, deflate=table.ended is not None)


def unpack_table(data: bytes) -> Table:
    stored = unpack(data)
    stored["options"] = Options(**stored["options"])
    stored["members"] = [Member(*row) for row in stored["members"]]
    stored["state"] = stored["state"] and snapshot.load(stored["state"])
    stored["undo_point"] = stored["undo_point"] and UndoPoint(**stored["undo_point"])
    return Table(**stored)


def pack_events(events: list[Event], *, deflate: bool = False) -> bytes:
    """Like with like, which deflates to a third less than rows do.

    That is each event's shape, its round and its seat; and for each shape, its keys and the facts of its events.
    """
    facts: dict[tuple[str, ...], list[Any]] = {}
    numbers: dict[tuple[str, ...], int] = {}
    order = []
    for event in events:
        shape = (event["type"], *(key for key in event if key not in _COMMON_KEYS))
        order.append(numbers.setdefault(shape, len(numbers)))
        facts.setdefault(shape, []).extend([event[key] for key in shape[1:]])
    rounds, seats = [event["round"] for event in events], [event["seat"] for event in events]
    return pack([order, rounds, seats, list(facts.items())], deflate=deflate)


def unpack_events(chunks: list[bytes]) -> list[Event]:
    events = []
    for order, rounds, seats, shapes in map(unpack, chunks):
        readers = [(kind, keys, iter(facts)) for (kind, *keys), facts in shapes]
        for number, round_number, seat in zip(order, rounds, seats, strict=True):
            kind, keys, facts = readers[number]
            events.append({"type": kind, "round": round_number, "seat": seat, **{key: next(facts) for key in keys}})
    return events


def unpack_user(data: bytes) -> User:
    return User(**unpack(data))
