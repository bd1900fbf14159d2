"""The club in words, which pages, mails and terminals lay out in their own ways."""

from datetime import UTC, tzinfo

from livingforest_engine import components as box
from livingforest_engine.club import OpenSeat, OpenTable, Profile, Rated, SeasonGame, SeasonSummary, SeasonView, Way
from livingforest_engine.language import N_, _, current_language, ngettext
from livingforest_engine.text import names
from livingforest_engine.text.facts import Fact
from livingforest_engine.view import GameOptions, GameSummary

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_WAYS: dict[Way, str] = {
    "tree": N_("{count} with trees"),
    "fire": N_("{count} with Fires"),
    "flower": N_("{count} with flowers"),
    "sum": N_("{count} on the sum of scores"),
    "forfeit": N_("{count} by forfeit"),
}


def rating(player: Rated | OpenSeat) -> str:
    return f"{player['rating']}{'?' * player['provisional']}"


def about_provisional() -> str:
    return _("A rating with ? is provisional: it rests on fewer than 10 games.")


def no_ratings(*, scripts: bool) -> str:
    if scripts:
        return _("No script has finished a rated game yet.")
    return _("No person has finished a rated game yet. Scripts are ranked apart.")


def no_open_tables() -> str:
    return _("No table is open just now.")


def terms(options: GameOptions) -> str:
    """What someone wants to know before they sit down."""
    limit = options["turn_limit"]
    pace = _("no time limit")
    if limit != "none":
        pace = _("{span} a turn", span=names.span(int(limit[:-1]) * _UNITS[limit[-1]]))
    unusual = [_("printed rules")] * (options["rules"] != box.DEFAULT_RULES)
    unusual += [_("open draws")] * (options["draws"] == "open")
    return names.listing([_("rated") if options["rated"] else _("unrated"), pace, *unusual])


def seated(table: OpenTable) -> str:
    def one(seat: OpenSeat) -> str:
        notes = [_("script")] * seat["script"] + ([] if seat["rating"] is None else [rating(seat)])
        return names.plain(seat["name"]) + (f" ({names.listing(notes)})" if notes else "")

    return names.together(list(map(one, table["seats"])))


def room(table: OpenTable) -> str:
    count = table["open_seats"]
    return ngettext("{n} seat open of {size}", "{n} seats open of {size}", count, size=count + len(table["seats"]))


def wins_in(wins: int, games: int) -> str:
    return ngettext("{wins} won of {n} game", "{wins} won of {n} games", games, wins=wins)


def profile(player: Profile) -> list[Fact]:
    facts = [Fact(wins_in(player["wins"], player["games"]) if player["games"] else _("no game finished"), _("Record"))]
    if (alone := player["against_bots"])["games"]:
        facts.append(Fact(wins_in(alone["wins"], alone["games"]), _("Of those, against bots alone")))
    if ways := [_(_WAYS[way], count=count) for way, count in player["won_by"].items() if count and way in _WAYS]:
        facts.append(Fact(names.listing(ways), _("Wins")))
    facts.append(Fact(_rating_in_full(player["rated"]), _("Rating")))
    if player["seconds_to_move"] is not None:
        facts.append(Fact(names.span(player["seconds_to_move"]), _("Usual time to move")))
    if met := player["against_you"]:
        told = _("ahead of you in {ahead}, behind you in {behind}, level in {level}", **met)
        facts.append(Fact(told if met["games"] else _("no game finished"), _("Games with you")))
    return facts


def _rating_in_full(rated: Rated | None) -> str:
    if rated is None:
        return _("none, until a first rated game")
    rank = N_("number {rank} among scripts") if rated["script"] else N_("number {rank} among people")
    number = _("{rating}, provisional", rating=rated["rating"]) if rated["provisional"] else rated["rating"]
    return f"{number}; {_(rank, rank=rated['rank'])}; {wins_in(rated['wins'], rated['games'])}"


