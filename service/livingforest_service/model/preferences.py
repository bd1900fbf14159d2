"""What makes a time zone, quiet hours or a webhook acceptable, whichever way it was sent."""

import zoneinfo
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

from livingforest_engine.orders.vocabulary import fold
from livingforest_engine.text.names import plain
from livingforest_service.errors import Problem
from livingforest_service.model import times
from livingforest_service.model.user import Webhook
from livingforest_service.translation import _

LONGEST_WEBHOOK_URL = 1000
WEBHOOK_FORMATS = ("json", "slack", "discord")
_FORMAT_BY_DOMAIN = {"slack.com": "slack", "discord.com": "discord", "discordapp.com": "discord"}
_REGIONS = ("Africa", "America", "Antarctica", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")

time_zones = cache(zoneinfo.available_timezones)


@cache
def city_zones() -> list[str]:
    return sorted(zone for zone in time_zones() if zone.partition("/")[0] in _REGIONS)


def zone_named(text: str) -> str:
    """In any case, in full or by its city alone."""
    wanted = "_".join(fold(text[:80]).split())
    found = [zone for zone in time_zones() if zone.lower() == wanted and zone != "localtime"]
    found = found or [zone for zone in city_zones() if zone.lower().endswith(f"/{wanted}")]
    # Several names are one zone if their clocks agree, as those of Asia/Istanbul and Europe/Istanbul do.
    if len({times.offsets_of(zone) for zone in found}) != 1:
        detail = _(
            '"{text}" is no time zone that I know. Name one by its main city, as in Europe/Madrid or America/New_York.',
            text=plain(text[:80]),
        )
        raise Problem("invalid", detail)
    return found[-1]


def checked_quiet_hours(span: str) -> str:
    if not times.is_quiet_span(span):
        raise Problem("invalid", _("Quiet hours need two different times, such as 22:00 and 08:00."))
    return span


def is_webhook_url(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isascii() and url.isprintable() and " " not in url and "@" not in parts.netloc
        return is_plain and parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    return False


def usual_format(url: str) -> str:
    return _FORMAT_BY_DOMAIN.get(".".join((urlsplit(url).hostname or "").split(".")[-2:]), "json")


def checked_webhook(url: str, wanted_format: str) -> Webhook:
    if len(url) > LONGEST_WEBHOOK_URL or not is_webhook_url(url):
        raise Problem("invalid", _("A webhook is an http or https URL, with no user or password."))
    return {"url": url, "format": wanted_format if wanted_format in WEBHOOK_FORMATS else usual_format(url)}
