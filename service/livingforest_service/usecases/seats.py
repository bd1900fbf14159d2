"""Playing through a seat link, which gives one seat and nothing else of its account."""

from livingforest_engine.orders.commands import AccountOrder, Back, Join, Rematch
from livingforest_engine.text import names
from livingforest_service.errors import Problem
from livingforest_service.model.tables import attendance
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.store.tables import Receipt
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, play
from livingforest_service.usecases.service import Service


def play_seat(service: Service, user: User, message: play.Message) -> play.Played:
    orders = message.orders
    if orders.all == [Back()]:
        return _take_back(service, user, message.game_id, message.key)
    for order in orders.commands:
        if isinstance(order, AccountOrder | Rematch):
            raise _beyond_the_seat(order.verb)
    if Join() in orders.commands:
        user = accounts.with_name(service, user, None)  # or the table would go on showing their address
    return play.play(service, user, message)


def _take_back(service: Service, user: User, game_id: str, key: str | None) -> play.Played:
    """Here `back` takes this one seat over from a bot, and ends no absence."""

    def change(table: Table) -> None:
        member = table.member_for(user.id)
        if member.left != "replaced":
            raise _beyond_the_seat("back")
        attendance.take_seat_back(table, member)

    receipt = Receipt.for_request(user.id, key, "back", game_id)
    return play.Played(service.store.tables.commit(game_id, receipt, change).table, user)


def _beyond_the_seat(verb: str) -> Problem:
    detail = _(
        "`{order}` reaches beyond this seat, so nothing was played. Send it by mail, or with `forest`.",
        order=names.word(verb),
    )
    return Problem("forbidden", detail)
