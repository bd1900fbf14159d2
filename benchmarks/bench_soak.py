"""Ten minutes of play at 200 tables among 10,000 open games, on two web processes and two of each worker."""

import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from queue import SimpleQueue
from random import Random
from statistics import median, quantiles

import psutil

from benchmarks.caller import Caller
from benchmarks.rig import SERVER, Rig
from livingforest_service.model.work.queues import QUEUES
from livingforest_service.store import keys
from livingforest_service.usecases.accounts import add_user
from tests.support import wait_until
from tests.support.mailbox import Mailbox

SECONDS, OPEN_GAMES, TABLES = 600, 10_000, 200
MOST_GROWTH = 0.10


@dataclass
class Tally:
    orders: list[float] = field(default_factory=list)  # the seconds of each
    waits: list[float] = field(default_factory=list)
    games: list[tuple[Caller, str, list[str]]] = field(default_factory=list)  # each seat's acknowledged moves
    ended: set[str] = field(default_factory=set)


def play(player: Caller, game: str, until: float, rng: Random, tally: Tally) -> None:
    """As fast as the service answers."""
    tally.games.append((player, game, acknowledged := []))
    view, asked = player.get(game), time.monotonic()
    while time.monotonic() < until and view["phase"] != "over":
        if not view["your_turn"]:
            view = player.get(f"{game}?wait={max(min(until - time.monotonic(), 25), 0.1):.1f}")
            continue
        tally.waits.append(time.monotonic() - asked)
        moves = player.get(f"{game}/moves")["moves"]
        if view["phase"] == "draw":
            move = "draw" if "draw" in moves and view["seats"][view["you"]["seat"]]["solitary"] < 2 else "stop"
        else:
            move = rng.choice([move for move in moves if move not in ("fragment", "skip", "pass")] or moves)
        began = time.monotonic()
        answer = player.play(game, move)
        view, asked = answer["view"], time.monotonic()
        tally.orders.append(asked - began)
        acknowledged += answer["played"]
    if view["phase"] == "over":
        tally.ended.add(game)
    else:
        tally.waits.append(time.monotonic() - asked)


def sit(player: Caller, guest: str | None, invitations: SimpleQueue[str | None], until: float, tally: Tally) -> None:
    """Game after game. The one with a `guest` sets them."""
    rng = Random(guest)
    try:
        while (
            game := (time.monotonic() < until and player.new_game(guest, "bot:greedy")) if guest else invitations.get()
        ):
            invitations.put(game) if guest else player.post(f"{game}/join")
            play(player, game, until, rng, tally)
    finally:
        invitations.put(None)


def count_lost(tally: Tally) -> int:
    """The seats whose moves in the record are not exactly those acknowledged."""
    lost = 0
    for player, game, acknowledged in tally.games:
        if (seat := player.get(game)["you"]["seat"]) is not None:
            lost += [move for by, move in player.get(f"{game}/record")["moves"] if by == seat] != acknowledged
    return lost


def memory() -> dict[int, int]:
    ours = (child for child in psutil.Process().children(recursive=True) if SERVER in child.cmdline())
    return {process.pid: process.memory_info().rss for process in ours}


def main(seconds: int = SECONDS, open_games: int = OPEN_GAMES, tables: int = TABLES) -> int:
    with Rig("--appendonly", "yes", "--appendfsync", "always") as rig, Mailbox() as relay:
        resting = [keys.TABLE(rig.game("draw").path.rpartition("/")[2]) for _ in range(open_games)]
        stored = rig.redis.mget(resting)
        rig.env |= {"FOREST_SMTP_URL": relay.url, "FOREST_MAIL_FROM": "forest@example.net", "FOREST_MAIL_DELAY": "60"}
        ports = [rig.web(), rig.web()]
        for command in [["clock"], *(["worker", queue] for queue in QUEUES * 2)]:
            rig.start([SERVER, *command])
        wait_until(lambda: rig.service.store.stats.processes().total() == 9, timeout=60)
        names = [f"person{number}" for number in range(2 * tables)]
        people = [
            Caller(ports[n % 2], add_user(rig.service, name, f"{name}@example.org")) for n, name in enumerate(names)
        ]
        tally, sizes, until = Tally(), defaultdict(list), time.monotonic() + seconds
        with ThreadPoolExecutor(2 * tables) as threads:
            sitting = []
            for host in range(0, 2 * tables, 2):
                invitations: SimpleQueue[str | None] = SimpleQueue()
                for player, guest in ((people[host], names[host + 1]), (people[host + 1], None)):
                    sitting.append(threads.submit(sit, player, guest, invitations, until, tally))
            time.sleep(seconds / 2)
            while time.monotonic() < until:
                for pid, size in memory().items():
                    sizes[pid].append(size)
                time.sleep(seconds / 120)
        for each in sitting:
            each.result()
        requests, totals = sum(player.requests for player in people), rig.service.store.stats.totals()
        lost = count_lost(tally) + sum(now != then for now, then in zip(rig.redis.mget(resting), stored, strict=True))
        died, mails = len(sizes) != 11 or memory().keys() != sizes.keys(), len(relay.messages)
    jobs = {
        outcome: sum(n for series, n in totals.items() if series[::3] == ("jobs", outcome))
        for outcome in ("done", "fault")
    }
    growth = max(max(each) / min(each) - 1 for each in sizes.values())
    is_met = not (lost or died or jobs["fault"]) and growth <= MOST_GROWTH
    held = sum(each[-1] for each in sizes.values()) / 1e6
    print(
        f"A second, for {seconds} s: {len(tally.orders) / seconds:.0f} orders, {requests / seconds:.0f} requests, "
        f"{jobs['done'] / seconds:.0f} jobs.",
        f"In all: {len(tally.orders):,} orders, {len(tally.ended):,} games ended, {mails:,} mails.",
        f"{sum(player.repeats for player in people):,} requests got a 503 and were repeated.",
        f"An order took {median(tally.orders):.2f} s, 95th percentile {quantiles(tally.orders, n=20)[-1]:.2f} s.",
        f"The longest wait for a turn was {max(tally.waits):.0f} s.",
        f"{lost} lost or changed, {jobs['fault']} jobs failed, {'a' if died else 'no'} process died.",
        f"In the second half the processes held {held:.0f} MB, and none varied by over {growth:.1%}.",
        f"Target {MOST_GROWTH:.0%}: {'met' if is_met else 'MISSED'}",
        sep="\n",
    )
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
