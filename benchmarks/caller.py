"""A player's requests over one kept-alive connection."""

import json
import time
from contextlib import suppress
from typing import Any

from benchmarks.load import Busy, answer, connect, request
from livingforest_service import tokens

TRIES = 5  # after a 503, with the same key, as the client does
LONGEST_REST = 60  # seconds, well within the server's keep-alive


class Caller:
    def __init__(self, port: int, token: str = "") -> None:
        self._port, self._token = port, token
        self._connection, self._used = connect(port), time.monotonic()
        self.requests = self.repeats = 0

    def get(self, path: str) -> Any:
        return self._ask(request(path, self._token))

    def post(self, path: str, **body: Any) -> Any:
        return self._ask(request(path, self._token, body, tokens.new_secret()[:32]))

    def new_game(self, *players: str) -> str:
        """Gives its path."""
        return "/v1/games/" + self.post("/v1/games", players=players)["id"]

    def play(self, game: str, orders: str) -> Any:
        return self.post(f"{game}/orders", orders=orders)

    def await_turn(self, game: str) -> Any:
        while not (view := self.get(f"{game}?wait=25"))["your_turn"] and view["phase"] != "over":
            pass
        return view

    def _ask(self, sent: bytes) -> Any:
        if time.monotonic() - self._used > LONGEST_REST:
            self._connection = connect(self._port)
        self.requests, self._used = self.requests + 1, time.monotonic()
        for _try in range(TRIES):
            self._connection.sendall(sent)
            with suppress(Busy):
                return json.loads(answer(self._connection))
            self.repeats += 1
        raise TimeoutError("The service stayed busy.")
