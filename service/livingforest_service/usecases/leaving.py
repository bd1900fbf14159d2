"""Taking your data with you, and deleting your account."""

from collections.abc import Iterator
from typing import NamedTuple

from livingforest_engine.bots import DEFAULT_BOT
from livingforest_service.model import limits
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables import lobby, views
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, sign_in
from livingforest_service.usecases.service import Service

FORMER_PLAYER = "(deleted)"


class Export(NamedTuple):
    about_account: dict[str, object]
    games: Iterator[dict[str, object]]  # each as its player may see it, read only as it is asked for


def export(service: Service, caller: sign_in.Caller) -> Export:
    user = caller.user
    refusal = _("You have exported your account as often as a day allows.")
    service.enforce(Limit(f"exports:{user.id}", limits.EXPORTS), refusal)

    def exported(game_id: str) -> dict[str, object]:
        table, log = service.store.tables.load_with_log(game_id)
        member = table.member_for(user.id)
        return {
            "view": views.own_view(table, user),
            "events": views.events_for(table, member, log),
            "record": views.record_for(table, member, log),
        }

    about_account = {
        "account": accounts.show(service, user),
        "tokens": sign_in.list_tokens(service, caller),
        **service.store.users.exported_as_stored(user),
    }
    return Export(about_account, map(exported, list(service.store.tables.ids_of(user.id))))


def delete_account(service: Service, user: User) -> None:
    """The others keep their games: a bot takes each seat, and the player's name and words leave its history."""

    def leave(table: Table) -> None:
        member = table.member_for(user.id)
        if table.ended is None and (table.state is None or sum(other.user is not None for other in table.members) == 1):
            lobby.call_off(table)
        table.members[table.seat_of(member)] = _nameless(member)
        table.forgetting = member.number
        table.undo_point = None

    accounts.at_each_table(service, user, leave, unfinished=False)
    service.store.users.delete(user)


def _nameless(member: Member) -> Member:
    """Only the entropy is kept, without which the others could not verify the game."""
    return Member(
        member.number, FORMER_PLAYER, None, DEFAULT_BOT, member.joined, member.entropy, member.own_entropy, member.steps
    )
