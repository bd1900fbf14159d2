"""An onlooker's view of a game, as lines for a terminal."""

from collections.abc import Iterator

from livingforest_engine.events import Event
from livingforest_engine.text import facts, table
from livingforest_engine.text.events import Audience, sentence
from livingforest_engine.text.story import story
from livingforest_engine.view import View, has_begun
from livingforest_service.ops.commands import console


def lines(view: View, events: list[Event]) -> Iterator[str]:
    yield f"Game {view['id']}: {view['title']}" if view["title"] else f"Game {view['id']}"
    yield table.headline(view)
    yield " ".join(f"{name}={value}" for name, value in view["options"].items())
    yield ""
    yield from _players(view)
    for title, part in _parts(view, events):
        if part:
            yield from ("", title, *(f"  {line}" for line in part))


def _players(view: View) -> list[str]:
    rows = [("NUMBER", "NAME", "STATE", "DEADLINE")]
    for seat in view["seats"]:
        state = "joined" if seat["joined"] else "invited"
        if seat["bot"]:
            state = f"{seat['left']}, and a bot plays" if seat["left"] else f"bot:{seat['bot']}"
        rows.append((str(seat["number"]), seat["name"], state, seat["deadline"] or "-"))
    return console.columns(rows + [("-", "-", "open", "-")] * view["open_seats"])


def _parts(view: View, events: list[Event]) -> Iterator[tuple[str, list[str]]]:
    if has_begun(view):
        for index, seat in enumerate(view["seats"]):
            yield table.seat_title(view, index), [table.race(seat["score"]), *map(str, facts.of_seat(view, index))]
        for section in (facts.fires(view), facts.reserve(view), facts.supply(view)):
            yield section.title, list(map(str, section.facts))
    yield "History", [told.text for told in story((event for event in events if event["type"] != "said"), view)]
    yield "Chat", [f"{event['at'] or '-'} {sentence(event, Audience())}" for event in events if event["type"] == "said"]
