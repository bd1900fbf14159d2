"""Playing through a seat link, which gives one seat and nothing else of its account."""

from livingforest_engine.orders.kinds import Command
from livingforest_engine.text import names
from livingforest_service.errors import Problem
from livingforest_service.model.orders import on_account
from livingforest_service.model.tables import attendance
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.store.tables import Receipt
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, play
from livingforest_service.usecases.service import Service

BEYOND_THE_SEAT = (*on_account.VERBS, "rematch")


def play_seat(
    service: Service, user: User, game_id: str, text: str, position: str | None, key: str | None
) -> play.Played:
    orders = play.read(text)
    if orders == [Command("back")]:
        return _take_back(service, user, game_id, key)
    for order in orders:
        if isinstance(order, Command) and order.verb in BEYOND_THE_SEAT:
            raise _beyond_the_seat(order.verb)
    if Command("join") in orders:
        user = accounts.with_name(service, user, None)  # or the table would go on showing their address
    return play.play(service, user, game_id, text, position, key)


def _take_back(service: Service, user: User, game_id: str, key: str | None) -> play.Played:
    """Here `back` takes this one seat over from a bot, and ends no absence."""

    def change(table: Table) -> None:
        member = table.member_for(user.id)
        if member.left != "replaced":
            raise _beyond_the_seat("back")
        attendance.take_seat_back(table, member)

    table, _outcome = service.store.tables.commit(game_id, Receipt.for_request(user.id, key, "back", game_id), change)
    return play.Played(table, user, [], [], [])


def _beyond_the_seat(verb: str) -> Problem:
    detail = _(
        "`{order}` reaches beyond this seat, so nothing was played. Send it by mail, or with `forest`.",
        order=names.word(verb),
    )
    return Problem("forbidden", detail)
