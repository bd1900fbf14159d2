"""A prompt with editing, history and completion, where Python has readline."""

import importlib
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from livingforest_client.terminal.ink import encodable, has_cursor
from livingforest_client.translation import plain

_WIPE = "\033[H\033[2J\033[3J"  # The screen, and then what has scrolled off it.
_SCROLL_AWAY = "\n" * 100


class Prompt:
    def __init__(self, complete: Callable[[str, str], list[str]]) -> None:
        """`complete` gets the line before the word at the cursor, and that word so far."""
        self._complete = complete
        self._matches: list[str] = []
        self._readline: Any = None
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if sys.stdin is not None and sys.stdin.isatty():
            with suppress(ImportError):
                self._readline = readline = importlib.import_module("readline")
                readline.set_completer(self._match)
                readline.set_completer_delims(" ;,")
                is_libedit = "libedit" in (readline.__doc__ or "")  # as on macOS, which has its own syntax
                readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")

    def ask(self, label: str) -> str:
        """A line. Raises EOFError at the end of the input."""
        if sys.stdin is None:
            raise EOFError
        line = input(encodable(plain(label), sys.stdout.encoding))
        if not sys.stdin.isatty():
            print()  # Nobody pressed Enter.
        return line.strip()

    def wipe(self) -> None:
        """Leave nothing of this player's for the next to see or recall."""
        if self._readline:
            self._readline.clear_history()
        if sys.stdout.isatty():
            print(_WIPE if has_cursor(sys.stdout) else _SCROLL_AWAY, end="", flush=True)

    def _match(self, begun: str, number: int) -> str | None:
        if number == 0:
            self._matches = self._complete(self._readline.get_line_buffer()[: self._readline.get_begidx()], begun)
            if len(self._matches) == 1:
                self._matches[0] += " "
        return self._matches[number] if number < len(self._matches) else None
