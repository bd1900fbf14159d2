"""`forest review` of a file and of a served game, and what an ending suggests. tests/engine has what a review finds."""

import gzip
import io
import json
import re
import shlex
import subprocess
import sys

import pytest

from livingforest_client import Client, ForestError, Review, waiting
from livingforest_client.terminal.ink import width_of
from livingforest_client.terminal.progress import Progress
from livingforest_engine import Game, reviewing
from livingforest_engine.language import LANGUAGES
from tests.client.relay import relay
from tests.client.shapes import assert_has_the_keys_of
from tests.service.late_game import to_the_end

NAMES = ["winter\x1b[31m", "森" * 30, "a-long-name-" * 8, "[bold]autumn"]
MADE = {"players": ["winter", "spring"], "chances": [], "mistakes": [], "lost": [0, 0], "luck": [0, 0], "opinion": ""}


@pytest.fixture(autouse=True)
def _only_the_first_draws_are_judged(monkeypatch):
    judge = reviewing.judge

    def early(view, *rest):
        return judge(view, *rest) if (view["round"], view["phase"]) == (1, "draw") else None

    monkeypatch.setattr(reviewing, "judge", early)


def timid(players=("winter", "spring")):
    """A round in which everyone stops at one card and passes."""
    game = Game(list(players), seed=1)
    for seat in range(len(players)):
        game.play(seat, "draw")
        game.play(seat, "stop")
    while game.phase == "action":
        game.play(game.waiting_for[0], "pass")
    return game.record()


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my game.json.gz"
    path.write_bytes(gzip.compress(json.dumps(timid()).encode()))
    return path


@pytest.fixture
def finished(world, ana):
    game = ana.ok("new", "bot:easy").strip()
    to_the_end(world, game)
    return game


@pytest.fixture
def reviewed(world, ana, finished):
    ana.rest.get(f"/v1/games/{finished}/review")
    world.work("reviews")
    return finished


def commands_in(text):
    return [shlex.split(command) for command in re.findall(r": forest (.+)", text)]


def test_a_file_is_reviewed_with_no_server_and_the_text_tells_all_that_the_json_does(forest, scripted, file):
    review, result = forest.json("review", file), forest("review", file)
    assert_has_the_keys_of(Review, review)
    said = " ".join(result.out.split())
    assert review["mistakes"]
    for mistake in review["mistakes"]:
        assert f"after move {mistake['after']}" in said
        assert f"Played stop Better draw Why {mistake['why']}" in said
    assert " ".join(f"{chance:.0%}" for chance in review["chances"][-1]["chances"]) in re.sub(" [■·]+", "", said)
    assert "stops in round 2" in said
    assert review["opinion"] in said
    assert result.err.startswith("Reviewing the game...\n")
    assert scripted.requests == []


def test_json_from_stdin_is_the_same_and_leaves_stderr_to_errors(forest, file):
    result = forest("review", "-", "--json", stdin=json.dumps(timid()).encode())
    assert (json.loads(result.out), result.err) == (forest.json("review", file), "")


def test_the_suggested_command_shows_the_table_at_the_costliest_decision(forest, file):
    (command,) = commands_in(forest("review", file).err)
    worst = forest.json("review", file)["mistakes"][0]
    assert command[-2:] == ["--after", str(worst["after"])]
    said = forest.ok(*command)
    assert said.index("Reserve") < said.index("Better  draw")
    assert "no mistake here" in forest.ok("review", file, "--after", 0)
    assert "Round 2" in forest.ok("review", file, "--after", len(timid()["moves"]))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("players", "width"), [(2, 40), (4, 40), (4, 80)])
def test_a_review_fits_the_window_whatever_the_names(forest, language, players, width):
    record = json.dumps(timid(NAMES[:players])).encode()
    for more in ([], ["--after", 1]):
        text = forest.ok("review", "-", *more, stdin=record, COLUMNS=str(width), FOREST_LANGUAGE=language)
        assert [line for line in text.splitlines() if width_of(line) > width or not line.isprintable()] == []
        assert {"en": "Better", "es": "Mejor"}[language] in text


@pytest.mark.parametrize(
    ("arguments", "record", "code", "said"),
    [
        (["-"], timid() | {"moves": [[0, "stop"]]}, 3, "Move 1, by winter"),
        (["-", "--after", "7"], timid(), 2, "Its last is 6."),
        (["-", "--after", "1", "--json"], timid(), 2, "no JSON form"),
        (["-", "--timeout", "nan"], timid(), 2, "number of seconds"),
        (["game1"], None, 2, 'no file "game1"'),
    ],
)
def test_a_refusal_says_why_and_asks_no_server(forest, scripted, arguments, record, code, said):
    result = forest("review", *arguments, stdin=json.dumps(record).encode())
    assert (result.code, result.out, scripted.requests) == (code, "", [])
    assert said in result.err


