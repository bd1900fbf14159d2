"""A few things that many wait for, in the order of their asking."""

import queue
import threading
from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")


class FirstCome(Generic[T]):
    """Used as a `queue.LifoQueue`. In that, a newcomer can overtake those who wait, until their time runs out."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.queue: list[T] = []
        self._waiting: deque[tuple[threading.Lock, list[T]]] = deque()
        self._lock = threading.Lock()

    def put_nowait(self, thing: T) -> None:
        with self._lock:
            if self._waiting:
                bell, hand = self._waiting.popleft()
                hand.append(thing)
                bell.release()
            elif len(self.queue) < self._size:
                self.queue.append(thing)
            else:
                raise queue.Full

    def get(self, block: bool, timeout: float) -> T:
        with self._lock:
            if self.queue:
                return self.queue.pop()
            bell, hand = place = threading.Lock(), list[T]()
            bell.acquire()
            self._waiting.append(place)
        is_served = False
        try:
            is_served = bell.acquire(block, timeout)
        finally:
            if not is_served:
                self._leave(place)
        if not is_served:
            raise queue.Empty
        return hand[0]

    def _leave(self, place: "tuple[threading.Lock, list[T]]") -> None:
        with self._lock:
            if not (hand := place[1]):
                self._waiting.remove(place)
        if hand:  # served at the last moment
            self.put_nowait(hand[0])
