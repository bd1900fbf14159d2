"""A season, from its invitations to its standings."""

import csv
from collections import Counter

import pytest

from livingforest_engine.text.club import season_headline
from livingforest_service.model.club.fixtures import GAMES_AT_ONCE
from livingforest_service.model.limits import DAY
from livingforest_service.store.seasons import Seasons, end_of_lobby
from livingforest_service.usecases import heartbeat, season_work
from tests.service.club import finish, people, play_season, running, season_of
from tests.service.hosts import run
from tests.service.test_backup import stored
from tests.service.test_suspension import restore, suspend
from tests.service.world import refusal


def table_of(season):
    return [(row["name"], row["games"], row["wins"], row["points"]) for row in season["standings"]]


def test_a_season_runs_from_one_answer_each_to_its_standings(world):
    organiser, *players = people(world, 7)
    path = season_of(organiser, players, joining=players[:-1], table_size=2, games_each=5, options={"rated": True})
    waiting = organiser.get(path).json
    assert (waiting["phase"], waiting["waiting_for"], waiting["games"]) == ("lobby", ["p6"], [])
    assert players[-1].post(f"{path}/join").json["phase"] == "running"
    most_at_once = 0
    while games := running(organiser, path):
        most_at_once = max(most_at_once, *Counter(name for game in games for name in game["players"]).values())
        finish(world, games[0]["id"], *sorted(games[0]["players"]))
    season = players[0].get(path).json
    assert (season["phase"], season["title"], most_at_once) == ("over", "Winter league", GAMES_AT_ONCE)
    assert len({frozenset(game["players"]) for game in season["games"]}) == len(season["games"]) == 15
    assert table_of(season) == [(f"p{number}", 5, 6 - number, 6 - number) for number in range(1, 7)]
    assert [each["name"] for each in organiser.get("/v1/ratings").json["players"]][::5] == ["p1", "p6"]
    assert organiser.get("/v1/games").json["games"] == []
    assert [each["phase"] for each in organiser.get("/v1/seasons").json["seasons"]] == ["over"]


def test_points_count_those_beaten_and_half_of_those_level(world):
    players = people(world, 4)
    path = season_of(players[0], players, table_size=4, games_each=1)
    finish(world, running(players[0], path)[0]["id"], p0=(0, 12, 0), p1=(0, 5, 0), p2=(0, 0, 5))
    season = players[0].get(path).json
    assert table_of(season) == [("p0", 1, 1, 3), ("p1", 1, 0, 1.5), ("p2", 1, 0, 1.5), ("p3", 1, 0, 0)]
    assert [row["place"] for row in season["standings"]] == [1, 2, 2, 4]


@pytest.mark.parametrize(
    ("players", "size", "each", "nearest"),
    [
        (5, 2, 3, (2, 2)),
        (7, 4, 7, (4, 8)),
        (3, 4, 2, (3, 2)),
        (6, 5, 4, (4, 4)),
        (4, 2, 0, (2, 1)),
        (4, 1, 99, (2, 60)),
    ],
)
def test_numbers_that_cannot_work_are_refused_with_the_nearest_that_can(world, players, size, each, nearest):
    (organiser,), invited = people(world, 1), [f"guest{number}@example.org" for number in range(players)]
    refused = organiser.post("/v1/seasons", players=invited, table_size=size, games_each=each)
    assert (refusal(refused), tuple(refused.json["nearest"].values())) == ((422, "invalid"), nearest)
    assert f"The nearest that works is {nearest[1]} game" in refused.json["detail"]
    assert not world.service.store.users.by_email(invited[0])
    assert organiser.post("/v1/seasons", players=invited, **refused.json["nearest"]).status_code == 201


@pytest.mark.parametrize(
    ("players", "why"),
    [
        (["p1"], "2 to 40 players"),
        ([f"guest{number}@example.org" for number in range(41)], "2 to 40 players"),
        (["p1", "P1"], "p1 is named twice"),
        (["p0", "p0@example.org"], "p0 is named twice"),
        (["p1", "bot"], "no built-in bots"),
        (["p1", "nobody"], "Nobody is named"),
    ],
)
def test_players_who_cannot_make_a_season_are_refused(world, players, why):
    assert why in people(world, 2)[0].post("/v1/seasons", players=players).json["detail"]


