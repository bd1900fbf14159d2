"""Which lines of a reply its sender typed. Quotations are known by their shape."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from livingforest_engine.orders.statements import statements
from livingforest_engine.orders.verbs import VERBS
from livingforest_service.inbox.reading import limits
from livingforest_service.inbox.reading.doubt import opens_with_a_move
from livingforest_service.inbox.reading.headings import ADDRESS, COLONS, ends_heading, is_heading
from livingforest_service.inbox.reading.shapes import LONGEST_SHAPED, Shape, is_label, openings_in, shape_of
from livingforest_service.model.incoming_mail import token_in

QUOTE_MARKS = (">", "|")
_SIGNATURE_MARKS = ("--", "—", "__")
_RULE = re.compile(r"^[-_=*~—─━]{3}|[-_]{5}|^(?:[-_*] ){3}")
_FIELD = re.compile(r"\*?[^\W\d_][\w.*-]{0,20}(?: [\w.*-]{1,20}){0,2} ?[:\uff1a](?!//) ?\S")
_POSTSCRIPT = re.compile(r"p\.? ?[sd]\b", re.IGNORECASE)
_ADDRESS_OR_YEAR = re.compile(rf"{ADDRESS.pattern}|\d{{4}}")
_LONGEST_HEADING = 12  # lines, with its rule and fields
_LONGEST_OPENING = 40  # characters
_MOST_SETTINGS = 5  # lines in a row
_MOST_WRAPS = 4  # of one "... wrote:"


class Line(NamedTuple):
    text: str
    above: str  # the line directly above, quoted or not; empty if that is blank


def typed_lines(body: list[str], own_name: str, own_address: str) -> list[Line]:
    lines = [Line(text, above) for above, text in zip(["", *body], body, strict=False) if text]
    typed: list[Line] = []
    size = semicolons = 0
    for line in _Reply(lines, own_name, own_address).unquoted():
        typed.append(line)
        size, semicolons = size + len(line.text), semicolons + line.text.count(";")
        limits.check(len(typed), limits.MOST_TYPED_LINES, "lines of your own")
        limits.check(size, limits.MOST_TYPED_CHARACTERS, "characters of your own")
        limits.check(semicolons, limits.MOST_TYPED_SEMICOLONS, "semicolons of your own")
    return typed


class _Reply:
    def __init__(self, lines: list[Line], own_name: str, own_address: str) -> None:
        self._lines = lines
        self._own_name = own_name
        self._own_address = own_address

    def unquoted(self) -> Iterator[Line]:
        place = heading_size = 0
        while place < len(self._lines) and self._text(place) not in _SIGNATURE_MARKS:
            if self._is_quoted(place):
                if self._is_lone_attribution(place):
                    return
                place += 1
            elif self._opens_quotation(place):
                start, place = place, self._after_heading(place)
                if not self._is_quoted(place):
                    return  # nothing marks where this quotation ends
                heading_size += sum(min(len(line.text), LONGEST_SHAPED) for line in self._lines[start:place])
                limits.check(heading_size, limits.MOST_HEADING_CHARACTERS, "characters of headings above quotations")
            else:
                # A quoted line can spill over without its mark, but then the quotation goes on below.
                ends_quotation = self._is_quoted(place - 1) and not self._is_quoted(place + 1)
                yield Line(self._text(place), "") if ends_quotation else self._lines[place]
                place += 1

    def _text(self, place: int) -> str:
        return self._lines[place].text if 0 <= place < len(self._lines) else ""

    def _is_quoted(self, place: int) -> bool:
        return self._text(place).startswith(QUOTE_MARKS)

    def _touches_above(self, place: int) -> bool:
        return place < len(self._lines) and bool(self._lines[place].above)

    def _is_field(self, place: int) -> bool:
        text = self._text(place)
        if not _FIELD.match(text) or _POSTSCRIPT.match(text) or _starts_with_verb(text) or self._is_setting(place):
            return False
        return not opens_with_a_move(text.partition(":")[2][:80])  # as under the label "Bonus:"

    def _is_setting(self, place: int) -> bool:
        """Whether it is an order such as `name: Ana`. A signature's fields are lower down, or have others with them."""
        if not _is_labelled_order(text := self._text(place)):
            return False
        if text[0].islower() and place == 0:
            return True
        is_at_top = place < _MOST_SETTINGS and all(_is_labelled_order(self._text(each)) for each in range(place))
        fields = map(self._text, takewhile(self._goes_on_with_fields, range(place + 1, place + _MOST_SETTINGS)))
        are_orders = all(_is_labelled_order(each) or _starts_with_verb(each) for each in fields)
        return (is_at_top or text[0].islower()) and are_orders

    def _goes_on_with_fields(self, place: int) -> bool:
        """Some programs put a blank line between any two, but a block of fields after one is another matter."""
        return bool(_FIELD.match(self._text(place))) and (
            self._touches_above(place) or not self._touches_above(place + 1)
        )

    def _is_lone_attribution(self, place: int) -> bool:
        """Whether only the "... wrote:" is marked as quoted, and the mail that it announces is not."""
        if self._is_quoted(place - 1) or not is_heading(self._text(place), self._own_name):
            return False
        place += 1
        while self._text(place) in QUOTE_MARKS:
            place += 1
        return not self._is_quoted(place)

    def _opens_quotation(self, place: int) -> bool:
        text = self._text(place)
        if self._is_field(place) and self._is_field(place + 1):
            is_spaced_out = self._is_field(place + 2) and not self._touches_above(place + 2)
            return self._touches_above(place + 1) or is_spaced_out or self._is_marker(text)
        return self._is_marker(text) or bool(self._wrapped_heading(place))

    def _wrapped_heading(self, start: int) -> int:
        """How many lines it takes, if one begins here. Lines that it is whole without are no part of it."""
        texts = [self._text(start)]
        for place in range(start + 1, start + _MOST_WRAPS):
            is_in_address = texts[-1].count("<") > texts[-1].count(">")
            if not self._touches_above(place) or (self._is_quoted(place) and not is_in_address):
                break
            texts.append(self._text(place))
            if is_heading(" ".join(texts), self._own_name):
                is_needed = not is_heading(" ".join(texts[1:]), self._own_name) or _ADDRESS_OR_YEAR.search(texts[0])
                return len(texts) if is_needed and not any(map(_starts_with_verb, texts)) else 0
        return 0

    def _is_marker(self, text: str) -> bool:
        is_ours = (self._own_address and self._own_address in text.lower()) or token_in(text)
        is_heading_alone = is_heading(text, self._own_name) and not _starts_with_verb(text)
        return bool(_RULE.search(text) or is_ours or is_heading_alone) and not _has_say(text)

    def _after_heading(self, start: int) -> int:
        """Past the rule, the fields and the "... wrote:" that may all stand above one quotation."""
        for place in range(start + (self._wrapped_heading(start) or 1), start + _LONGEST_HEADING):
            text, before = self._text(place), self._text(place - 1)
            if before.count("<") > before.count(">") and text.endswith(COLONS):
                continue  # wrapped inside the address, so that it may even start with ">"
            ends_attribution = (
                self._touches_above(place)
                and ends_heading(text)
                and not (before.endswith(COLONS) or _RULE.search(before) or self._is_field(place - 1))
            )
            in_block = self._is_field(place) and (self._touches_above(place) or self._is_field(place + 1))
            if self._is_quoted(place) or not (ends_attribution or in_block or self._is_marker(text)):
                return place
        return len(self._lines)


def _starts_with_verb(text: str) -> bool:
    first = next(statements(text[:_LONGEST_OPENING].partition(":")[0]), None)
    if first and first.phrased:  # `quiet 22:00-08:00` has a colon too
        return shape_of(text) is Shape.ORDER and not any(map(is_label, openings_in(text[:_LONGEST_OPENING])))
    return first is not None and first.words[0].meaning in VERBS


def _is_labelled_order(text: str) -> bool:
    """Not "Title: ...", which among fields is a job's."""
    openings = openings_in(text[:_LONGEST_OPENING])
    return (
        any(is_label(each) and each.verb != "title" for each in openings) and shape_of(text) >= Shape.LIKE_A_SIGNATURE
    )


def _has_say(text: str) -> bool:
    return ":" in text and _starts_with_verb(text) and any(each.said for each in statements(text[:400]))
