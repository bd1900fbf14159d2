"""Typed lines put together again where a mail program has wrapped them."""

from collections.abc import Iterable

from livingforest_engine.orders.statements import is_order_word, statements
from livingforest_engine.orders.verbs import VERBS
from livingforest_service.inbox.reading.body import LETTERS
from livingforest_service.inbox.reading.cues import is_footer
from livingforest_service.inbox.reading.quoting import QUOTE_MARKS, Line
from livingforest_service.inbox.reading.shapes import Shape, openings_in, sets_a_season, shape_of

_WRAP_WIDTHS = range(60, 101)  # wide enough for every mail program's habit
_USUAL_WRAP_WIDTHS = range(72, 79)
_SENTENCE_ENDS = tuple(".!?:…")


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
    first = LETTERS.search(line.text)
    starts_afresh = line.above.endswith(_SENTENCE_ENDS) or bool(first and first[0].istitle() and first[0] != "I")
    widths = _USUAL_WRAP_WIDTHS if starts_afresh else _WRAP_WIDTHS
    said = next((each.said for each in statements(earlier[0].text) if each.said is not None), None)
    if said is not None and ":" in earlier[0].text:
        # Chat may have whole sentences and names in it, and may begin under its `say:`.
        if starts_afresh and _is_all_order_words(line.text):
            return False
        return (len(earlier), said) == (1, "") or _overflows(line, widths)
    is_season = _lists_entrants(earlier[0].text)
    if is_season and is_footer(line.text):
        return False
    if is_season and line.above.endswith((",", ":")):
        return True
    if (is_season or _lists_players(earlier[0].text)) and not line.above.endswith(_SENTENCE_ENDS):
        # A name has a capital, and a game must not start without its last player.
        return _overflows(line, widths) and not _opens_an_order(line.text)
    if starts_afresh or "# " in line.above:
        return False
    # The parser itself knows which lines complete an exact order.
    return _overflows(line, _WRAP_WIDTHS) and not _is_all_order_words(line.above)


def _lists_players(text: str) -> bool:
    return shape_of(text) >= Shape.LIKE_A_SIGNATURE and [each.verb for each in openings_in(text)][-1:] == ["new"]


def _lists_entrants(text: str) -> bool:
    return any(map(sets_a_season, openings_in(text)[-1:])) and shape_of(text) >= Shape.LIKE_PROSE


def _opens_an_order(text: str) -> bool:
    first = next(statements(text), None)
    return first is not None and (first.words[0].meaning in VERBS or first.phrased is not None)


def _is_all_order_words(text: str) -> bool:
    words = [word for statement in statements(text) for word in statement.words]
    return bool(words) and all(is_order_word(word) or not word.typed.isalpha() for word in words)


def _overflows(line: Line, widths: range) -> bool:
    """Whether the first word of a line would not have fitted on the one above, at one of these widths."""
    first_word = line.text.partition(" ")[0]
    return len(line.above) <= widths[-1] and len(line.above) + 1 + len(first_word) > widths[0]