def test_a_repeated_request_sets_one_season(world):
    organiser, _other = people(world, 2)
    first, again = (organiser.post("/v1/seasons", key="once", players=["p0", "p1"]).json for _try in range(2))
    assert (first, first["answer"], len(organiser.get("/v1/seasons").json["seasons"])) == (again, "joined", 1)


@pytest.mark.parametrize("how", ["started", "declined", "lapsed"])
def test_it_begins_with_those_who_joined_and_numbers_that_work_for_them(world, how):
    organiser, *players = people(world, 5)
    path = season_of(organiser, players, joining=players[:3], table_size=4, games_each=2)
    assert refusal(players[0].post(f"{path}/start")) == (403, "forbidden")
    {
        "started": lambda: organiser.post(f"{path}/start"),
        "declined": lambda: players[3].post(f"{path}/decline"),
        "lapsed": lambda: world.later(14 * DAY),
    }[how]()
    season = organiser.get(path).json
    assert (season["phase"], season["table_size"], season["games_each"], len(season["games"])) == ("running", 3, 2, 2)
    assert [each["name"] for each in season["players"]] == ["p1", "p2", "p3"]
    assert "goes on without you" in players[3].post(f"{path}/join").json["detail"]
    assert (players[3].get("/v1/seasons").json["seasons"], players[3].get(path).json["games"]) == ([], [])
    assert players[3].get(f"/v1/games/{season['games'][0]['id']}").status_code == 404


def test_too_few_make_no_season(world):
    organiser, first, second = people(world, 3)
    path = season_of(organiser, [first, second], joining=[first])
    assert "Fewer than two" in organiser.post(f"{path}/start").json["detail"]
    assert second.post(f"{path}/decline").json["phase"] == "cancelled"
    assert refusal(first.post(f"{path}/join")) == (409, "game_over")


def test_the_organiser_and_the_players_watch_and_see_nothing_sealed_or_said(world):
    organiser, stranger, *players = people(world, 6)
    path = season_of(organiser, players, games_each=1)
    game = running(organiser, path)[0]
    drawer, other = (next(each for each in players if each.name == name) for name in game["players"])
    drawer.game = game["id"]
    drawer.play("draw; stop; say just between us")
    for watcher in (organiser, next(each for each in players if each not in (drawer, other))):
        watcher.game = game["id"]
        view = watcher.view()
        assert (view["you"]["seat"], view["seats"][0]["line"], view["waiting_for"]) == (None, [], [1])
        assert {event["type"] for event in watcher.events()} == {"round_began", "finished"}
        assert watcher.get(f"/v1/games/{game['id']}/record").json["moves"] == []
        assert running(watcher, path)[0]["waiting_for"] == [other.name]
        assert (
            refusal(watcher.send("say hello"))
            == refusal(watcher.post(f"/v1/games/{game['id']}/links"))
            == (403, "forbidden")
        )
    for hidden in (
        path,
        f"{path}/standings.csv",
        *(f"/v1/games/{game['id']}{more}" for more in ("", "/events", "/record", "/moves")),
    ):
        assert refusal(stranger.get(hidden)) == (404, "not_found")
    assert refusal(stranger.post(f"{path}/join")) == refusal(stranger.post(f"{path}/cancel")) == (404, "not_found")


def test_a_seasons_game_has_no_host(world):
    players = people(world, 2)
    game = running(players[0], season_of(players[0], players))[0]["id"]
    for player in players:
        player.game = game
        assert (player.view()["you"]["is_host"], player.view()["title"]) == (False, "Winter league")
        assert refusal(player.send("title Mine")) == refusal(player.send(f"cancel {game}")) == (403, "forbidden")


