"""The work that a table is owed, derived from the table alone.

A commit compares what was owed before and after it. So work cannot be forgotten, and lapses when its reason does.
"""

from collections.abc import Iterator

from livingforest_engine.rules.next_round import acts_before
from livingforest_engine.rules.state import Stage
from livingforest_service.model.tables import deadlines, following
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.work.names import AT_ONCE, Task, Work
from livingforest_service.model.work.notices import Chat, Ending, Invitation, Reveal, YourTurn


def owed(table: Table, mail_delay: float) -> dict[Work, float]:
    """Each piece of work with the time at which it is due."""
    return _for_play(table, mail_delay) | upkeep(table)


def upkeep(table: Table) -> dict[Work, float]:
    """What an earlier release did not derive, and so may have left undone."""
    work = {Work(Task.COUNT, table.id): AT_ONCE} if table.is_uncounted else {}
    if kept_until := following.invitations_kept_until(table):
        work[Work(Task.FORGET, table.id)] = kept_until
    return work


def _for_play(table: Table, mail_delay: float) -> dict[Work, float]:
    game, state = table.id, table.state
    if table.ended is not None:
        return dict(_after_the_end(table, table.ended + mail_delay))
    if state is None:
        invitations = {Work(Invitation.kind, game, m.number): m.resend_at for m in table.members if not m.joined}
        return invitations | {Work(Task.EXPIRE, game): deadlines.lobby_end(table)}
    if state.resolving:
        return {Work(Task.RESOLVE, game, step=f"{state.round}{state.stage.value}"): AT_ONCE}
    work: dict[Work, float] = {}
    for member in table.members:
        if member.turn:
            for kind, due in _for_open_turn(table, member, mail_delay):
                work[table.turn_work(kind, member)] = due
        elif member.wants_reveal and not member.bot and _acts_later(table, member):
            work[Work(Reveal.kind, game, member.number, str(state.round))] = AT_ONCE
    return work


def _after_the_end(table: Table, chat_due: float) -> Iterator[tuple[Work, float]]:
    for member in table.members:
        if not (member.bot or member.declined):
            yield Work(Ending.kind, table.id, member.number), AT_ONCE
            if member.joined and member.heard < table.said:  # no turn's mail will bring it now
                yield Work(Chat.kind, table.id, member.number, f"{member.heard}.{table.said}"), chat_due


def _for_open_turn(table: Table, member: Member, mail_delay: float) -> Iterator[tuple[str, float]]:
    if member.standing_due:
        yield Task.STANDING, AT_ONCE
    elif member.bot or member.piloted:
        yield Task.BOT, AT_ONCE
    else:
        if member.told != member.turn:
            yield YourTurn.kind, max(member.since + mail_delay, member.resend_at)
        if member.deadline:
            yield Task.TIMEOUT, member.deadline
        # A reminder that came before the turn's own mail would remind of nothing.
        if not member.reminded and (due := deadlines.reminder_time(table, member)) and due > member.since + mail_delay:
            yield Task.REMIND, due


def _acts_later(table: Table, member: Member) -> bool:
    state = table.game
    return state.stage is Stage.ACTION and acts_before(state, state.turn.seat, table.seat_of(member))
