"""Lines that fit the window."""

import os
import re
import sys
from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import zip_longest

from livingforest_client.terminal.ink import Ink, Line, width_of
from livingforest_client.translation import plain

NARROWEST, WIDEST = 40, 80
_LEAST_TO_WRAP_IN, _LEAST_WITH_NOTES = 20, 30
# A figure stays with its word, as in "sun2 (5) x2".
_WORD = re.compile(r"( *)([^ ]+(?: (?:\(\d+\)|x\d+|[-+]?\d+\b)[^ ]*){0,2})")


def window() -> int:
    """The columns to fill: COLUMNS, else the terminal's, within what the layouts are made for."""
    with suppress(OSError, ValueError):
        asked = int(os.environ.get("COLUMNS") or os.get_terminal_size(sys.stdout.fileno()).columns)
        return min(max(asked or WIDEST, NARROWEST), WIDEST)
    return WIDEST


def fits(lines: Sequence[Line]) -> bool:
    return widest(lines) <= window()


def widest(lines: Sequence[Line]) -> int:
    return max(map(width_of, lines), default=0)


def wrap(text: str, indent: str = "", hanging: str = "  ") -> list[str]:
    """Not textwrap, which counts characters where a terminal counts columns."""
    lines: list[str] = []
    line, is_bare, room = indent, True, window()
    for gap, word in _WORD.findall(plain(text)):
        if not is_bare and width_of(line + gap + word) > room:
            lines.append(line)
            line, is_bare = hanging, True
        line, is_bare = line + ("" if is_bare else gap) + word, False
        while width_of(line) > room:
            lines.append(start := _start_of(line, room))
            line = hanging + line[len(start) :]
    return lines if is_bare else [*lines, line]


def cut(text: str, width: int) -> str:
    return text if width_of(text) <= width else _start_of(text, width - 1) + "…"


def pad(line: Line, width: int) -> Line:
    return line + " " * (width - width_of(line))


def columns(rows: Sequence[Sequence[str]], indent: str = "", notes: Sequence[str] = ()) -> list[str]:
    """Aligned rows. The last column wraps under itself, or below the rest where there is no room for that.

    `notes` has a remark, or an empty one, to go under each row.
    """
    widths = [widest([plain(cell) for cell in column]) + 2 for column in zip(*rows, strict=True)]
    least_room = _LEAST_WITH_NOTES if any(notes) else min([_LEAST_TO_WRAP_IN, *widths[-1:]])
    lines = []
    for (*cells, last), note in zip(rows, notes or [""] * len(rows), strict=True):
        start = indent + "".join(str(pad(plain(cell), width)) for cell, width in zip(cells, widths, strict=False))
        if window() - width_of(start) >= least_room:
            hanging = " " * width_of(start)
            lines += wrap(last, start, hanging) or [start.rstrip()]
        else:
            hanging = indent + "  "
            if any(notes):  # A row of several lines reads better as a block.
                lines += [*wrap("  ".join(cells), indent, hanging), *wrap(last, hanging, hanging)]
            else:
                lines += wrap("  ".join([*cells, last]), indent, hanging)
        lines += wrap(note, hanging, hanging)
    return lines


def figures(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    """Numbers set to the right, and then a name, which wraps under itself."""
    numbers = grid([row[:-1] for row in rows], gap=2, right=range(len(rows[0])))
    starts = [f"{indent}{line}  " for line in numbers]
    return [
        line for start, row in zip(starts, rows, strict=True) for line in wrap(row[-1], start, " " * width_of(start))
    ]


def grid(rows: Sequence[Sequence[Line]], gap: int = 1, right: Container[int] = ()) -> list[Line]:
    """Aligned cells that never wrap. The columns numbered in `right` are set to the right."""
    widths = [widest(column) for column in zip_longest(*rows, fillvalue="")]
    lines: list[Line] = []
    for row in rows:
        line, column_start = Ink(), 0
        for number, (cell, width) in enumerate(zip(row, widths, strict=False)):
            if used := width_of(cell):
                line += pad("", column_start + (width - used if number in right else 0) - width_of(line)) + cell
            column_start += width + gap
        lines.append(line)
    return lines


def beside(left: Sequence[Line], right: Sequence[Line]) -> list[Line] | None:
    """Two blocks side by side, if the window has room."""
    lines = grid(list(zip_longest(left, right, fillvalue="")), gap=3)
    return lines if fits(lines) else None


def _start_of(text: str, width: int) -> str:
    end = used = 0
    while end < len(text) and (used := used + width_of(text[end])) <= width:
        end += 1
    return text[:end]
