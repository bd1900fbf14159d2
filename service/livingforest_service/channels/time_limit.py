"""A limit on a whole send. A socket's own timeout is for each read, so a server that drips bytes never meets it."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

AGAIN_SECONDS = 0.5


@contextmanager
def cut_off_after(seconds: float, connection: Callable[[], socket.socket | None]) -> Iterator[None]:
    """An OSError from the block becomes a TimeoutError, if that was its cause. The block may change connections."""
    over, is_late = threading.Event(), threading.Event()

    def watch() -> None:
        pause = seconds
        while not over.wait(pause):
            is_late.set()
            if current := connection():
                with suppress(OSError):
                    socket.socket.shutdown(current, socket.SHUT_RDWR)  # not TLS's, which its reader is using
            pause = AGAIN_SECONDS

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except OSError:
        if is_late.is_set():
            raise TimeoutError(f"It was not done in {seconds:g} s.") from None
        raise
    finally:
        over.set()
