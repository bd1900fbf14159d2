"""A player's requests over one kept-alive connection."""

import json
from typing import Any

from benchmarks.load import answer, connect, request
from livingforest_service import tokens


class Caller:
    def __init__(self, port: int, token: str = "") -> None:
        self._connection, self._token = connect(port), token
        self.requests = 0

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
        self.requests += 1
        self._connection.sendall(sent)
        return json.loads(answer(self._connection))
