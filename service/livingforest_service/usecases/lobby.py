"""Setting a table, for the first time or as a rematch, and answering an invitation."""

from collections.abc import Sequence, Set
from dataclasses import replace

from livingforest_engine.bots import BOTS, DEFAULT_BOT
from livingforest_engine.components import PLAYER_COUNTS
from livingforest_engine.language import current_language
from livingforest_engine.orders.commands import New
from livingforest_engine.text import names
from livingforest_engine.text.levels import LEVELS, bot_called
from livingforest_service.errors import Problem
from livingforest_service.model import limits
from livingforest_service.model.limits import Limit
from livingforest_service.model.names import name_key
from livingforest_service.model.tables import lobby, seating
from livingforest_service.model.tables.lobby import Plan
from livingforest_service.model.tables.member import Member, name_as_seen
from livingforest_service.model.tables.options import Options, checked_switch, chosen_by_hand
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import OPEN
from livingforest_service.model.user import User, checked_email
from livingforest_service.store.receipts import Receipt
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, open_seats
from livingforest_service.usecases.service import Service

MOST_WORDS_IN_A_NAME = 6


def create(
    service: Service,
    host: User,
    players: Sequence[str],
    plan: Plan,
    entropy: str | None,
    key: str | None,
    *,
    is_told: bool = False,
) -> Table:
    """A host who `is_told` gets an answer that shows the table, so their first turn needs no mail of its own."""
    guests = guests_of(service, host, players, plan)
    # Only those that are set, so that a repeat of a request to an earlier release still matches its receipt.
    extras = [plan.open_seats, plan.title, plan.options.on_decline != Options().on_decline]
    extras += [plan.listed, plan.options.rated] * (plan.listed or plan.options.rated)
    receipt = Receipt.for_request(host.id, key, "create", list(players), plan.options, *(extras if any(extras) else ()))
    if not (key and service.store.tables.has_receipt(receipt)):
        _check_room_to_host(service, host, guests, plan)
    give_accounts(service, guests, {host.id})
    accounts.note_locale(service, host)
    table = lobby.open_table(host, guests, plan, entropy, service.now())
    if is_told:
        table.settle(service.now())
        table.numbered(0).told = table.numbered(0).turn
    return service.store.tables.create(table, receipt)


def guests_of(service: Service, host: User, players: Sequence[str], plan: Plan) -> list[Member]:
    """Changes nothing, and refuses a table that cannot be set."""
    guests = [
        guest_named(service, number, player.strip()) for number, player in enumerate(players[: max(PLAYER_COUNTS)], 1)
    ]
    if len(players) + plan.open_seats + 1 not in PLAYER_COUNTS:
        detail = _(
            "A table takes 1 to 3 others, counting bots and open seats. That makes {count}.",
            count=len(players) + plan.open_seats,
        )
        raise Problem("invalid", detail)
    if plan.listed and not plan.open_seats:
        raise Problem("invalid", _("A listed table needs an open seat. Leave one, or do not list it."))
    for guest in guests:
        lobby.check_may_seat(plan.options, guest)
    named = [*{host.shown_name, host.email}, *(guest.name for guest in guests if not guest.bot)]
    if len(set(named)) < len(named):
        raise _named_twice()
    return guests


def as_ordered(service: Service, order: New) -> tuple[list[str], Plan]:
    chosen = dict(order.options)
    is_listed = checked_switch("listed", chosen.pop("listed", "no"))
    open_seats = lobby.checked_count(chosen.pop("open_seats", "1" if is_listed else "0"))
    return players_in(service, order.players), Plan(chosen_by_hand(chosen), open_seats, listed=is_listed)


def players_in(service: Service, typed: Sequence[str]) -> list[str]:
    """Words that together are someone's name are one player."""
    words, players = list(typed), []
    while words:
        ends = range(min(len(words), MOST_WORDS_IN_A_NAME), 1, -1)
        end = next((end for end in ends if service.store.users.by_name(" ".join(words[:end]))), 1)
        players.append(" ".join(words[:end]))
        del words[:end]
    return players


def invited_by(service: Service, host: User, player: str) -> Member:
    """One more guest for a table that is set. `give_accounts` must follow, once nothing can be refused."""
    guest = guest_named(service, 0, player.strip())
    if guest.name == host.email:
        raise _named_twice()
    count_invitations(service, host, 0 if guest.bot else 1)
    return guest


def join(service: Service, user: User, game_id: str, entropy: str | None, key: str | None, invite: str = "") -> Table:
    """With the table's link as `invite`, or at a listed table, someone who has no seat there takes an open one."""
    found = open_seats.check_leads_to(service, invite, game_id) if invite else service.store.tables.load(game_id)
    is_open = bool(invite) or found.listed
    if (is_open and not found.seats(user.id)) or not found.member_for(user.id).joined:
        check_room_to_play(service, user)
    accounts.note_locale(service, user)

    def sit_down(table: Table) -> None:
        if invite or (table.listed and seating.is_offered_to(table, user)):
            seating.take_open_seat(table, user, service.now())
        lobby.join(table, user, entropy)

    return service.store.tables.commit(game_id, Receipt.for_request(user.id, key, "join", game_id), sit_down).table


