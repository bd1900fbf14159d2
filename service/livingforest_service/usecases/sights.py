"""What an order has asked to see of the club, as it stands."""

from collections.abc import Sequence
from typing import assert_never
from zoneinfo import ZoneInfo

from livingforest_service.errors import Problem
from livingforest_service.letters import club as club_letters
from livingforest_service.letters.reader import Look, OneMember, OneSeason, OpenTables, Ranking, Seasons, Sight
from livingforest_service.model.user import User
from livingforest_service.usecases import club, links, seasons
from livingforest_service.usecases.service import Service


def of(service: Service, user: User, looks: Sequence[Look]) -> list[Sight]:
    """Without what has gone since it was asked for, as a season does when its organiser is blocked."""
    found = []
    for look in looks:
        try:
            found.append(take(service, user, look))
        except Problem as problem:
            if problem.code != "not_found":
                raise
    return found


def take(service: Service, user: User, look: Look) -> Sight:
    match look.at:
        case "lobby":
            tables = club.lobby(service, user)
            return OpenTables(tables["games"], bool(tables["next"]))
        case "ratings" | "scripts":
            of_scripts = look.at == "scripts"
            ranked = club.ratings(service, scripts=of_scripts)
            own = club.player(service, user)["rated"] if user.script == of_scripts else None
            return Ranking(ranked["players"], bool(ranked["next"]), of_scripts, own)
        case "player":
            return OneMember(club.player(service, user, look.which))
        case "seasons":
            listed = seasons.page(service, user)
            return Seasons(listed["seasons"], bool(listed["next"]))
        case "season":
            return OneSeason(seasons.show(service, user, look.which), season_url(service, user, look.which))
        case _:
            assert_never(look.at)


def as_lines(service: Service, user: User, looks: Sequence[Look]) -> list[str]:
    return club_letters.as_lines(of(service, user, looks), ZoneInfo(user.time_zone), service.now())


def season_url(service: Service, user: User, season_id: str) -> str | None:
    """For a mail."""
    return links.season_link(service, user, season_id).url if service.settings.mails_can_link else None
