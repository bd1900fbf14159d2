"""Seats that change hands in a lobby: by the host's choice, by the table's link, or when a guest goes."""

import hmac
from collections.abc import Callable

from livingforest_engine.components import PLAYER_COUNTS
from livingforest_engine.events import PersonEvent
from livingforest_engine.text import names
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.limits import HOUR
from livingforest_service.model.names import name_key
from livingforest_service.model.tables import blocking, lobby
from livingforest_service.model.tables.member import Member, name_as_seen, without_address
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work import notices
from livingforest_service.model.work.account_notices import Unseated
from livingforest_service.model.work.names import Work
from livingforest_service.translation import _

LAST_NUMBER = 99  # a reply address has room for two digits
MOST_RETURNS = 3  # by the link, so that no guest can use the numbers up


def invite_code(table: Table) -> str:
    """The secret of the table's link. The seed is shown only once the game is over."""
    return tokens.hashed(f"invite {table.seed}")[:20]


def is_invite_code(table: Table, code: str) -> bool:
    return hmac.compare_digest(code.encode(errors="replace"), invite_code(table).encode())


def check_has_open_seat(table: Table) -> None:
    if table.cancelled:
        raise Problem("game_over", _("This game was cancelled."))
    if not table.open_seats:
        detail = _("Every seat at this table is taken. Ask its host for the next game.")
        if table.listed:
            detail = _("Every seat at this table is taken. Look in the lobby for another, or open one of your own.")
        raise Problem("forbidden", detail)


def is_in_lobby(table: Table) -> bool:
    return table.listed and table.open_seats > 0 and table.phase == "lobby"


def is_offered_to(table: Table, user: User) -> bool:
    """Of a listed table. A block keeps two players from meeting there, whichever of them made it."""
    if table.seats(user.id):
        return not blocking.hides_table(table, table.member_for(user.id))
    return not any(user.id in each.blocked or each.user in user.blocked for each in table.members if each.joined)


def take_open_seat(table: Table, user: User, now: float) -> None:
    """As someone invited, who has yet to join."""
    if table.seats(user.id):
        return
    check_has_open_seat(table)
    partings = [guest for guest in table.former if guest["user"] == user.id]
    if any(guest["was_unseated"] for guest in partings):
        raise Problem("forbidden", _("The host took you off this table, and only they can invite you again."))
    if len(partings) > MOST_RETURNS:
        raise Problem("forbidden", _("You have left this table too often. Only its host can invite you again."))
    # They are looking at the table, so the invitation is mailed only if they leave without joining.
    _add(table, Member(0, without_address(user.shown_name), user.id, by_link=True, resend_at=now + HOUR), now)


def invite(table: Table, host: Member, make_guest: Callable[[], Member], now: float) -> Member:
    """To an open seat, or else to one more."""
    _check_may_reseat(table, host)
    if len(table.members) >= max(PLAYER_COUNTS):
        raise Problem("invalid", _("The table is full. Replace someone instead."))
    lobby.check_may_seat(table.options, guest := make_guest())
    if not guest.bot and guest.name in table.names:
        raise Problem("invalid", _("{name} is at this table already.", name=names.plain(guest.name)))
    _add(table, guest, now)
    lobby.begin_if_full(table)
    return guest


def unseat(table: Table, host: Member, named: str, now: float) -> Member:
    """By number or by name. Their seat is then open."""
    _check_may_reseat(table, host)
    guests = [member for member in table.members if not member.is_host]
    by_name = {name_key(guest.name): guest for guest in guests} | {str(guest.number): guest for guest in guests}
    if not (guest := by_name.get(name_key(named))):
        listed = names.listing(f"{guest.number} {names.plain(guest.name)}" for guest in guests) or "-"
        raise Problem(
            "invalid", _('No guest here is "{name}". They are: {guests}.', name=names.plain(named), guests=listed)
        )
    _send_away(table, guest, now)
    return guest


def vacate(table: Table, guest: Member, now: float) -> None:
    """For whoever runs the service. The table's host is told, who must now fill the seat or start without."""
    if event := _send_away(table, guest, now):
        notices.owe(table, table.numbered(0), notices.News(event))


def start(table: Table, host: Member, now: float) -> None:
    """With those who have joined."""
    _check_may_reseat(table, host)
    if sum(member.joined for member in table.members) < min(PLAYER_COUNTS):
        raise Problem("invalid", _("Nobody else has joined yet. Wait for someone, or seat a bot."))
    for guest in [member for member in table.members if not member.joined]:
        _send_away(table, guest, now)
    table.open_seats = 0
    lobby.begin_if_full(table)


def free_declined(table: Table, now: float) -> None:
    """Last in a change, so that a guest's other orders, such as a goodbye, still find them at the table."""
    if table.phase == "lobby":
        for guest in [member for member in table.members if member.declined]:
            _remove(table, guest, now, was_unseated=False)


def _check_may_reseat(table: Table, member: Member) -> None:
    lobby.refuse_if_begun(table)
    if not member.is_host:
        raise Problem("forbidden", _("Only the host can start the game or change who plays. Ask them in the chat."))


def _add(table: Table, guest: Member, now: float) -> None:
    guest.number, guest.counted = table.next_number, now
    if guest.number > LAST_NUMBER:
        raise Problem("invalid", _("This table's seats have changed hands too often. Set a new one."))
    table.members.append(guest)
    table.open_seats, table.renewed = max(table.open_seats - 1, 0), now


def _send_away(table: Table, guest: Member, now: float) -> PersonEvent | None:
    event = table.log_about(guest, "unseated") if guest.user or not guest.bot else None
    if guest.user and not blocking.hides_table(table, guest):
        notice = Unseated(guest.user, name_as_seen(guest, table.numbered(0).name))
        table.new_notices.append((Work(notice.kind, table.id, guest.number), notice.stored()))
    _remove(table, guest, now, was_unseated=True)
    return event


def _remove(table: Table, guest: Member, now: float, *, was_unseated: bool) -> None:
    table.members.remove(guest)
    table.former.append(
        {"number": guest.number, "user": guest.user, "was_unseated": was_unseated, "by_address": "@" in guest.name}
    )
    table.open_seats, table.renewed = table.open_seats + 1, now
