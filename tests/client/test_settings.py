import json

import pytest

ME = (200, {"name": "winter", "email": "winter@example.org"})


def save(forest, **profile):
    forest.config.parent.mkdir(exist_ok=True)
    forest.config.write_text(json.dumps({"format": 1, "profiles": {"default": profile, "club": {"token": "kept"}}}))


def listed(*games, next=None):
    entries = [
        {"id": id, "phase": "lobby" if phase == "invited" else phase, "invited": phase == "invited"}
        for id, phase in map(str.split, games)
    ]
    return 200, {"games": entries, "next": next}


def test_flags_beat_variables_which_beat_the_config_file(forest, scripted):
    save(forest, url=scripted.url, token="saved", game="saved-game")
    forest.json("--token", "flag", "status", "--game", "flag-game")
    forest.json("--game", "flag-game", "status", "--token", "flag")
    forest.json("status")
    forest.json("status", FOREST_URL="", FOREST_TOKEN="", FOREST_GAME="")
    assert [(request.path, request.headers["Authorization"]) for request in scripted.requests] == [
        ("/v1/games/flag-game", "Bearer flag"),
        ("/v1/games/flag-game", "Bearer flag"),
        ("/v1/games/g1", "Bearer secret"),
        ("/v1/games/saved-game", "Bearer saved"),
    ]


@pytest.mark.parametrize(("command", "code"), [("status", 4), ("logout", 2)])
def test_a_saved_token_never_goes_to_another_server(forest, scripted, command, code):
    save(forest, url=f"{scripted.url}/other", token="saved")
    result = forest(command, FOREST_TOKEN="")
    assert result.code == code
    assert scripted.url in result.err
    assert scripted.requests == []


def test_a_redirect_is_named_and_not_followed(forest, scripted):
    scripted.answers = [(307, b"", ("Location", f"{scripted.url}/elsewhere"))]
    result = forest("draw")
    assert (result.code, len(scripted.requests)) == (2, 1)
    assert "/elsewhere" in result.err


def test_a_netrc_entry_does_not_replace_the_token(forest, scripted, tmp_path):
    (tmp_path / "netrc").write_text("default login someone password other\n")
    forest.json("status", NETRC=str(tmp_path / "netrc"))
    assert scripted.requests[0].headers["Authorization"] == "Bearer secret"


def test_a_token_is_saved_privately_beside_what_the_file_held(forest, scripted):
    save(forest, url=f"{scripted.url}/other", token="old", game="of-the-old-server")
    scripted.answers = [ME]
    forest.ok("login", "--token", "-", "--url", scripted.url + "/", stdin=b"fresh\r\n")
    assert json.loads(forest.config.read_text())["profiles"] == {
        "default": {"url": scripted.url, "token": "fresh"},
        "club": {"token": "kept"},
    }
    assert forest.config.stat().st_mode & 0o777 == 0o600
    assert list(forest.config.parent.iterdir()) == [forest.config]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"{", "damaged"), (b"[]", "damaged"), (b'{"format": 1, "profiles": {"default": {"url": 1}}}', "damaged"),
     (b'{"format": 2}', "later version")],
)  # fmt: skip
def test_an_unreadable_config_file_is_named_and_kept_and_costs_no_code(forest, scripted, content, cause):
    forest.config.parent.mkdir()
    forest.config.write_bytes(content)
    result = forest("login", forest.email, "--code", "123456")
    assert result.code == 2
    assert f"{forest.config} is" in result.err
    assert cause in result.err
    assert (forest.config.read_bytes(), scripted.requests) == (content, [])


def test_logout_keeps_a_token_that_it_could_not_revoke(forest, scripted):
    save(forest, url=scripted.url, token="saved")
    scripted.answers = [(None, None)]
    assert forest("logout").code == 6
    assert "saved" in forest.config.read_text()


@pytest.mark.parametrize(
    ("games", "meant"),
    [
        (["a invited", "b lobby", "c draw", "d over"], "c"),
        (["a invited", "b lobby", "d over"], "b"),
        (["a invited", "c cancelled", "d over", "e over"], "d"),
        (["a invited", "c cancelled"], "a"),
        (["c cancelled", "d cancelled"], "c"),
    ],
)
def test_with_no_game_named_the_one_that_matters_most_is_meant(forest, scripted, games, meant):
    scripted.answers = [listed(*games)]
    forest.json("status", FOREST_GAME="")
    assert scripted.requests[-1].path == f"/v1/games/{meant}"


def test_two_running_games_are_not_guessed_between_even_across_pages(forest, scripted):
    scripted.answers = [listed("a draw", next="2"), listed("b resolving", "c over", next="3"), listed()]
    result = forest("draw", FOREST_GAME="")
    assert result.code == 2
    assert "a, b." in result.err
    assert [request.path for request in scripted.requests] == ["/v1/games", "/v1/games?cursor=2"]


def test_games_gives_one_array_of_every_page(forest, scripted):
    scripted.answers = [listed("a over", next="2"), listed("b over")]
    assert [game["id"] for game in forest.json("games")] == ["a", "b"]
