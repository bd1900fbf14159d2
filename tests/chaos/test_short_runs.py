"""A little of `make chaos`, and two planted faults that it must find."""

import re

import pytest

from tests.chaos import scenarios
from tests.chaos.people import Person
from tests.chaos.trial import Trial

pytestmark = pytest.mark.slow


def test_every_promise_is_kept_while_each_kind_of_process_is_killed():
    history, figures = scenarios.kills(count=len(scenarios.VICTIMS), outage=3, tables=4, seed=1)
    assert history.findings() == []
    assert all(figures[f"kills of {role}"] for role in scenarios.VICTIMS)
    assert history.figures()["turns that awaited their mail"] > 0
    assert history.figures()["lines shown ahead"] > 0
    assert figures["games set to end just before a kill"] > 0
    assert history.figures()["games rated"] > 0
    assert history.figures()["seasons over"] > 0


def test_games_that_end_during_a_backup_are_counted_once_where_it_is_restored():
    history, figures = scenarios.backups(count=1, tables=0, seed=1)
    assert history.findings() == []
    assert figures["of those, rated only after the restore"] > 0


def test_a_full_redis_refuses_orders_loses_nothing_and_lets_play_resume():
    history, figures = scenarios.full_redis(tables=3, seed=1)
    assert history.findings() == []
    assert figures["refusals that said Redis is full"] > 0


def test_a_redis_that_returns_to_an_old_snapshot_is_found_to_lose_moves():
    with (
        scenarios.one_redis(copies=1, durable=False) as (redis, fleet),
        Trial(fleet, tables=1, seed=1, companies=[[Person]]) as trial,
    ):
        trial.await_moves(3)
        redis.client.save()
        trial.await_moves(5)
        fleet.kill("redis")
    assert trial.history.figures()["moves lost"] > 0
    assert re.search(r"lost [1-9]", "\n".join(trial.history.findings()))


class Careless(Person):
    """Sends its first order again under a new key, as if the answer had been lost and no receipt kept."""

    def _order(self, game, seat, orders):
        if not seat.acknowledged:
            self.call(f"/{game.id}/orders", {"orders": orders})
        super()._order(game, seat, orders)


def test_an_order_repeated_without_its_key_is_found_doubled():
    with (
        scenarios.one_redis(copies=1) as (_, fleet),
        Trial(fleet, tables=1, seed=1, companies=[[Careless]]) as trial,
    ):
        trial.await_moves(1)
    assert [finding for finding in trial.history.findings() if "lost 0 and doubled 1" in finding]
