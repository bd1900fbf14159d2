"""What a finished game comes to: places, records and ratings."""

import pytest
from openskill.models import PlackettLuce

from livingforest_engine.text.table import headline
from livingforest_service.model.limits import DAY, HOUR
from livingforest_service.store import club
from tests.service.club import finish, game_of, open_table, people
from tests.service.people import said_in
from tests.service.test_suspension import restore, suspend
from tests.service.world import refusal


def places(viewer):
    view = viewer.view()
    return {seat["name"]: result["place"] for seat, result in zip(view["seats"], view["results"], strict=True)}


def ranking(viewer, query=""):
    return [(each["name"], each["rating"]) for each in viewer.get(f"/v1/ratings{query}").json["players"]]


def test_the_list_of_games_has_results_and_dates(world):
    first, second = people(world, 2)
    game = first.post("/v1/games", players=["p1"], title="Friday").json["id"]
    assert first.get("/v1/games").json["games"][0]["began_at"] is None
    world.time += HOUR
    second.post(f"/v1/games/{game}/join")
    second.post(f"/v1/games/{game}/orders", orders="draw 3")
    running = first.get("/v1/games").json["games"][0]
    assert (running["ended_at"], running["winners"], running["scores"]) == (None, [], [])
    world.time += DAY
    finish(world, game, "p1", "p0")
    (listed,) = first.get("/v1/games").json["games"]
    assert (listed["began_at"], listed["ended_at"]) == ("2027-01-15T09:00:00Z", "2027-01-16T09:00:00Z")
    assert (listed["title"], [listed["players"][seat] for seat in listed["winners"]]) == ("Friday", ["p1"])
    assert listed["scores"][listed["seat"]] == {"tree": 1, "fire": 11, "flower": 0}


@pytest.mark.parametrize(
    ("tiles", "expected"),
    [
        ([(0, 12, 0), (0, 12, 1), (9, 11, 11), (0, 0, 0)], [2, 1, 3, 4]),  # a 12 comes before any sum
        ([(0, 12, 0), (11, 0, 1), (0, 3, 0), (0, 0, 3)], [1, 1, 3, 3]),
    ],
)
def test_places_follow_the_rules_tie_break_and_ratings_follow_them(world, tiles, expected):
    players = people(world, 4)
    finish(world, game_of(*players, rated=True), **{f"p{number}": each for number, each in enumerate(tiles)})
    view, names = players[0].view(), [player.name for player in players]
    assert places(players[0]) == dict(zip(names, expected, strict=True))
    assert [seat for seat, result in enumerate(view["results"]) if result["place"] == 1] == view["winners"]
    model = PlackettLuce()
    skills = model.rate([[model.rating()] for _name in names], ranks=expected)
    assert dict(ranking(players[0])) == {
        name: round(1500 + 40 * (skill.mu - 25)) for name, (skill,) in zip(names, skills, strict=True)
    }


def test_a_rated_game_shows_its_change_and_an_unrated_one_makes_none(world):
    first, second = people(world, 2)
    finish(world, game_of(first, second), "p0", "p1")
    assert (first.view()["options"]["rated"], ranking(first)) == (False, [])
    finish(world, game_of(first, second, rated=True), "p1", "p0")
    best, worst = first.get("/v1/ratings").json["players"]
    assert best == {
        "rank": 1,
        "name": "p1",
        "rating": 1605,
        "games": 1,
        "wins": 1,
        "provisional": True,
        "script": False,
    }
    assert (worst["rating"], worst["wins"]) == (1395, 0)
    world.work()
    assert "New ratings: p1 1605 (+105), p0 1395 (-105)." in first.mails[-1].get_body(("plain",)).get_content()


def test_a_rating_is_provisional_for_nine_games(world):
    first, second = people(world, 2)
    marks = []
    for _game in range(10):
        finish(world, game_of(first, second, rated=True), "p0", "p1")
        marks.append(first.get("/v1/players").json["rated"]["provisional"])
    assert marks == [True] * 9 + [False]


@pytest.mark.parametrize("how", ["resigned", "suspended", "deleted"])
def test_whoever_ends_with_a_bot_in_their_seat_is_last(world, how):
    first, second, third = people(world, 3)
    game = game_of(first, second, third, rated=True)
    {
        "resigned": lambda: third.play(f"resign {game}"),
        "suspended": lambda: suspend(world, "p2"),
        "deleted": lambda: third.request("DELETE", "/v1/me"),
    }[how]()
    gone = "(deleted)" if how == "deleted" else "p2"
    finish(world, game, gone, "p1", "p0")
    assert places(first) == {"p1": 1, "p0": 2, gone: 3}
    assert headline(first.view()) == "Game over in round 1. p1 won the game."
    world.work()
    assert ("you finish ahead of them" in " ".join(map(said_in, first.mails))) == (how == "resigned")
    assert first.get("/v1/players/p1").json["won_by"] == {"tree": 0, "fire": 0, "flower": 0, "sum": 0, "forfeit": 1}
    assert [name for name, _rating in ranking(first)] == ["p1", "p0", "p2"][: 3 if how == "resigned" else 2]


