"""The benchmarks reach into the service, so a change to it can break them. Nothing here is timed."""

import json
import re
from functools import cache

import pytest

from benchmarks import bench_club, bench_storage
from benchmarks.load import answer, connect, request
from benchmarks.rig import Rig
from livingforest_engine.reviewing import MISTAKES_EACH, MOST_POINTS
from livingforest_service.store import keys
from tests.chaos import audit

pytestmark = pytest.mark.slow


def test_the_games_that_the_benchmarks_stock_are_played_and_weighed():
    with Rig() as rig:
        bench_storage.stock(rig, 32)
        game = rig.game("action")
        with connect(rig.web()) as connection:
            for sent in [*game.orders(), game.views()[0]]:
                connection.sendall(sent)
                shown = answer(connection)
        assert b'"phase":"resolving"' in shown
        assert not any(table.is_uncounted for table in rig.service.store.tables.every())
        running, finished = bench_storage.sizes(rig, 0, "greedy", rated=True)
        assert rig.redis.llen(keys.LEDGER()) == 1
    assert 0 < finished < running


def test_a_long_four_player_game_and_its_review_keep_to_their_sizes():
    with Rig(quartets=0) as rig:
        _running, finished = bench_storage.sizes(rig, 2, "random", rated=False)  # 14 rounds
        (table,) = rig.service.store.tables.every()
        stored = rig.redis.mget([keys.TABLE(table.id)]), rig.redis.lrange(keys.LOG(table.id), 0, -1)
        assert bench_storage.review_size(rig) <= bench_storage.MOST_REVIEW
        assert stored == (rig.redis.mget([keys.TABLE(table.id)]), rig.redis.lrange(keys.LOG(table.id), 0, -1))
        findings = rig.service.store.reviews.find(table.id).findings
    assert finished <= bench_storage.MOST_FINISHED
    assert (len(findings["points"]), len(findings["mistakes"])) == (MOST_POINTS, 4 * MISTAKES_EACH)


@pytest.fixture(scope="module")
def site():
    with Rig(quartets=0) as rig:
        yield bench_club.Site(rig, games=120, members=12)


def test_the_club_that_is_stocked_in_bulk_passes_the_audit_of_one_that_was_played(site):
    users = site.rig.service.store.users
    token_of = cache(lambda name: users.add_token(users.by_name(name)))
    with connect(site.port) as connection:

        def get(name, path):
            connection.sendall(request(path, token_of(name)))
            return json.loads(answer(connection))

        books = audit.read_books(site.rig.redis, get)
        assert len(get("member1", "/v1/lobby")["games"]) == 6
    assert books.findings() == []
    assert (len(books.games), len(books.finished), len(books.ledger)) == (120, 96, 72)


@pytest.mark.parametrize(("kind", "path"), [(kind, path) for kind, paths in bench_club.PATHS.items() for path in paths])
def test_what_the_benchmark_of_the_club_asks_for_shows_its_members(site, kind, path):
    with connect(site.port) as connection:
        connection.sendall(site.request(kind, path))
        assert re.search(rb"member\d", answer(connection))
