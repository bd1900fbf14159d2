"""The Circle, and each player's forest, race and Help Line."""

from collections.abc import Collection

from livingforest_client.terminal.ink import Ink, Line, width_of
from livingforest_client.terminal.layout import beside, cut, fits, grid, pad, window
from livingforest_client.terminal.prose import heading, lit, paragraphs
from livingforest_client.terminal.translation import _
from livingforest_engine import components as box
from livingforest_engine.text import forecast, names, table
from livingforest_engine.view import SeatView, View, is_sealed, your_seat

_CELL, _NARROW_CELL = 7, 6
_SPIRIT = 8


def circle(view: View) -> list[Line]:
    """Opposite rocks give the same bonus, so each half of the Circle is a row under one line of bonuses."""
    rocks: list[Line] = [Ink(str(rock), "faint") for rock in range(box.ROCKS)]
    for index, seat in enumerate(view["seats"]):
        name = _("you") if index == your_seat(view) else names.player(table.players_of(view), index)
        rocks[seat["rock"]] = Ink(f"{seat['rock']} {cut(name, _SPIRIT)}", "strong")
    half = box.ROCKS // 2
    styles = {"plant": "sprout", "attract": "sun", "extinguish": "water", "fragment": ""}
    bonuses = [Ink(names.word(bonus), styles[bonus]) for bonus in box.ROCK_BONUSES[:half]]
    rows: list[list[Line]] = [list(bonuses), rocks[:half], rocks[half:]]
    lines = grid([["", *row] for row in rows], gap=2)
    if not fits(lines):
        lines = grid([["", *column] for column in zip(*rows, strict=True)], gap=2)
    return [heading(_("Circle: what each rock gives")), *lines]


def seat_panel(view: View, index: int, free_cells: Collection[str] = ()) -> list[Line]:
    """The forest and the race. Only one panel of a table spells out what the forest's places give."""
    seat = view["seats"][index]
    is_explained = index == (your_seat(view) or 0)
    trees = _forest(seat, free_cells, _CELL, is_explained)
    holdings = _("rock {rock}, {fragments}", rock=seat["rock"], fragments=names.fragments(seat["fragments"]))
    race = [holdings, *grid([_race(seat, kind) for kind in box.TILE_KINDS], right=(2,))]
    notes = _corners(view) if is_explained else []
    key = [Ink(_("◆ a tile, open to theft"), "faint")] if is_explained else []
    if not (lines := beside([pad(trees[0], 52), *trees[1:]], race + key)):
        if not fits(trees):
            trees = _forest(seat, free_cells, _NARROW_CELL, is_explained=False)
            notes += ["; ".join(map(names.forest_line, box.FOREST_LINES))] if is_explained else []
        lines = [*("  " + line for line in race + key), *trees]
    return [heading(table.seat_title(view, index)), *lines, *paragraphs(notes, "  ", "faint")]


def hand(view: View, index: int) -> list[Line]:
    """A Help Line and the totals that it makes."""
    seat = view["seats"][index]
    lines = paragraphs([_("Help Line: {cards}", cards=table.help_line(view, index))], "  ")
    totals = "  ".join(f"{names.word(name)} {seat['elements'][name]}" for name in box.ELEMENTS)
    if not is_sealed(view, index):
        lines += paragraphs([totals], "  ")
        count = _("solitary {count} of {limit}", count=seat["solitary"], limit=box.SOLITARY_LIMIT)
        solitary = Ink(count, "danger" if seat["solitary"] >= box.SOLITARY_LIMIT - 1 else "")
        if width_of(lines[-1] + "   " + solitary) <= window():
            lines[-1] += "   " + solitary
        else:
            lines.append("  " + solitary)
    return lines


def _forest(seat: SeatView, free_cells: Collection[str], width: int, is_explained: bool) -> list[Line]:
    def place(cell: str) -> Line:
        if tree := seat["forest"].get(cell):
            word = names.word(tree)
            return lit(word if len(word) <= width else word[: width - 1] + word[-1])
        if cell == box.START_CELL:
            return Ink(_("start"), "tree")
        corner = "*" if cell in box.CORNER_CELLS else ""
        return Ink(f"[{cell}]{corner}", "strong") if cell in free_cells else Ink(corner or "·", "faint")

    def gift(name: str) -> Line:
        for line in box.FOREST_LINES:
            if is_explained and line.name == name:
                text = f"{names.word(box.ELEMENTS[line.element])}+{line.amount}"
                return lit(text) if line.cells <= seat["forest"].keys() else Ink(text, "faint")
        return ""

    rows: list[list[Line]] = [["", *(Ink(column.ljust(width), "faint") for column in box.COLUMNS[:-1])]]
    rows[0].append(Ink(box.COLUMNS[-1].ljust(3), "faint"))
    rows += [[Ink(f"  {row}", "faint"), *(place(c + row) for c in box.COLUMNS), gift(row)] for row in box.ROWS]
    return grid([*rows, ["", *map(gift, box.COLUMNS)]] if is_explained else rows)


def _corners(view: View) -> list[str]:
    gifts = {cell: names.corner_bonus(corner) or _("nothing") for cell, corner in forecast.corners(view).items()}
    if len(set(gifts.values())) == 1:
        return [_("* corner: {gift}", gift=gifts["a1"])]
    return ["* " + "; ".join(f"{cell}: {gift}" for cell, gift in gifts.items())]


def _race(seat: SeatView, kind: str) -> list[Line]:
    score, goal = seat["score"][kind], box.WINNING_SCORE
    filled = min(max(score, 0), goal)
    tiles = min(seat["tiles"][kind], goal)
    bar = ("◆" * tiles).ljust(filled, "■")
    return [
        Ink(names.word(kind), kind),
        Ink(bar, kind) + Ink("·" * (goal - len(bar)), "faint"),
        Ink(f"{score}/{goal}", "danger" if score >= goal - 2 else ""),
    ]
