"""Whether 100,000 games and 10,000 members slow the lobby, the ratings or a member's page, and what a backup takes."""

import os
import subprocess
import sys
import time
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.club_stock import Stocking
from benchmarks.load import answer, connect, request, seconds_a_request
from benchmarks.pairs import compare_measures, report
from benchmarks.rig import SERVER, Rig
from livingforest_service.store import keys

GAMES, MEMBERS, FRACTION = 100_000, 10_000, 100
TARGET = 1.2
VIEWERS, REQUESTS_EACH = 12, 8
REGULAR = "member0"
PATHS = {
    "REST": ("/v1/lobby", "/v1/ratings", f"/v1/players/{REGULAR}"),
    "page": ("/lobby", "/ratings", f"/players/{REGULAR}"),
}


class Site:
    """A stocked club with its web process, and members who are signed in. The regular is one of them."""

    def __init__(self, rig: Rig, games: int, members: int) -> None:
        club, users = Stocking(rig, members), rig.service.store.users
        club.add_games(games)
        self.rig, self.regular, self.port = rig, club.users[0], rig.web()
        self._tokens = [users.add_token(user) for user in club.users[:VIEWERS]]
        self._cookies = [f"session-{self.port}={users.add_token(u, is_browser=True)}" for u in club.users[:VIEWERS]]

    def request(self, kind: str, path: str, viewer: int = 0) -> bytes:
        return request(path, self._tokens[viewer]) if kind == "REST" else request(path, cookie=self._cookies[viewer])

    def seconds(self, kind: str, path: str) -> float:
        scripts = [[self.request(kind, path, viewer)] * REQUESTS_EACH for viewer in range(VIEWERS)]
        return seconds_a_request(self.port, scripts)

    def answer_size(self, kind: str, path: str) -> int:
        with connect(self.port) as connection:
            connection.sendall(self.request(kind, path))
            return len(answer(connection))

    def __str__(self) -> str:
        redis, regular = self.rig.redis, self.regular.id
        opponents = {name[:-1] for name in redis.hkeys(keys.MEETINGS(regular))}
        return (
            f"{redis.info('memory')['used_memory'] / 1e6:.0f} MB, {redis.zcard(keys.LOBBY()):,} listed tables,"
            f" {redis.zcard(keys.RANKING('people')):,} ranked people and {redis.llen(keys.LEDGER()):,} rated games."
            f" {REGULAR} has {redis.zcard(keys.GAMES_OF(regular)):,} games and has met {len(opponents):,} members."
        )


def time_a_backup(rig: Rig) -> None:
    with TemporaryDirectory() as folder:
        file, began = os.path.join(folder, "backup"), time.perf_counter()
        subprocess.run([SERVER, "backup", file], env=rig.env | {"FOREST_DATA": folder}, check=True)
        print(f"A backup takes {time.perf_counter() - began:.0f} s, and is {os.path.getsize(file) / 1e6:.0f} MB.")


def main(*kinds: str) -> int:
    rows = [(kind, path) for kind in kinds or PATHS for path in PATHS[kind]]
    with Rig(quartets=0) as large, Rig(quartets=0) as small:
        many, few = Site(large, GAMES, MEMBERS), Site(small, GAMES // FRACTION, MEMBERS // FRACTION)
        print(f"{GAMES:,} games and {MEMBERS:,} members: {many}\nA hundredth of that: {few}", flush=True)
        comparisons = []
        for kind, path in rows:
            name = f"{path} ({many.answer_size(kind, path):,} bytes against {few.answer_size(kind, path):,})"
            measures = (partial(site.seconds, kind, path) for site in (many, few))
            comparisons.append(compare_measures(name, *measures, target=TARGET))
        status = report(comparisons)
        time_a_backup(large)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
