"""From invitation to first deal."""

from collections.abc import Sequence
from typing import NamedTuple

from livingforest_engine.components import PLAYER_COUNTS
from livingforest_engine.rules.state import State
from livingforest_engine.shuffle import SeededDeal
from livingforest_engine.text.names import order, plain
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work import notices
from livingforest_service.translation import _

LONGEST_TITLE = 80


class Plan(NamedTuple):
    """A table as its host wants it, apart from who is invited."""

    options: Options
    open_seats: int = 0
    title: str | None = None
    listed: bool = False


def open_table(host: User, guests: Sequence[Member], plan: Plan, entropy: str | None, now: float) -> Table:
    members = [Member(0, host.shown_name, host.id), *guests]
    _follow(members[0], host)
    options = plan.options.for_contest() if plan.options.rated else plan.options
    table = Table(tokens.new_id(), options, members, tokens.new_secret(), now)
    table.title, table.titled_by, table.open_seats = plan.title, plan.title and host.id, plan.open_seats
    table.listed = plan.listed
    table.log_about(members[0], "created")
    _sit_down(members[0], entropy)
    begin_if_full(table)
    return table


def deal_at_once(players: Sequence[User], options: Options, season: str, now: float) -> Table:
    """For players who have said yes to a whole season. Such a table has no host."""
    members = [Member(number, player.shown_name, player.id) for number, player in enumerate(players)]
    for member, player in zip(members, players, strict=True):
        _follow(member, player)
        _sit_down(member, None)
    table = Table(tokens.new_id(), options, members, tokens.new_secret(), now, season=season)
    begin_if_full(table)
    return table


def check_may_seat(options: Options, guest: Member) -> None:
    if options.rated and guest.bot:
        raise Problem("invalid", _("A rated game has no built-in bot. Ask another player, or set an unrated game."))


def checked_title(text: str | None) -> str | None:
    title = " ".join((text or "").split())
    if len(title) > LONGEST_TITLE or not title.isprintable():
        raise Problem("invalid", _("A title takes at most {most} printable characters.", most=LONGEST_TITLE))
    return title or None


def checked_count(text: str) -> int:
    """Of open seats or bots."""
    if text not in map(str, range(max(PLAYER_COUNTS))):
        raise Problem("invalid", _('"{text}" is no number of seats. Give one from 0 to 3.', text=plain(text[:20])))
    return int(text)


def retitle(table: Table, member: Member, text: str) -> None:
    if table.season:
        raise Problem("forbidden", _("A season's game has the season's title."))
    if not member.is_host:
        raise Problem("forbidden", _("Only the host can change the title. Ask them in the chat."))
    table.title, table.titled_by = checked_title(text), member.user


def join(table: Table, user: User, entropy: str | None) -> None:
    """Joining twice changes nothing."""
    member = table.member_for(user.id)
    table.refuse_if_ended()
    if not member.joined:
        _follow(member, user)
        _sit_down(member, entropy)
        event = table.log_about(member, "joined")
        begin_if_full(table)
        is_last_invited = all(other.joined for other in table.members)
        if table.state is None and (member.by_link or is_last_invited):  # the host may want to start now
            notices.owe(table, table.numbered(0), notices.News(event))


def decline(table: Table, member: Member, *, frees_seat: bool = False) -> None:
    """Unless that cancels the table, `seating.free_declined` must follow."""
    refuse_if_begun(table)
    survives = (frees_seat or outlives_guests(table)) and not member.is_host
    event = table.log_about(member, "left" if survives and member.joined else "declined")
    member.joined, member.declined = False, True
    if survives:
        notices.owe(table, table.numbered(0), notices.News(event))
    else:
        call_off(table)


def outlives_guests(table: Table) -> bool:
    """No stranger who sits down and leaves may cancel a listed table."""
    return table.options.on_decline == "reopen" or table.listed


def cancel(table: Table, user: User) -> None:
    """The host can cancel a lobby, and the only person at a table can cancel its game if it counts for nothing."""
    member = table.member_for(user.id)
    table.refuse_if_ended()
    if table.is_contest and table.state:
        detail = _(
            "This game counts for a rating or a season, so it is played to its end. `{order}` puts you last.",
            order=order(f"resign {table.id}"),
        )
        raise Problem("forbidden", detail)
    if any(other.user and not other.bot for other in table.members if other is not member):
        refuse_if_begun(table)
        if not member.is_host:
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
        table.rematch, table.rematch_askers = tokens.new_id(), ()
        table.log({"type": "rematch", **table.person(member), "game": table.rematch})
    table.rematch_askers = sorted({*table.rematch_askers, member.number})


def _follow(member: Member, user: User) -> None:
    member.follow(user)
    member.away_until, member.away_autopilot = user.away_until, user.away_autopilot


def _sit_down(member: Member, entropy: str | None) -> None:
    member.joined, member.declined = True, False
    member.entropy, member.own_entropy = entropy or tokens.new_secret()[:16], bool(entropy)


def begin_if_full(table: Table) -> None:
    for count, bot in enumerate((member for member in table.members if member.bot and not member.left), 1):
        bot.name = "bot" if count == 1 else f"bot:{count}"
        if not bot.joined:
            _sit_down(bot, None)
    if not table.open_seats and all(member.joined for member in table.members):
        deal = SeededDeal.from_seed(table.seed, (member.entropy for member in table.members))
        table.members = [table.members[place] for place in deal.seating(len(table.members))]
        table.state = State.set_up(len(table.members), table.options.rules, deal)
        table.new_events += table.state.take_events()


def refuse_if_begun(table: Table) -> None:
    table.refuse_if_ended()
    if table.state:
        raise Problem(
            "forbidden",
            _(
                "This game has begun, and others are playing it. To leave it, send `{order}`.",
                order=order(f"resign {table.id}"),
            ),
        )
