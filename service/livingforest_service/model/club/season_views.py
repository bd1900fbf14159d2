"""What one person may see of a season."""

import csv
import io
import unicodedata
from collections.abc import Mapping, Sequence

from livingforest_engine.club import Entrant, SeasonGame, SeasonSummary, SeasonView, Standing
from livingforest_service.model.club.fixtures import Accounts
from livingforest_service.model.club.results import forfeits_of
from livingforest_service.model.club.season import Fixture, Season
from livingforest_service.model.names import FORMER_PLAYER, name_key
from livingforest_service.model.tables import views
from livingforest_service.model.tables.member import without_address
from livingforest_service.model.tables.table import Table
from livingforest_service.model.times import rfc3339
from livingforest_service.model.user import User

_FORMULA_SIGNS = tuple("=+-@")


def summary_for(season: Season, viewer: User) -> SeasonSummary:
    entrant = season.entrant_for(viewer.id)
    answer = entrant["answer"] if entrant else None
    return {
        "id": season.id,
        "title": None if season.organiser in viewer.blocked else season.title,
        "phase": season.phase,
        "is_organiser": viewer.id == season.organiser,
        "answer": "declined" if answer == "invited" and season.phase != "lobby" else answer,
    }


def view_for(season: Season, viewer: User, accounts: Accounts, tables: Mapping[str | None, Table]) -> SeasonView:
    """`tables` are those of its games that are under way. Whoever has no part in it sees no players and no games."""
    entrants = [_entrant(season, number, viewer, accounts) for number in range(len(season.entrants))]
    is_included, organiser = season.includes(viewer.id), accounts.get(season.organiser)
    shown = [each for each in entrants if season.phase == "lobby" or each["answer"] in ("joined", "left")]
    own = season.number_of(viewer.id)
    games = [_game(each, entrants, tables.get(each["game"]), own) for each in season.fixtures if each["game"]]
    return {
        **summary_for(season, viewer),
        "organiser": without_address(organiser.shown_name) if organiser else None,
        "table_size": season.table_size,
        "games_each": season.games_each,
        "options": season.options,
        "created_at": rfc3339(season.created),
        "begins_by": _time(season.begins_by),
        "began_at": _time(season.began),
        "ended_at": _time(season.ended),
        "players": shown if is_included else [],
        "waiting_for": _awaited(shown, games) if is_included and season.ended is None else [],
        "games": games if is_included else [],
        "games_to_come": len(season.to_come),
        "standings": _standings(season, entrants) if is_included else [],
    }


def as_csv(standings: Sequence[Standing]) -> str:
    """The name comes first and in quotes, so that a spreadsheet which splits at semicolons still keeps it whole."""
    sheet = io.StringIO()
    sheet.write("name,games,wins,points,place,script,left\r\n")
    for row in standings:
        is_formula = unicodedata.normalize("NFKC", row["name"]).lstrip().startswith(_FORMULA_SIGNS)
        name, number = "'" * is_formula + row["name"], row["points"]
        cells = [name, row["games"], row["wins"], int(number) if number % 1 == 0 else number, row["place"]]
        csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerow([*cells, int(row["script"]), int(row["left"])])
    return sheet.getvalue()


def _time(moment: float | None) -> str | None:
    return None if moment is None else rfc3339(moment)


def _entrant(season: Season, number: int, viewer: User, accounts: Accounts) -> Entrant:
    """Someone invited by address goes by it until they join, so that nobody learns whose address it is."""
    entrant = season.entrants[number]
    if address := entrant["address"]:
        is_known = viewer.id in (season.organiser, entrant["user"])
        return {"name": address if is_known else without_address(address), "answer": entrant["answer"], "script": False}
    account = accounts.get(entrant["user"])
    name = without_address(account.shown_name) if account else FORMER_PLAYER
    return {"name": name, "answer": entrant["answer"], "script": bool(account and account.script)}


def _game(fixture: Fixture, entrants: Sequence[Entrant], table: Table | None, own: int) -> SeasonGame:
    players = [entrants[number]["name"] for number in fixture["players"]]
    game: SeasonGame = {
        "id": str(fixture["game"]),
        "phase": "over" if fixture["places"] else "cancelled",
        "round": fixture["round"],
        "players": players,
        "waiting_for": [],
        "deadline": None,
        "scores": fixture["scores"],
        "places": fixture["places"],
        "forfeits": fixture["forfeits"],
        "is_yours": own in fixture["players"],
    }
    if table:
        seen = views.view_for(table, None)
        awaited = [seat for seat in seen["waiting_for"] if not seen["seats"][seat]["bot"]]
        game["phase"], game["round"] = seen["phase"], seen["round"]
        game["waiting_for"] = [players[seat] for seat in awaited]
        game["deadline"] = min(filter(None, (seen["seats"][seat]["deadline"] for seat in awaited)), default=None)
        game["scores"] = [seat["score"] for seat in seen["seats"]]
        game["places"], game["forfeits"] = [result["place"] for result in seen["results"]], forfeits_of(table)
    return game


def _awaited(entrants: Sequence[Entrant], games: Sequence[SeasonGame]) -> list[str]:
    to_move = sorted({name for game in games for name in game["waiting_for"]}, key=name_key)
    return [each["name"] for each in entrants if each["answer"] == "invited"] + to_move


def _standings(season: Season, entrants: Sequence[Entrant]) -> list[Standing]:
    """By points, and then by wins."""
    rows = {
        number: Standing(
            place=0,
            name=each["name"],
            games=0,
            wins=0,
            walkovers=0,
            points=0,
            script=each["script"],
            left=each["answer"] == "left",
        )
        for number, each in enumerate(entrants)
        if each["answer"] in ("joined", "left")
    }
    for fixture in season.fixtures:
        for number, place, gained in zip(fixture["players"], fixture["places"], fixture["points"], strict=False):
            rows[number]["games"] += 1
            rows[number]["wins"] += place == 1
            rows[number]["walkovers"] += fixture["game"] is None
            rows[number]["points"] += gained
        for number in fixture["absent"] if fixture["places"] or not fixture["game"] else ():
            rows[number]["games"] += 1
    for row in rows.values():
        row["place"] = 1 + sum((each["points"], each["wins"]) > (row["points"], row["wins"]) for each in rows.values())
    return sorted(rows.values(), key=lambda row: (row["place"], name_key(row["name"])))
