"""From invitation to first deal."""

from collections.abc import Sequence

from livingforest_engine.rules.state import State
from livingforest_engine.shuffle import SeededDeal
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.translation import _


def open_table(host: User, guests: Sequence[Member], options: Options, entropy: str | None, now: float) -> Table:
    members = [Member(0, host.shown_name, host.id), *guests]
    _follow(members[0], host)
    table = Table(tokens.new_id(), options, members, tokens.new_secret(), now)
    table.log_about(members[0], "created")
    for member in members:
        if member.bot or member.number == 0:
            _sit_down(member, None if member.bot else entropy)
    _begin_if_full(table)
    return table


def join(table: Table, user: User, entropy: str | None) -> None:
    """Joining twice changes nothing."""
    member = table.member_for(user.id)
    table.refuse_if_ended()
    if not member.joined:
        _follow(member, user)
        _sit_down(member, entropy)
        table.log_about(member, "joined")
        _begin_if_full(table)


def decline(table: Table, user: User) -> None:
    """The table was set for these players, so one refusal cancels it."""
    member = table.member_for(user.id)
    _refuse_if_begun(table)
    member.joined, member.declined = False, True
    table.log_about(member, "declined")
    call_off(table)


def cancel(table: Table, user: User) -> None:
    """The host can cancel a lobby, and the only person at a table can cancel its game."""
    member = table.member_for(user.id)
    table.refuse_if_ended()
    if any(other.user and not other.bot for other in table.members if other is not member):
        _refuse_if_begun(table)
        if member.number != 0:
            raise Problem("forbidden", _("Only the host can cancel this game. You can decline it."))
    call_off(table)


def call_off(table: Table) -> None:
    table.cancelled = True
    table.log({"type": "cancelled", "round": table.round, "seat": None})


def ask_rematch(table: Table, member: Member) -> None:
    """Fix the id of the next game, so that everyone at this table gets the same one."""
    if table.ended is None:
        raise Problem("illegal", _("A rematch can be asked for once the game is over."))
    if table.rematch is None:
        table.rematch = tokens.new_id()
        table.log({"type": "rematch", **table.person(member), "game": table.rematch})


def _follow(member: Member, user: User) -> None:
    member.follow(user)
    member.away_until, member.away_autopilot = user.away_until, user.away_autopilot


def _sit_down(member: Member, entropy: str | None) -> None:
    member.joined = True
    member.entropy, member.own_entropy = entropy or tokens.new_secret()[:16], bool(entropy)


def _begin_if_full(table: Table) -> None:
    if all(member.joined for member in table.members):
        deal = SeededDeal.from_seed(table.seed, (member.entropy for member in table.members))
        table.members = [table.members[number] for number in deal.seating(len(table.members))]
        table.state = State.set_up(len(table.members), table.options.rules, deal)
        table.new_events += table.state.take_events()


def _refuse_if_begun(table: Table) -> None:
    table.refuse_if_ended()
    if table.state:
        raise Problem("forbidden", _("This game has begun, and others are playing it."))