def check_is_in_rematch(service: Service, user: User, ended: Table) -> None:
    following = service.store.tables.find(ended.rematch) if ended.rematch else None
    if following and not (following.cancelled or following.seats(user.id)):
        raise Problem(
            "forbidden", _("The rematch goes on without you. Its host can invite you, or you can set a new game.")
        )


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
    asker = ended.member_for(user.id)
    others = [member for member in ended.members if member is not asker]

    def again(number: int, other: Member) -> Member:
        if (account := service.store.users.get(other.user)) and account.suspension:
            return Member(number, "bot", bot=DEFAULT_BOT)
        bot = None if other.user else other.bot
        return Member(number, name_as_seen(asker, other.name), other.user, bot, by_link=other.by_link)

    guests = [again(number, other) for number, other in enumerate(others, 1)]
    people = [guest for guest in guests if not guest.bot]
    open_seats = ended.open_seats
    if ended.options.rated:  # where a bot would have taken the seat of someone who has gone
        guests, open_seats = [replace(each, number=n) for n, each in enumerate(people, 1)], len(guests) - len(people)
    plan = Plan(ended.options, open_seats, None if ended.season else ended.title)
    _check_room_to_host(service, user, guests, plan)
    table = lobby.open_table(user, guests, plan, None, service.now())
    table.id, table.titled_by = str(ended.rematch), plan.title and ended.titled_by
    # Keyed by the game, so that of two who ask at once the second finds the first one's table.
    service.store.tables.create(table, Receipt.for_request(table.id, "rematch"))


def decline(service: Service, user: User, game_id: str, key: str | None) -> Table:
    def leave(table: Table) -> None:
        lobby.decline(table, table.member_for(user.id))
        seating.free_declined(table, service.now())

    return service.store.tables.commit(game_id, Receipt.for_request(user.id, key, "decline", game_id), leave).table


def cancel(service: Service, user: User, game_id: str, key: str | None) -> Table:
    receipt = Receipt.for_request(user.id, key, "cancel", game_id)
    return service.store.tables.commit(game_id, receipt, lambda table: lobby.cancel(table, user)).table


def check_room_to_play(service: Service, user: User) -> None:
    if service.settings.rate_limits and service.store.tables.count_open(user.id) >= limits.OPEN_GAMES:
        detail = _("You are in {most} open games, which is the limit. Finish or cancel one.", most=limits.OPEN_GAMES)
        raise limits.refusal(detail, limits.HOUR)


def _check_room_to_host(service: Service, host: User, guests: Sequence[Member], plan: Plan) -> None:
    check_room_to_play(service, host)
    if plan.listed and service.settings.rate_limits and _count_listed(service, host) >= limits.LISTED_TABLES:
        detail = _("You have {most} tables in the lobby, which is the limit. Cancel one.", most=limits.LISTED_TABLES)
        raise limits.refusal(detail, limits.HOUR)
    service.enforce(Limit(f"games:{host.id}", limits.NEW_GAMES), _("You have set as many tables as a day allows."))
    count_invitations(service, host, plan.open_seats + sum(not guest.bot for guest in guests))


def _count_listed(service: Service, host: User) -> int:
    """Also those that are full, since a seat can be opened again."""
    tables = service.store.tables.several(list(service.store.tables.ids_of(host.id, up_to=OPEN)))
    return sum(table.listed and table.phase == "lobby" and table.numbered(0).user == host.id for table in tables)


def count_invitations(service: Service, host: User, count: int) -> None:
    for _each in range(count):
        detail = _("You have invited as many people as a day allows.")
        service.enforce(Limit(f"invited:{host.id}", limits.INVITATIONS_SENT), detail)


def give_accounts(service: Service, guests: Sequence[Member], seated: Set[str | None]) -> None:
    """Someone invited both by name and by address gets the seat with their name, and the other stays unanswered.

    To refuse that would tell the host whose address it is.
    """
    taken = set(seated)
    for guest in sorted(guests, key=lambda guest: guest.user is None):
        if not guest.bot:
            if guest.user is None:
                account = service.store.users.at_address(guest.name, current_language())
                guest.user, guest.blocked = account.id, account.blocked
            if guest.user in taken:
                guest.user = None
            taken.add(guest.user)


def _named_twice() -> Problem:
    return Problem("invalid", _("Name each of the other players once, and not yourself."))


def guest_named(service: Service, number: int, player: str) -> Member:
    if "@" in player:
        # Shown as the address until they join, so an invitation does not tell whether an account exists.
        return Member(number, checked_email(player))
    word, colon, kind = name_key(player).partition(":")
    if word == "bot":
        if colon and (kind := bot_called(kind)) not in BOTS:
            bots = names.listing(f"bot:{name}" for name in dict.fromkeys([*LEVELS, *BOTS]))
            raise Problem(
                "invalid", _('There is no bot "{kind}". There are: {bots}.', kind=names.plain(kind), bots=bots)
            )
        return Member(number, "bot", bot=kind or DEFAULT_BOT)
    if not (user := service.store.users.by_name(player)):
        if (level := bot_called(player)) in LEVELS:
            detail = _(
                'Nobody is named "{name}". For that bot, write bot:{level}.', name=names.plain(player), level=level
            )
            raise Problem("invalid", detail)
        raise Problem("invalid", _('Nobody is named "{name}". Invite them by mail address.', name=names.plain(player)))
    if user.suspension:
        detail = _("{name} cannot be invited just now. Invite someone else, or a bot.", name=names.plain(player))
        raise Problem("invalid", detail)
    # With their blocks at once, since the same message may go on to unseat them, which would mail them.
    return Member(number, user.shown_name, user.id, blocked=user.blocked)
