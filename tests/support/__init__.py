"""What the tests share: real servers to test against, and a way to wait for them."""

import time

from livingforest_service.ops.launch.port import free_port

__all__ = ["free_port", "wait_until"]


def wait_until(predicate, timeout=15):
    """Poll until the predicate gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (result := predicate()):
        if time.monotonic() > deadline:
            raise AssertionError(f"{getattr(predicate, '__qualname__', predicate)} was still false after {timeout} s")
        time.sleep(0.03)
    return result
