"""Making a review, and serving it. tests/engine has what it finds."""

import threading

import pytest

from livingforest_engine import reviewing
from livingforest_engine.text.review import explained
from livingforest_service import jobs
from livingforest_service.model.work.names import Task, Work
from livingforest_service.model.work.queues import with_lanes
from livingforest_service.store import keys
from livingforest_service.store.reviews import FAILURE_KEPT_SECONDS
from livingforest_service.usecases import review_work
from tests.service import club
from tests.service.late_game import to_the_end
from tests.service.test_backup import restore_afresh, taken
from tests.service.test_fair_queues import queued
from tests.service.test_stored_data import each_format, load_raw, opened
from tests.service.world import refusal
from tests.support import wait_until


@pytest.fixture(autouse=True)
def judged(monkeypatch):
    """Only the first round is judged, which is quick. Gives every decision that was put to the judge."""
    judge, seen = reviewing.judge, []

    def early(view, *rest):
        seen.append(view)
        return judge(view, *rest) if view["round"] == 1 else None

    monkeypatch.setattr(reviewing, "judge", early)
    return seen


def finished(world, *names):
    players = world.table(*names or ("winter", "bot:easy"))
    to_the_end(world, players[0].game)
    return players


def review(player, query="", **headers):
    return player.get(f"/v1/games/{player.game}/review{query}", **headers)


def made(world, player):
    review(player)
    world.work("reviews")
    return review(player).json


def from_its_record(player):
    record = player.get(f"/v1/games/{player.game}/record").json
    return explained(reviewing.Reviewer(record).findings(), record["players"])


def jobs_of_worker_bots(world, count):
    jobs.bind(world.service, patience=None)
    world.service.store.queues.worker(with_lanes(["bots"])).work(max_jobs=count, burst=True, logging_level="WARNING")


def shortest_slices(world, count):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(review_work, "SLICE_SECONDS", 0)
        jobs_of_worker_bots(world, count)


def test_asking_has_it_made_once_and_slices_come_to_what_the_record_gives(world, judged):
    winter, spring = finished(world, "winter", "spring")
    world.work()
    assert not world.redis.exists(keys.REVIEW(winter.game))
    for player in (winter, spring, winter):
        asked = review(player)
        assert (asked.status_code, asked.json, asked.headers["Retry-After"]) == (202, {"done": 0, "total": 0}, "1")
    assert len(queued(world, "reviews")) == 1
    shortest_slices(world, 2)
    progress = review(spring).json
    assert progress["done"] == 2 < progress["total"]
    seen = made(world, winter)
    assert (made(world, spring), len(judged)) == (seen, progress["total"])
    assert seen == from_its_record(winter)
    assert not world.redis.exists(keys.OWED("reviews"))
    assert "opinión" in review(winter, Accept_Language="es").json["opinion"]


def test_it_is_refused_until_the_end_and_to_strangers(world):
    winter, stranger = world.player("winter"), world.player("spring")
    winter.game = stranger.game = winter.post("/v1/games", players=["summer@example.org"]).json["id"]
    assert refusal(review(winter)) == (409, "not_over")
    winter.post(f"/v1/games/{winter.game}/cancel")
    assert refusal(review(winter)) == (409, "game_over")
    winter.game = stranger.game = winter.post("/v1/games", players=["bot:easy"]).json["id"]
    assert (refusal(review(winter, "?wait=25")), refusal(review(stranger))) == ((409, "not_over"), (404, "not_found"))
    to_the_end(world, winter.game)
    assert (refusal(review(stranger)), queued(world, "reviews")) == ((404, "not_found"), [])


@pytest.mark.slow
def test_a_seasons_organiser_gets_it_without_a_seat(world):
    organiser, *players = club.people(world, 3)
    path = club.season_of(organiser, players)
    world.work()
    organiser.game = club.running(organiser, path)[0]["id"]
    assert refusal(review(organiser)) == (409, "not_over")
    to_the_end(world, organiser.game)
    assert sorted(made(world, organiser)["players"]) == ["p1", "p2"]


@each_format
@pytest.mark.slow
def test_a_game_that_an_earlier_release_stored_is_reviewed(world, folder):
    _facts, tables = opened(world, folder, load_raw)
    (player,) = tables["over"]
    seen = made(world, player)
    assert seen == from_its_record(player)
    assert [seen["chances"][-1]["chances"][seat] for seat in player.view()["winners"]] == [1]


def test_a_held_request_is_woken_by_the_worker(world):
    (winter,) = finished(world)
    assert review(winter, "?wait=0.01").status_code == 202
    answers = []
    asking = threading.Thread(target=lambda: answers.append(review(winter, "?wait=25")))
    asking.start()
    wait_until(lambda: world.service.waiting.total)
    world.work("reviews")
    asking.join(10)
    assert [answer.status_code for answer in answers] == [200]


