"""What a table keeps from a member who has blocked another player. The others see no difference."""

from livingforest_engine.events import Event
from livingforest_service.model.tables.member import Member, name_as_seen
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User


def follow(table: Table, member: Member, user: User) -> None:
    """Anyone may yet come to a lobby. Later, only those who have been at the table or gave its title matter."""
    present = {table.titled_by, *map(table.user_numbered, range(table.next_number))}
    member.blocked = [other for other in user.blocked if table.phase == "lobby" or other in present]


def has_blocked(table: Table, member: Member, number: int) -> bool:
    return bool(member.blocked) and table.user_numbered(number) in member.blocked


def hides_table(table: Table, member: Member) -> bool:
    """Whether a host whom they have blocked invited them. To that host, the invitation just goes unanswered."""
    return not member.joined and has_blocked(table, member, 0)


def hides_event(table: Table, member: Member, event: Event) -> bool:
    return (event["type"] == "said" or event["type"] == "rematch") and has_blocked(table, member, event["member"])


def title_for(table: Table, member: Member | None) -> str | None:
    return None if member and table.titled_by in member.blocked else table.title


def rematch_for(table: Table, member: Member | None) -> str | None:
    askers = table.rematch_askers
    return None if member and askers and all(has_blocked(table, member, each) for each in askers) else table.rematch


def people_met(table: Table, member: Member) -> dict[str, str]:
    """The others' accounts by their names here. No mere invitee's, or a host could learn whose an address is."""
    return {
        name_as_seen(member, other.name): other.user
        for other in table.members
        if other.user and other is not member and (other.joined or other.last_said)
    }
