"""Setting a season, answering its invitation, and following it."""

from collections.abc import Callable
from typing import Annotated

import typer

from livingforest_client.commands import SEASON_VERBS, game_options
from livingforest_client.errors import ForestError
from livingforest_client.invocation import Invocation
from livingforest_client.terminal import streams
from livingforest_client.translation import _
from livingforest_engine.club import SeasonSummary, SeasonView
from livingforest_engine.view import ENDED

# Which season is meant when none is named. To leave or cancel one takes its id, as resigning does.
_MEANT_BY: dict[str, Callable[[SeasonSummary], bool]] = {
    "join": lambda season: season["answer"] == "invited",
    "decline": lambda season: season["answer"] == "invited",
    "start": lambda season: season["is_organiser"] and season["phase"] == "lobby",
}


def season_command(
    ctx: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="[ID | VERB ID | new PLAYER...]")] = None,
    csv: Annotated[bool, typer.Option("--csv", help="With an ID: only the standings, as CSV.")] = False,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="What the season is called.")] = None,
    table_size: Annotated[int | None, typer.Option(metavar="2|3|4", help="The players in each game.")] = None,
    games_each: Annotated[
        int | None, typer.Option(metavar="N", help="By default, about enough for all to meet once.")
    ] = None,
    rated: game_options.IsRated = False,
    rules: game_options.Rules = None,
    draws: game_options.Draws = None,
    turn_limit: game_options.TurnLimit = None,
    on_timeout: game_options.OnTimeout = None,
) -> None:
    """List your seasons, follow one, or set one.

    Examples:
      forest season               # yours, invitations first
      forest season ID            # games, standings, and who is awaited
      forest season ID --csv > standings.csv
      forest season new winter spring autumn@example.org --title "Cup" --rated
      forest season join ID       # or decline
      forest season start ID      # as its organiser, with those who have joined
      forest season leave ID      # resigns your games in it, for good
      forest season cancel ID     # as its organiser, for good

    `new` prints the id, and takes the options from --title to --on-timeout.
    You play in it only if you name yourself, or `me`.
    """
    run: Invocation = ctx.obj
    first, *rest = words or ["list"]
    verb = _verb(first)
    options = game_options.chosen(rated=rated, rules=rules, draws=draws, turn_limit=turn_limit, on_timeout=on_timeout)
    if verb != "new" and (options or (title, table_size, games_each) != (None, None, None)):
        raise ForestError("usage", _('Only "forest season new" takes those options.'))
    if csv and (verb or run.json):
        raise ForestError("usage", _("--csv takes one season and no --json, as in: forest season ID --csv"))
    match verb, rest:
        case "list", []:
            _list(run)
        case "new", [_first, *_others]:
            players = [run.client.me()["email"] if each.lower() in ("me", "yo") else each for each in rest]
            season = run.client.create_season(
                players, options, title=title, table_size=table_size, games_each=games_each
            )
            if not run.json:
                streams.show([season["id"]])
            _tell(run, season, with_format=True)
        case "new", []:
            raise ForestError("usage", _("Name its players, as in: forest season new winter spring@example.org"))
        case None, [] if csv:
            streams.show(run.client.standings_csv(_id(first)).removesuffix("\r\n").split("\r\n"))
        case None, []:
            _show(run, run.client.season(_id(first)))
        case str(), _named if verb != "list" and len(rest) < 2:
            _tell(
                run,
                _change(run, verb, _id(rest[0]) if rest else _only(run, verb)),
                with_format=verb in ("join", "start"),
            )
        case _other:
            detail = _(
                'Use "forest season" alone, with an ID, or with one of these and an ID: {verbs}.',
                verbs=", ".join(each for each in SEASON_VERBS if each not in ("list", "new")),
            )
            raise ForestError("usage", detail)


def _verb(word: str) -> str | None:
    if word.lower() in SEASON_VERBS:
        return word.lower()
    from livingforest_engine.orders.vocabulary import MEANINGS_IN_PLACE, fold

    meaning = MEANINGS_IN_PLACE.get(fold(word))
    if meaning == "resign":  # Spanish has one word for both.
        return "leave"
    return meaning if meaning in SEASON_VERBS else None


def _id(word: str) -> str:
    if not word.strip():
        raise ForestError("usage", _('The id is empty. "forest season" lists your seasons.'))
    return word.strip().lower()


def _only(run: Invocation, verb: str) -> str:
    is_meant = _MEANT_BY.get(verb)
    if is_meant and len(found := list(filter(is_meant, run.client.seasons()))) == 1:
        return found[0]["id"]
    detail = _(
        "Name the season, as in: forest season {verb} ID. To list yours: {list}", verb=verb, list=run.command("season")
    )
    raise ForestError("usage", detail)


def _change(run: Invocation, verb: str, season: str) -> SeasonView:
    client = run.client
    changes = {
        "join": client.join_season,
        "decline": client.decline_season,
        "leave": client.leave_season,
        "start": client.start_season,
        "cancel": client.cancel_season,
    }
    return changes[verb](season)


def _list(run: Invocation) -> None:
    seasons = list(run.client.seasons())
    if run.json:
        streams.show_json(seasons)
    elif seasons:
        from livingforest_client.terminal import club

        streams.show(club.season_list(seasons))
        streams.suggest(run.command("season", seasons[0]["id"]))
    else:
        streams.say(_("You have no seasons yet."))
        streams.suggest(run.command("season", "new", "PLAYER", "PLAYER"))


def _show(run: Invocation, season: SeasonView) -> None:
    if run.json:
        streams.show_json(season)
        return
    from livingforest_client.terminal import club

    streams.show(club.season(season))
    if step := _next_step(season):
        streams.suggest(run.command(*step))


def _tell(run: Invocation, season: SeasonView, *, with_format: bool) -> None:
    if run.json:
        streams.show_json(season)
        return
    from livingforest_client.terminal import club

    for line in club.season_in_brief(season, with_format=with_format):
        streams.say(line)
    streams.suggest(run.command("season", *([season["id"]] if season["players"] else [])))


def _next_step(season: SeasonView) -> list[str]:
    if season["phase"] == "lobby":
        if season["answer"] in ("invited", "declined"):
            return ["season", "join", season["id"]]
        can_start = season["is_organiser"] and sum(each["answer"] == "joined" for each in season["players"]) > 1
        return ["season", "start", season["id"]] if can_start else []
    if running := [game for game in season["games"] if game["phase"] not in ENDED]:
        is_playing = season["answer"] == "joined" and any(game["is_yours"] for game in running)
        return ["games"] if is_playing else ["status", running[0]["id"]]
    return ["season", season["id"], "--csv"] if season["standings"] else ["season"]
