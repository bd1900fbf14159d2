"""Events as a person would tell them to one reader: a sentence for each line of cards, and for each turn of actions."""

from collections.abc import Iterable, Sequence
from datetime import UTC, tzinfo
from enum import IntEnum, auto
from itertools import groupby
from typing import NamedTuple

from livingforest_engine import components as box
from livingforest_engine.events import CardEvent, CountEvent, Event
from livingforest_engine.language import _
from livingforest_engine.rules.history import move_of
from livingforest_engine.text import names
from livingforest_engine.text.events import Audience, deed, did, dismissed, drew, sentence
from livingforest_engine.text.table import players_of
from livingforest_engine.view import View, your_seat

_UNTOLD = frozenset(("shuffled", "stopped", "finished", "revealed"))
_DRAWING = frozenset(("drew", "dismissed", "stopped", "finished"))
_TOUCHING = frozenset(
    ("took_varans", "timed_out", "overdue", "replaced", "resigned", "removed", "back", "mail_bounced")
)


class Weight(IntEnum):
    TOUCHES_YOU = auto()
    DONE_FOR_YOU = auto()  # by a bot
    NEWS = auto()
    DETAIL = auto()  # the table shows it anyway


class Told(NamedTuple):
    text: str
    weight: Weight
    round: int
    at: str | None

    def as_of(self, round_now: int) -> str:
        """For a line that is taken out of its order."""
        return self.text if self.round == round_now else _("Round {round}: {text}", round=self.round, text=self.text)


class News(NamedTuple):
    """Each oldest first."""

    yours: list[str]  # what touched the reader
    rest: list[str]


def story(events: Iterable[Event], view: View, zone: tzinfo | None = UTC) -> list[Told]:
    forfeits = [seat for seat, result in enumerate(view.get("results", [])) if result["forfeit"]]
    audience, told, events = Audience(players_of(view), your_seat(view), zone, forfeits), [], list(events)
    thefts = [event for event in _not_undone(events) if event["type"] == "stole" and audience.is_you(event["victim"])]
    for scene in _scenes(events, audience):
        last = scene[-1]
        told += [Told(*line, last["round"], last.get("at")) for line in _tell(scene, audience, view, thefts)]
    return told


def news(events: Iterable[Event], view: View, zone: tzinfo | None = UTC) -> News:
    told = story(events, view, zone)
    yours = [each.as_of(view["round"]) for each in told if each.weight < Weight.NEWS]
    return News(yours, [each.text for each in told if each.weight >= Weight.NEWS])


def your_bust(card: str, rule_set: str, *, is_closed: bool, was_kept: bool) -> str:
    """The card, what it costs, and why a Fragment was no help. `was_kept` if its player stopped on it."""
    if not is_closed:
        return _("{card} is your third solitary. Dismiss it, or have one action instead of two.", card=names.word(card))
    cost = _("Your third solitary, {card}, closed your line and cost one of your two actions.", card=names.word(card))
    if was_kept:
        return cost
    if box.RULE_SETS[rule_set].third_solitary_stays and card != box.VARAN:
        return cost + " " + _("By the house rules, a Fragment can dismiss a third solitary only if it is a Varan.")
    return cost + " " + _("You had no Fragment to dismiss it.")


def _scenes(events: list[Event], audience: Audience) -> list[list[Event]]:
    """The events that are told together. Seats draw at once, so a line's events need not be neighbours."""
    scenes: list[list[Event]] = []
    lines: dict[tuple[int, int | None], list[Event]] = {}
    for event in events:
        if event["type"] in _DRAWING:
            if not (line := lines.setdefault((event["round"], event["seat"]), [])):
                scenes.append(line)
            line.append(event)
        elif scenes and _goes_on(scenes[-1][-1], event, audience):
            scenes[-1].append(event)
        elif event["type"] not in _UNTOLD:
            scenes.append([event])
    return scenes


