"""What the host's commands share: the service, and how they print. Results go to stdout, and talk to stderr."""

import json
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from livingforest_service.usecases.service import Service

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def opened(context: typer.Context) -> AbstractContextManager["Service"]:
    """By the function that cli.py has left in the context."""
    service: AbstractContextManager[Service] = context.obj()
    return service


def show_json(result: object) -> None:
    print(json.dumps(result))  # in ASCII, which leaves a terminal nothing to act on


def show(lines: Iterable[str]) -> None:
    for line in lines:
        print(_harmless(line))


def say(sentence: str) -> None:
    print(_harmless(sentence), file=sys.stderr)


def report(result: object, sentence: str, *, as_json: bool) -> None:
    """Of a change."""
    if as_json:
        show_json(result)
    else:
        say(sentence)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each))


def _harmless(line: str) -> str:
    """Players wrote part of it, and the terminal may lack their alphabet."""
    from livingforest_engine.text.names import plain

    encoding = sys.stdout.encoding or "utf-8"
    return plain(line).encode(encoding, "backslashreplace").decode(encoding)
