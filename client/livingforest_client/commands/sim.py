"""Bots against each other, with no server."""

import os
import secrets
import shlex
import sys
import time
from concurrent.futures import BrokenExecutor
from contextlib import closing, redirect_stdout
from typing import Annotated, Any

import typer

from livingforest_client.errors import ForestError
from livingforest_client.sim.loading import load_bot
from livingforest_client.sim.workers import Failure, Series, cores, play_batches
from livingforest_client.terminal import layout, streams
from livingforest_client.terminal.ink import Ink, Line, has_cursor
from livingforest_client.translation import _, ngettext
from livingforest_engine.components import DEFAULT_RULES, PLAYER_COUNTS, RULE_SETS
from livingforest_engine.sim import ON_POINTS, WAYS, Tally
from livingforest_engine.text.refusals import explain

MOST_GAMES = 100_000_000
MOST_JOBS = 256
LONGEST_NAME = 24


def sim_command(
    ctx: typer.Context,
    bots: Annotated[
        str, typer.Option(metavar="A,B", help="2 to 4 of: a built-in bot, FILE.py[:FUNCTION], MODULE:FUNCTION.")
    ] = "greedy,random",
    games: Annotated[int, typer.Option(metavar="N", min=1, max=MOST_GAMES, help="How many games.")] = 100,
    seed: Annotated[int | None, typer.Option(metavar="S", help="Repeats a run. The default is random.")] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="J", min=1, max=MOST_JOBS, help="Processes. The default is one a core.")
    ] = None,
    rules: Annotated[str, typer.Option(metavar="|".join(RULE_SETS), help="The rule set.")] = DEFAULT_RULES,
) -> None:
    """Play bots against each other, rotating their seats.

    Examples:
      forest sim --bots greedy,random --games 1000
      forest sim --bots medium,easy --games 20
      forest sim --bots my_bot.py,greedy,greedy --seed 1 --json

    The levels are easy, medium, hard and expert; random and greedy are quicker.
    Your own bot is a function choose(view, moves, rng) that returns a move.
    """
    names = [name.strip() for name in bots.split(",")]
    series = Series(names, rules, secrets.randbelow(10**9) if seed is None else seed, games)
    _check(series)
    began = time.perf_counter()
    tally = _play(series, jobs or cores())
    seconds = time.perf_counter() - began
    if ctx.obj.json:
        streams.show_json(_as_json(series, tally, seconds))
    else:
        streams.show([*_table(series, tally), "", *_summary(series, tally, seconds)])


def _check(series: Series) -> None:
    if len(series.bots) not in PLAYER_COUNTS:
        raise ForestError("usage", _("--bots takes 2 to 4 bots with commas between them, as in greedy,random."))
    if series.rules not in RULE_SETS:
        detail = _("--rules is {found}, and must be one of: {known}.", found=series.rules, known=", ".join(RULE_SETS))
        raise ForestError("usage", detail)
    with redirect_stdout(sys.stderr):
        for name in series.bots:
            load_bot(name)


def _play(series: Series, jobs: int) -> Tally:
    tally = Tally()
    progress = typer.progressbar(length=series.games, show_pos=True, file=sys.stderr, hidden=not has_cursor(sys.stderr))
    try:
        with progress, closing(play_batches(series, jobs)) as results:
            for result in results:
                if isinstance(result, Failure):
                    raise _as_error(result, series)
                tally.add(result)
                progress.update(result.games)
    except BrokenExecutor:
        detail = _("A worker process died. To play the same games without workers: {command}", command=_again(series))
        raise ForestError("fault", detail) from None
    return tally


def _as_error(failure: Failure, series: Series) -> ForestError:
    failed = failure.failed
    facts = {
        "bot": series.bots[failed.bot],
        "round": failed.round,
        "command": _again(series._replace(seed=failed.seed, games=1)),
    }
    if failed.refusal:
        detail = _(
            "{bot} gave no legal move in round {round}: {why} To repeat it: {command}",
            why=explain(failed.refusal, ()),
            **facts,
        )
        return ForestError("illegal", detail)
    if os.environ.get("FOREST_DEBUG"):
        for line in failure.traceback.splitlines():
            streams.say(line)
    return ForestError(
        "fault", _("{bot} failed in round {round} with {why}. To repeat it: {command}", why=failure.cause, **facts)
    )


def _again(series: Series) -> str:
    flags = {"bots": ",".join(series.bots), "rules": series.rules, "seed": series.seed, "games": series.games}
    return shlex.join(["forest", "sim", *(f"--{name}={value}" for name, value in flags.items()), "--jobs=1"])


def _as_json(series: Series, tally: Tally, seconds: float) -> dict[str, Any]:
    places = range(len(series.bots))
    return series._asdict() | {
        "wins": [tally.wins[bot] for bot in places],
        "ties": tally.ties,
        "intervals": [[round(end, 6) for end in tally.interval(bot)] for bot in places],
        "ways": [{way: tally.ways[bot, way] for way in WAYS} for bot in places],
        "rounds": tally.rounds,
        "moves": tally.moves,
        "seconds": round(seconds, 4),
    }


def _table(series: Series, tally: Tally) -> list[Line]:
    titles = {"tree": _("Trees"), "fire": _("Fire"), "flower": _("Flowers"), ON_POINTS: _("Points")}
    ways = [way for way in WAYS if way != ON_POINTS or any(won == way for _bot, won in tally.ways)]
    heading = [_("Bot"), _("Wins"), "%", _("95% interval"), *(titles[way] for way in ways)]
    rows: list[list[Line]] = [[Ink(title, "strong") for title in heading]]
    for bot, name in enumerate(series.bots):
        low, high = tally.interval(bot)
        wins = [str(tally.wins[bot]), f"{100 * tally.wins[bot] / tally.games:.1f}", f"{100 * low:.1f}-{100 * high:.1f}"]
        short = layout.cut(os.path.basename(name), LONGEST_NAME)
        rows.append([short, *wins, *(str(tally.ways[bot, way]) for way in ways)])
    return layout.grid(rows, gap=2, right=range(1, len(heading)))


def _summary(series: Series, tally: Tally, seconds: float) -> list[str]:
    played = ngettext(
        "{n} game with {rules} rules and seed {seed}.",
        "{n} games with {rules} rules and seed {seed}.",
        tally.games,
        rules=series.rules,
        seed=series.seed,
    )
    figures = _(
        "Ties: {ties}. Rounds a game: {rounds}. {moves} moves in {seconds} s.",
        ties=tally.ties,
        rounds=f"{tally.rounds / tally.games:.1f}",
        moves=tally.moves,
        seconds=f"{seconds:.1f}",
    )
    return [*layout.wrap(played), *layout.wrap(figures)]
