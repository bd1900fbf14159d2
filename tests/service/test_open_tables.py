"""A listed table shows in the lobby, where any member can take a seat."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from livingforest_service.model.limits import DAY, LISTED_TABLES
from livingforest_service.model.tables import seating
from livingforest_service.store import tables
from tests.service.club import finish, game_of, open_table, people
from tests.service.test_suspension import suspend
from tests.service.world import refusal


def in_lobby(player):
    return [game["id"] for game in player.get("/v1/lobby").json["games"]]


def test_a_member_finds_a_listed_table_and_takes_its_seat(world):
    host, guest = people(world, 2)
    host.post("/v1/games", open_seats=1)
    game = open_table(host, title="Friday", players=["ana@example.org"], options={"rated": True})
    (listed,) = guest.get("/v1/lobby").json["games"]
    assert (listed["id"], listed["title"], listed["players"], listed["open_seats"]) == (game, "Friday", ["p0", "a…"], 1)
    assert (listed["options"]["rated"], listed["joined"]) == (True, False)
    joined = guest.post(f"/v1/games/{game}/join").json
    assert [seat["name"] for seat in joined["seats"]] == ["p0", "a…", "p1"]
    assert in_lobby(guest) == []
    assert refusal(world.anyone.get("/v1/lobby")) == (401, "unauthenticated")


def test_an_unlisted_table_takes_no_stranger(world):
    host, guest = people(world, 2)
    game = host.post("/v1/games", open_seats=1).json["id"]
    assert refusal(guest.post(f"/v1/games/{game}/join")) == (404, "not_found")
    assert "needs an open seat" in host.post("/v1/games", players=["bot"], listed=True).json["detail"]


def test_of_two_who_take_the_last_seat_at_once_one_is_told_why_not(world, monkeypatch):
    host, *rivals = people(world, 3)
    game, both_have_read, take = open_table(host), Barrier(2), seating.take_open_seat

    def take_together(table, *more):
        if table.open_seats:
            both_have_read.wait(5)
        take(table, *more)

    monkeypatch.setattr(seating, "take_open_seat", take_together)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda rival: rival.post(f"/v1/games/{game}/join"), rivals))
    won, lost = sorted(answers, key=lambda answer: answer.status_code)
    assert (won.status_code, len(won.json["seats"]), refusal(lost)) == (200, 2, (403, "forbidden"))
    assert "Every seat at this table is taken. Look in the lobby" in lost.json["detail"]
    assert sorted(len(rival.get("/v1/games").json["games"]) for rival in rivals) == [0, 1]


def test_a_guest_who_leaves_frees_the_seat_and_cancels_nothing(world):
    host, guest = people(world, 2)
    game = open_table(host, 2)
    guest.post(f"/v1/games/{game}/join")
    assert guest.post(f"/v1/games/{game}/decline").json["phase"] == "lobby"
    assert guest.get("/v1/lobby").json["games"][0]["open_seats"] == 2


@pytest.mark.parametrize("how", ["cancelled", "expired", "suspended", "deleted", "filled"])
def test_a_table_leaves_the_lobby(world, how):
    host, guest = people(world, 2)
    host.game = open_table(host)
    {
        "cancelled": lambda: host.play(f"cancel {host.game}"),
        "expired": lambda: world.later(15 * DAY),
        "suspended": lambda: suspend(world, "p0"),
        "deleted": lambda: host.request("DELETE", "/v1/me"),
        "filled": lambda: host.play("invite bot"),
    }[how]()
    assert in_lobby(guest) == []
    assert not world.redis.exists("forest:lobby")


@pytest.mark.parametrize(("blocker", "blocked"), [(0, 2), (2, 0), (1, 2), (2, 1)])
def test_a_block_keeps_two_from_meeting_there(world, blocker, blocked):
    host, seated, newcomer, other = players = people(world, 4)
    game = open_table(host, 2)
    seated.post(f"/v1/games/{game}/join")
    players[blocker].post("/v1/me/orders", orders=f"block p{blocked}")
    assert (in_lobby(newcomer), in_lobby(other)) == ([], [game])
    assert refusal(newcomer.post(f"/v1/games/{game}/join")) == (404, "not_found")


def test_the_lobby_comes_in_pages_with_the_newest_first_and_no_host_fills_it(world, monkeypatch):
    monkeypatch.setattr(tables, "LOBBY_PAGE", 6)
    (host,), games = people(world, 1), []
    for _table in range(LISTED_TABLES):
        world.time += 1
        games.insert(0, open_table(host))
    first = host.get("/v1/lobby").json
    second = host.get(f"/v1/lobby?cursor={first['next']}").json
    assert ([game["id"] for game in first["games"] + second["games"]], second["next"]) == (games, None)
    assert refusal(host.post("/v1/games", open_seats=1, listed=True)) == (429, "rate_limited")


def test_one_key_sets_no_table_for_another_request(world):
    (host,) = people(world, 1)
    host.post("/v1/games", key="once", open_seats=1)
    assert refusal(host.post("/v1/games", key="once", open_seats=1, listed=True)) == (422, "key_reused")
    assert refusal(host.post("/v1/games", key="once", open_seats=1, options={"rated": True})) == (422, "key_reused")


def test_a_suspended_members_rating_is_not_in_the_lobby(world):
    host, guest, other = people(world, 3)
    finish(world, game_of(host, guest, rated=True), "p1", "p0")
    guest.post(f"/v1/games/{open_table(host, 2)}/join")
    suspend(world, "p1")
    assert other.get("/v1/lobby").json["games"][0]["seats"][1]["rating"] is None


def test_a_full_table_counts_towards_the_limit_since_its_seat_can_open_again(world):
    host, _other = people(world, 2)
    for _table in range(LISTED_TABLES):
        host.game = open_table(host)
        host.play("invite p1")
    assert refusal(host.post("/v1/games", open_seats=1, listed=True)) == (429, "rate_limited")
