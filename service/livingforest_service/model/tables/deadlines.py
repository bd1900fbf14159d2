"""Turn clocks: what stops them, and what happens when one runs out."""

from collections.abc import Iterable
from typing import NamedTuple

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
LONGEST_STOP_FOR_MAIL = 7 * 86400  # in one turn, or one lobby


class Stop(NamedTuple):
    """A span of time that no player pays for."""

    start: float
    end: float
    is_of_mail: bool = False  # and not downtime

    @classmethod
    def going_on(cls, start: float, now: float) -> "Stop":
        """Of mail. It reaches a little ahead, or a clock that was about to run out would fall due at every tick."""
        return cls(start, now + min(max((now - start) / 10, 1), 60), is_of_mail=True)


def lobby_end(table: Table) -> float:
    return max(table.created, table.renewed) + LOBBY_SECONDS + max(member.stopped for member in table.members)


def end_of(table: Table, member: Member) -> float | None:
    """Of the time that a member has for their turn, or to join."""
    return member.deadline if table.state else lobby_end(table)


def reminder_time(table: Table, member: Member) -> float | None:
    """When a quarter of the turn limit is left, and at most a day."""
    limit = table.options.seconds_a_turn
    return member.deadline - min(limit / 4, LONGEST_WARNING_SECONDS) if limit and member.deadline else None


def give_back(table: Table, member: Member, stops: Iterable[Stop]) -> None:
    """Move the end of a member's time by the stops that have not been counted yet. They may overlap."""
    for start, end, is_of_mail in sorted(stops):
        start, is_limited = max(start, member.counted, table.created), is_of_mail or table.state is None
        if is_limited:
            end = min(end, start + LONGEST_STOP_FOR_MAIL - member.stopped)
        if start < min(end, end_of(table, member) or 0):
            member.counted = end
            member.stopped += end - start if is_limited else 0
            member.deadline = member.deadline and member.deadline + end - start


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
        event["misses"] = member.timeouts
        notices.owe_news(table, event)
        notices.owe(table, member, notices.Reminder())
    else:
        table.log_about(member, "timed_out")["misses"] = member.timeouts
        member.piloted = True


def expire_lobby(table: Table, now: float) -> None:
    if now >= lobby_end(table):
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
