"""The service's routes as typed calls. Every failure is a ForestError."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, Self, Unpack, cast
from urllib.parse import quote

from livingforest_client import waiting
from livingforest_client.connection import Connection, new_key
from livingforest_client.errors import ForestError
from livingforest_client.invites import invite_in
from livingforest_client.shapes import Account, AccountChange, Hint, Json, Outcome, Token
from livingforest_client.translation import _
from livingforest_client.watching import seated
from livingforest_engine.events import Event
from livingforest_engine.review import Review
from livingforest_engine.view import GameSummary, View

if TYPE_CHECKING:
    from livingforest_engine.club import OpenTable, Profile, Rated, SeasonSummary, SeasonView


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
        return self._pages("/v1/games", "games")

    def create_game(
        self,
        players: Sequence[str],
        options: Mapping[str, str | bool] | None = None,
        *,
        open_seats: int = 0,
        listed: bool = False,
        title: str | None = None,
        entropy: str | None = None,
    ) -> View:
        """Seat yourself with these others. If it is `listed`, any member can take an open seat.

        The `entropy`, random by default, is mixed into the shuffles.
        """
        body = {"players": _listed(players), "options": dict(options or {}), "entropy": entropy or new_key()}
        more = _given(open_seats=open_seats or None, listed=listed or None, title=title)
        return cast(View, self._http.post("/v1/games", body | more))

    def join(self, game: str, *, entropy: str | None = None) -> View:
        """Accept an invitation or sit at a listed table, by the game's id; or take an open seat by its `invite_url`."""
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
        return waiting.poll(self._http, lambda wait: seated(self.view(game, wait)), waiting.is_settled, timeout)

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

    def hint(self, game: str) -> Hint:
        """The rest of your turn as a bot would play it, and why. It plays nothing. With none to give: `no_hint`."""
        outcome = self.play(game, "hint")
        if "hint" not in outcome:
            raise ForestError("no_hint", " ".join(outcome["notes"]))
        return outcome["hint"]

    def events(self, game: str, after: int = 0) -> list[Event]:
        return cast(list[Event], self._http.get(_path(game, "/events"), after=after)["events"])

    def record(self, game: str) -> Json:
        return cast(Json, self._http.get(_path(game, "/record")))

    def review(
        self, game: str, timeout: float | None = None, *, on_progress: Callable[[int, int], object] | None = None
    ) -> Review:
        """A bot's opinion of a finished game, once the server has made it. Outlasts restarts of the server.

        Until then `on_progress` is told the decisions judged and their total, which is 0 before the work begins.
        """
        return waiting.for_review(self._http, review_path(game), timeout, on_progress)

    def lobby(self) -> Iterator["OpenTable"]:
        """The tables at which `join` takes a seat, the newest first."""
        with self._needing_a_club():
            yield from self._pages("/v1/lobby", "games")

    def ratings(self, *, scripts: bool = False) -> Iterator["Rated"]:
        """The people who have finished a rated game, or else the scripts, the best first."""
        with self._needing_a_club():
            yield from self._pages("/v1/ratings", "players", scripts="true" if scripts else None)

    def player(self, name: str | None = None) -> "Profile":
        """A member's record, or with no name your own."""
        with nullcontext() if name else self._needing_a_club():
            return cast("Profile", self._http.get("/v1/players", name=name))

    def seasons(self) -> Iterator["SeasonSummary"]:
        """Those that you organise or play in: first invitations, last those that have ended."""
        with self._needing_a_club():
            yield from self._pages("/v1/seasons", "seasons")

    def create_season(
        self,
        players: Sequence[str],
        options: Mapping[str, str | bool] | None = None,
        *,
        title: str | None = None,
        table_size: int | None = None,
        games_each: int | None = None,
    ) -> "SeasonView":
        """Invite these players. You play only if you are among them."""
        body = {"players": _listed(players), "options": dict(options or {})}
        more = _given(title=title, table_size=table_size, games_each=games_each)
        with self._needing_a_club():
            return cast("SeasonView", self._http.post("/v1/seasons", body | more))

    def season(self, season: str) -> "SeasonView":
        return cast("SeasonView", self._http.get(_season_path(season)))

    def standings_csv(self, season: str) -> str:
        return self._http.get_csv(_season_path(season, "/standings.csv"))

    def join_season(self, season: str) -> "SeasonView":
        return self._change_season(season, "/join")

    def decline_season(self, season: str) -> "SeasonView":
        """Turn the invitation down. Refused once you have joined, so it never resigns a game."""
        # Even before it begins, since it could do so between these two requests.
        if (seen := self.season(season))["answer"] == "joined" and seen["ended_at"] is None:
            detail = _(
                "You have joined this season, so nothing was done. To leave it, and resign any games in it: {leave}",
                leave=f"forest season leave {seen['id']}",
            )
            raise ForestError("stale", detail)
        return self.leave_season(season)

    def leave_season(self, season: str) -> "SeasonView":
        """Once it has begun, this resigns your games in it, for good."""
        return self._change_season(season, "/decline")

    def start_season(self, season: str) -> "SeasonView":
        """Begin a season that you organise, with those who have joined."""
        return self._change_season(season, "/start")

    def cancel_season(self, season: str) -> "SeasonView":
        """Call off a season that you organise. Games under way go on, and no more are set up."""
        return self._change_season(season, "/cancel")

    def _change_season(self, season: str, route: str) -> "SeasonView":
        return cast("SeasonView", self._http.post(_season_path(season, route), {}))

    def _pages(self, path: str, key: str, **query: str | None) -> Iterator[Any]:
        """A page can be empty and still have a next."""
        cursor = None
        while True:
            page = self._http.get(path, 0, cursor=cursor, **query)
            yield from page[key]
            if not (cursor := page["next"]):
                return

    @contextmanager
    def _needing_a_club(self) -> Iterator[None]:
        """For a route that names nothing, so that only the route itself can be missing."""
        try:
            yield
        except ForestError as error:
            if error.code != "not_found":
                raise
            detail = _("{url} has no open tables, ratings or seasons. Ask its host to upgrade it.", url=self.url)
            raise ForestError("not_found", detail) from None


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


def review_path(game: str) -> str:
    return _path(game, "/review")


def _season_path(season: str, route: str = "") -> str:
    return f"/v1/seasons/{quote(season, safe='', errors='replace')}{route}"


def _listed(players: Sequence[str]) -> list[str]:
    if isinstance(players, str):
        raise TypeError(f"players is a list, such as [{players!r}].")
    return list(players)


def _given(**values: object) -> Json:
    return {name: value for name, value in values.items() if value is not None}
