"""Results go to stdout and talk to stderr. No control character leaves here but those of our own colours."""

import json
import os
import sys
from collections.abc import Iterable
from typing import TextIO

from livingforest_client.errors import ForestError
from livingforest_client.terminal.ink import Line, encodable, render, wants_colour
from livingforest_client.translation import _, plain


def show(lines: Iterable[Line]) -> None:
    colour = wants_colour(sys.stdout)
    text = "".join(f"{render(line, colour=colour)}\n" for line in lines)
    print(encodable(text, sys.stdout.encoding), end="", flush=True)


def show_json(value: object, stream: TextIO | None = None) -> None:
    print(json.dumps(value), file=stream, flush=True)


def say(line: str) -> None:
    print(encodable(plain(line), sys.stderr.encoding), file=sys.stderr, flush=True)


def suggest(command: str) -> None:
    say(_("Next: {command}", command=command))


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(question: str, default: str | None = None) -> str:
    """At the end of the input, the default if there is one."""
    print(encodable(plain(question), sys.stderr.encoding), end=" ", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        say("")
        if default is not None:
            return default
        raise ForestError("usage", _("No answer was given."))
    return line.strip()


def read_bytes(path: str, limit: int) -> bytes:
    """A file, or stdin for `-`. One byte more than the limit is read, to show that it is too long."""
    try:
        if path == "-":
            return sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        with open(path, "rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise ForestError("usage", _("Cannot read {path}: {why}.", path=path, why=error.strerror)) from None


def read_text(limit: int, path: str = "-") -> str:
    """A file or stdin, in whatever encoding it was saved."""
    from livingforest_engine.encoding import decode

    if len(data := read_bytes(path, limit)) > limit:
        raise ForestError("too_large", _("The input is over the limit of {size} KB.", size=limit // 1024))
    return decode(data)


def abandon_stdout() -> None:
    """Keep Python from complaining when it flushes stdout once more on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
