"""Orders, views and resolution against the bare service, and throughput with 1,000 requests waiting."""

import resource
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from math import ceil
from statistics import quantiles

from benchmarks.load import answer, connect, request, seconds_a_request
from benchmarks.pairs import Comparison, compare_measures, report
from benchmarks.rig import BARE, SERVER, Rig
from livingforest_service.usecases.waiting import LONGEST_WAIT_SECONDS

TRIALS = 100
WAITERS = 1000

serial = count()


def orders(rig: Rig, port: int, bare: int) -> Comparison:
    def baseline() -> float:
        scripts = [[request(f"/write/{next(serial)}", body={"orders": "draw"})] * 36 for _ in range(32)]
        return seconds_a_request(bare, scripts)

    return compare_measures(
        "an order", lambda: seconds_a_request(port, rig.rounds_of_orders()), baseline, target=1 / 0.65, pairs=21
    )


def views(rig: Rig, port: int, bare: int) -> Comparison:
    scripts = rig.views()
    rig.redis.mset({f"read{number}": "{}" for number in range(len(scripts))})
    reads = [[request(f"/read/read{number}")] * 4 for number in range(len(scripts))]
    measures = partial(seconds_a_request, port, scripts), partial(seconds_a_request, bare, reads)
    return compare_measures("a view", *measures, target=1 / 0.7, pairs=21)


def slowest_twentieth(port: int, trial: Callable[[], tuple[list[bytes], bytes, bytes]]) -> float:
    """Each trial gives its requests, of which the last is timed, and a read to repeat until its answer holds a word."""
    seconds = []
    with connect(port) as connection:

        def ask(sent: bytes) -> bytes:
            connection.sendall(sent)
            return answer(connection)

        for (*before, last), read, word in [trial() for _ in range(TRIALS)]:
            for sent in before:
                ask(sent)
            time.sleep(0.005)  # one at a time: the worker has finished with the one before
            began = time.perf_counter()
            ask(last)
            while word not in ask(read):
                if time.perf_counter() > began + 10:
                    raise TimeoutError("No worker did the job.")
            seconds.append(time.perf_counter() - began)
    return quantiles(seconds, n=20)[-1]


def resolution(rig: Rig, port: int, bare: int) -> Comparison:
    rig.redis.delete("rq:queue:resolve", "rq:queue:bare")
    rig.start([SERVER, "worker", "resolve"])
    rig.start([*BARE, "worker"])

    def last_stop() -> tuple[list[bytes], bytes, bytes]:
        while (game := rig.game("draw")).moves[-1][1] != "stop":
            pass
        return game.orders(), game.views()[0], b'"phase":"action"'

    def bare_job() -> tuple[list[bytes], bytes, bytes]:
        key = next(serial)
        return [request(f"/enqueue/job{key}", body={})], request(f"/read/job{key}"), b"done"

    measures = partial(slowest_twentieth, port, last_stop), partial(slowest_twentieth, bare, bare_job)
    return compare_measures("the last stop to the action phase, 95th percentile", *measures, target=1.5, pairs=9)


def with_waiters(rig: Rig, port: int) -> Comparison:
    reads = rig.views(100)
    # Each run sits its waits out, so they are only as long as this machine needs.
    sample = rig.rounds_of_orders(16) + reads
    load_seconds = seconds_a_request(port, sample) * sum(map(len, sample))
    wait_seconds = min(ceil(4 * load_seconds) + 2, LONGEST_WAIT_SECONDS)
    games = [rig.game("action") for _ in range(WAITERS // 2)]
    waits = [
        request(f"{game.path}?wait={wait_seconds}", game.tokens[(game.moves[0][0] + later) % 4])
        for game in games
        for later in (1, 2)
    ]

    def busy(waiting: list[bytes]) -> float:
        scripts = rig.rounds_of_orders(16) + reads
        with ExitStack() as held:
            began, connections = time.monotonic(), []
            for wait in waiting:
                connections.append(held.enter_context(connect(port)))
                connections[-1].sendall(wait)
            seconds_a_request(port, reads)  # by its end, the server has taken up the waits
            seconds = seconds_a_request(port, scripts)
            if time.monotonic() > began + wait_seconds:
                raise TimeoutError("The waits ended before the load did.")
            for connection in connections:
                answer(connection)
        return seconds

    name = f"a request with {WAITERS:,} waiting, against none"
    return compare_measures(name, partial(busy, waits), partial(busy, []), target=1 / 0.8, pairs=15)


def main() -> int:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * WAITERS), hard))
    with Rig() as rig:
        port, bare = rig.web(), rig.web([*BARE, "web"])
        benchmarks = {
            "orders": partial(orders, rig, port, bare),
            "views": partial(views, rig, port, bare),
            "waiting": partial(with_waiters, rig, port),
            "resolution": partial(resolution, rig, port, bare),  # last, since it starts workers
        }
        return max(report([benchmarks[name]()]) for name in sys.argv[1:] or benchmarks)


if __name__ == "__main__":
    sys.exit(main())
