"""What every page shares: its templates, its language and its headers."""

import re
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode
from zoneinfo import ZoneInfo

from flask import Response, g, request
from jinja2 import Environment
from markupsafe import Markup, escape

from livingforest_engine import components as box
from livingforest_engine.language import LANGUAGES, current_language
from livingforest_engine.text import ahead, club, facts, forecast, guide, names, table
from livingforest_engine.text.levels import LEVELS, level_name, manner
from livingforest_engine.view import has_begun, has_ended, your_seat
from livingforest_engine.viewing import as_if_drawing
from livingforest_service.model.names import FORMER_PLAYER
from livingforest_service.model.preferences import time_zones
from livingforest_service.model.times import seconds_in
from livingforest_service.model.user import User
from livingforest_service.templating import templates_of
from livingforest_service.web import art, chart, legend, results
from livingforest_service.web.translation import _, ngettext

STATIC = Path(__file__).with_name("static")
YEAR_SECONDS = 365 * 86400
LANGUAGE_COOKIE = "lang"
ZONE_COOKIE = "zone"  # set by page.js
STANDINGS = "/standings.csv"  # after a season's path
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def language(user: User | None = None) -> str:
    """The one chosen on a page, else the player's own, else the browser's. An error page keeps to the same."""
    own = user and user.language
    choices = (request.args.get("lang"), request.cookies.get(LANGUAGE_COOKIE), own, g.get("language"))
    chosen = next((code for code in choices if code in LANGUAGES), None)
    found = chosen or request.accept_languages.best_match(LANGUAGES, user.locale if user else "en")
    g.language = found
    return found


def zone(user: User | None) -> ZoneInfo:
    """The account's, else the browser's. An account that was only ever invited has UTC."""
    own, told = user.time_zone if user else "UTC", request.cookies.get(ZONE_COOKIE)
    return ZoneInfo(told if own == "UTC" and told and told in time_zones() else own)


def page(template: str, status: int = 200, **values: Any) -> Response:
    html = _templates().get_template(template).render(language=current_language(), in_language=_in_language, **values)
    response = Response(html, status, HEADERS)
    if request.args.get("lang") in LANGUAGES:
        response.set_cookie(LANGUAGE_COOKIE, request.args["lang"], YEAR_SECONDS, httponly=True, samesite="Lax")
    return response


def notice(
    text: str,
    status: int = 200,
    button: str = "",
    hidden: Mapping[str, str] | None = None,
    link: tuple[str, str] | None = None,
) -> Response:
    """Each also leads home."""
    return page("notice.html", status, text=text, button=button, hidden=hidden or {}, link=link)


def seat_path(game: str, number: int) -> str:
    return f"/games/{game}/{number}"


def season_path(season: str) -> str:
    return f"/seasons/{season}"


def player_path(name: str) -> str | None:
    """None for a deleted player, and for someone who still goes by an address, whole or cut to its first letter."""
    if name == FORMER_PLAYER or "@" in name or name[1:] == "…":
        return None
    if "/" in name or name in (".", ".."):  # a browser or a proxy would rewrite such a path
        return f"/players?{urlencode({'name': name})}"
    return f"/players/{quote(name)}"


def cursor() -> str:
    """Where a list goes on."""
    return request.args.get("after", "")[:64]


def _with_code(text: str) -> Markup:
    """The service's sentences put orders in backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _in_language(code: str) -> str:
    """This page, with all else that its address says."""
    kept = {name: value for name, value in request.args.items() if name not in ("lang", "wait")}
    return "?" + urlencode({"lang": code} | kept)


def sign_in_path(then: str) -> str:
    """A link's page speaks its owner's language, which the sign-in page could not know."""
    kept = {} if current_language() == _language_of_browser() else {"lang": current_language()}
    return "/sign-in?" + urlencode({"then": then} | kept, safe="/")


def _language_of_browser() -> str | None:
    return request.cookies.get(LANGUAGE_COOKIE) or request.accept_languages.best_match(LANGUAGES, "en")


def see_other(path: str) -> Response:
    return Response(status=303, headers=HEADERS | {"Location": path})


@cache
def static_url(name: str) -> str:
    """It changes with the file, so a browser may keep the file for good."""
    return f"/static/{name}?v={sha256((STATIC / name).read_bytes()).hexdigest()[:10]}"


@cache
def _templates() -> Environment:
    environment = templates_of("livingforest_service.web")
    environment.globals |= {"_": _, "ngettext": ngettext, "static_url": static_url, "art": art}
    environment.globals |= {"sign_in_path": sign_in_path}
    environment.globals |= {"box": box, "names": names, "table": table, "facts": facts, "guide": guide}
    environment.globals |= {"seat_path": seat_path, "season_path": season_path, "player_path": player_path}
    environment.globals |= {"club": club, "placed": results.placed, "by_place": results.by_place, "ZoneInfo": ZoneInfo}
    environment.globals |= {"ahead": ahead, "as_if_drawing": as_if_drawing, "forecast": forecast}
    environment.globals |= {"seconds_in": seconds_in, "legend": legend, "charting": chart}
    environment.globals |= {"LEVELS": LEVELS, "manner": manner, "level_name": level_name}
    environment.globals |= {"has_begun": has_begun, "has_ended": has_ended, "your_seat": your_seat}
    environment.filters["with_code"] = _with_code
    environment.filters["sentence"] = lambda text: text[:1].upper() + text[1:]
    return environment
