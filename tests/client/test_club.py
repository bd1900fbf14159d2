"""The club's commands, against the real service."""

import csv
import io
import re

import pytest

from livingforest_client import Client, OpenTable, Profile, Rated, SeasonSummary, SeasonView
from livingforest_client.terminal.ink import width_of
from tests.client.shapes import assert_has_the_keys_of
from tests.service.club import finish, open_table, play_season, season_of


@pytest.fixture
def organiser(member):
    return member("olga")


@pytest.fixture
def season(organiser, ana, luis):
    """One that has begun, with a single game."""
    return season_of(organiser.rest, [ana.rest, luis.rest], options={"rated": True}).rpartition("/")[2]


@pytest.fixture
def rated(ana, luis):
    game = ana.ok("new", "--listed", "--rated", "--title", "Cup").strip()
    luis.ok("sit", game)
    return game


def next_command(result):
    return result.err.splitlines()[-1].removeprefix("Next: forest ").split()


def words(text):
    return " ".join(text.split())


def test_the_suggested_commands_open_a_table_and_fill_it(ana, luis, member):
    game = ana.ok(*next_command(ana("lobby"))).strip()
    assert next_command(ana("lobby")) == ["wait", game]
    listed = luis("lobby")
    assert f"{game} ana 1 seat open of 2; unrated, 3 days a turn" in words(listed.out)
    assert luis.json(*next_command(listed))["phase"] == "draw"
    assert luis.config.with_suffix(".entropy").read_text().startswith(game)
    late = member("eva")("sit", game)
    assert (late.code, "is taken" in late.err, luis.json("lobby")) == (4, True, [])


def test_join_takes_a_listed_seat_and_no_other(ana, luis):
    hidden, listed = (ana.ok("new", "--open-seats", 2, *flags).strip() for flags in ([], ["--listed"]))
    assert luis.json("join", listed)["open_seats"] == 1
    assert luis("join", hidden).code == 4
    assert luis("sit", hidden).err.endswith("forest lobby\n")


def test_a_rated_lobby_offers_no_bot_and_its_prompt_no_hint(ana, luis):
    ana.ok("new", "luis", "--open-seats", 1, "--rated")
    offered = ana.ok("status").rpartition("/join/")[2]
    assert ("replace 1" in offered, "bot" in offered) == (True, False)
    ana.ok("cancel")
    for flags in (["--rated"], []):
        game = ana.ok("new", "--listed", *flags).strip()
        luis.ok("sit", game)
        assert ("hint" in ana.ok("play", "--game", game, stdin=b"help\n", terminal=True)) == (not flags)
        assert ana("hint", "--game", game).code == (4 if flags else 0)


def test_a_rated_game_ends_with_places_and_ratings_which_the_lists_then_show(world, ana, luis, rated):
    assert re.search(r"rated; since \d{4}-\d\d-\d\d", ana.ok("games"))
    finish(world, rated, "luis", "ana")
    first, second = ana.json("ratings")
    for told in (ana.ok("status"), ana("wait").err):
        assert "Places: 1. luis, 2. ana." in told
        assert f"New ratings: luis {first['rating']} (+" in told
    assert re.search(r'over "Cup": 1\. luis \(fire 12\), 2\. ana \(fire 11\) rated; on \d{4}', words(ana.ok("games")))
    assert f"1 {first['rating']}? 1 1 luis 2 {second['rating']}? 1 0 ana" in words(ana.ok("ratings"))
    assert "ahead of you in 1" in ana.ok("player", "luis")
    assert ana.json("player")["rated"] == second


def test_whoever_wins_on_the_table_and_has_forfeited_is_nowhere_called_the_winner(world, ana, luis, rated):
    luis.ok("play", f"resign {rated}")
    finish(world, rated, "luis", "ana")
    assert "The best score was that of luis" in words(ana.ok("log"))
    assert "luis won" not in words(ana.ok("status") + ana.ok("log"))
    assert "1. ana (fire 11), 2. luis (fire 12, forfeited)" in words(ana.ok("games"))


