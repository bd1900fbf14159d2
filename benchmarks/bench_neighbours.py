"""What a bystander waits for, beside each neighbour who could hold a queue, against the same bystander alone."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from io import StringIO
from itertools import count
from statistics import median, quantiles

from benchmarks.caller import Caller
from livingforest_service.model.tables.table import Table
from livingforest_service.ops.own_redis import local_redis
from livingforest_service.settings import Settings
from livingforest_service.store.connection import connect
from livingforest_service.store.receipts import Receipt
from livingforest_service.usecases import accounts
from livingforest_service.usecases.service import Service
from tests.support import wait_until
from tests.support.server import Server
from tests.support.slow_servers import SilentWebhook, SlowRelay

SAMPLES = 20
TARGETS = {"code": (2, 0.5), "turn mail": (2, 0.5), "reveal": (2, 0.5), "round with a bot": (3, 1.0)}  # times, plus s
IsAtWork = Callable[[], object]


class Street(ExitStack):
    """`forest-server up` as a host runs it, with a relay."""

    def __init__(self) -> None:
        super().__init__()
        self.enter_context(redirect_stdout(StringIO()))  # a server prints its console at its end
        self.relay = self.enter_context(SlowRelay())
        mail = {"FOREST_SMTP_URL": self.relay.url, "FOREST_MAIL_FROM": "forest@example.net", "FOREST_MAIL_DELAY": 0}
        server = self.enter_context(Server(mail, FOREST_WEBHOOK_PRIVATE="on"))
        self.callback(setattr, self.relay, "is_slow", False)
        self.port = int(server.env["PORT"])
        self.service = Service(Settings.from_env(server.env), connect(local_redis.find(server.data)))
        self._numbers = count()

    def name(self) -> str:
        return f"player{next(self._numbers)}"

    def player(self, name: str, domain: str = "example.org") -> Caller:
        return Caller(self.port, accounts.add_user(self.service, name, f"{name}@{domain}"))

    def pair(self) -> tuple[str, dict[str, Caller]]:
        players = {name: self.player(name) for name in (self.name(), self.name())}
        (_, host), (name, guest) = players.items()
        guest.post((game := host.new_game(name)) + "/join")
        return game, players

    def queued(self) -> int:
        return sum(backlog.queued for backlog in self.service.store.stats.backlogs().values())

    def seconds_to_mail(self, address: str, cause: Callable[[], object]) -> float:
        began = time.perf_counter()
        cause()
        wait_until(lambda: self.relay.arrivals.get(address, 0) > began, timeout=120)
        return self.relay.arrivals[address] - began


def bystander(street: Street) -> Callable[[], dict[str, float]]:
    """Sets the tables for one sample of each wait, and gives what takes it."""
    (game, players), alone, address = street.pair(), street.player(street.name()), f"{street.name()}@example.org"
    with_bot, (first, last) = alone.new_game("bot"), players.values()
    first.play(game, "draw; stop")

    def sample() -> dict[str, float]:
        seconds = {"code": street.seconds_to_mail(address, lambda: alone.post("/v1/login", email=address))}
        began = time.perf_counter()
        view = last.play(game, "draw; stop")["view"]
        acting = view["seats"][view["first"]]["name"]
        players[acting].await_turn(game)
        seconds["reveal"] = time.perf_counter() - began
        (following,) = players.keys() - {acting}
        seconds["turn mail"] = street.seconds_to_mail(
            f"{following}@example.org", lambda: players[acting].play(game, "pass")
        )
        began = time.perf_counter()
        for orders in ("draw; stop", "pass"):
            alone.play(with_bot, orders)
            alone.await_turn(with_bot)
        return seconds | {"round with a bot": time.perf_counter() - began}

    return sample


@contextmanager
def nobody(street: Street) -> Iterator[IsAtWork]:
    yield lambda: True


@contextmanager
def silent_webhook(street: Street) -> Iterator[IsAtWork]:
    player = street.player("neighbour")
    with SilentWebhook() as hook:
        notices = {"webhook": {"url": hook.url, "format": "json"}}
        accounts.update(street.service, accounts.named(street.service, "neighbour"), {"notices": notices})
        for _ in range(10):
            player.new_game("bot")
        yield street.service.store.stats.failing


def slow_recipient(domain: str) -> Callable[[Street], object]:
    @contextmanager
    def neighbour(street: Street) -> Iterator[IsAtWork]:
        player = street.player("neighbour", domain)
        for _ in range(10):
            player.new_game("bot")
        wait_until(lambda: street.relay.kept_waiting)
        yield lambda: not street.relay.to(f"neighbour@{domain}")

    return neighbour


@contextmanager
def games_of_bots(street: Street) -> Iterator[IsAtWork]:
    player = street.player("neighbour")
    player.post("/v1/me/orders", orders="away 7d autopilot")
    for _ in range(200):
        player.new_game("bot", "bot", "bot")
    yield lambda: street.queued() > 100


@contextmanager
def deadlines(street: Street) -> Iterator[IsAtWork]:
    games = [street.pair()[0].rpartition("/")[2] for _ in range(250)]
    wait_until(lambda: not street.queued(), timeout=120)
    moment = time.time() + 5

    def bring_forward(table: Table) -> None:
        for member in table.members:
            member.deadline, member.reminded = moment, True

    for game in games:
        street.service.store.tables.commit(game, Receipt.for_request("benchmark", None), bring_forward)
    wait_until(lambda: street.queued() > 400, timeout=30)
    yield street.queued


@contextmanager
def reviews(street: Street) -> Iterator[IsAtWork]:
    player = street.player("neighbour")
    player.post("/v1/me/orders", orders="away 7d autopilot")
    games = [player.new_game("bot:greedy", "bot:greedy", "bot:greedy") for _ in range(10)]
    for game in games:
        wait_until(lambda game=game: street.service.store.tables.load(game.rpartition("/")[2]).ended, timeout=300)
    for game in games:
        player.get(f"{game}/review")
    yield street.service.store.stats.reviews_owed


NEIGHBOURS = {
    "webhook": silent_webhook,
    "stall": slow_recipient("stalls.example.org"),
    "drip": slow_recipient("drips.example.org"),
    "bots": games_of_bots,
    "deadlines": deadlines,
    "reviews": reviews,
}


def waits_beside(neighbour: Callable[[Street], object], samples: int = SAMPLES) -> dict[str, list[float]]:
    with Street() as street:
        warming_up, *sampling = [bystander(street) for _ in range(samples + 1)]
        warming_up()
        wait_until(lambda: not street.queued(), timeout=60)
        with neighbour(street) as is_at_work:
            taken = [sample() for sample in sampling]
            wait_until(is_at_work, timeout=6)  # or the neighbour was done before the bystander
    return {what: [each[what] for each in taken] for what in TARGETS}


def slowest_twentieth(seconds: list[float]) -> float:
    return quantiles(seconds, n=20, method="inclusive")[-1]


def main() -> int:
    alone, status = waits_beside(nobody), 0
    for name in sys.argv[1:] or NEIGHBOURS:
        for what, seconds in waits_beside(NEIGHBOURS[name]).items():
            (times, plus), found, baseline = TARGETS[what], slowest_twentieth(seconds), slowest_twentieth(alone[what])
            is_met = found <= times * baseline + plus
            status |= not is_met
            print(
                f"{what} beside {name}: {found:.2f} s (median {median(seconds):.2f}), alone {baseline:.2f} s. "
                f"Target {times * baseline + plus:.2f}: {'met' if is_met else 'MISSED'}",
                flush=True,
            )
    return status


if __name__ == "__main__":
    sys.exit(main())
