"""Waiting for a turn or a review, through the lobby and through outages."""

import math
import time
from collections.abc import Callable
from typing import TypeVar, cast

from livingforest_client.connection import ANSWER_SECONDS, Connection
from livingforest_client.errors import ForestError
from livingforest_client.shapes import Json
from livingforest_client.translation import _
from livingforest_engine.review import Review
from livingforest_engine.view import ENDED, GameSummary, View

T = TypeVar("T")
LONGEST_WAIT = 25
# A server that never answers is more likely a wrong address than a restart.
FIRST_CONTACT_SECONDS = 60
SHORTEST_PAUSE, LONGEST_PAUSE = 0.25, 3.0
LEAST_PATIENCE = 2
PROGRESS_SECONDS = 1


def _keep_quiet(_news: object) -> None:
    pass


def check_timeout(timeout: float | None) -> None:
    if timeout is not None and not 0 <= timeout < math.inf:
        raise ForestError("usage", _("--timeout takes a number of seconds, from 0 up."))


def is_settled(game: View | GameSummary) -> bool:
    return game["phase"] in ENDED or (game["your_turn"] and game["phase"] != "lobby")


def for_any_game(
    http: Connection, timeout: float | None, on_outage: Callable[[ForestError], None] = _keep_quiet
) -> GameSummary | None:
    """The list has the games that are waiting for you first and the ended ones last, so its head tells all."""
    head: list[GameSummary] = poll(
        http,
        lambda wait: http.get("/v1/games", wait)["games"][:1],
        lambda head: all(map(is_settled, head)),
        timeout,
        on_outage,
    )
    return next((game for game in head if game["phase"] not in ENDED), None)


def for_review(
    http: Connection,
    path: str,
    timeout: float | None,
    on_progress: Callable[[int, int], object] | None,
    on_outage: Callable[[ForestError], None] = _keep_quiet,
) -> Review:
    """The server tells its progress only as it answers, so for someone who watches that it is held briefly."""

    def is_made(answer: Json) -> bool:
        return "chances" in answer

    def ask(seconds: int) -> Json:
        answer: Json = http.get(path, min(seconds, PROGRESS_SECONDS) if on_progress else seconds)
        if on_progress and not is_made(answer):
            on_progress(answer["done"], answer["total"])
        return answer

    try:
        return cast(Review, poll(http, ask, is_made, timeout, on_outage))
    except ForestError as error:
        if error.code != "timed_out":
            raise
        detail = _(
            "The review is not ready after {seconds:g} s. The server keeps at it, so ask again.", seconds=timeout
        )
        raise ForestError("timed_out", detail) from None


def poll(
    http: Connection,
    ask: Callable[[int], T],
    is_ready: Callable[[T], bool],
    timeout: float | None,
    on_outage: Callable[[ForestError], None] = _keep_quiet,
    on_first_answer: Callable[[T], None] = _keep_quiet,
) -> T:
    """Ask until the answer is ready. `ask` gets the seconds for which the server may hold its answer back."""
    began = time.monotonic()
    deadline = math.inf if timeout is None else began + timeout
    contact_deadline = began + FIRST_CONTACT_SECONDS if timeout is None else deadline
    has_answered, is_out, pause = False, False, 0.0
    http.retries = False  # They would overrun a short timeout.
    try:
        while True:
            asked = time.monotonic()
            left = max(deadline - asked, 0)
            http.patience = min(ANSWER_SECONDS, max(left - LONGEST_WAIT, LEAST_PATIENCE))
            try:
                answer = ask(int(min(left, LONGEST_WAIT)) if has_answered else 0)
            except ForestError as error:
                is_passing = error.is_outage or error.code == "rate_limited"
                if not is_passing or (not has_answered and asked >= contact_deadline):
                    raise
                if not is_out:
                    on_outage(error)
                is_out, pause = True, min(max(2 * pause, SHORTEST_PAUSE), LONGEST_PAUSE)
            else:
                if is_ready(answer):
                    return answer
                if not has_answered:
                    on_first_answer(answer)
                has_answered, is_out, pause = True, False, SHORTEST_PAUSE if has_answered else 0
            now = time.monotonic()
            if has_answered and now >= deadline:
                raise ForestError("timed_out", _("It is still not your move after {seconds:g} s.", seconds=timeout))
            time.sleep(max(min(asked + pause, deadline) - now, 0))
    finally:
        http.retries, http.patience = True, ANSWER_SECONDS
