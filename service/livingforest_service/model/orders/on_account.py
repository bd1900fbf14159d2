"""The orders that change an account: `language`, `notify`, `away` and `back`."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from livingforest_engine.orders.kinds import Command, Order
from livingforest_engine.text import names
from livingforest_service.errors import Problem
from livingforest_service.model import times
from livingforest_service.model.limits import DAY
from livingforest_service.model.tables.options import SECONDS_BY_UNIT
from livingforest_service.model.user import User
from livingforest_service.translation import _

VERBS = ("language", "notify", "away", "back")
DEFAULT_NOTICES: dict[str, Any] = {"mail": "turn", "reveal": False, "confirm": False, "quiet": None, "webhook": None}
YEAR = 365 * DAY
AWAY_DAYS_A_YEAR = 45

Fields = dict[str, Any]


def chosen_language(orders: Sequence[Order]) -> str | None:
    chosen = [order.args[0] for order in orders if isinstance(order, Command) and order.verb == "language"]
    return chosen[-1] if chosen else None


def changes(user: User, orders: Sequence[Order], now: float) -> tuple[Fields, list[str]]:
    """The account's fields as the orders would set them, and sentences that say so."""
    fields: Fields = {}
    notes = []
    for order in orders:
        if not isinstance(order, Command) or order.verb not in VERBS:
            continue
        if order.verb == "language":
            fields["language"], note = order.args[0], _("From now on, the game speaks English to you.")
        elif order.verb == "notify":
            chosen, note = _notices(order.args)
            fields["notices"] = fields.get("notices", {}) | chosen
        else:
            absence, note = _away(user, order.args, now) if order.verb == "away" else _back(user, now)
            fields |= absence
        fields["settings_changed"] = now
        notes.append(note)
    return fields, notes


def away_days_left(user: User, now: float) -> float:
    """Of the allowance for stopped clocks, in the last 365 days. The rest of a current absence is not counted."""
    used = sum(end - max(start, now - YEAR) for start, end in _absences_until(user, now))
    return max(AWAY_DAYS_A_YEAR - used / DAY, 0)


def _notices(args: Sequence[str]) -> tuple[Fields, str]:
    wanted = "off" not in args
    if args[0] == "reveal":
        note = _("You will get a mail at each reveal.") if wanted else _("You will get no mail at the reveal.")
        return {"reveal": wanted}, note
    if args[0] == "confirm":
        note = (
            _("Every reply will be confirmed.") if wanted else _("A reply that ends your turn will not be confirmed.")
        )
        return {"confirm": wanted}, note
    note = _("You will get a mail for each turn.") if wanted else _("You will get no mail but answers to your own.")
    return {"mail": "turn" if wanted else "none"}, note


def _away(user: User, args: Sequence[str], now: float) -> tuple[Fields, str]:
    if args[0] == "until":
        until = times.end_of_day(date.fromisoformat(args[1]), user.time_zone)
    else:
        until = now + int(args[0][:-1]) * SECONDS_BY_UNIT[args[0][-1]]
    if not now < until <= now + YEAR:
        raise Problem("invalid", _("An absence must end in the future, and within a year."))
    autopilot = "autopilot" in args
    absences = _absences_until(user, now)
    when = names.moment(times.rfc3339(until), ZoneInfo(user.time_zone))
    if autopilot:
        note = _("You are away until {when}, and the autopilot plays your turns. `back` ends that.", when=when)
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
    return {"away_until": until, "away_autopilot": autopilot, "absences": absences}, note


def _back(user: User, now: float) -> tuple[Fields, str]:
    fields = {"away_until": 0, "away_autopilot": False, "absences": _absences_until(user, now)}
    return fields, _("Welcome back. Your clocks are running.")


def _absences_until(user: User, now: float) -> list[list[float]]:
    return [[start, min(end, now)] for start, end in user.absences if end > now - YEAR]
