"""A letter laid out as plain text and as HTML.

Both begin with a line that holds our address: where a mail program quotes us without `>`, the quotation starts there.
"""

import textwrap
from functools import cache
from typing import assert_never

from jinja2 import Template

from livingforest_engine.text.names import plain
from livingforest_service.letters.parts import (
    Alert,
    Button,
    Command,
    Facts,
    Forest,
    Item,
    Letter,
    Lines,
    Link,
    Reply,
    Scores,
)
from livingforest_service.templating import templates_of

WIDTH = 72


def as_text(letter: Letter, address: str) -> str:
    blocks = [f"{plain(letter.gist)} - {address}", _wrapped(letter.opening)]
    for title, items in letter.parts:
        heading = [plain(title), "-" * min(len(title), WIDTH)] if title else []
        blocks.append("\n".join([*heading, *(line for item in items for line in _text_lines(item))]))
    return "\n\n".join(blocks) + "\n"


def as_html(letter: Letter, address: str) -> str:
    return _template().render(letter=letter, address=address)


def _text_lines(item: Item) -> list[str]:
    # What is meant to be copied is never wrapped.
    match item:
        case Reply(typed, detail) | Command(typed, detail):
            return [f"  {plain(typed)}", *([_wrapped(f"({detail})", " " * 6, " " * 7)] if detail else [])]
        case Link(label, url) | Button(label, url):
            return [f"{plain(label)}:", plain(url)]
        case Lines(lines):
            return [_wrapped(line, "- ", "  ") for line in lines]
        case Facts(facts):
            return [_wrapped(str(fact), rest="  ") for fact in facts]
        case Scores(_, lines):
            return [_wrapped(line, rest="  ") for line in lines]
        case Forest(_, in_words):
            return [_wrapped(in_words, rest="  ")]
        case Alert(text):
            return [_wrapped(text, "!! ", "   ")]
        case str():
            return [_wrapped(item)]
        case _:
            assert_never(item)


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        plain(text), WIDTH, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )


@cache
def _template() -> Template:
    environment = templates_of(
        "livingforest_service.channels.mail",
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    environment.filters["kind"] = lambda item: type(item).__name__
    return environment.get_template("letter.html")