def test_a_bots_turn_ends_the_slice_and_goes_before_the_next(world, monkeypatch):
    (winter,) = finished(world)
    world.work()
    review(winter)
    later, step = [], reviewing.Reviewer.step

    def meanwhile(reviewer):
        later.append(winter.post("/v1/games", players=["bot:random"]).json["id"])
        step(reviewer)

    monkeypatch.setattr(reviewing.Reviewer, "step", meanwhile)
    monkeypatch.setattr(review_work, "SLICE_SECONDS", 60)
    monkeypatch.setattr(review_work, "BUSY_SLICE_SECONDS", 0)
    jobs_of_worker_bots(world, 1)
    assert (review(winter).json["done"], [work.subject for work in queued(world, "bots")]) == (1, later)
    jobs_of_worker_bots(world, 1)
    assert (review(winter).json["done"], queued(world, "bots")) == (1, [])


def test_one_players_many_reviews_take_turns_with_anothers_and_are_no_backlog(world):
    winter, spring = world.player("winter"), world.player("spring")
    for player in [*[winter] * 6, spring]:
        player.game = player.post("/v1/games", players=["bot:random"]).json["id"]
        club.finish(world, player.game, player.name)
        review(player)
    assert [work.subject for work in queued(world, "reviews")].index(spring.game) == 1
    world.work()
    world.time += 600
    assert {each.late_seconds for each in world.service.store.stats.backlogs().values()} == {0}
    assert "\nforest_reviews_owed 7.0\n" in world.app.test_client().get("/metrics").text


def test_a_job_that_is_lost_or_repeated_costs_no_decision_twice(world, judged):
    (winter,) = finished(world)
    world.work()
    review(winter)
    shortest_slices(world, 1)
    review_work.do_slice(world.service, Work(Task.REVIEW, winter.game, step="0"))
    total = review(winter).json["total"]
    assert world.redis.delete("rq:queue:reviews")
    world.time += 5
    world.work("reviews")
    assert (review(winter).status_code, len(judged)) == (200, total)


def test_a_record_that_no_longer_replays_is_refused_and_not_tried_again_that_day(world, caplog):
    (winter,) = world.table("winter", "bot:random")
    to_the_end(world, winter.game)
    world.edit(winter.game, lambda table: table.log({"type": "passed", "round": 1, "seat": 0}))
    assert made(world, winter)["code"] == "illegal"
    assert f"forest log --game {winter.game}" in review(winter).json["detail"]
    assert (world.redis.exists(keys.OWED("reviews")), world.service.store.stats.failing()) == (0, 0)
    assert 0 < world.redis.ttl(keys.REVIEW(winter.game)) <= FAILURE_KEPT_SECONDS
    assert f"Game {winter.game} cannot be reviewed" in caplog.text


def test_it_follows_names_is_exported_and_goes_with_the_last_player(world):
    winter, spring = sorted(finished(world, "winter", "spring"), key=lambda player: player.name, reverse=True)
    seen = made(world, winter)
    assert [game["review"] for game in spring.get("/v1/me/export").json["games"]] == [seen]
    assert spring.request("DELETE", "/v1/me").status_code == 204
    winter.patch(name="frost")
    after = review(winter)
    assert after.json["players"] == winter.get(f"/v1/games/{winter.game}/record").json["players"]
    assert ("(deleted)" in after.json["players"], "spring" in after.text) == (True, False)
    winter.request("DELETE", "/v1/me")
    assert not world.redis.exists(keys.REVIEW(winter.game))


@pytest.mark.slow
def test_a_game_that_is_deleted_under_a_slice_leaves_nothing(world, monkeypatch):
    (winter,) = finished(world)
    review(winter)
    findings = reviewing.Reviewer.findings
    monkeypatch.setattr(
        reviewing.Reviewer, "findings", lambda self: winter.request("DELETE", "/v1/me") and findings(self)
    )
    world.work("reviews")
    assert not world.redis.exists(keys.REVIEW(winter.game), keys.OWED("reviews"))


@pytest.mark.slow
def test_a_backup_keeps_a_draft_which_goes_on_when_it_is_next_asked_for(world, judged):
    (winter,) = finished(world)
    world.work()
    review(winter)
    shortest_slices(world, 1)
    restore_afresh(world, taken(world))
    progress, seen = review(winter).json, made(world, winter)
    assert (progress["done"], len(judged)) == (1, progress["total"])
    restore_afresh(world, taken(world))
    assert review(winter).json == seen
