"""Table talk, and how much of it each member has been mailed."""

from typing import NamedTuple

from livingforest_engine.events import Event, Said
from livingforest_service.model.tables import blocking
from livingforest_service.model.tables.member import Member, name_as_seen
from livingforest_service.model.tables.table import Table

MOST_A_MAIL = 6000  # characters; Gmail cuts a long mail short, and would take the table with it


class Unheard(NamedTuple):
    lines: list[Event]  # the others', oldest first
    up_to: int  # `heard`, once these are mailed
    has_more: bool


def say(table: Table, member: Member, text: str) -> None:
    if member.heard == table.said:
        member.heard += 1
    table.said = member.last_said = table.said + 1
    table.log({"type": "said", **table.person(member), "text": text})


def counted(table: Table, events: list[Event]) -> list[Said]:
    return [event for event in events if event["type"] == "said"][-table.said :] if table.said else []


def unheard(table: Table, member: Member, log: list[Event]) -> Unheard:
    """As much as one mail takes. Someone who is only invited gets none, since a stranger may have invited them."""
    lines: list[Event] = []
    up_to, size = member.heard, 0
    for event in counted(table, log)[member.heard :] if member.joined else ():
        if event["member"] != member.number and event["text"] and not blocking.hides_event(table, member, event):
            if (size := size + len(event["name"] + event["text"]) + 100) > MOST_A_MAIL:  # with its markup
                return Unheard(lines, up_to, has_more=True)
            lines.append(event | {"name": name_as_seen(member, event["name"])})
        up_to += 1
    return Unheard(lines, up_to, has_more=False)


def is_all_blocked(table: Table, member: Member) -> bool:
    """Whether all that they have yet to be mailed comes from players whom they have blocked."""
    speakers = [other for other in table.members if other is not member and other.last_said > member.heard]
    return bool(speakers) and all(other.user in member.blocked for other in speakers)


def note_heard(member: Member, up_to: int) -> None:
    if up_to > member.heard:
        member.heard_before, member.heard = member.heard, up_to
