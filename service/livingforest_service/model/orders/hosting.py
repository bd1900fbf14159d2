"""What the host's orders do to a table."""

from collections.abc import Callable
from functools import partial
from typing import assert_never

from livingforest_engine.orders.commands import Cancel, HostOrder, Invite, Replace, Start, Title
from livingforest_engine.text import names
from livingforest_service.errors import Problem
from livingforest_service.model.tables import lobby, seating
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.translation import _

# From a name, an address or a bot's kind. It is called only once the order is allowed, since it counts an invitation.
FindGuest = Callable[[str], Member]


def carry_out(table: Table, user: User, order: HostOrder, now: float, find_guest: FindGuest) -> str:
    """Gives a sentence that says what was done."""
    host = table.member_for(user.id)

    def invite(player: str) -> str:
        guest = seating.invite(table, host, partial(find_guest, player), now)
        return _("A bot has taken a seat.") if guest.bot else _("{name} is invited.", name=names.plain(guest.name))

    match order:
        case Invite(player):
            return invite(player)
        case Replace(seated, player):
            gone = _("{name} no longer has a seat.", name=names.plain(seating.unseat(table, host, seated, now).name))
            return f"{gone} {invite(player)}" if player else gone
        case Title(text):
            lobby.retitle(table, host, text)
            return _('The title is now "{title}".', title=table.title) if table.title else _("The game has no title.")
        case Start() | Cancel() if order.game != table.id:
            example = names.order(f"{order.verb} {table.id}")
            raise Problem("invalid", _("That names another game. For this one, send `{order}`.", order=example))
        case Start():
            seating.start(table, host, now)
            return _("The game has begun.")
        case Cancel():
            lobby.cancel(table, user)
            return _("You have called the game off.")
        case _:
            assert_never(order)