def season_title(season: SeasonSummary) -> str:
    return names.plain(season["title"] or _("Season {id}", id=season["id"]))


def season_state(season: SeasonSummary) -> str:
    """In a list."""
    if season["answer"] == "invited":
        return _("you are invited")
    if season["answer"] == "left":
        return _("you have left")
    states = {"lobby": _("waiting for answers"), "running": _("under way"), "over": _("over")}
    return states.get(season["phase"], _("cancelled"))


def games_each(count: int) -> str:
    return ngettext("{n} game each", "{n} games each", count)


def season_format(season: SeasonView) -> str:
    each = games_each(season["games_each"])
    return _(
        "{each}, at tables of {size}: {terms}.", each=each, size=season["table_size"], terms=terms(season["options"])
    )


def season_headline(season: SeasonView, zone: tzinfo | None = UTC) -> str:
    unplayed = [f"{names.plain(row['name'])} {row['walkovers']}" for row in season["standings"] if row["walkovers"]]
    why = _("Wins without a game, since nobody else was left to play it: {wins}.", wins=names.listing(unplayed))
    return f"{_progress(season, zone)} {why}" if unplayed else _progress(season, zone)


def _progress(season: SeasonView, zone: tzinfo | None) -> str:
    if season["begins_by"]:
        return _(
            "Waiting for {who} to answer. It begins once all have, when its organiser starts it, or on {day}.",
            who=names.together(list(map(names.plain, season["waiting_for"]))),
            day=names.day(season["begins_by"], zone),
        )
    if season["phase"] == "running":
        done = sum(game["phase"] in ("over", "cancelled") for game in season["games"])
        return _(
            "The season is under way. Games finished: {done}; being played: {running}; to come: {later}.",
            done=done,
            running=len(season["games"]) - done,
            later=season["games_to_come"],
        )
    if season["phase"] != "over":
        return _("The season was cancelled.")
    first = [names.plain(row["name"]) for row in season["standings"] if row["place"] == 1 and row["points"]]
    if not first:
        return _("The season is over. Nobody scored a point.")
    return _("The season is over. In first place: {who}.", who=names.together(first))


def placings(game: GameSummary | SeasonGame) -> str:
    """Of a game that is over: each place, with the best of its three scores."""

    def placed(seat: int) -> str:
        score = game["scores"][seat]
        best = max(score, key=score.__getitem__)
        notes = [names.amounts({best: score[best]})] + [forfeited()] * (seat in game["forfeits"])
        return f"{game['places'][seat]}. {names.plain(game['players'][seat])} ({names.listing(notes)})"

    return names.listing(map(placed, sorted(range(len(game["places"])), key=game["places"].__getitem__)))


def forfeited() -> str:
    return _("forfeited")


def season_game(game: SeasonGame, now: float) -> str:
    """Who plays, and how it stands."""
    players = list(map(names.plain, game["players"]))
    if game["places"]:
        return _("Over: {places}.", places=placings(game))
    if game["phase"] == "cancelled":
        return _("{players}: cancelled, so it does not count.", players=names.together(players))
    best = [f"{name} {max(score.values())}" for name, score in zip(players, game["scores"], strict=False)]
    told = _(
        "Round {round}. The race to {goal}: {scores}.",
        round=game["round"],
        goal=box.WINNING_SCORE,
        scores=names.listing(best or players),
    )
    if not game["waiting_for"]:
        return told
    who = names.together(list(map(names.plain, game["waiting_for"])))
    left = f" ({names.time_left(game['deadline'], now)})" if game["deadline"] else ""
    return f"{told} {_('Waiting for {who}.', who=who + left)}"


def points(number: float) -> str:
    return f"{number:g}".replace(".", "," if current_language() == "es" else ".")


def about_points() -> str:
    return _(
        "A game gives a point for each player whom you finish ahead of, and half for each who is level with you. "
        "Between equal points, wins decide."
    )