def test_a_running_cancelled_or_unknown_game_has_an_exit_code_of_its_own(ana):
    assert "forest new bot:easy" in ana("review").err
    game = ana.ok("new", "bot:easy").strip()
    running = ana("review", "--json")
    assert (running.code, json.loads(running.err)["code"]) == (5, "not_over")
    ana.ok("cancel", game)
    assert ana("review", game).code == 8
    unknown = ana("review", "abcdefgh")
    assert (unknown.code, commands_in(unknown.err)) == (4, [["games"]])


def test_the_latest_finished_game_is_reviewed_as_its_record_is(world, ana, finished):
    ana.ok("new", "bot:easy")
    assert ana("review", "--timeout", 0).code == 7
    world.work("reviews")
    served = ana.json("review")
    assert served == ana.json("review", "-", stdin=ana.ok("export", finished).encode())
    with Client(world.service.settings.base_url, ana.rest.token) as client:
        assert client.review(finished) == served
    text = ana.ok("review", finished.upper())
    assert text.index("── ana (you)") < text.index("── bot")


def test_a_server_from_before_reviews_gives_its_record_to_be_reviewed_here(world, ana, reviewed):
    missing = (404, {"code": "not_found", "detail": "No such route."})
    with relay(world.service.settings.base_url, lambda _, path: "/review" in path and missing) as old:
        assert ana.json("review", FOREST_URL=old) == ana.json("review")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("command", ["status", "wait", "play"])
@pytest.mark.slow
def test_an_ending_suggests_a_level_and_the_review_by_commands_that_work(ana, reviewed, command, language):
    another, review = commands_in(ana(command, terminal=True, FOREST_LANGUAGE=language).err)
    assert review == ["review", reviewed]
    assert ana.json(*review)["chances"]
    assert {seat["bot"] for seat in ana.json(*another)["seats"]} in ({None, "easy"}, {None, "medium"})


def test_the_demos_prompt_stays_for_the_review_and_the_next_game(ana, reviewed):
    typed = "review\nanálisis 1\nreview x\ndraw\n\nnew bot:medium\nreview\ndraw\n"
    ending, review, table, misread, _, offer, begun, early, drawn, _ = ana.ok(
        "hotseat", stdin=typed.encode(), terminal=True
    ).split("forest> ")
    assert all("forest review" in said and "new bot:" in said for said in (ending, offer))
    assert ana.ok("review", reviewed) in review
    assert "After move 1" in table
    assert "number of a move" in misread
    assert "Round 1: your turn" in begun
    assert "once it is over" in early
    assert "Played: draw." in drawn


def test_friends_at_one_keyboard_all_move_to_their_rematch(world, ana, luis):
    game = ana.ok("new", "luis").strip()
    luis.ok("join")
    to_the_end(world, game)
    said = ana.ok("hotseat", stdin=b"rematch\ndraw\n", terminal=True, FOREST_GUESTS=luis.rest.token)
    rematch = luis.json("status")
    assert (rematch["id"], rematch["phase"]) == (ana.json("status", game)["rematch"], "draw")
    assert "Played: draw." in said


def test_a_program_is_told_the_progress_and_waits_through_an_outage(scripted, monkeypatch):
    monkeypatch.setattr(waiting, "SHORTEST_PAUSE", 0)
    down = (503, {"code": "unavailable", "detail": "Down."})
    scripted.answers = [(202, {"done": 0, "total": 0}), down, (202, {"done": 3, "total": 9}), (200, MADE)]
    told = []
    with Client(scripted.url, "secret") as client:
        assert client.review("g1", on_progress=lambda *how_far: told.append(how_far)) == MADE
        scripted.answers = [(202, {"done": 3, "total": 9})]
        with pytest.raises(ForestError, match="review is not ready") as raised:
            client.review("g1", timeout=0)
    assert told == [(0, 0), (3, 9)]
    assert raised.value.code == "timed_out"


def test_on_a_terminal_the_bar_is_drawn_over_itself_and_leaves_no_trace(monkeypatch):
    screen = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
    screen.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    progress = Progress("Working")
    progress.show(0, 0)
    progress.show(1, 2)
    progress.close()
    drawn = screen.buffer.getvalue().decode().split("\r\033[K")
    assert drawn == ["", "Working: in the queue", "Working ■■■■■■······ 50%", ""]


def test_neither_the_prompt_nor_the_python_client_loads_the_bots():
    modules = "livingforest_client.public, livingforest_client.commands.interactive"
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"], text=True)
    assert {"livingforest_client.api", "livingforest_engine.bots"} & set(loaded.split()) == {"livingforest_client.api"}
