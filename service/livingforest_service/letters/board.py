"""The table and its recent past as parts of a letter, in the engine's words."""

from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate
from zoneinfo import ZoneInfo

from livingforest_engine import components as box
from livingforest_engine.text import ahead, facts, forecast, names, story, table
from livingforest_engine.text.facts import Fact, Section
from livingforest_engine.view import View, has_begun, line_ahead, own_seat, yours_first
from livingforest_engine.viewing import as_if_drawing
from livingforest_service.letters.parts import Alert, Facts, Forest, Item, Lines, Part, Scores
from livingforest_service.letters.reader import Reader
from livingforest_service.letters.translation import _

MOST_HISTORY, MOST_ABOUT_YOU = 6000, 1500  # characters


def history(reader: Reader) -> Part:
    """All but what `about_you` tells."""
    told = _latest(_news(reader).rest, MOST_HISTORY)
    return Part(_("What happened"), [Lines(told)] if told else [])


def about_you(reader: Reader) -> list[Item]:
    """What has touched the reader, and whether the game is about to end."""
    told = _latest(_news(reader).yours, MOST_ABOUT_YOU)
    return [*([Lines(told)] if told else []), *forecast.at_twelve(reader.view)]


def urgent(reader: Reader) -> list[Item]:
    """What the reader of a turn's mail must not miss."""
    view, items = reader.view, about_you(reader)
    items += [Alert(str(dropped))] if (dropped := facts.dropped_orders(view)) else []
    items += map(str, facts.plan_notes(view))
    if deadline := view["seats"][own_seat(view)]["deadline"]:
        items.append(play_by(deadline, reader.time_zone, reader.now))
    return items


def play_by(deadline: str, time_zone: str, now: float) -> str:
    """A mail may be read long after it was written."""
    moment = names.moment(deadline, ZoneInfo(time_zone))
    left = names.span(max(datetime.fromisoformat(deadline).timestamp() - now, 0))
    return _("Play by {moment}, {span} after this mail.", moment=moment, span=left)


def _news(reader: Reader) -> story.News:
    return story.news(reader.recent, reader.view, ZoneInfo(reader.time_zone))


def _latest(lines: Sequence[str], most: int) -> list[str]:
    """Gmail cuts a long mail short, and would take the table with it."""
    kept = sum(size < most for size in accumulate(map(len, reversed(lines))))
    return ["..."] * (kept < len(lines)) + list(lines[len(lines) - kept :])


def for_deciding(view: View) -> list[Part]:
    """What the reader needs in order to decide: their cards, the odds and the Fires."""
    own = facts.of_seat(view, own_seat(view))
    sections = [*_while_drawing(view), facts.fires(view)]
    return [
        Part(_("Where you stand"), [Facts([own.line, own.totals]), str(own.holdings), table.legend()]),
        *(Part(section.title, [Lines([str(fact) for fact in section.facts])]) for section in sections),
    ]


def next_line(view: View) -> list[Part]:
    """The line drawn ahead, if there is one."""
    if not (line := line_ahead(view)):
        return []
    own = facts.of_seat(as_if_drawing(view, line), own_seat(view))
    details = Lines([str(fact) for fact in ahead.details(view, line)])
    return [
        Part(
            ahead.title(view),
            [Facts([own.line, own.totals]), ahead.standing(view, line), *([details] if details.lines else [])],
        )
    ]


def background(view: View) -> list[Part]:
    """All of the table that `for_deciding` leaves out."""
    own, *others = yours_first(view)
    stored = facts.standing_orders(view)._replace(facts=facts.stored_orders(view))  # `urgent` has any that failed
    return [
        scores(view),
        Part(_("Your forest"), [_forest(view, own, facts.of_seat(view, own).forest), _forest_bonuses(view)]),
        *(_seat(view, index) for index in others),
        *map(_listed, [stored, facts.circle(view), facts.reserve(view), facts.own_cards(view), facts.supply(view)]),
    ]


def whole_table(view: View) -> list[Part]:
    return [scores(view), *seats_and_centre(view)] if has_begun(view) else [_listed(facts.lobby(view))]


def seats_and_centre(view: View) -> list[Part]:
    shared = [facts.standing_orders(view), facts.fires(view), facts.reserve(view), facts.supply(view)]
    return [
        *(_seat(view, index) for index in yours_first(view)),
        *map(_listed, [*_while_drawing(view), *shared]),
        Part("", [table.legend()]),
    ]


def scores(view: View) -> Part:
    seats = [(table.seat_title(view, index), view["seats"][index]["score"]) for index in yours_first(view)]
    heading = ["", *map(names.word, box.TILE_KINDS)]
    rows = [[title, *(str(score[kind]) for kind in box.TILE_KINDS)] for title, score in seats]
    in_words = [f"{title}: {table.race(score)}" for title, score in seats]
    return Part(_("The race to {goal}", goal=box.WINNING_SCORE), [Scores([heading, *rows], in_words)])


def _while_drawing(view: View) -> list[Section]:
    return [facts.next_draw(view)] if view["phase"] == "draw" else []


def _listed(section: Section) -> Part:
    return Part(section.title, [Facts(section.facts)] if section.facts else [])


def _seat(view: View, index: int) -> Part:
    seat = facts.of_seat(view, index)
    items: list[Item] = [Facts([seat.line, seat.totals]), str(seat.holdings), _forest(view, index, seat.forest)]
    return Part(table.seat_title(view, index), items)


def _forest(view: View, index: int, in_words: Fact) -> Forest:
    trees = {cell: names.word(tree) for cell, tree in view["seats"][index]["forest"].items()}
    trees[box.START_CELL] = _("start")
    rows = [[(column + row, trees.get(column + row, "")) for column in box.COLUMNS] for row in box.ROWS]
    return Forest(rows, str(in_words))


def _forest_bonuses(view: View) -> Facts:
    corners: dict[str, list[str]] = {}
    for cell, corner in forecast.corners(view).items():
        corners.setdefault(names.corner_bonus(corner) or _("nothing"), []).append(cell)
    full = Fact("; ".join(map(names.forest_line, box.FOREST_LINES)), _("When full"))
    return Facts([*(Fact(bonus, names.listing(cells)) for bonus, cells in corners.items()), full])
