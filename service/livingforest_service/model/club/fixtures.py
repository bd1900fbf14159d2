"""Moving a season on: following its accounts, taking in its results, and choosing its next game."""

from collections import Counter
from collections.abc import Mapping

from livingforest_service.model.club import entering
from livingforest_service.model.club.results import forfeits_of, results_of
from livingforest_service.model.club.season import Fixture, Season
from livingforest_service.model.tables import lobby
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Table
from livingforest_service.model.user import User

GAMES_AT_ONCE = 3  # for a player

Accounts = Mapping[str | None, User]  # by id, those of a season's that exist


def move_on(season: Season, accounts: Accounts, now: float) -> Table | None:
    """As far as the next game, which it gives. Safe to repeat."""
    _follow(season, accounts, now)
    if season.begins_by and (now >= season.begins_by or all(each["answer"] != "invited" for each in season.entrants)):
        entering.begin(season, now)
    while season.to_come and (chosen := _next_to_come(season, accounts)):
        season.to_come.remove(chosen)
        present = [number for number in chosen if _can_play(season, accounts, number)]
        absent = [number for number in chosen if number not in present]
        fixture = Fixture(
            game=None,
            players=present,
            absent=absent,
            is_done=False,
            places=[],
            points=[],
            scores=[],
            round=0,
            forfeits=[],
        )
        season.fixtures.append(fixture)
        if len(present) > 1:
            return _set_up(season, accounts, fixture, now)
        fixture.update({"is_done": True, "places": [1] * len(present), "points": [len(absent)] * len(present)})
    if season.phase == "running" and not (season.to_come or season.running):
        entering.end(season, now)
    return None


def take_in(fixture: Fixture, table: Table | None) -> None:
    """A game that has ended. It is None if all its players have deleted their accounts."""
    fixture["is_done"] = True
    if table and (results := results_of(table)):
        places = [result.place for result in results]
        fixture["places"], fixture["forfeits"], fixture["round"] = places, forfeits_of(table), table.round
        fixture["scores"] = [seat.score() for seat in table.game.seats]
        absent = len(fixture["absent"])
        fixture["points"] = [
            0 if forfeit else absent + sum(other > place for other in places) + (places.count(place) - 1) / 2
            for place, forfeit, *_more in results
        ]


def forget_organiser(season: Season) -> None:
    season.title = season.organiser = None


def _follow(season: Season, accounts: Accounts, now: float) -> None:
    for entrant in season.entrants:
        account = accounts.get(entrant["user"])
        if entrant["user"] and account is None:
            entering.withdraw(season, entrant)
            entrant["user"] = entrant["address"] = None
        # An answer for someone who was invited by address would tell that the address has an account.
        elif account and account.suspension and entrant["answer"] == "invited" and not entrant["address"]:
            entering.withdraw(season, entrant)
    organiser = accounts.get(season.organiser)
    if season.phase == "lobby" and (organiser is None or organiser.suspension):
        entering.end(season, now, is_cancelled=True)


def _next_to_come(season: Season, accounts: Accounts) -> list[int] | None:
    """A suspended player's games come last of all, since the suspension may be over by then."""
    busy = Counter(number for fixture in season.running for number in fixture["players"])
    staying = {number for number, entrant in enumerate(season.entrants) if entrant["answer"] == "joined"}
    suspended = {number for number in staying if not _can_play(season, accounts, number)}
    full = {number for number in staying if busy[number] >= GAMES_AT_ONCE}
    unhindered = [game for game in season.to_come if suspended.isdisjoint(game)]
    if not unhindered and all(fixture["absent"] for fixture in season.running):
        unhindered = season.to_come
    return next((game for game in unhindered if full.isdisjoint(game)), None)


def _can_play(season: Season, accounts: Accounts, number: int) -> bool:
    entrant = season.entrants[number]
    return entrant["answer"] == "joined" and not accounts[entrant["user"]].suspension


def _set_up(season: Season, accounts: Accounts, fixture: Fixture, now: float) -> Table:
    players = [accounts[season.entrants[number]["user"]] for number in fixture["players"]]
    table = lobby.deal_at_once(players, Options.from_json(season.options), season.id, now)
    if season.organiser in accounts:  # or it is about to be forgotten, and its title with it
        table.title, table.titled_by = season.title, season.organiser
    fixture["game"], fixture["players"] = table.id, [fixture["players"][member.number] for member in table.members]
    return table
