import gzip
import json
import random
import unicodedata

import pytest

from livingforest_client.terminal import screens
from livingforest_engine import Game

PLAYERS = ["winter\x1b[31m", "森" * 30, "a-long-name-" * 8, "[bold]autumn"]


def positions(moves=150):
    game, choose = Game(PLAYERS, seed=1), random.Random(1).choice
    for _ in range(moves):
        yield game
        game.play(game.waiting_for[0], choose(game.legal_moves(game.waiting_for[0])))
    yield game


@pytest.fixture(scope="module")
def record():
    *_, game = positions()
    return game.record()


def assert_fits_a_terminal(lines):
    for line in lines:
        assert line.isprintable()
        assert sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) <= 80, line


def test_the_table_fits_80_columns_whatever_the_names():
    for game in positions():
        lines = list(map(str, screens.whole_table(game.view(game.waiting_for[0]))))
        assert_fits_a_terminal(lines)
        assert {"Fires", "Reserve", "Your cards"} <= {line.strip("─ ") for line in lines}


def test_replay_gives_every_position_of_a_gzipped_record(forest, record, tmp_path):
    (tmp_path / "game.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    lines = forest.ok("replay", tmp_path / "game.gz", "--json").splitlines()
    for after, (line, game) in enumerate(zip(lines, positions(), strict=True)):
        moves = game.legal_moves(game.waiting_for[0]) if game.phase == "action" else []
        assert json.loads(line) == {"after": after, "view": game.view(), "moves": list(map(str, moves))}


def test_replay_tells_the_story_and_shows_the_table(forest, record):
    text = forest.ok("replay", "-", stdin=json.dumps(record).encode())
    assert text.index("[bold]autumn drew") < text.index("Reserve")
    assert_fits_a_terminal(text.splitlines())


@pytest.mark.parametrize("move", ["stop", "fragment"])
def test_a_move_that_is_illegal_or_out_of_turn_exits_3(forest, record, move):
    result = forest("replay", "-", stdin=json.dumps(record | {"moves": [[0, move]]}).encode())
    assert result.code == 3
    assert result.err.startswith("Move 1, by winter")


@pytest.mark.parametrize("command", ["replay", "verify", "review"])
@pytest.mark.parametrize("content", [None, b"", b'{"format": 1}', b"\x1f\x8b\x08"])
def test_a_missing_or_damaged_file_exits_2_and_is_named(forest, tmp_path, command, content):
    if content is not None:
        (tmp_path / "game.json").write_bytes(content)
    result = forest(command, tmp_path / "game.json")
    assert (result.code, result.out) == (2, "")
    assert "game.json: " in result.err


def test_a_record_with_no_seed_fails_verification(forest, record):
    assert forest("verify", "-", stdin=json.dumps(record).encode()).code == 3
