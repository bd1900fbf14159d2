"""A Redis stocked with four-player games at mid-game, and real processes on it."""

import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import count, cycle
from random import Random
from typing import NamedTuple

from benchmarks.load import request
from livingforest_engine import rules
from livingforest_engine.bots import BOTS
from livingforest_engine.events import Event
from livingforest_engine.rules.state import Stage
from livingforest_service import tokens
from livingforest_service.model.club.results import worked_out
from livingforest_service.model.orders import at_table
from livingforest_service.model.orders.sorting import read_orders
from livingforest_service.model.tables import lobby
from livingforest_service.model.tables.member import Member
from livingforest_service.model.tables.options import Options
from livingforest_service.model.tables.table import Table
from livingforest_service.model.tables.views import view_for
from livingforest_service.model.user import User
from livingforest_service.ops.launch.child import Child
from livingforest_service.settings import Settings
from livingforest_service.store import codec
from livingforest_service.store.connection import connect
from livingforest_service.store.receipts import Receipt
from livingforest_service.usecases.accounts import add_user
from livingforest_service.usecases.service import Service
from tests.support import free_port, wait_until
from tests.support.redis_server import RedisServer
from tests.support.server import SCRIPTS, clean_env

MID_GAME = 6  # the round; games between greedy bots last about twice that
QUARTETS = 100  # enough accounts for none to meet its rate limit
DEALS = 8
PLAYERS = [User(tokens.hashed(str(n))[:12], "", f"player{n}") for n in range(4)]  # with ids as long as real ones
SERVER = str(SCRIPTS / "forest-server")
BARE = [sys.executable, "-m", "benchmarks.bare_service"]


class Moment(NamedTuple):
    """A table with its history, and the moves that finish its phase."""

    table: bytes
    log: list[Event]
    moves: list[tuple[int, str]]


class Game(NamedTuple):
    path: str
    tokens: list[str]  # by seat
    moves: list[tuple[int, str]]

    def orders(self) -> list[bytes]:
        """One request a move, each with a key as the client sends."""
        return [
            request(f"{self.path}/orders", self.tokens[seat], {"orders": move}, tokens.new_secret()[:32])
            for seat, move in self.moves
        ]

    def views(self) -> list[bytes]:
        return [request(self.path, token) for token in self.tokens]


def play_through(
    deal: int, bot: str, now: float, *, rated: bool = False
) -> Iterator[tuple[Table, tuple[int, str] | None]]:
    """A game between four people who play like a bot: the table before each move or resolution, and at the end."""
    guests = [Member(number, "", user.id) for number, user in enumerate(PLAYERS)][1:]
    table = lobby.open_table(PLAYERS[0], guests, lobby.Plan(Options(rated=rated)), "entropy", now)
    table.seed = tokens.hashed(f"benchmark {deal}")
    for user in PLAYERS:
        lobby.join(table, user, "entropy")
    rng = Random(deal)
    while table.game.stage is not Stage.OVER:
        table.settle(now)
        if table.game.resolving:
            yield table, None
            table.resolve()
            continue
        member = table.members[seat := rng.choice(table.game.waiting_for)]
        move = str(BOTS[bot](view_for(table, member), rules.legal_moves(table.game, seat), rng))
        yield table, (seat, move)
        at_table.receive(table, PLAYERS[member.number], read_orders(move), now, _no_guest)
    table.settle(now)
    yield table, None


def _no_guest(player: str) -> Member:
    raise AssertionError(f"A bot's move invited {player}.")


def moments_of(deal: int, now: float) -> dict[str, Moment]:
    found: dict[str, Moment] = {}
    for table, move in play_through(deal, "greedy", now):
        if table.phase == "over" or (move and table.game.round == MID_GAME):
            if table.phase == "over":  # or it would be owed a count
                table.results = worked_out(table, table.new_events)
            if table.phase not in found:
                found[table.phase] = Moment(codec.pack_table(table), table.new_events[:], [])
            found[table.phase].moves.extend([move] if move else [])
    return found


class Rig(ExitStack):
    """By default Redis keeps nothing on disk: waiting for one would slow both sides alike, and flatter a ratio."""

    def __init__(self, *for_redis: str, quartets: int = QUARTETS) -> None:
        super().__init__()
        url = self.enter_context(RedisServer(*for_redis)).url
        self.env = clean_env(REDIS_URL=url, FOREST_MAIL_DELAY=3600)
        self.redis = connect(url)
        self.service = Service(Settings.from_env(self.env), self.redis)
        self.moments = [moments_of(deal, self.service.now()) for deal in range(DEALS)]
        self.quartets = [[self._account(f"player{4 * n + seat}") for seat in range(4)] for n in range(quartets)]
        self._next = zip(count(), cycle(self.quartets))

    def _account(self, name: str) -> tuple[str, str]:
        token = add_user(self.service, name, f"{name}@example.org")
        return self.service.store.users.by_name(name).id, token

    def web(self, command: list[str] | None = None) -> int:
        port = free_port()
        self.start(command or [SERVER, "web"], PORT=str(port))
        wait_until(_listens(port))
        return port

    def start(self, command: list[str], **env: str) -> None:
        self.callback(Child(command[-1], command, env=self.env | env).stop)

    def table(self, phase: str) -> tuple[Table, Moment, list[str]]:
        number, quartet = next(self._next)
        moment = self.moments[number % DEALS][phase]
        table = codec.unpack_table(moment.table)
        table.id = tokens.new_id()
        for member, (user_id, _) in zip(table.members, quartet, strict=True):
            member.user = user_id
        return table, moment, [token for _, token in quartet]

    def game(self, phase: str) -> Game:
        table, moment, seat_tokens = self.table(phase)
        table.new_events = moment.log
        self.service.store.tables.create(table, Receipt.for_request("rig", None))
        return Game(f"/v1/games/{table.id}", seat_tokens, moment.moves)

    def rounds_of_orders(self, rounds: int = 32) -> list[list[bytes]]:
        """Every move of whole rounds: the draws at one table, and the actions at another."""
        return [self.game("draw").orders() + self.game("action").orders() for _ in range(rounds)]

    def views(self, games: int = 400) -> list[list[bytes]]:
        return [self.game(phase).views() for phase in ("draw", "action") for _ in range(games // 2)]


def _listens(port: int) -> Callable[[], bool]:
    def probe() -> bool:
        with socket.socket() as connection:
            return connection.connect_ex(("127.0.0.1", port)) == 0

    return probe