def test_a_game_over_several_days_has_both_dates_and_a_cancelled_lobby_one(forest, scripted):
    game = {"id": "g1", "phase": "over", "round": 9, "invited": False, "players": ["ana", "luis"]}
    long = game | {"began_at": "2027-01-01T12:00:00Z", "ended_at": "2027-01-20T12:00:00Z"}
    scripted.answers = [(200, {"games": [long, long | {"phase": "cancelled", "began_at": None}], "next": None})]
    assert re.search(r"from 2027-01-0\d to 2027-01-2\d .* on 2027-01-2\d$", words(forest.ok("games")))


def test_a_script_is_marked_and_ranked_apart(world, ana, luis, rated):
    finish(world, rated, "luis", "ana")
    assert luis.json("script", "on")["script"] is True
    assert (luis.ok("script"), ana.ok("script")) == ("on\n", "off\n")
    assert "a script" in luis.ok("me")
    assert ana.ok("player", "luis").startswith("luis (script)\n")
    assert [each["name"] for each in ana.json("ratings", "--scripts")] == ["luis"]
    assert ana.json("ratings", "scripts") == ana.json("ratings", "--scripts")
    luis.ok("script", "off")
    assert "No script" in ana("ratings", "--scripts").err


@pytest.mark.parametrize("name", ["Ana Pérez", "a/b?c#d", ".."])
def test_any_name_finds_its_player(ana, luis, name):
    luis.ok("me", "--name", name)
    assert ana.json("player", *name.split())["name"] == name


def test_a_season_runs_from_its_invitations_to_its_csv(world, organiser, ana, luis, member):
    eva, _silent = member("eva"), member("max")
    flags = ["--title", "Cup", "--games-each", 2, "--table-size", 2, "--rated", "--turn-limit", "1d"]
    season = organiser.ok("season", "new", "ana", "luis", "eva", "max", *flags).removesuffix("\n")
    assert f'{season} "Cup": you are invited' in words(ana.ok("season"))
    invitation = ana("season", season)
    assert "2 games each, at tables of 2: rated, 1 day a turn." in invitation.out
    ana.ok(*next_command(invitation))
    luis.ok("season", "aceptar")
    assert "no part" in eva("season", "decline").err
    waiting = organiser("season", season.upper())
    assert "joined ana joined luis declined eva invited max Waiting for max" in words(waiting.out)
    assert "Waiting for ana and luis." in organiser(*next_command(waiting)).err

    play_season(world, organiser.rest, f"/v1/seasons/{season}")
    over = luis("season", season)
    assert "1 2 2 2 ana 2 0 2 0 luis" in words(over.out)
    rows = csv.DictReader(io.StringIO(luis.ok(*next_command(over))))
    assert [(row["name"], row["points"]) for row in rows] == [("ana", "2"), ("luis", "0")]
    assert (luis("season", "leave", season).code, eva("season", "nosuch", "--csv").code) == (8, 4)


def test_only_leave_with_the_id_resigns_a_seasons_games(ana, season):
    refused = ana("season", "decline", season)
    assert (refused.code, ana("season", "decline").code, ana("season", "leave").code) == (5, 2, 2)
    assert [game["left"] for game in ana.json("games")] == [None]
    assert "You have left" in ana(*refused.err.rpartition(": forest ")[2].split()).err
    assert [game["left"] for game in ana.json("games")] == ["resigned"]


def test_a_season_is_left_in_spanish(ana, season):
    assert ana.json("season", "abandonar", season)["answer"] == "left"


def test_only_its_organiser_cancels_a_season_and_only_by_its_id(organiser, ana, season):
    assert (organiser("season", "cancel").code, ana("season", "cancel", season).code) == (2, 4)
    assert "cancelled" in organiser("season", "cancel", season).err
    assert ana.json("season")[0]["phase"] == "cancelled"


def test_an_organiser_watches_a_game_to_its_end(world, organiser, ana, season):
    ana.ok("draw")
    game = next_command(organiser("season", season))[1]
    seen = organiser("status", "--game", game)
    assert "you are watching" in seen.out
    assert seen.out.count("sealed, still drawing") == 2
    assert next_command(seen) == ["season", season]
    finish(world, game, "ana", "luis")
    assert "Places: 1. ana, 2. luis." in organiser.ok("status", game)
    assert "ana won the game" in organiser.ok("log", game)
    assert "seed" in organiser.json("export", game)


