"""What came of a reply, and what it asked to see."""

from collections.abc import Collection, Sequence
from functools import partial
from zoneinfo import ZoneInfo

from livingforest_engine.text import guide, names
from livingforest_engine.text.club import placings
from livingforest_engine.view import GameOptions, GameSummary
from livingforest_service.letters import offers
from livingforest_service.letters.parts import Alert, Facts, Item, Lines, Link, Part
from livingforest_service.letters.reader import ListedGame, ReplyOutcome
from livingforest_service.letters.translation import _


def told(answer: ReplyOutcome) -> list[Item]:
    items: list[Item] = [Alert(_("Refused: {why}", why=answer.refusal))] if answer.refusal else []
    if answer.played:
        items.append(_("Played: {moves}.", moves=names.order("; ".join(answer.played))))
    return [*items, *answer.notes]


def closed_to(options: GameOptions) -> tuple[str, ...]:
    """The orders that such a game refuses, and so its guide leaves out."""
    return ("hint",) if options["rated"] else ()


def of_guide(name: guide.Guide, without: Collection[str] = ()) -> list[Part]:
    match name:
        case "rules":
            return [Part(title, [Lines(lines)]) for title, lines in guide.rules_summary()]
        case "help":
            return [Part(title, [Facts(facts)]) for title, facts in guide.orders_help(without)]
        case "cards":
            return [Part(title, [Facts(facts)]) for title, facts in guide.cards_list()]


def of_games(games: Sequence[ListedGame], time_zone: str, now: float) -> Part:
    items: list[Item] = []
    for summary, seat_url, reply_to in games:
        items.append(Lines([game_line(summary, time_zone, now)]))
        if seat_url:
            items.append(Link(_("Open it in your browser"), seat_url))
        if reply_to:
            sending = partial(offers.mailto, reply_to, f"Living Forest {summary['id']}")
            items.append(Link(_("Have it mailed to you"), sending(names.word("status"))))
            if summary["invited"]:
                items.append(Link(_("Join it"), sending(names.word("join"))))
    if any(game.seat_url for game in games):
        items.append(_("Do not forward this mail: whoever has the link can play your seat."))
    return Part(_("Your games"), items or [no_games()])


def no_games() -> str:
    return _("You have no game yet.")


def game_line(game: GameSummary, time_zone: str, now: float) -> str:
    who = names.plain(" - ".join(filter(None, (game["title"], names.together(game["players"])))))
    zone = ZoneInfo(time_zone)
    told = [f"{game['id']} ({who}): {_standing_of(game)}"]
    if game["your_turn"] and game["deadline"]:
        told.append(names.play_by(game["deadline"], zone, now))
    if game["places"]:
        told.append(f"{placings(game)}.")
    return " ".join(filter(None, [*told, _dates_of(game, zone), _("Rated.") * game["rated"]]))


def _dates_of(game: GameSummary, zone: ZoneInfo) -> str:
    began, ended = (moment and names.day(moment, zone) for moment in (game["began_at"], game["ended_at"]))
    if began and ended and began != ended:
        return _("Played from {began} to {ended}.", began=began, ended=ended)
    if ended:
        return _("Ended on {day}.", day=ended)
    return _("Began on {day}.", day=began) if began else ""


def _standing_of(game: GameSummary) -> str:
    if game["your_turn"]:
        return _("your turn, round {round}.", round=game["round"])
    if game["invited"]:
        return _("you are invited.")
    between_games = {"lobby": _("waiting for players."), "over": _("over."), "cancelled": _("cancelled.")}
    return between_games.get(game["phase"]) or _("waiting for others, round {round}.", round=game["round"])
