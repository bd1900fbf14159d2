"""Typed lines put together again where a mail program has wrapped them."""

import re
from collections.abc import Iterable

from livingforest_service.inbox.reading.quoting import QUOTE_MARKS, Line

_WRAP_WIDTHS = range(60, 101)  # wide enough for every mail program's habit
_USUAL_WRAP_WIDTHS = range(72, 79)
_SENTENCE_ENDS = tuple(".!?:…")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_SAYING = re.compile(r"\b(?:say|decir) ?:", re.IGNORECASE)


def unwrapped(lines: Iterable[Line]) -> list[list[Line]]:
    """Each is what its sender may have typed as one line."""
    whole: list[list[Line]] = []
    for line in lines:
        if whole and line.above == whole[-1][-1].text and _goes_on(whole[-1], line):
            whole[-1].append(line)
        elif not _has_spilt(line):
            whole.append([line])
    return whole


def _has_spilt(line: Line) -> bool:
    """The last word of a quoted line can lose its mark, when the quotation is wrapped again."""
    return line.above.startswith(QUOTE_MARKS) and _goes_on([Line(line.above, "")], line) and " " not in line.text


def _goes_on(earlier: list[Line], line: Line) -> bool:
    first = _FIRST_WORD.search(line.text)
    starts_afresh = line.above.endswith(_SENTENCE_ENDS) or bool(first and first[0].istitle() and first[0] != "I")
    if saying := _SAYING.search(earlier[0].text):
        # Chat may have whole sentences and names in it, and may begin under its `say:`.
        is_empty = len(earlier) == 1 and saying.end() == len(line.above)
        return is_empty or _overflows(line, _USUAL_WRAP_WIDTHS if starts_afresh else _WRAP_WIDTHS)
    return not starts_afresh and "# " not in line.above and _overflows(line, _WRAP_WIDTHS)


def _overflows(line: Line, widths: range) -> bool:
    """Whether the first word of a line would not have fitted on the one above, at one of these widths."""
    first_word = line.text.partition(" ")[0]
    return len(line.above) <= widths[-1] and len(line.above) + 1 + len(first_word) > widths[0]
