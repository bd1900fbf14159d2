"""A season from its invitations to its start, and the ways out of it."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from livingforest_engine.components import PLAYER_COUNTS
from livingforest_engine.text import club, names
from livingforest_service import tokens
from livingforest_service.errors import Problem
from livingforest_service.model.club import schedule
from livingforest_service.model.club.season import Entrant, Season
from livingforest_service.model.tables.options import Options
from livingforest_service.model.user import User
from livingforest_service.model.work.names import Work
from livingforest_service.model.work.season_notices import SeasonBegun, SeasonEnded, SeasonInvitation, SeasonNotice
from livingforest_service.translation import _


class SeasonPlan(NamedTuple):
    """A season as its organiser wants it."""

    title: str | None
    players: Sequence[str]  # names and addresses
    options: Options
    table_size: int = 2
    games_each: int | None = None  # by default, enough for all to meet once


def checked_games_each(plan: SeasonPlan) -> int:
    """Refuses numbers that cannot work, and names the nearest that can."""
    players, size = len(plan.players), plan.table_size
    if not min(PLAYER_COUNTS) <= players <= schedule.MOST_PLAYERS:
        detail = _(
            "A season takes 2 to {most} players, and that makes {count}. To play in it yourself, add your own name.",
            most=schedule.MOST_PLAYERS,
            count=players,
        )
        raise Problem("invalid", detail)
    to_meet_all = -(-(players - 1) // max(size - 1, 1))
    asked = to_meet_all if plan.games_each is None else plan.games_each
    nearest_size, nearest_games = schedule.nearest_shape(players, size, asked)
    if nearest_size == size and plan.games_each in (None, nearest_games):
        return nearest_games
    if nearest_size != size:
        why = _("A table seats 2 to 4, and no more than the season's {count} players.", count=players)
    elif not 0 < asked <= schedule.MOST_GAMES_EACH:
        why = _("Each player has 1 to {most} games.", most=schedule.MOST_GAMES_EACH)
    else:
        why = _(
            "{count} players with {each} do not fill tables of {size}.",
            count=players,
            each=club.games_each(asked),
            size=size,
        )
    nearest = _(
        "The nearest that works is {each} at tables of {size}.", each=club.games_each(nearest_games), size=nearest_size
    )
    raise Problem("invalid", f"{why} {nearest}", nearest={"table_size": nearest_size, "games_each": nearest_games})


def open_season(organiser: User, plan: SeasonPlan, entrants: list[Entrant], now: float) -> Season:
    games_each, options = checked_games_each(plan), plan.options.for_contest().as_json()
    season = Season(tokens.new_id(), plan.title, organiser.id, plan.table_size, games_each, options, entrants, now)
    if own := season.entrant_for(organiser.id):
        own["answer"], own["address"] = "joined", None
    _tell(season, SeasonInvitation, [each["user"] for each in entrants if each["answer"] == "invited"])
    return season


def join(season: Season, user: User) -> None:
    """Joining twice changes nothing."""
    entrant = _entrant(season, user)
    if entrant["answer"] != "joined":
        if season.began is not None:
            raise Problem("forbidden", _("This season goes on without you. Ask its organiser for a place in the next."))
        entrant["answer"], entrant["address"] = "joined", None


def invite_afresh(season: Season, user_id: str) -> None:
    """If their answer is awaited, since the earlier mail no longer works."""
    if season.phase == "lobby" and (entrant := season.entrant_for(user_id)) and entrant["answer"] == "invited":
        _tell(season, SeasonInvitation, [user_id])


def hand_over(season: Season, invited: str, heir: str) -> None:
    """From an account that was only ever invited, to the one that has its address now."""
    if (entrant := season.entrant_for(invited)) and not season.entrant_for(heir):
        entrant["user"] = heir
        invite_afresh(season, heir)


def leave(season: Season, user: User, *, even_if_begun: bool) -> None:
    entrant = _entrant(season, user)
    if entrant["answer"] == "joined" and season.began is not None and not even_if_begun:
        detail = _(
            "This season has begun, so nothing was done. To leave it and lose your games in it, send `{order}`.",
            order=names.order(f"season leave {season.id}"),
        )
        raise Problem("stale", detail)
    withdraw(season, entrant)


def withdraw(season: Season, entrant: Entrant) -> None:
    if season.phase == "running" and entrant["answer"] == "joined":
        entrant["answer"] = "left"
    elif season.phase == "lobby":
        entrant["answer"] = "declined"


def start(season: Season, user: User, now: float) -> None:
    """With those who have joined. Starting twice changes nothing."""
    _check_may_run(season, user)
    if season.began is None:
        if len(_joined(season)) < min(PLAYER_COUNTS):
            raise Problem("invalid", _("Fewer than two players have joined. Wait for more answers, or cancel it."))
        begin(season, now)


def cancel(season: Season, user: User, now: float) -> None:
    """Cancelling twice changes nothing."""
    if not (season.cancelled and user.id == season.organiser):
        _check_may_run(season, user)
        end(season, now, is_cancelled=True)


def begin(season: Season, now: float) -> None:
    """With the numbers nearest to those that were asked for, if some have not joined."""
    if len(joined := _joined(season)) < min(PLAYER_COUNTS):
        end(season, now, is_cancelled=True)
        return
    season.table_size, season.games_each = schedule.nearest_shape(len(joined), season.table_size, season.games_each)
    Random(season.id).shuffle(joined)
    games = schedule.schedule(len(joined), season.table_size, season.games_each)
    season.began, season.to_come = now, [[joined[place] for place in game] for game in games]
    _close_lobby(season, SeasonBegun)


def end(season: Season, now: float, *, is_cancelled: bool = False) -> None:
    """Games that are under way go on, and no longer count for it."""
    season.ended, season.cancelled, season.to_come = now, is_cancelled, []
    _close_lobby(season, SeasonEnded)


def _close_lobby(season: Season, notice: type[SeasonNotice]) -> None:
    for entrant in season.entrants:
        entrant["address"] = None
    told = ("joined", "left") if season.phase == "over" else ("joined",)  # those who left are in the standings too
    _tell(season, notice, [season.organiser, *(each["user"] for each in season.entrants if each["answer"] in told)])


def _tell(season: Season, notice: type[SeasonNotice], users: Sequence[str | None]) -> None:
    for user in dict.fromkeys(filter(None, users)):
        work = Work(notice.kind, season.id, season.number_of(user))
        season.new_notices.append((work, notice(user).stored()))


def _joined(season: Season) -> list[int]:
    return [number for number, entrant in enumerate(season.entrants) if entrant["answer"] == "joined"]


def _entrant(season: Season, user: User) -> Entrant:
    _check_is_open_to(season, user)
    if (entrant := season.entrant_for(user.id)) is None:
        steps = _("You can start it or cancel it.") if season.began is None else _("You can watch it or cancel it.")
        raise Problem("forbidden", f"{_('You organise this season and do not play in it.')} {steps}")
    return entrant


def _check_may_run(season: Season, user: User) -> None:
    _check_is_open_to(season, user)
    if user.id != season.organiser:
        raise Problem("forbidden", _("Only its organiser can start or cancel a season. You can leave it."))


def _check_is_open_to(season: Season, user: User) -> None:
    season.check_is_known_to(user)
    if season.ended is not None:
        raise Problem("game_over", _("This season was cancelled.") if season.cancelled else _("This season is over."))