@pytest.mark.parametrize("how", ["left", "deleted", "suspended"])
@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.slow
def test_a_player_who_goes_stalls_nothing_and_loses_every_game(world, how, size):
    organiser, gone, *others = people(world, 5)
    path = season_of(organiser, [gone, *others], table_size=size, games_each=6, options={"turn_limit": "none"})
    {
        "left": lambda: gone.post(f"{path}/decline"),
        "deleted": lambda: gone.request("DELETE", "/v1/me"),
        "suspended": lambda: suspend(world, "p1"),
    }[how]()
    assert not {"p1", "(deleted)"} & set(organiser.get(path).json["waiting_for"])
    season = play_season(world, organiser, path)
    *stayed, last = season["standings"]
    assert (season["phase"], [row["games"] for row in stayed]) == ("over", [6, 6, 6])
    assert (last["name"], last["points"], last["left"]) == (
        "(deleted)" if how == "deleted" else "p1",
        0,
        how != "suspended",
    )
    walkovers = sum(row["walkovers"] for row in stayed)
    assert (last["games"], walkovers + len(season["games"])) == (6, 24 // size)
    assert ("Wins without a game" in season_headline(season)) == (size == 2)
    assert (stayed[0]["name"], stayed[0]["points"]) == ("p2", 6 * (size - 1))


def test_a_suspended_players_games_wait_for_as_long_as_others_remain(world):
    organiser, *players = people(world, 5)
    path = season_of(organiser, players, games_each=9)
    suspend(world, "p1")
    for game in running(organiser, path):
        finish(world, game["id"], *game["players"])
    assert "p1" not in {name for game in running(organiser, path) for name in game["players"]}
    restore(world, "p1")
    assert len(play_season(world, organiser, path)["games"]) == 18


def test_a_cancelled_game_does_not_count_and_a_cancelled_season_sets_no_more(world):
    organiser, *players = people(world, 3)
    path = season_of(organiser, players, games_each=5)
    run(world, "game", "cancel", running(organiser, path)[0]["id"])
    world.work()
    assert [game["phase"] for game in organiser.get(path).json["games"]] == ["cancelled", "draw", "draw", "draw"]
    assert organiser.post(f"{path}/cancel").json == organiser.post(f"{path}/cancel").json
    season = play_season(world, organiser, path)
    assert (season["phase"], len(season["games"]), table_of(season)[0]) == ("cancelled", 4, ("p1", 0, 0, 0))


def test_a_worker_takes_over_from_a_request_that_was_cut_short(world, monkeypatch):
    organiser, *players = people(world, 3)
    with monkeypatch.context() as patch:
        patch.setattr(season_work, "move_on", lambda *_: None)
        path = season_of(organiser, players)
    assert running(organiser, path) == []
    world.later(6)
    assert len(running(organiser, path)) == 1


def test_an_address_is_seen_only_by_the_organiser_and_only_until_the_start(world):
    organiser, first, second, third = people(world, 4)
    invited = ["p1", second.email, third.email, "ana@example.org"]
    path = f"/v1/seasons/{organiser.post('/v1/seasons', players=invited).json['id']}"
    assert organiser.get(path).json["waiting_for"] == invited
    second.post(f"{path}/join")
    assert [each["name"] for each in first.post(f"{path}/join").json["players"]] == ["p1", "p2", "p…", "a…"]
    world.time += 13 * DAY
    organiser.post(f"{path}/start")
    assert b"@" not in organiser.get(path).data + world.redis.get(f"forest:season:{path[-8:]}")
    for days, is_kept in ((25, True), (7, False)):
        world.time += days * DAY
        heartbeat.forgetting.begin_daily_sweep(world.service)
        world.work("bots")
        assert bool(world.service.store.users.by_email("ana@example.org")) is is_kept


def test_a_blocked_organisers_invitation_goes_unseen_and_unanswered(world):
    organiser, blocker, other = people(world, 3)
    blocker.post("/v1/me/orders", orders="block p0")
    path = season_of(organiser, [blocker, other], joining=[other])
    world.work()
    assert (blocker.mails, blocker.get("/v1/seasons").json["seasons"], blocker.get(path).status_code) == ([], [], 404)
    assert (blocker.get("/v1/me/export").json["seasons"], organiser.get(path).json["waiting_for"]) == ([], ["p1"])


def test_whoever_blocks_the_organiser_later_sees_no_title(world):
    organiser, *players = people(world, 5)
    path = season_of(organiser, players, games_each=1)
    players[0].post("/v1/me/orders", orders="block p0")
    titles = [players[0].get(f"/v1/games/{game['id']}").json["title"] for game in running(players[0], path)]
    assert [players[0].get(path).json["title"], *titles] == [None] * 3


@pytest.mark.parametrize("how", ["deleted", "suspended"])
def test_without_its_organiser_a_season_that_has_begun_goes_on_and_another_is_cancelled(world, how):
    organiser, *players = people(world, 3)
    begun, waiting = season_of(organiser, players, games_each=4), season_of(organiser, players, joining=players[:1])
    organiser.request("DELETE", "/v1/me") if how == "deleted" else suspend(world, "p0")
    assert (play_season(world, players[0], begun)["phase"], players[0].get(waiting).json["phase"]) == (
        "over",
        "cancelled",
    )
    titles = {game["title"] for game in players[0].get("/v1/games").json["games"]} | {
        players[0].get(begun).json["title"]
    }
    assert titles == {None if how == "deleted" else "Winter league"}


def test_a_season_is_exported_and_goes_with_its_last_account(world):
    everyone = organiser, *players = people(world, 3)
    path = season_of(organiser, players, options={"rated": True})
    play_season(world, organiser, path)
    assert players[0].get("/v1/me/export").json["seasons"] == [players[0].get(path).json]
    for each in everyone:
        each.request("DELETE", "/v1/me")
    world.later(6)
    lasting = {key for key, (_kind, _values, expires) in stored(world).items() if not expires}
    assert lasting <= {b"forest:ledger", b"forest:secret", b"forest:stats:totals"}


def test_names_stay_text_in_the_csv(world):
    names = ["=1+1", "+cmd|'/c calc'!A0", '-2,"x";=A1', "＝SUM(A1)"]
    players = people(world, 4)
    for player, name in zip(players, names, strict=True):
        player.name = player.patch(name=name).json["name"]
    path = season_of(players[0], players, table_size=4, games_each=1)
    finish(world, running(players[0], path)[0]["id"], *names[:2])
    answer = players[0].get(f"{path}/standings.csv")
    rows = list(csv.DictReader(answer.text.splitlines()))
    assert answer.content_type == "text/csv; charset=utf-8"
    assert {row["name"] for row in rows} == {f"'{name}" for name in names}
    assert [(row["place"], row["points"]) for row in rows] == [("1", "3"), ("2", "2"), ("3", "0.5"), ("3", "0.5")]


def test_a_kill_as_the_lobby_lapses_leaves_no_game_unset(world, monkeypatch):
    organiser, silent, *players = people(world, 8)
    path = season_of(organiser, [silent, *players], joining=players, games_each=2)
    world.later(60)
    world.time += 14 * DAY
    commit = Seasons.commit

    def commit_and_die(*args, **more):
        commit(*args, **more)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(Seasons, "commit", commit_and_die)
        with pytest.raises(SystemExit):
            season_work.move_on(world.service, end_of_lobby(path[-8:]))
    world.later(60)
    assert len(running(organiser, path)) == 6


def test_an_organiser_who_does_not_play_is_offered_only_what_they_can_still_do(world):
    organiser, *players = people(world, 3)
    for joining, step in (([], "start"), (players, "watch")):
        path = season_of(organiser, players, joining=joining)
        assert organiser.post(f"{path}/join").json["detail"].endswith(f"You can {step} it or cancel it.")


def test_a_blocked_organiser_cannot_push_seasons_off_the_list(world):
    pest, victim, friend = people(world, 3)
    own = season_of(friend, [victim, friend])[-8:]
    victim.post("/v1/me/orders", orders="block p0")
    for _day in range(2):
        for _season in range(10):
            season_of(pest, [pest, victim], joining=[])
        world.time += DAY + 1
    assert [each["id"] for each in victim.get("/v1/seasons").json["seasons"]] == [own]


def test_declining_after_blocking_the_organiser_is_not_refused(world):
    organiser, first, second = people(world, 3)
    path = season_of(organiser, [first, second], joining=[first])
    first.post("/v1/me/orders", orders="block p0")
    answer = first.post(f"{path}/decline")
    assert organiser.get(path).json["players"][0]["answer"] == "declined"
    assert answer.status_code == 200


def test_a_suspended_players_games_wait_while_others_are_under_way(world):
    organiser, *players = people(world, 5)
    path = season_of(organiser, players, games_each=6)
    suspend(world, "p1")
    for _step in range(12):
        games = running(organiser, path)
        season = world.service.store.seasons.load(path[-8:])
        if any(fixture["game"] is None for fixture in season.fixtures):
            break
        game = next((each for each in games if "p1" in each["players"]), games[0])
        finish(world, game["id"], *game["players"])
    assert running(organiser, path) == []
