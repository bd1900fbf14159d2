"""How far a long job has come, on stderr: a bar that leaves no trace on a terminal, and one line anywhere else."""

import sys

from livingforest_client.terminal import layout, streams
from livingforest_client.terminal.ink import encodable, has_cursor
from livingforest_client.terminal.translation import _

_CLEAR = "\r\033[K"
_CELLS = 12  # with which a label of 22 columns still fits the narrowest window


class Progress:
    def __init__(self, label: str, *, is_quiet: bool = False) -> None:
        """`is_quiet` is for a program that reads stderr, which then gets no line."""
        self.has_bar = has_cursor(sys.stderr)
        self._label, self._is_quiet = label, is_quiet
        self._has_shown = False

    def show(self, done: int, total: int) -> None:
        """A `total` of 0 means that the job has not begun."""
        if self.has_bar:
            self._draw(self._bar(done / total) if total else _("{job}: in the queue", job=self._label))
        elif not self._has_shown:
            self.remark(f"{self._label}...")
        self._has_shown = True

    def remark(self, sentence: str) -> None:
        if not self._is_quiet:
            self.close()
            streams.say(sentence)

    def close(self) -> None:
        if self.has_bar and self._has_shown:
            self._draw("")

    def _bar(self, share: float) -> str:
        return f"{self._label} {('■' * int(share * _CELLS)).ljust(_CELLS, '·')} {int(100 * share)}%"

    def _draw(self, line: str) -> None:
        line = layout.cut(line, layout.window() - 1)  # A line that wrapped could not be drawn over.
        print(_CLEAR + encodable(line, sys.stderr.encoding), end="", file=sys.stderr, flush=True)
