"""The club's screens: open tables, ratings, a member, and seasons."""

import time
from collections.abc import Sequence

from livingforest_client.terminal.game_list import titled
from livingforest_client.terminal.ink import Line
from livingforest_client.terminal.layout import columns, figures, wrap
from livingforest_client.terminal.prose import heading, paragraphs
from livingforest_client.terminal.translation import _
from livingforest_engine.club import OpenTable, Profile, Rated, SeasonGame, SeasonSummary, SeasonView, Standing
from livingforest_engine.text import club as wording
from livingforest_engine.text import names
from livingforest_engine.view import ENDED


def open_tables(tables: Sequence[OpenTable]) -> list[Line]:
    def about(table: OpenTable) -> str:
        return "; ".join(
            [*[_("you have a seat")] * table["joined"], wording.room(table), wording.terms(table["options"])]
        )

    rows = [(table["id"], titled(table["title"], wording.seated(table))) for table in tables]
    lines = columns([(_("GAME"), _("PLAYERS")), *rows], notes=["", *map(about, tables)])
    return [*lines, *_key_to_provisional(any(seat["provisional"] for table in tables for seat in table["seats"]))]


def ratings(players: Sequence[Rated]) -> list[Line]:
    def row(player: Rated) -> tuple[str, ...]:
        rating = wording.rating(player) + " " * (not player["provisional"])  # so that the digits line up
        return str(player["rank"]), rating, str(player["games"]), str(player["wins"]), player["name"]

    lines = figures([("#", _("RATING"), _("GAMES"), _("WINS"), _("NAME")), *map(row, players)])
    return [*lines, *_key_to_provisional(any(player["provisional"] for player in players))]


def _key_to_provisional(is_needed: bool) -> list[Line]:
    return paragraphs([wording.about_provisional()] * is_needed, style="faint")


def profile(player: Profile) -> list[Line]:
    name = paragraphs([names.member(player["name"], player["script"])], style="strong")
    return [*name, *(line for fact in wording.profile(player) for line in wrap(str(fact), "  ", "    "))]


def season_list(seasons: Sequence[SeasonSummary]) -> list[str]:
    def state(each: SeasonSummary) -> str:
        return "; ".join([wording.season_state(each), *[_("you organise it")] * each["is_organiser"]])

    rows = [(each["id"], titled(each["title"], state(each))) for each in seasons]
    return columns([(_("SEASON"), _("STATE")), *rows])


def season(view: SeasonView) -> list[Line]:
    """The finished games come first, since they are the most and matter least."""
    about = [_("Season {id}, organised by {name}.", id=view["id"], name=view["organiser"])] if view["organiser"] else []
    lines = paragraphs([wording.season_title(view)], style="strong")
    lines += paragraphs([*about, wording.season_format(view)], style="faint")
    lines += _games(_("Finished games"), [game for game in view["games"] if game["phase"] in ENDED])
    lines += _games(_("Games under way"), [game for game in view["games"] if game["phase"] not in ENDED])
    lines += _standings(view["standings"]) if view["began_at"] else _answers(view)
    return [*lines, "", *paragraphs(_how_it_stands(view), style="strong")]


def season_in_brief(view: SeasonView, *, with_format: bool) -> list[str]:
    sentences = [*[wording.season_format(view)] * with_format, *_how_it_stands(view)]
    if view["phase"] == "lobby" and view["answer"] is None:
        sentences.append(_("You organise it, and do not play in it."))
    return [line for sentence in sentences for line in wrap(sentence)]


def _how_it_stands(view: SeasonView) -> list[str]:
    own = {
        "declined": [_("You have no part in this season.")] * (not view["is_organiser"]),
        "left": [_("You have left this season, and resigned your games in it.")],
        "joined": [_("You have joined.")] * (view["phase"] == "lobby"),
    }.get(view["answer"] or "", [])
    if not view["players"] and view["phase"] != "cancelled":  # Whoever has no part in it is told no names.
        return own
    told = [*own, wording.season_headline(view, zone=None)]
    if view["phase"] == "running" and view["waiting_for"]:
        told.append(_("Waiting for {who}.", who=names.together(view["waiting_for"])))
    if view["phase"] == "cancelled" and any(game["phase"] not in ENDED for game in view["games"]):
        told.append(_("Its games under way go on, and no longer count for it."))
    return told


def _games(title: str, games: Sequence[SeasonGame]) -> list[Line]:
    rows = [(game["id"], wording.season_game(game, time.time())) for game in games]
    return [heading(title), *columns(rows, "  ")] if games else []


def _answers(view: SeasonView) -> list[Line]:
    words = {"invited": _("invited"), "joined": _("joined")}
    rows = [
        (words.get(each["answer"], _("declined")), names.member(each["name"], each["script"]))
        for each in view["players"]
    ]
    return [heading(_("Players")), *columns(rows, "  ")] if rows else []


def _standings(standings: Sequence[Standing]) -> list[Line]:
    def row(each: Standing) -> tuple[str, ...]:
        name = names.member(each["name"], each["script"])
        name = _("{name}, who has left", name=name) if each["left"] else name
        return str(each["place"]), wording.points(each["points"]), str(each["games"]), str(each["wins"]), name

    if not standings:
        return []
    lines = figures([("#", _("POINTS"), _("GAMES"), _("WINS"), _("NAME")), *map(row, standings)], "  ")
    return [heading(_("Standings")), *lines, *paragraphs([wording.about_points()], "  ", style="faint")]
