import pytest
from prometheus_client.parser import text_string_to_metric_families

from livingforest_service.store import stats
from livingforest_service.store.client import Unavailable
from livingforest_service.usecases import heartbeat


def scrape(world):
    response = world.app.test_client().get("/metrics")
    assert response.status_code == 200
    samples = [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]
    return {(sample.name.removeprefix("forest_"), *sample.labels.values()): sample.value for sample in samples}


def test_requests_add_up_over_web_processes_by_the_pattern_of_their_route(world):
    winter, _ = world.table("winter", "spring")
    route = "/v1/games/<game_id>/moves"
    for _process in range(2):
        winter.moves()
        world.anyone.request("BREW", "/no/such/path")
        world.service.store.stats.report(["web"])
        world.configure()
    found = scrape(world)
    assert found["requests_total", "GET", route, "200"] == found["requests_total", "", "unknown", "404"] == 2
    assert found["request_seconds_count", "GET", route] == found["request_seconds_bucket", "30.0", "GET", route] == 2
    assert found["request_seconds_sum", "GET", route] > 0
    assert found["processes", "web"] == 2
    assert winter.game not in str(found)


def test_counts_outlast_a_failed_report(world):
    world.anyone.get("/healthz")
    world.redis.config_set("maxmemory", 1)
    try:
        with pytest.raises(Unavailable):
            world.service.store.stats.report()
        assert scrape(world)["work_failing",] == 0
    finally:
        world.redis.config_set("maxmemory", 0)
    assert scrape(world)["requests_total", "GET", "/healthz", "200"] == 1


def test_backlog_heartbeats_workers_and_mail_are_shown(world):
    world.table("winter", "bot:random")
    heartbeat.beat(world.service, "clock")
    world.service.store.stats.report(["bots"])
    assert scrape(world)["workers", "bots"] == 1
    world.time += 65
    world.mailbox.stop()
    world.work("notify")
    found = scrape(world)
    assert (found["jobs_queued", "bots"], found["work_late_seconds", "bots"], found["workers", "bots"]) == (1, 60, 0)
    assert (found["heartbeat_age_seconds", "clock"], found["work_failing",]) == (65, 1)
    world.mailbox.start()
    world.later(5)
    found = scrape(world)
    assert [found["jobs_total", "turn", outcome, "notify"] for outcome in ("retry", "done")] == [1, 1]
    assert (found["work_late_seconds", "bots"], found["work_failing",]) == (0, 0)


def test_games_and_accounts_are_counted_in_small_steps(world, monkeypatch):
    monkeypatch.setattr(stats, "CENSUS_STEP", 2)
    world.table("winter", "spring")
    (alone,) = world.table("summer", "bot:random")
    alone.post(f"/v1/games/{alone.game}/cancel")
    world.service.store.stats.step_census()
    assert ("accounts",) not in scrape(world)
    for _ in range(200):
        world.service.store.stats.step_census()
    found = scrape(world)
    assert (found["accounts",], found["games", "open"], found["games", "ended"]) == (3, 1, 1)


@pytest.mark.parametrize(
    ("env", "headers", "status"),
    [
        ({}, {"X-Forwarded-For": "203.0.113.9"}, 403),
        ({"FOREST_HOST": "0.0.0.0"}, {}, 403),
        ({"FOREST_BASE_URL": "https://forest.example.org"}, {}, 403),
        ({"FOREST_METRICS_TOKEN": "right"}, {}, 401),
        ({"FOREST_METRICS_TOKEN": "right"}, {"Authorization": "Bearer wröng"}, 401),
        ({"FOREST_METRICS_TOKEN": "right", "FOREST_HOST": "0.0.0.0"}, {"Authorization": "Bearer right"}, 200),
    ],
)
def test_only_the_host_reads_the_metrics(world, env, headers, status):
    world.configure(**env)
    assert world.app.test_client().get("/metrics", headers=headers).status_code == status
