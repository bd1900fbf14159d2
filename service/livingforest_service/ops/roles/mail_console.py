"""Showing mail on the console when there is no mail server, so that sign-in codes can be read."""

import email
import email.policy
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

POLL_SECONDS = 0.2
WIDTH = 80


class MailConsole:
    """Reads the Maildir and leaves it as it is. Mail that was there before is not shown again."""

    def __init__(self, maildir: Path) -> None:
        self._folder = maildir / "new"
        self._listed_at = 0.0
        self._seen: set[str] = set()
        self._arrivals()

    def start(self) -> None:
        # A thread, so that a console that nobody reads never holds up the work.
        threading.Thread(target=self._show_forever, name="mail console", daemon=True).start()

    def new_mail(self) -> str:
        shown = []
        for path in self._arrivals():
            with suppress(OSError):  # A mail program took it first.
                shown.append((path.stat().st_mtime_ns, _for_console(path.read_bytes())))
        return "".join(text for _, text in sorted(shown))

    def _arrivals(self) -> list[Path]:
        try:
            # The margin is for file systems with coarse times.
            if self._folder.stat().st_mtime < self._listed_at - 2:
                return []
            self._listed_at = time.time()
            names = set(os.listdir(self._folder))
        except OSError:
            return []
        fresh, self._seen = names - self._seen, names
        return [self._folder / name for name in fresh]

    def _show_forever(self) -> None:
        with suppress(OSError):  # The console has gone.
            while True:
                text = self.new_mail().encode(sys.stdout.encoding, errors="replace")
                while text:  # Not print(), whose lock a daemon thread must not hold at exit.
                    text = text[os.write(sys.stdout.fileno(), text) :]
                time.sleep(POLL_SECONDS)


def _for_console(raw: bytes) -> str:
    message = email.message_from_bytes(raw, policy=email.policy.default)
    part = message.get_body(("plain",))
    try:
        body = part.get_content() if part else ""
    except LookupError:
        body = "(unknown character set)"
    lines = [f"To: {message['To']}", f"Subject: {message['Subject']}", "", *body.rstrip().split("\n")]
    printable = ("".join(filter(str.isprintable, line.expandtabs())) for line in lines)
    return "\n".join(["--- Mail ".ljust(WIDTH, "-"), *printable, "-" * WIDTH, ""])
