"""What a message of orders does to an account."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import assert_never
from zoneinfo import ZoneInfo

from livingforest_engine.orders.commands import (
    AccountOrder,
    Away,
    Back,
    Block,
    Language,
    Name,
    Notify,
    Quiet,
    Script,
    TimeZone,
    Unblock,
)
from livingforest_engine.text import names
from livingforest_service.errors import Problem
from livingforest_service.model import times
from livingforest_service.model.limits import DAY
from livingforest_service.model.names import checked_name
from livingforest_service.model.preferences import zone_named
from livingforest_service.model.user import AccountChange, NoticeSettings, User
from livingforest_service.translation import _

YEAR = 365 * DAY
AWAY_DAYS_A_YEAR = 45

# The account that an order names, and the name by which to call it.
FindPlayer = Callable[[Block | Unblock], tuple[str, str]]


def chosen_language(orders: Sequence[AccountOrder]) -> str | None:
    chosen = [order.code for order in orders if isinstance(order, Language)]
    return chosen[-1] if chosen else None


def changes(
    user: User, orders: Sequence[AccountOrder], now: float, find_player: FindPlayer
) -> tuple[AccountChange, list[str]]:
    """The account's fields as the orders would set them, and sentences that say so."""
    change = AccountChange()
    notes = []
    for order in orders:
        match order:
            case Language(code):
                change["language"] = code
                note = _("From now on, the game speaks English to you.")
            case Notify():
                chosen, note = _notices(order)
                change["notices"] = change.get("notices", {}) | chosen
            case Name(text):
                change["name"] = text if text == user.name else checked_name(text)
                note = _('Your name is now "{name}".', name=change["name"])
            case TimeZone(zone):
                change["time_zone"] = zone_named(zone)
                user = replace(user, time_zone=change["time_zone"])  # for the orders that follow
                note = _("Your time zone is now {zone}.", zone=user.time_zone)
            case Quiet(span):
                change["notices"] = change.get("notices", {}) | {"quiet": span}
                note = _("You have no quiet hours.")
                if span:
                    note = _("Your quiet hours are {span}, in the time zone {zone}.", span=span, zone=user.time_zone)
            case Block() | Unblock():
                other, name = find_player(order)
                change["blocked"] = change.get("blocked", {}) | {other: isinstance(order, Block)}
                note = _about_blocking(order, names.plain(name))
            case Script(is_script):
                change["script"] = is_script
                note = _("Your account is a person's, and is ranked among people.")
                if is_script:
                    note = _("Your account is marked as a script, and is ranked among scripts. `script off` ends that.")
            case Away():
                absence, note = _away(user, order, now)
                change |= absence
            case Back():
                change |= AccountChange(away_until=0, away_autopilot=False, absences=_absences_until(user, now))
                note = _("Welcome back. Your clocks are running.")
            case _:
                assert_never(order)
        change["settings_changed"] = now
        notes.append(note)
    return change, notes


def away_days_left(user: User, now: float) -> float:
    """Of the allowance for stopped clocks, in the last 365 days. The rest of a current absence is not counted."""
    used = sum(end - max(start, now - YEAR) for start, end in _absences_until(user, now))
    return max(AWAY_DAYS_A_YEAR - used / DAY, 0)


def _notices(order: Notify) -> tuple[NoticeSettings, str]:
    wanted = order.is_wanted
    if order.what == "reveal":
        note = _("You will get a mail at each reveal.") if wanted else _("You will get no mail at the reveal.")
        return {"reveal": wanted}, note
    if order.what == "confirm":
        note = (
            _("Every reply will be confirmed.") if wanted else _("A reply that ends your turn will not be confirmed.")
        )
        return {"confirm": wanted}, note
    note = _("You will get a mail for each turn.") if wanted else _("You will get no mail but answers to your own.")
    return {"mail": "turn" if wanted else "none"}, note


def _about_blocking(order: Block | Unblock, name: str) -> str:
    if isinstance(order, Unblock):
        return _("You get chat and invitations from {name} again.", name=name)
    return _(
        "You have blocked {name}, who is not told. You get no chat or invitation from them until you send `{order}`.",
        name=name,
        order=names.order(Unblock(name)),
    )


def _away(user: User, order: Away, now: float) -> tuple[AccountChange, str]:
    if isinstance(order.when, date):
        until = times.end_of_day(order.when, user.time_zone)
    else:
        until = now + times.seconds_in(order.when)
    if not now < until <= now + YEAR:
        raise Problem("invalid", _("An absence must end in the future, and within a year."))
    absences = _absences_until(user, now)
    when = names.moment(times.rfc3339(until), ZoneInfo(user.time_zone))
    if order.autopilot:
        note = _("You are away until {when}, and the autopilot plays your turns. `back` ends that.", when=when)
        note += " " + _("In a rated game or a season's, more than three such turns put you last.")
    elif until - now > (left := away_days_left(user, now)) * DAY:
        detail = _(
            "Your clocks can stop for {most} days in any year, and you have {left} left. Add `autopilot` to be away "
            "longer.",
            most=AWAY_DAYS_A_YEAR,
            left=math.floor(left),
        )
        raise Problem("invalid", detail)
    else:
        absences.append([now, until])
        note = _("You are away until {when}, and your clocks are stopped. `back` ends that.", when=when)
    return {"away_until": until, "away_autopilot": order.autopilot, "absences": absences}, note


def _absences_until(user: User, now: float) -> list[list[float]]:
    return [[start, min(end, now)] for start, end in user.absences if end > now - YEAR]
