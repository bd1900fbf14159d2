"""Taking your data with you, and deleting your account."""

from collections.abc import Iterator
from typing import NamedTuple

from livingforest_service import fast_json
from livingforest_service.model import limits
from livingforest_service.model.club.season import Season
from livingforest_service.model.limits import Limit
from livingforest_service.model.tables import views
from livingforest_service.model.user import User
from livingforest_service.translation import _
from livingforest_service.usecases import accounts, callers, club, following, games, reviews, seasons
from livingforest_service.usecases.service import Service


class Export(NamedTuple):
    about_account: dict[str, object]
    games: Iterator[dict[str, object]]  # each as its player may see it, read only as it is asked for

    def as_json(self) -> Iterator[bytes]:
        yield fast_json.dumps(self.about_account)[:-1] + b',"games":['
        for place, game in enumerate(self.games):
            yield (b"," if place else b"") + fast_json.dumps(game)
        yield b"]}"


def export(service: Service, caller: callers.Caller) -> Export:
    user = caller.user
    refusal = _("You have exported your account as often as a day allows.")
    service.enforce(Limit(f"exports:{user.id}", limits.EXPORTS), refusal)

    def exported(game_id: str) -> dict[str, object]:
        table, log = service.store.tables.load_with_log(game_id)
        member = table.member_for(user.id)
        return {
            "view": games.own_view(service, user, table),
            "events": views.events_for(table, member, log),
            "record": views.record_for(table, member, log),
            "review": reviews.if_made(service, table, user),
        }

    about_account = {
        "account": accounts.show(service, user),
        "tokens": callers.list_tokens(service, caller),
        "said_in_lobbies_left": _said_in_lobbies_left(service, user),
        "player": club.player(service, user),
        "seasons": [seasons.show(service, user, season.id) for season in _seasons_known(service, user)],
        **service.store.users.exported_as_stored(user),
    }
    return Export(about_account, map(exported, list(service.store.tables.ids_of(user.id))))


def _seasons_known(service: Service, user: User) -> Iterator[Season]:
    found = map(service.store.seasons.find, service.store.seasons.ids_of(user.id))
    return (season for season in found if season and not season.is_hidden_from(user))


def _said_in_lobbies_left(service: Service, user: User) -> list[dict[str, str]]:
    tables, said = service.store.tables, []
    for game_id in sorted(set(tables.ids_of(user.id, up_to=views.LEFT)) - set(tables.ids_of(user.id))):
        table, log = tables.load_with_log(game_id)
        own = [event for event in log if event["type"] == "said" and table.user_numbered(event["member"]) == user.id]
        said += [{"game": game_id, "text": event["text"]} for event in own]
    return said


def delete_account(service: Service, user: User) -> None:
    """The others keep their games: a bot takes each seat, and the player's name and words leave its history."""
    following.follow(service, service.store.users.delete(user.id))
