"""The benchmarks reach into the service, so a change to it can break them. Nothing here is timed."""

import pytest

from benchmarks import bench_storage
from benchmarks.load import answer, connect
from benchmarks.rig import Rig

pytestmark = pytest.mark.slow


def test_the_games_that_the_benchmarks_stock_are_played_and_weighed():
    with Rig() as rig:
        bench_storage.stock(rig, 32)
        game = rig.game("action")
        with connect(rig.web()) as connection:
            for request in [*game.orders(), game.views()[0]]:
                connection.sendall(request)
                shown = answer(connection)
        assert b'"phase":"resolving"' in shown
        running, finished = bench_storage.sizes(rig, 0, "greedy")
    assert 0 < finished < running