@pytest.mark.parametrize(("turns", "rated", "place"), [(3, True, 1), (4, True, 2), (4, False, 1)])
def test_more_than_three_turns_left_to_the_autopilot_are_last(world, turns, rated, place):
    first, second = people(world, 2)
    game = game_of(first, second, rated=rated)
    for turn in range(turns):
        while not first.view()["your_turn"]:
            second.play("draw; stop" if second.view()["phase"] == "draw" else "pass")
            world.work("resolve")
        first.play("away 1d autopilot")
        world.work("bots")
        first.play("back")
        world.work("resolve")
        piloted = {(e["round"], e["type"] in ("drew", "stopped")) for e in first.events() if e.get("by_bot")}
        assert len({round_number for round_number, _is_draw in piloted}) == turn // 2 + 1
    finish(world, game, "p0", p1=(0, 0, 0))
    assert places(first)["p0"] == place


def test_a_rated_game_has_no_bot_no_hint_and_no_way_round_its_result(world):
    first, second = people(world, 2)
    assert "no built-in bot" in first.post("/v1/games", players=["bot"], options={"rated": True}).json["detail"]
    first.game = open_table(first, players=["p1"], options={"rated": True})
    for orders in ("invite bot", "replace p1 with bot:random"):
        assert "no built-in bot" in first.send(orders).json["detail"]
    game = game_of(first, second, rated=True)
    assert refusal(first.send("draw; hint")) == (403, "forbidden")
    assert first.seat()["line"] == []
    second.play(f"resign {game}")
    assert "played to its end" in first.post(f"/v1/games/{game}/cancel").json["detail"]


def test_no_bot_takes_the_place_of_a_suspended_player_in_a_new_rated_game(world):
    first, second = people(world, 2)
    waiting = first.post("/v1/games", players=["p1"], open_seats=1, options={"rated": True}).json["id"]
    second.post(f"/v1/games/{waiting}/join")
    finish(world, game_of(first, second, rated=True), "p0", "p1")
    suspend(world, "p1")
    for game, open_seats in ((waiting, 2), (first.play("rematch")["view"]["rematch"], 1)):
        view = first.get(f"/v1/games/{game}").json
        assert ([seat["name"] for seat in view["seats"]], view["open_seats"]) == (["p0"], open_seats)


def test_a_members_record(world):
    first, second, third = people(world, 3)
    finish(world, game_of(first, second), "p0", "p1")
    finish(world, game_of(first, second, third), p0=(11, 0, 0), p1=(0, 0, 13))
    finish(world, game_of(first, second), p0=(0, 0, 12), p1=(0, 12, 0))
    finish(world, first.post("/v1/games", players=["bot"]).json["id"], "p0")
    first.post(f"/v1/games/{first.post('/v1/games', players=['bot']).json['id']}/cancel")
    seen = second.get("/v1/players/P0")
    assert (seen.json["games"], seen.json["wins"], seen.json["against_bots"]) == (4, 3, {"games": 1, "wins": 1})
    assert seen.json["won_by"] == {"tree": 0, "fire": 2, "flower": 1, "sum": 0, "forfeit": 0}
    assert seen.json["against_you"] == {"games": 3, "ahead": 1, "behind": 1, "level": 1}
    assert third.get("/v1/players/p0").json["against_you"] == {"games": 1, "ahead": 1, "behind": 0, "level": 0}
    assert first.get("/v1/players").json == seen.json | {"against_you": None}
    assert b"@" not in seen.data


def test_the_usual_time_to_move_is_the_wait_for_that_player(world):
    quick, slow = people(world, 2)
    game, delays = game_of(quick, slow), {quick: 600, slow: 5 * HOUR}
    for _round in range(3):
        world.to_actions([quick, slow])
        for _turn in range(2):
            mover = quick if quick.view()["your_turn"] else slow
            world.time += delays[mover]
            mover.play("pass")
        world.work("resolve")
    finish(world, game, "p0")
    for player, delay in delays.items():
        assert quick.get(f"/v1/players/{player.name}").json["seconds_to_move"] == pytest.approx(delay, rel=0.1)


def test_only_members_see_a_member_and_never_by_address(world):
    first, second = people(world, 2)
    assert (
        refusal(world.anyone.get("/v1/players/p0"))
        == refusal(world.anyone.get("/v1/ratings"))
        == (401, "unauthenticated")
    )
    assert refusal(first.get(f"/v1/players/{second.email}")) == (404, "not_found")
    second.patch(name="a/b ü")
    assert first.get("/v1/players/a%2Fb%20%C3%BC").json["name"] == "a/b ü"
    second.patch(name="..")
    assert first.get("/v1/players?name=..").json["name"] == ".."