def _goes_on(before: Event, event: Event, audience: Audience) -> bool:
    if before["type"] == event["type"] == "took_varans":
        return True
    if "undid" in (before["type"], event["type"]):
        return False
    is_same_turn = all(before.get(key) == event.get(key) for key in ("round", "seat", "by_bot"))
    return is_same_turn and before["type"] not in _DRAWING and all(deed(each, audience) for each in (before, event))


def _tell(scene: list[Event], audience: Audience, view: View, thefts: Sequence[Event]) -> list[tuple[str, Weight]]:
    first = scene[0]
    if first["type"] in _DRAWING:
        return _line(scene, audience, view["rules"])
    if first["type"] == "took_varans":
        return _attack([event for event in scene if event["type"] == "took_varans"], audience)
    if deed(first, audience):
        return _actions(scene, audience, thefts)
    if first["type"] in _TOUCHING and audience.is_you(first["seat"]):
        return [(sentence(first, audience), Weight.TOUCHES_YOU)]
    is_in_headline = first["type"] in ("round_began", "game_over")
    return [(sentence(first, audience), Weight.DETAIL if is_in_headline else Weight.NEWS)]


def _line(scene: list[Event], audience: Audience, rule_set: str) -> list[tuple[str, Weight]]:
    cards: list[CardEvent] = [event for event in scene if event["type"] == "drew" or event["type"] == "dismissed"]
    if not cards:
        return []
    last, is_yours, told = cards[-1], audience.is_you(scene[0]["seat"]), []
    for by_bot, group in groupby(cards, key=lambda event: event.get("by_bot")):
        part = list(group)
        drawn, gone = ([event["card"] for event in part if event["type"] == kind] for kind in ("drew", "dismissed"))
        deeds = [drew(drawn)] * bool(drawn) + [dismissed(gone)] * bool(gone)
        own = Weight.DONE_FOR_YOU if by_bot else Weight.NEWS if gone else Weight.DETAIL
        told.append((did(part[0], deeds, audience), own if is_yours else Weight.DETAIL))
    if last.get("bust") and is_yours:
        types = {event["type"] for event in scene}
        bust = your_bust(last["card"], rule_set, is_closed="finished" in types, was_kept="stopped" in types)
        told.append((bust, Weight.TOUCHES_YOU))
    elif last.get("bust"):
        player = audience.player(last["seat"])
        told.append((_("{player} drew a third solitary, which costs an action.", player=player), Weight.NEWS))
    return told


def _actions(scene: list[Event], audience: Audience, thefts: Sequence[Event]) -> list[tuple[str, Weight]]:
    """`thefts` are those from the reader that were not taken back. Each stands apart."""
    thefts = [theft for theft in thefts if any(theft is event for event in scene)]
    is_for_you = audience.is_you(scene[0]["seat"]) and scene[0].get("by_bot")
    deeds = [deed(event, audience) for event in scene if not any(event is theft for theft in thefts)]
    told = [(did(scene[0], deeds, audience), Weight.DONE_FOR_YOU if is_for_you else Weight.NEWS)] if deeds else []
    return told + [(sentence(theft, audience), Weight.TOUCHES_YOU) for theft in thefts]


def _not_undone(events: Sequence[Event]) -> list[Event]:
    kept: list[Event] = []
    for event in events:
        if event["type"] == "undid":
            del kept[-len(event["moves"]) :]
        elif move_of(event):
            kept.append(event)
    return kept


def _attack(scene: list[CountEvent], audience: Audience) -> list[tuple[str, Weight]]:
    told = [(sentence(event, audience), Weight.TOUCHES_YOU) for event in scene if audience.is_you(event["seat"])]
    shares = [
        _("{varans} to {player}", varans=names.varans(event["count"]), player=audience.player(event["seat"]))
        for event in scene
        if not audience.is_you(event["seat"])
    ]
    return told + [(_("Onibi gave {shares}.", shares=names.together(shares)), Weight.NEWS)] * bool(shares)
