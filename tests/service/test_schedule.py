"""Whatever a season's numbers, each player has as many games and all pairs meet about as often."""

from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livingforest_service.model.club.schedule import MOST_GAMES_EACH, games_that_fit, nearest_shape, schedule

SHAPES = [(players, size) for size in (2, 3, 4) for players in range(max(size, 3), 41)]


def spread_of(players, size, each):
    games = schedule(players, size, each)
    assert {len(set(game)) for game in games} == {size}
    assert Counter(player for game in games for player in game) == dict.fromkeys(range(players), each)
    met = Counter(pair for game in games for pair in combinations(sorted(game), 2))
    counts = [met[pair] for pair in combinations(range(players), 2)]
    return max(counts) - min(counts)


@pytest.mark.parametrize(("players", "size"), SHAPES)
@pytest.mark.slow
@settings(max_examples=4, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_any_two_pairs_meetings_differ_by_at_most_two(players, size, data):
    each = data.draw(st.sampled_from(games_that_fit(players, size)))
    assert spread_of(players, size, each) <= (1 if size == 2 else 2)


@pytest.mark.parametrize(
    ("players", "size", "each"), [(2, 2, 3), (7, 2, 6), (7, 3, 3), (9, 3, 4), (13, 4, 4), (16, 4, 5)]
)
def test_where_the_numbers_allow_it_all_pairs_meet_equally_often(players, size, each):
    assert spread_of(players, size, each) == 0


@settings(derandomize=True, database=None)
@given(st.integers(2, 40), st.integers(-1, 6), st.integers(-1, 100))
def test_no_numbers_that_work_are_nearer_than_the_nearest(players, size, each):
    nearest_size, nearest_each = nearest_shape(players, size, each)
    assert nearest_size == min((n for n in (2, 3, 4) if n <= players), key=lambda n: abs(n - size))
    working = [n for n in range(1, MOST_GAMES_EACH + 1) if players * n % nearest_size == 0]
    assert nearest_each == min(working, key=lambda n: abs(n - each))
