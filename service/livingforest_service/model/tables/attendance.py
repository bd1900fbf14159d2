"""Who plays a person's seat: leaving it to a bot, taking it back, and being nudged to play it."""

from livingforest_engine.bots import DEFAULT_BOT
from livingforest_engine.events import PersonEvent
from livingforest_engine.view import Left
from livingforest_service.errors import Problem
from livingforest_service.model.tables.member import Member, name_as_seen
from livingforest_service.model.tables.table import Table
from livingforest_service.model.work import notices
from livingforest_service.translation import _

NUDGE_SECONDS = 86400


def resign(table: Table, member: Member, named: str) -> None:
    table.refuse_if_ended()
    if named != table.id:
        raise Problem("invalid", _("To resign, name this game: `resign {id}`.", id=table.id))
    if table.state is None:
        raise Problem("illegal", _("This game has not begun. To leave it, send `decline`."))
    if member.left not in ("resigned", "removed"):
        hand_to_bot(table, member, "resigned")


def take_seat_back(table: Table, member: Member) -> bool:
    """Whether there was a seat to take back."""
    if member.left != "replaced" or table.ended is not None or member.suspended:
        return False
    return_from_bot(table, member)
    return True


def return_from_bot(table: Table, member: Member) -> None:
    # With no turn open, settling the table opens one afresh if the game is waiting for this seat.
    member.bot, member.left, member.timeouts, member.turn = None, None, 0, None
    event = table.log_about(member, "back")
    notices.owe_news(table, event)


def awaited_at(table: Table) -> list[Member]:
    """The people whose move or answer to the invitation the game needs."""
    return [member for member in table.members if table.ended is None and (table.is_asked(member) or not member.joined)]


def remind_after_loss(table: Table) -> dict[str, int]:
    """Someone whose move was lost thinks that the game waits for another, and their turn mail counts as sent."""
    awaited = awaited_at(table)
    for member in awaited:
        notices.owe(table, member, notices.Reminder(after_loss=True))
    return {"reminded": len(awaited)}


def nudge(table: Table, member: Member, now: float) -> list[str]:
    """Remind those whom the game is waiting for, and give their names."""
    table.refuse_if_ended()
    awaited = [other for other in awaited_at(table) if other is not member and other.away_until <= now]
    if not awaited:
        raise Problem("illegal", _("There is nobody to nudge: the game is waiting for no other player who is here."))
    if not (fresh := [other for other in awaited if now >= other.nudged + NUDGE_SECONDS]):
        wait = int(min(other.nudged for other in awaited) + NUDGE_SECONDS - now) + 1
        raise Problem("rate_limited", _("A player can be nudged once a day, and that has been done."), retry_after=wait)
    for other in fresh:
        other.nudged = now
        table.log_about(other, "nudged")
        if member.user not in other.blocked:
            notices.owe(table, other, notices.Reminder())
    return [name_as_seen(member, other.name) for other in fresh]


def hand_to_bot(table: Table, member: Member, why: Left) -> PersonEvent:
    member.bot, member.left, member.standing_due = DEFAULT_BOT, why, False
    table.undo_point = None
    event = table.log_about(member, why)
    notices.owe_news(table, event)
    return event
