"""The table and its recent past as parts of a letter, in the engine's words."""

from itertools import accumulate
from zoneinfo import ZoneInfo

from livingforest_engine import components as box
from livingforest_engine.text import names, table
from livingforest_engine.text.events import story
from livingforest_engine.text.table import Section
from livingforest_engine.view import View
from livingforest_service.letters.parts import Alert, Facts, Forest, Item, Lines, Part, Scores
from livingforest_service.letters.reader import Reader
from livingforest_service.letters.translation import _

MOST_HISTORY = 6000  # characters


def history(reader: Reader) -> Part:
    lines = story(reader.recent, table.players_of(reader.view))
    # Gmail cuts a long mail short, and would take the table with it.
    told = [
        line for line, size in zip(lines[::-1], accumulate(map(len, lines[::-1])), strict=True) if size < MOST_HISTORY
    ]
    if len(told) < len(lines):
        told.append("...")
    return Part(_("What happened"), [Lines(told[::-1])] if told else [])


def urgent(reader: Reader) -> list[Item]:
    """What the reader must not miss: why their standing orders failed, and their deadline."""
    view = reader.view
    items: list[Item] = [Alert(table.standing(view)[0])] if view["you"]["dropped_plan"] else []
    if deadline := view["seats"][view["you"]["seat"]]["deadline"]:
        items.append(_("Play by {moment}.", moment=names.moment(deadline, ZoneInfo(reader.time_zone))))
    return items


def around(view: View) -> tuple[list[Part], list[Part]]:
    """The table in two: what the reader needs in order to decide (their cards, the odds, the Fires), and the rest."""
    seats, others = _seats_and_others(view)
    own = seats[0]
    needed = (table.odds(view), table.fires(view))
    near = [Part(title, [Lines(lines)]) for title, lines in others if lines in needed]
    far = [Part(title, [Facts(lines)]) for title, lines in others if lines not in needed]
    *holdings, forest = own.items
    return (
        [Part(_("Where you stand"), [*holdings, table.legend()]), *near],
        [_scores(view), Part(_("Your forest"), [forest, _forest_bonuses(view)]), *seats[1:], *far],
    )


def whole_table(view: View) -> list[Part]:
    if not table.has_begun(view):
        return [Part(title, [Facts(lines)]) for title, lines in table.sections(view)]
    seats, others = _seats_and_others(view)
    return [
        _scores(view),
        *seats,
        *(Part(title, [Facts(lines)]) for title, lines in others),
        Part("", [table.legend()]),
    ]


def _yours_first(view: View) -> list[int]:
    return sorted(range(len(view["seats"])), key=lambda index: index != table.your_seat(view))


def _seats_and_others(view: View) -> tuple[list[Part], list[Section]]:
    sections = table.sections(view)
    seats = [_seat(view["seats"][index], section) for index, section in zip(_yours_first(view), sections, strict=False)]
    return seats, sections[len(seats) :]


def _scores(view: View) -> Part:
    seats = [(table.seat_title(view, index), view["seats"][index]) for index in _yours_first(view)]
    rows = [[title, *(str(seat["score"][kind]) for kind in box.TILE_KINDS)] for title, seat in seats]
    scores = Scores([["", *map(names.word, box.TILE_KINDS)], *rows], [f"{t}: {table.race(seat)}" for t, seat in seats])
    return Part(_("The race to {goal}", goal=box.WINNING_SCORE), [scores])


def _seat(seat: View, section: Section) -> Part:
    _score, line, totals, forest, *rest = section.lines
    trees = {cell: names.word(tree) for cell, tree in seat["forest"].items()} | {box.START_CELL: _("start")}
    rows = [[(column + row, trees.get(column + row, "")) for column in box.COLUMNS] for row in box.ROWS]
    return Part(section.title, [Facts([line, totals]), *rest, Forest(rows, forest)])


def _forest_bonuses(view: View) -> Facts:
    corners: dict[str, list[str]] = {}
    for cell, corner in box.CORNERS[view["rules"]].items():
        corners.setdefault(names.corner_bonus(corner), []).append(cell)
    full = _("When full: {bonuses}", bonuses="; ".join(map(names.forest_line, box.FOREST_LINES)))
    return Facts([*(f"{names.listing(cells)}: {bonus}" for bonus, cells in corners.items()), full])
