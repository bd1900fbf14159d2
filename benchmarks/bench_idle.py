"""What an idle `up` with open games writes to its disk, and that it still gives downtime back. Linux only."""

import sys
import time
from contextlib import redirect_stdout
from datetime import datetime
from io import StringIO

from benchmarks.caller import Caller
from tests.support import wait_until
from tests.support.processes import descendants
from tests.support.server import Server

SECONDS = 660  # RQ tidies up every ten minutes
TARGET_MB_A_DAY = 100
DOWNTIME = 31


def written(server: Server) -> int:
    return sum(process.io_counters().write_bytes for process in descendants(server.process))


def deadline(server: Server, token: str, game: str) -> float:
    view = Caller(int(server.env["PORT"]), token).get(game)
    return datetime.fromisoformat(view["seats"][view["you"]["seat"]]["deadline"]).timestamp()


def main(seconds: float = SECONDS) -> int:
    with redirect_stdout(StringIO()), Server(FOREST_MAIL_DELAY=0) as server:
        token = server.add_user("winter")
        game, *_ = [Caller(int(server.env["PORT"]), token).new_game("bot") for _ in range(3)]
        time.sleep(15)
        before = written(server)
        time.sleep(seconds)
        a_day = (written(server) - before) / seconds * 86400 / 1e6
        due, stopped = deadline(server, token, game), time.time()
        server.process.stop(timeout=20)
        time.sleep(DOWNTIME)
        server.start()
        down = time.time() - stopped
        given = wait_until(lambda: deadline(server, token, game) - due)
    # A disk in memory counts no writes.
    is_met = 0 < a_day < TARGET_MB_A_DAY and given >= DOWNTIME
    print(f"An idle `up` writes {a_day:.0f} MB a day. Target {TARGET_MB_A_DAY}.")
    print(f"It was down for {down:.0f} s, and a deadline moved by {given:.0f} s: {'met' if is_met else 'MISSED'}")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
