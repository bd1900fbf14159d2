"""Sending a turn's mail or an invitation again, after it did not arrive."""

from livingforest_service.model.limits import DAY, HOUR, MINUTE
from livingforest_service.model.tables.attendance import awaited_at
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.turn_ids import NO_TURN, between_turns
from livingforest_service.model.work import notices
from livingforest_service.model.work.names import Work

# Before each new try. Together they are under a week.
PAUSES = (2 * MINUTE, 15 * MINUTE, HOUR, 4 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY)


def send_again(table: Table, member: Member, when: float) -> None:
    """If the game is waiting for them. work/owed.py derives the mail."""
    member.heard = member.heard_before
    if member in awaited_at(table):
        member.told, member.resend_at = None, when


def send_afresh(table: Table, member: Member) -> None:
    """At once, since the earlier mail no longer works."""
    member.told, member.resend_at = None, 0
    if table.is_asked(member):
        table.new_notices.append((table.turn_work(notices.YourTurn.kind, member), None))
    elif not member.joined:
        table.new_notices.append((Work(notices.Invitation.kind, table.id, member.number), None))


def after_report(table: Table, member: Member, turn: str, now: float, *, stops_clock: bool) -> None:
    is_current = member in awaited_at(table) and turn in ([member.turn] if member.turn else [between_turns(0), NO_TURN])
    if not is_current or now < member.resend_at or member.returns >= len(PAUSES):
        return
    if stops_clock and not member.unsent_since:
        knew_of_turn = member.reminded or member.steps > member.opened_at_step
        member.unsent_since = now if knew_of_turn else member.resend_at or max(member.since, table.created)
    send_again(table, member, now + PAUSES[member.returns])
    member.returns += 1
