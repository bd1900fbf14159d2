"""A table's copies of its players' accounts, and what leaves it with an account or an unanswered invitation."""

from livingforest_engine.bots import DEFAULT_BOT
from livingforest_engine.view import ENDED
from livingforest_service.model.club.results import results_of
from livingforest_service.model.limits import INVITATION_KEPT
from livingforest_service.model.names import FORMER_PLAYER
from livingforest_service.model.tables import blocking, deadlines, lobby, moderation, seating
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import FormerGuest, Table
from livingforest_service.model.user import User

# The fields of an account that `follow` reads.
FOLLOWED = frozenset(("name", "notices", "away_until", "suspension", "blocked", "script"))
# Those that also matter at the tables that have ended, or that a block has taken off the player's list.
FOLLOWED_EVERYWHERE = frozenset(("suspension", "blocked"))


def follow(table: Table, user_id: str, user: User | None, now: float) -> None:
    """Agree with the account as it stands, which is None once it is deleted. Safe to repeat."""
    if user is None:
        _forget(table, user_id, now)
    elif table.seats(user_id):
        blocking.follow(table, member := table.member_for(user_id), user)
        if table.phase in ENDED:
            return
        if member.joined:
            member.follow(user)
            deadlines.follow_absence(table, member, user, now)
        moderation.follow_suspension(table, member, user, now)


def invitations_kept_until(table: Table) -> float | None:
    """None if the table holds no address of someone who was invited and will not join."""
    if (table.former and _former_by_address(table)) or _unanswered(table):
        return (table.ended or table.renewed) + INVITATION_KEPT
    return None


def forget_invitations(table: Table) -> None:
    """Whether or not an address has an account, or the host could tell which have."""
    for member in _unanswered(table):
        _erase_member(table, member)
    for guest in _former_by_address(table):
        _erase_former(table, guest)


def _unanswered(table: Table) -> list[Member]:
    return [member for member in table.members if not member.joined and "@" in member.name] if table.cancelled else []


def _former_by_address(table: Table) -> list[FormerGuest]:
    return [guest for guest in table.former if guest.get("by_address")]


def _forget(table: Table, user_id: str, now: float) -> None:
    """The others keep their game: a bot takes the seat, and the player's name and words leave its history."""
    if table.seats(user_id):
        _give_up_seat(table, table.member_for(user_id), now)
    if table.titled_by == user_id:
        table.title = table.titled_by = None
    for guest in table.former:
        if guest["user"] == user_id:
            _erase_former(table, guest)


def _give_up_seat(table: Table, member: Member, now: float) -> None:
    if table.phase == "lobby" and lobby.outlives_guests(table) and not member.is_host:
        lobby.decline(table, member)
        seating.free_declined(table, now)
        return
    if table.ended is None and (table.state is None or sum(other.user is not None for other in table.members) == 1):
        lobby.call_off(table)
    if member.is_host:  # once no block names the host, nothing else would keep the table from those guests
        for guest in [guest for guest in table.members if blocking.hides_table(table, guest)]:
            _erase_member(table, guest)
    _erase_member(table, member)
    table.undo_point = None


def _erase_member(table: Table, member: Member) -> None:
    """Only what the others need is kept: the entropy, to verify the game, and what decides their places."""
    seat = table.seat_of(member)
    table.members[seat] = Member(
        member.number, FORMER_PLAYER, None, DEFAULT_BOT, member.joined, member.entropy, member.own_entropy, member.steps
    )
    table.members[seat].left = member.left if table.state else None
    if table.results:
        table.results = [*table.results[:seat], results_of(table)[seat].unrated(), *table.results[seat + 1 :]]
    table.forgetting = [*table.forgetting, member.number]


def _erase_former(table: Table, guest: FormerGuest) -> None:
    guest["user"], guest["by_address"] = None, False
    table.forgetting = [*table.forgetting, guest["number"]]
