"""Turn clocks: what stops them, and what happens when one runs out."""

from collections.abc import Iterable

from livingforest_engine.events import WentAway
from livingforest_service.model.tables import attendance, lobby
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.times import rfc3339
from livingforest_service.model.user import User
from livingforest_service.model.work import notices

TIMEOUTS_TO_REPLACE = 3
LOBBY_SECONDS = 14 * 86400
LONGEST_WARNING_SECONDS = 86400

Span = tuple[float, float]


def reminder_time(table: Table, member: Member) -> float | None:
    """When a quarter of the turn limit is left, and at most a day."""
    limit = table.options.seconds_a_turn
    return member.deadline - min(limit / 4, LONGEST_WARNING_SECONDS) if limit and member.deadline else None


def give_back(member: Member, outages: Iterable[Span]) -> None:
    """Move the deadline by the downtime that has not been counted yet. Outages come by their start, and may overlap."""
    for start, end in outages:
        start = max(start, member.counted)
        if member.deadline and start < end and start < member.deadline:
            member.deadline += end - start
            member.counted = end


def remind(table: Table, member: Member, now: float) -> None:
    if now >= (reminder_time(table, member) or now):
        member.reminded = True
        notices.owe(table, member, notices.Reminder())


def time_out(table: Table, member: Member, now: float) -> None:
    if member.deadline is None or now < member.deadline:
        return
    member.timeouts += 1
    if member.timeouts >= TIMEOUTS_TO_REPLACE:
        replaced = attendance.hand_to_bot(table, member, "replaced")
        notices.owe(table, member, notices.News(replaced))
    elif table.options.on_timeout == "remind":
        member.deadline, member.counted = now + (table.options.seconds_a_turn or 0), now
        event = table.log_about(member, "overdue")
        notices.owe_news(table, event)
        notices.owe(table, member, notices.Reminder())
    else:
        table.log_about(member, "timed_out")
        member.piloted = True


def expire_lobby(table: Table) -> None:
    table.log({"type": "expired", "round": table.round, "seat": None})
    lobby.call_off(table)


def follow_absence(table: Table, member: Member, user: User, now: float) -> None:
    """Stop or restart a member's clock as their account says, and tell the table."""
    if (member.away_until, member.away_autopilot) == (user.away_until, user.away_autopilot):
        return
    was_away, pause = member.away_until > now, member.pause_left(now)
    member.away_until, member.away_autopilot = user.away_until, user.away_autopilot
    if member.deadline and (pause or member.pause_left(now)):
        member.deadline += member.pause_left(now) - pause
        member.counted = now + member.pause_left(now)
    if member.bot:
        return
    is_away = member.away_until > now
    if member.turn and (is_away or was_away):
        member.piloted = is_away and member.away_autopilot
    if is_away:
        until = rfc3339(member.away_until)
        away: WentAway = {"type": "away", **table.person(member), "until": until, "autopilot": member.away_autopilot}
        table.log(away)
        notices.owe_news(table, away)
    elif was_away:
        event = table.log_about(member, "back")
        notices.owe_news(table, event)
