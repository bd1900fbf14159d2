"""What a table's page tells of the past: the news, the history and the chat."""

from itertools import groupby
from typing import NamedTuple
from zoneinfo import ZoneInfo

from flask import request

from livingforest_engine.events import Event, Said
from livingforest_engine.rules.history import latest_news, since_last_move
from livingforest_engine.text.story import Told, Weight, story
from livingforest_engine.view import View, your_seat

MOST_NEWS, MOST_CHAT, MOST_ROUNDS = 30, 50, 3
READ_COOKIE = "read"  # the number of the latest line of chat that this browser has shown, set by tabs.js


class Line(NamedTuple):
    text: str
    is_yours: bool


class History(NamedTuple):
    rounds: list[tuple[int, list[Told]]]  # the latest first
    has_more: bool


class Chat(NamedTuple):
    lines: list[Said]
    has_more: bool
    read: int
    unread: int


def news(events: list[Event], view: View, zone: ZoneInfo) -> list[Line]:
    """What touched the reader, and then the rest, each with the latest first."""
    told = story([event for event in _recent(events, view) if event["type"] != "said"], view, zone)
    wanted = [
        each
        for each in reversed(told)
        if each.weight is not Weight.DETAIL
        or (view["phase"] in ("action", "resolving") and each.round == view["round"])
    ]
    return [
        Line(each.as_of(view["round"]), is_yours=each.weight < Weight.NEWS)
        for each in sorted(wanted, key=lambda each: (each.weight >= Weight.NEWS, -each.round, each.weight))[:MOST_NEWS]
    ]


def history(events: list[Event], view: View, zone: ZoneInfo, *, is_whole: bool) -> History:
    first = 0 if is_whole or view["round"] <= MOST_ROUNDS else view["round"] - MOST_ROUNDS + 1
    told = story([event for event in events if event["type"] != "said" and event["round"] >= first], view, zone)
    rounds = [(number, list(lines)) for number, lines in groupby(told, key=lambda each: each.round)]
    return History(rounds[::-1], has_more=first > 0)


def chat(events: list[Event], view: View, *, is_whole: bool) -> Chat:
    """A browser that has not said how far it has read is taken to have read up to its player's last move."""
    said = [event for event in events if event["type"] == "said"]
    seat, cookie = your_seat(view), request.cookies.get(READ_COOKIE, "")
    read = int(cookie) if cookie.isdecimal() and len(cookie) < 9 else _before_last_move(events, view)
    read = max([read, *(event["n"] for event in said if seat is not None and event["seat"] == seat)])
    shown = said if is_whole else said[-MOST_CHAT:]
    return Chat(shown, len(shown) < len(said), read, sum(event["n"] > read for event in said))


def _recent(events: list[Event], view: View) -> list[Event]:
    if "you" in view:
        return latest_news(events, view, with_own_turn=True)
    return [event for event in events if event["round"] >= view["round"] - 1]


def _before_last_move(events: list[Event], view: View) -> int:
    since = since_last_move(events, view, with_own_turn=True) if "you" in view else _recent(events, view)
    earlier = events[: len(events) - len(since)]
    return earlier[-1]["n"] if earlier else 0
