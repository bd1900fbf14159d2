"""A player's games. An older server's entries have no results and no dates."""

from collections.abc import Sequence

from livingforest_client.terminal.layout import columns
from livingforest_client.terminal.translation import _
from livingforest_engine.text import names
from livingforest_engine.text.club import placings
from livingforest_engine.view import ENDED, GameSummary


def game_list(games: Sequence[GameSummary]) -> list[str]:
    rows = [
        (game["id"], str(game["round"] or "-"), _standing(game), titled(game.get("title"), _company(game)))
        for game in games
    ]
    return columns([(_("GAME"), _("ROUND"), _("STATE"), _("PLAYERS")), *rows], notes=["", *map(_about, games)])


def titled(title: str | None, text: str) -> str:
    return _('"{title}": {players}', title=title, players=text) if title else text


def _company(game: GameSummary) -> str:
    return placings(game) if game.get("places") else names.listing(game["players"])


def _about(game: GameSummary) -> str:
    notes = [_("rated")] if game.get("rated") else []
    if season := game.get("season"):
        notes.append(_("season {id}", id=season))
    began, ended = (moment and names.day(moment, zone=None) for moment in (game.get("began_at"), game.get("ended_at")))
    if ended and began in (None, ended):
        notes.append(_("on {day}", day=ended))
    elif ended:
        notes.append(_("from {began} to {ended}", began=began, ended=ended))
    elif began:
        notes.append(_("since {day}", day=began))
    return "; ".join(notes)


def _standing(game: GameSummary) -> str:
    if game["phase"] in ENDED:
        return _("over") if game["phase"] == "over" else _("cancelled")
    if game["phase"] == "lobby":
        return _("invited") if game["invited"] else _("lobby")
    if game.get("left"):
        return _("left to a bot")
    return _("your turn") if game["your_turn"] else _("waiting")
