"""The command line refuses what is past a limit by naming that limit."""

import json

from livingforest_engine import Game
from tests.support.hostile import ACCENTS


def test_a_record_with_an_endless_name_exits_2(forest):
    record = Game(["winter", "spring"]).record() | {"players": ["a" + ACCENTS * 1000, "spring"]}
    result = forest("replay", "-", stdin=json.dumps(record).encode())
    assert (result.code, result.out) == (2, "")
    assert "at most 300 characters" in result.err


def test_an_endless_title_is_refused_for_its_length_and_not_for_its_marks(forest):
    result = forest("title", "a" + ACCENTS * 15_000)
    assert result.code == 2
    assert "at most 20000 characters" in result.err