def test_an_organiser_is_told_why_they_cannot_play_or_wait(organiser, member, season):
    game = organiser.json("season", season)["games"][0]["id"]
    for command in ("wait", "moves", "draw", "play", "hotseat", "open", "join", "cancel", "rematch"):
        refused = organiser(command, "--game", game, terminal=True)
        assert (refused.code, "no seat" in refused.err, f"forest status {game}" in refused.err) == (4, True, True), (
            command
        )
    assert "no game with that id" in member("eva")("draw", "--game", game).err


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_screen_fits_a_narrow_window(world, organiser, ana, luis, rated, season, language):
    finish(world, rated, "luis", "ana")
    luis.ok("me", "--name", name := "森" * 20)
    open_table(luis.rest, title="A long title " * 4)
    for command in (["lobby"], ["ratings"], ["player", name], ["games"], ["season"], ["season", season]):
        shown = ana.ok(*command, COLUMNS="40", FOREST_LANGUAGE=language)
        assert 0 < max(map(width_of, shown.splitlines())) <= 40, shown


def test_the_typed_dicts_have_the_keys_of_real_answers(world, ana, luis, rated, season):
    finish(world, rated, "luis", "ana")
    with Client(ana.settings["FOREST_URL"], ana.rest.token) as client:
        client.create_game([], {"rated": True}, open_seats=1, listed=True)
        assert_has_the_keys_of(OpenTable, next(client.lobby()))
        assert_has_the_keys_of(Rated, next(client.ratings()))
        assert_has_the_keys_of(Profile, client.player("luis"))
        assert_has_the_keys_of(SeasonSummary, next(client.seasons()))
        assert_has_the_keys_of(SeasonView, client.season(season))
        with pytest.raises(TypeError):
            client.create_season("luis")


@pytest.mark.parametrize(("command", "key"), [("lobby", "games"), ("ratings", "players"), ("season", "seasons")])
def test_a_list_takes_in_every_page_even_past_an_empty_one(forest, scripted, command, key):
    scripted.answers = [(200, {key: items, "next": then}) for items, then in [([1], "a"), ([], "b"), ([2], None)]]
    assert forest.json(command) == [1, 2]
    assert [seen.path.partition("?")[2] for seen in scripted.requests] == ["", "cursor=a", "cursor=b"]


@pytest.mark.parametrize("command", ["lobby", "ratings", "player", "season", "season new ana luis"])
def test_an_older_server_is_said_to_have_no_club(forest, scripted, command):
    scripted.answers = [(404, {"code": "not_found", "detail": "There is no such route."})]
    refused = forest(*command.split())
    assert (refused.code, "upgrade" in refused.err) == (4, True)


def test_a_plain_game_is_set_with_no_key_that_an_older_server_would_refuse(forest, scripted):
    forest.json("new", "bot")
    assert scripted.requests[0].body | {"entropy": ""} == {"players": ["bot"], "options": {}, "entropy": ""}


def test_the_csv_cannot_drive_the_terminal_and_a_page_is_not_taken_for_it(forest, scripted):
    scripted.answers = [(200, b'name\r\n"\x1b[2J"\r\n', ("Content-Type", "text/csv")), (200, b"<html>")]
    assert forest.ok("season", "s1", "--csv") == 'name\n" [2J"\n'
    assert forest("season", "s1", "--csv")[:2] == (6, "")


@pytest.mark.parametrize(
    "arguments",
    [
        ["sit"],
        ["ratings", "ana"],
        ["player", ""],
        ["script", "maybe"],
        ["season", ""],
        ["season", "new"],
        ["season", "list", "s1"],
        ["season", "quit", "s1"],
        ["season", "leave", ""],
        ["season", "leave", "s1", "s2"],
        ["season", "start", "s1", "--rated"],
        ["season", "--csv"],
        ["season", "s1", "--csv", "--json"],
    ],
    ids=" ".join,
)
def test_bad_usage_sends_nothing(forest, scripted, arguments):
    assert (forest(*arguments).code, scripted.requests) == (2, [])


def test_me_among_a_seasons_players_is_oneself(ana, luis):
    season = ana.json("season", "new", "me", "luis")
    assert (season["answer"], season["waiting_for"]) == ("joined", ["luis"])
