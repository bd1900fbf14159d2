"""Tables, logs and accounts as bytes: a format number, then JSON, which is deflated if it is seldom read."""

import zlib
from contextlib import suppress
from dataclasses import fields
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Any, TypeVar

from livingforest_engine import snapshot
from livingforest_engine.events import Event
from livingforest_engine.rules.refusals import DamagedRecord
from livingforest_engine.rules.state import State
from livingforest_service import fast_json
from livingforest_service.errors import Problem
from livingforest_service.model.stored import Stored, stored_fields
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Table, UndoPoint
from livingforest_service.translation import _

# Format 2 only adds fields, so format 1 reads as it is. But format 1's release fails on a field that it does not know.
FORMAT = 2
# Over twice what the chat of a full table can come to. Anything larger is stored plain, so it cannot look small.
MOST_INFLATED_BYTES = 32 * 2**20
_MARK = bytes([FORMAT])
_DEFLATED = ord("x")  # zlib's first byte, with which no JSON begins
_BEST_DEFLATION = 1032  # to 1, by the format
_COMMON_KEYS = ("type", "round", "seat", "logged")
_member_row = attrgetter(*stored_fields(Member))
_MEMBER_WIDTH = len(stored_fields(Member))
_DEFAULTS = [(each.name, each.default) for each in fields(Table) if each.default in (None, 0)]

S = TypeVar("S", bound=Stored)


def pack(value: Any, *, deflate: bool = False) -> bytes:
    data = fast_json.dumps(value)
    return _MARK + (zlib.compress(data, 9) if deflate and len(data) <= MOST_INFLATED_BYTES else data)


def unpack(data: bytes) -> Any:
    if not 0 < data[0] <= FORMAT:
        raise _from_a_later_release()
    return fast_json.loads(_inflated(data[1:]) if data[1] == _DEFLATED else data[1:])


def inflates_too_far(data: bytes) -> bool:
    """Of any bytes: whether they are a deflated object that `unpack` would refuse for its size."""
    if len(data) * _BEST_DEFLATION > MOST_INFLATED_BYTES and data[1] == _DEFLATED:
        with suppress(zlib.error):
            return len(zlib.decompressobj().decompress(data[1:], MOST_INFLATED_BYTES + 1)) > MOST_INFLATED_BYTES
    return False


def _inflated(data: bytes) -> bytes:
    inflater = zlib.decompressobj()
    inflated = inflater.decompress(data, MOST_INFLATED_BYTES + 1)
    if not inflater.eof or len(inflated) > MOST_INFLATED_BYTES:
        raise ValueError(f"A stored object is cut short, or inflates to over {MOST_INFLATED_BYTES // 2**20} MB.")
    return inflated


def pack_object(thing: Stored, *, deflate: bool = False) -> bytes:
    """For an object whose fields are plain JSON data."""
    return pack(_as_dict(thing), deflate=deflate)


def unpack_object(kind: type[S], data: bytes) -> S:
    return _from_dict(kind, unpack(data))


def pack_table(table: Table) -> bytes:
    stored = _as_dict(table)
    stored["options"] = _as_dict(table.options)
    stored["members"] = [_member_row(member) + (member.unknown or ()) for member in table.members]
    stored["state"] = snapshot.dump(table.state) if table.state else None
    stored["undo_point"] = _as_dict(table.undo_point) if table.undo_point else None
    if table.ended is None:
        return pack(stored)
    # Most tables are ended ones, and a field that is left out reads as its default.
    return pack({name: value for name, value in stored.items() if (name, value) not in _DEFAULTS}, deflate=True)


def unpack_table(data: bytes) -> Table:
    stored = unpack(data)
    stored["options"] = _from_dict(Options, stored["options"])
    stored["members"] = list(map(_member_from, stored["members"]))
    if stored.get("state"):
        stored["state"] = _position_from(stored["state"])
    if stored.get("undo_point"):
        stored["undo_point"] = _from_dict(UndoPoint, stored["undo_point"])
    return _from_dict(Table, stored)


def _as_dict(thing: Stored) -> dict[str, Any]:
    stored = {name: getattr(thing, name) for name in stored_fields(type(thing))}
    return stored | thing.unknown if thing.unknown else stored


def _from_dict(kind: type[S], stored: dict[str, Any]) -> S:
    known = {name: stored.pop(name) for name in stored_fields(kind) if name in stored}
    return kind(**known, unknown=stored or None)


def _member_from(row: list[Any]) -> Member:
    if len(row) <= _MEMBER_WIDTH:
        return Member(*row)
    return Member(*row[:_MEMBER_WIDTH], unknown=tuple(row[_MEMBER_WIDTH:]))


def _position_from(stored: snapshot.Snapshot) -> State:
    """Unlike other objects, a position is refused if it holds more than we know: we could not play by its rules."""
    try:
        return snapshot.load(stored)
    except DamagedRecord as error:
        if error.reason in ("later_snapshot", "unknown_format"):
            raise _from_a_later_release() from None
        raise


def _from_a_later_release() -> Problem:
    return Problem("unavailable", _("This was stored by a newer version of the service. The host must upgrade."))


def pack_events(events: list[Event], *, deflate: bool = False) -> bytes:
    """Like with like, which deflates to a third less than rows do.

    That is each event's shape, its round and its seat; for each shape, its keys and the facts of its events; and the
    seconds from each event to the next, from the first that has a time.
    """
    facts: dict[tuple[str, ...], list[Any]] = {}
    numbers: dict[tuple[str, ...], int] = {}
    order = []
    for event in events:
        shape = (event["type"], *(key for key in event if key not in _COMMON_KEYS))
        order.append(numbers.setdefault(shape, len(numbers)))
        facts.setdefault(shape, []).extend([value for key, value in event.items() if key not in _COMMON_KEYS])
    rounds, seats = [event["round"] for event in events], [event["seat"] for event in events]
    times = [event["logged"] for event in events if "logged" in event]
    gaps = [later - earlier for earlier, later in pairwise([0, *times])]
    return pack([order, rounds, seats, list(facts.items()), gaps], deflate=deflate)


def unpack_events(chunks: list[bytes]) -> list[Event]:
    events: list[Any] = []
    for order, rounds, seats, shapes, *more in map(unpack, chunks):
        readers = [(kind, keys, iter(facts)) for (kind, *keys), facts in shapes]
        for number, round_number, seat in zip(order, rounds, seats, strict=True):
            kind, keys, facts = readers[number]
            events.append({"type": kind, "round": round_number, "seat": seat, **{key: next(facts) for key in keys}})
        gaps = more[0] if more else []  # format 1 has none
        for event, logged in zip(events[len(events) - len(gaps) :], accumulate(gaps), strict=True):
            event["logged"] = logged
    return events
