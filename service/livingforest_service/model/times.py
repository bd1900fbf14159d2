"""Moments as people and the API see them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

QUIET_PATTERN = r"^([01][0-9]|2[0-3]):[0-5][0-9]-([01][0-9]|2[0-3]):[0-5][0-9]$"
_SECONDS_BY_UNIT = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


@lru_cache(maxsize=256)
def seconds_in(span: str) -> int:
    """Of a span such as "3d"."""
    return int(span[:-1]) * _SECONDS_BY_UNIT[span[-1]]


@lru_cache(maxsize=4096)
def rfc3339(moment: float) -> str:
    return datetime.fromtimestamp(int(moment), UTC).isoformat().replace("+00:00", "Z")


def end_of_day(day: date, time_zone: str) -> float:
    return datetime.combine(day, time(23, 59, 59), ZoneInfo(time_zone)).timestamp()


def offsets_of(time_zone: str) -> tuple[timedelta | None, ...]:
    """In the winter and the summer of one year."""
    return tuple(datetime(2026, month, 1, tzinfo=ZoneInfo(time_zone)).utcoffset() for month in (1, 7))


def is_quiet_span(text: str) -> bool:
    return re.fullmatch(QUIET_PATTERN, text) is not None and text[:5] != text[6:]


def quiet_until(span: str | None, time_zone: str, now: float) -> float | None:
    """When the quiet hours, such as "22:00-08:00", end, if it is within them. They follow the wall clock."""
    if not span:
        return None
    start, end = map(time.fromisoformat, span.split("-"))
    here = datetime.fromtimestamp(now, ZoneInfo(time_zone))
    clock = here.time()
    if not (start <= clock < end if start < end else clock >= start or clock < end):
        return None
    day = here.date() + timedelta(days=clock >= end)
    # An hour that the clocks repeat has two such moments.
    moments = (datetime.combine(day, end.replace(fold=fold), here.tzinfo).timestamp() for fold in (0, 1))
    return next((moment for moment in moments if moment > now), None)
