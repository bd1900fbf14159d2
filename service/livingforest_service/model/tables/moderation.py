"""What whoever runs the service does to a table, directly or by suspending one of its players."""

from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.model.tables import attendance, lobby, seating
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work import notices


def follow_suspension(table: Table, member: Member, user: User, now: float) -> None:
    """See that a table which has not ended waits for no suspended player, and give a restored one their seat."""
    member.suspended = user.suspension is not None
    if not member.suspended:
        if member.lent:
            member.lent = False
            attendance.return_from_bot(table, member)
    elif table.state is None and member.is_host:  # no bot could fill the seats or start the game
        lobby.call_off(table)
    elif table.state is None and member.joined and table.options.rated:  # which no bot may begin
        lobby.decline(table, member, frees_seat=True)
        seating.free_declined(table, now)
    elif not member.joined:
        if "@" not in member.name:  # an answer would tell that the address has an account
            lobby.decline(table, member)
            seating.free_declined(table, now)
    elif not member.bot:
        member.lent = True
        attendance.hand_to_bot(table, member, "removed")


def replace(table: Table, member: Member, now: float) -> None:
    """Give a seat to a bot for good, or in a lobby free it."""
    table.refuse_if_ended()
    if table.state is None:
        if member.is_host:
            detail = f"{plain(member.name)} hosts this lobby. To end it: forest-server game cancel {table.id}"
            raise Problem("invalid", detail)
        seating.vacate(table, member, now)
    elif member.user is None:
        raise Problem("invalid", f"That seat is a bot's already. To see the others: forest-server game show {table.id}")
    elif member.left in (None, "replaced"):
        notices.owe(table, member, notices.News(attendance.hand_to_bot(table, member, "removed")))
    member.lent = False


def cancel(table: Table) -> None:
    table.refuse_if_ended()
    lobby.call_off(table)