def test_a_script_is_marked_and_ranked_apart(world):
    person, script = people(world, 2)
    game = game_of(person, script, rated=True)
    assert script.patch(script=True).json["script"] is True
    assert {seat["name"]: seat["script"] for seat in person.view()["seats"]} == {"p0": False, "p1": True}
    finish(world, game, "p1", "p0")
    assert (ranking(person), ranking(person, "?scripts=true")) == ([("p0", 1395)], [("p1", 1605)])
    open_table(script)
    assert person.get("/v1/lobby").json["games"][0]["seats"] == [
        {"name": "p1", "bot": False, "script": True, "rating": 1605, "provisional": True}
    ]
    script.patch(script=False)
    assert (ranking(person), ranking(person, "?scripts=true")) == ([("p1", 1605), ("p0", 1395)], [])


def test_a_suspended_member_is_out_of_sight_until_restored_and_a_deleted_one_for_good(world):
    first, second = people(world, 2)
    finish(world, game_of(first, second, rated=True), "p1", "p0")
    suspend(world, "p1")
    assert (ranking(first), first.get("/v1/players/p1").status_code) == ([("p0", 1395)], 404)
    restore(world, "p1")
    assert ranking(first) == [("p1", 1605), ("p0", 1395)]
    assert second.get("/v1/me/export").json["player"] == second.get("/v1/players").json
    second.request("DELETE", "/v1/me")
    assert (ranking(first), first.get("/v1/players").json["rated"]["rank"]) == ([("p0", 1395)], 1)


def test_the_ratings_come_in_pages(world, monkeypatch):
    monkeypatch.setattr(club, "RANKED_A_PAGE", 3)
    players = people(world, 4)
    finish(world, game_of(*players, rated=True), "p3", "p2", "p1", "p0")
    first = players[0].get("/v1/ratings").json
    second = players[0].get(f"/v1/ratings?cursor={first['next']}").json
    ranks = [(each["rank"], each["name"]) for each in first["players"] + second["players"]]
    assert (ranks, second["next"]) == ([(1, "p3"), (2, "p2"), (3, "p1"), (4, "p0")], None)
    assert refusal(players[0].get("/v1/ratings?cursor=-1")) == (422, "invalid")


def test_those_who_are_level_share_a_rank_across_pages(world, monkeypatch):
    monkeypatch.setattr(club, "RANKED_A_PAGE", 2)
    players = people(world, 6)
    for winner in (0, 2, 4):
        finish(world, game_of(*players[winner : winner + 2], rated=True), f"p{winner}", f"p{winner + 1}")
    rows = [row for cursor in (0, 2, 4) for row in players[0].get(f"/v1/ratings?cursor={cursor}").json["players"]]
    assert [(row["rank"], row["rating"]) for row in rows] == [(1, 1605)] * 3 + [(4, 1395)] * 3
    assert [each.get("/v1/players").json["rated"]["rank"] for each in players] == [1, 4] * 3


def rating(player):
    return player.get("/v1/players").json["rated"]["rating"]


def test_resigning_never_raises_a_rating(world):
    weak, strong = people(world, 2)
    for _game in range(3):
        finish(world, game_of(weak, strong, rated=True), "p1", "p0")
    before = rating(weak), rating(strong)
    game = game_of(weak, strong, rated=True)
    weak.play(f"resign {game}")
    assert f"resign {game}" in strong.post(f"/v1/games/{game}/cancel").json["detail"]
    strong.play(f"resign {game}")
    finish(world, game, "p1", "p0")
    assert rating(weak) == before[0]
    assert rating(strong) < before[1]


def test_a_win_never_lowers_a_rating(world):
    weak, strong = people(world, 2)
    for _game in range(3):
        finish(world, game_of(weak, strong, rated=True), "p1", "p0")
    before = rating(strong)
    finish(world, game_of(weak, strong, rated=True), p0=(0, 12, 0), p1=(0, 12, 0))
    assert strong.get("/v1/players").json["rated"]["wins"] == 4
    assert rating(strong) >= before


def test_a_deleted_accounts_rating_is_erased(world):
    first, second = people(world, 2)
    finish(world, game_of(first, second, rated=True), "p1", "p0")
    second.request("DELETE", "/v1/me")
    view = first.view()
    assert view["results"][1 - view["you"]["seat"]]["rating_after"] is None


def test_deleting_an_account_does_not_undo_its_resignation(world):
    first, second = people(world, 2)
    game = game_of(first, second)
    second.play(f"resign {game}")
    second.request("DELETE", "/v1/me")
    finish(world, game, "(deleted)", "p0")
    assert first.get("/v1/players").json["wins"] == 1


@pytest.mark.parametrize(("asked", "limit"), [("none", "30d"), ("5w", "30d"), ("4w", "4w")])
def test_no_loss_can_be_put_off_for_ever(world, asked, limit):
    first, second = people(world, 2)
    game_of(first, second, rated=True, turn_limit=asked)
    season = first.post("/v1/seasons", players=["p0", "p1"], options={"turn_limit": asked}).json
    assert first.view()["options"]["turn_limit"] == season["options"]["turn_limit"] == limit
    assert first.seat()["deadline"]
