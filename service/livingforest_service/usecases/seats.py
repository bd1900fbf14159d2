"""Playing from a table's page. A seat link gives one seat, and nothing else of its account."""

from livingforest_engine.orders.commands import Back, Join, Name, Rematch, TimeZone
from livingforest_engine.orders.verbs import NEED_ACCOUNT
from livingforest_engine.text import names
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.limits import HOUR
from livingforest_service.model.tables import attendance
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.notices import FreshLink
from livingforest_service.store.receipts import Receipt
from livingforest_service.translation import _
from livingforest_service.usecases import play
from livingforest_service.usecases.service import Service


def play_seat(service: Service, user: User, message: play.Message, *, is_signed_in: bool) -> play.Played:
    orders = message.orders
    if not is_signed_in:
        if orders.all == [Back()]:
            return _take_back(service, user, message.game_id, message.key)
        for order in orders.commands:
            is_introduction = user.name is None and Join() in orders.commands and isinstance(order, Name | TimeZone)
            if order.verb in NEED_ACCOUNT and not is_introduction:
                raise _beyond_the_seat(order.verb)
    played = play.play(service, user, message)
    if Rematch() in orders.commands and not is_signed_in:
        played.notes.append(_offer_link(service, user, str(played.table.rematch)))
    return played


def mail_link(service: Service, user: User, game_id: str) -> None:
    """Raises a Problem unless the mail will be sent."""
    user.refuse_if_suspended()
    member, notice = service.store.tables.load(game_id).member_for(user.id), FreshLink()
    if not service.settings.mails_can_link:
        raise Problem("forbidden", _("This service's mails hold no links. Sign in to open your seat."))
    if user.is_paused(service.now()):
        raise Problem("forbidden", _("Mail to your address has come back. Ask whoever runs this service to change it."))
    service.enforce(notice.limit(user, member), _("Several links have been mailed to you lately. Use the newest."))
    work = Work(notice.kind, game_id, member.number, tokens.new_id())
    service.store.queues.add_once(work, service.now(), within=HOUR)


def _offer_link(service: Service, user: User, game_id: str) -> str:
    try:
        mail_link(service, user, game_id)
    except Problem as problem:
        return problem.detail
    return _("This link opens only this game, so the new one's is being mailed to you. Or sign in to go there now.")


def _take_back(service: Service, user: User, game_id: str, key: str | None) -> play.Played:
    """Here `back` takes this one seat over from a bot, and ends no absence."""

    def change(table: Table) -> None:
        member = table.member_for(user.id)
        if member.left != "replaced":
            raise _beyond_the_seat("back")
        attendance.take_seat_back(table, member)

    receipt = Receipt.for_request(user.id, key, "back", game_id)
    return play.Played(user, table=service.store.tables.commit(game_id, receipt, change).table)


def _beyond_the_seat(verb: str) -> Problem:
    detail = _(
        "`{order}` reaches beyond this seat, so nothing was played. Sign in, and send it again.", order=names.word(verb)
    )
    return Problem("forbidden", detail)
