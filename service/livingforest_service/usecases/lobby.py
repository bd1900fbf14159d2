"""Setting a table, for the first time or as a rematch, and answering an invitation."""

from collections.abc import Sequence

from livingforest_engine.bots import BOTS, DEFAULT_BOT
from livingforest_engine.language import current_language
from livingforest_engine.text import names
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables import lobby
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User, checked_email, name_key
from livingforest_service.store.tables import Receipt
from livingforest_service.translation import _
from livingforest_service.usecases import accounts
from livingforest_service.usecases.service import Service


def create(
    service: Service, host: User, players: Sequence[str], options: Options, entropy: str | None, key: str | None
) -> Table:
    guests = [_guest(service, number, player.strip()) for number, player in enumerate(players, 1)]
    seated = [host.id, *(guest.user or guest.name for guest in guests if not guest.bot)]
    if len(set(seated)) < len(seated):
        raise Problem("invalid", _("Name each of the other players once, and not yourself."))
    for count, bot in enumerate((guest for guest in guests if guest.bot), 1):
        bot.name = "bot" if count == 1 else f"bot:{count}"
    receipt = Receipt.for_request(host.id, key, "create", list(players), options)
    if not (key and service.store.tables.has_receipt(receipt)):
        _check_room_to_host(service, host, guests)
    for guest in guests:
        if not (guest.bot or guest.user):
            guest.user = service.store.users.at_address(guest.name, current_language()).id
    accounts.note_locale(service, host)
    table = lobby.open_table(host, guests, options, entropy, service.now())
    return service.store.tables.create(table, receipt)


def join(service: Service, user: User, game_id: str, entropy: str | None, key: str | None) -> Table:
    if not service.store.tables.load(game_id).member_for(user.id).joined:
        check_room_to_play(service, user)
    accounts.note_locale(service, user)
    receipt = Receipt.for_request(user.id, key, "join", game_id)
    return service.store.tables.commit(game_id, receipt, lambda table: lobby.join(table, user, entropy)).table


def rematch(service: Service, user: User, ended: Table) -> Table:
    """The first to ask sets the same table again, and the others join it. Returns the ended table, which names it."""
    tables = service.store.tables
    following = tables.find(str(ended.rematch))
    if following and following.cancelled:

        def ask_again(table: Table) -> None:
            table.rematch = None if table.rematch == following.id else table.rematch
            lobby.ask_rematch(table, table.member_for(user.id))

        return rematch(service, user, tables.commit(ended.id, Receipt.for_request(user.id, None), ask_again).table)
    if not following:
        _set_again(service, user, ended)
    if not (following and following.state):
        join(service, user, str(ended.rematch), None, None)
    return ended


def _set_again(service: Service, user: User, ended: Table) -> None:
    others = [member for member in ended.members if member.user != user.id]
    guests = [
        Member(number, other.name, other.user, None if other.user else other.bot)
        for number, other in enumerate(others, 1)
    ]
    _check_room_to_host(service, user, guests)
    table = lobby.open_table(user, guests, ended.options, None, service.now())
    table.id = str(ended.rematch)
    # Keyed by the game, so that of two who ask at once the second finds the first one's table.
    service.store.tables.create(table, Receipt.for_request(table.id, "rematch"))


def decline(service: Service, user: User, game_id: str, key: str | None) -> Table:
    receipt = Receipt.for_request(user.id, key, "decline", game_id)
    return service.store.tables.commit(game_id, receipt, lambda table: lobby.decline(table, user)).table


def cancel(service: Service, user: User, game_id: str, key: str | None) -> Table:
    receipt = Receipt.for_request(user.id, key, "cancel", game_id)
    return service.store.tables.commit(game_id, receipt, lambda table: lobby.cancel(table, user)).table


def check_room_to_play(service: Service, user: User) -> None:
    if service.settings.rate_limits and service.store.tables.count_open(user.id) >= limits.OPEN_GAMES:
        detail = _("You are in {most} open games, which is the limit. Finish or cancel one.", most=limits.OPEN_GAMES)
        raise limits.refusal(detail, limits.HOUR)


def _check_room_to_host(service: Service, host: User, guests: Sequence[Member]) -> None:
    check_room_to_play(service, host)
    service.enforce(Limit(f"games:{host.id}", limits.NEW_GAMES), _("You have set as many tables as a day allows."))
    for guest in guests:
        if not guest.bot:
            detail = _("You have invited as many people as a day allows.")
            service.enforce(Limit(f"invited:{host.id}", limits.INVITATIONS_SENT), detail)


def _guest(service: Service, number: int, player: str) -> Member:
    if "@" in player:
        # Shown as the address until they join, so an invitation does not tell whether an account exists.
        email = checked_email(player)
        user = service.store.users.by_email(email)
        return Member(number, email, user.id if user else None)
    word, colon, kind = name_key(player).partition(":")
    if word == "bot":
        if colon and kind not in BOTS:
            bots = names.listing(f"bot:{name}" for name in BOTS)
            raise Problem(
                "invalid", _('There is no bot "{kind}". There are: {bots}.', kind=names.plain(kind), bots=bots)
            )
        return Member(number, "bot", bot=kind or DEFAULT_BOT)
    if not (user := service.store.users.by_name(player)):
        raise Problem("invalid", _('Nobody is named "{name}". Invite them by mail address.', name=names.plain(player)))
    return Member(number, user.shown_name, user.id)
