"""The service's routes as typed calls. Every failure is a ForestError."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self, Unpack, cast
from urllib.parse import quote

from livingforest_client import waiting
from livingforest_client.connection import Connection, new_key
from livingforest_client.invites import invite_in
from livingforest_client.shapes import Account, AccountChange, Json, Outcome, Token
from livingforest_engine.events import Event
from livingforest_engine.view import GameSummary, View


class Api:
    def __init__(self, url: str, token: str | None = None, *, language: str | None = None) -> None:
        """`language` is that of refusals and notes, for a player who has chosen none."""
        self._http = Connection(url, token, language)
        self.url = self._http.url

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def request_code(self, email: str, *, invite: str | None = None) -> None:
        """Where sign-up is by invitation, a game's `invite_url` counts as one. Give it to `create_token` too."""
        self._http.send_once("POST", "/v1/login", _given(email=email, invite=invite))

    def create_token(self, email: str, code: str, name: str | None = None, *, invite: str | None = None) -> str:
        return str(self._trade_code(email, code, name, invite)["token"])

    def _trade_code(self, email: str, code: str, name: str | None, invite: str | None) -> Json:
        body = _given(email=email, code=code, name=name, invite=invite)
        return cast(Json, self._http.send_once("POST", "/v1/tokens", body))

    def tokens(self) -> list[Token]:
        return cast(list[Token], self._http.get("/v1/tokens")["tokens"])

    def revoke_token(self, token_id: str) -> None:
        self._http.send_once("DELETE", f"/v1/tokens/{quote(token_id, safe='', errors='replace')}")

    def me(self) -> Account:
        return cast(Account, self._http.get("/v1/me"))

    def update_me(self, **changes: Unpack[AccountChange]) -> Account:
        return cast(Account, self._http.patch("/v1/me", changes))

    def request_address_code(self, email: str) -> None:
        """Mail a code to a new address. The old one need not work."""
        self._http.send_once("POST", "/v1/me/address", {"email": email})

    def change_address(self, code: str) -> Account:
        return cast(Account, self._http.send_once("PUT", "/v1/me/address", {"code": code}))

    def games(self) -> Iterator[GameSummary]:
        """Your games: first those waiting for you, last those that have ended. Pages are fetched as needed."""
        cursor = None
        while True:
            page = self._http.get("/v1/games", cursor=cursor)
            yield from page["games"]
            if not (cursor := page["next"]):
                return

    def create_game(
        self,
        players: Sequence[str],
        options: Mapping[str, str] | None = None,
        *,
        open_seats: int = 0,
        title: str | None = None,
        entropy: str | None = None,
    ) -> View:
        """Seat yourself with these others. The `entropy`, random by default, is mixed into the shuffles."""
        if isinstance(players, str):
            raise TypeError(f"players is a list, such as [{players!r}].")
        body = {"players": list(players), "options": dict(options or {}), "entropy": entropy or new_key()}
        return cast(View, self._http.post("/v1/games", body | _given(open_seats=open_seats or None, title=title)))

    def join(self, game: str, *, entropy: str | None = None) -> View:
        """Accept an invitation by the game's id, or take an open seat by its `invite_url`."""
        invite = invite_in(game)
        body = _given(entropy=entropy or new_key(), invite=invite and invite.link)
        return cast(View, self._http.post(_path(invite.game if invite else game, "/join"), body))

    def decline(self, game: str) -> View:
        return cast(View, self._http.post(_path(game, "/decline"), {}))

    def cancel(self, game: str) -> View:
        return cast(View, self._http.post(_path(game, "/cancel"), {}))

    def view(self, game: str, wait: int = 0) -> View:
        """Your view. With `wait`, the server holds it back that many seconds, or until it is your move."""
        return cast(View, self._http.get(_path(game), wait))

    def wait(self, game: str, timeout: float | None = None) -> View:
        """Your view once it is your move, or the game is over or cancelled. Outlasts restarts of the server."""
        view = waiting.poll(self._http, lambda wait: self._http.get(_path(game), wait), waiting.is_settled, timeout)
        return cast(View, view)

    def wait_any(self, timeout: float | None = None) -> GameSummary | None:
        """A game that is waiting for you, once there is one; or None once none of yours is left open."""
        return waiting.for_any_game(self._http, timeout)

    def moves(self, game: str) -> list[str]:
        return cast(list[str], self._http.get(_path(game, "/moves"))["moves"])

    def play(
        self, game: str, orders: str, position: str | None = None, key: str | None = None, *, dry_run: bool = False
    ) -> Outcome:
        """Send a message of orders. It plays only if `position` is still yours, and once for each `key`."""
        body = _given(orders=orders, position=position, dry_run=dry_run or None)
        return cast(Outcome, self._http.post(_path(game, "/orders"), body, key))

    def events(self, game: str, after: int = 0) -> list[Event]:
        return cast(list[Event], self._http.get(_path(game, "/events"), after=after)["events"])

    def record(self, game: str) -> Json:
        return cast(Json, self._http.get(_path(game, "/record")))


class Client(Api):
    """The command's own client, with what programs are not promised. Programs get `public.Client`."""

    @property
    def http(self) -> Connection:
        return self._http

    def sign_in(self, email: str, code: str, name: str | None, invite: str | None) -> tuple[str, bool]:
        """The token, and whether the account's name was made up just now."""
        issued = self._trade_code(email, code, name, invite)
        return issued["token"], issued.get("is_name_made_up", False)

    def order_account(self, orders: str, key: str | None = None) -> Json:
        return cast(Json, self._http.post("/v1/me/orders", {"orders": orders}, key))

    def links(self, game: str) -> Json:
        return cast(Json, self._http.post(_path(game, "/links"), {}))


def _path(game: str, route: str = "") -> str:
    return f"/v1/games/{quote(game, safe='', errors='replace')}{route}"


def _given(**values: object) -> Json:
    return {name: value for name, value in values.items() if value is not None}
