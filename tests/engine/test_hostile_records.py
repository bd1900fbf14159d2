"""A small file is never much work to refuse."""

import gzip
import json

import pytest

from livingforest_engine import DamagedRecord, Game, read_record, replay, verify
from tests.engine.positions import provable_record
from tests.support.costs import MB, memory
from tests.support.hostile import ACCENTS


@pytest.mark.parametrize("value", [b"[]", b"{}", b'"ab"'])
def test_countless_small_values_are_refused_before_they_are_made(value):
    data = gzip.compress(b'{"format": 1, "later": [' + (value + b",") * 600_000 + b"0]}")
    with memory() as used, pytest.raises(DamagedRecord, match="at most 500000 values"):
        read_record(data)
    assert used.peak < 12 * MB


def test_endless_moves_are_refused_before_they_are_cut_into_words():
    record = provable_record() | {"moves": [[0, "attract" + " wolf" * 10_000]] * 50}
    with memory() as used, pytest.raises(DamagedRecord, match="at most 2000000 characters in all"):
        verify(record)
    assert used.peak < MB


def test_an_endless_name_is_refused_before_it_is_told_in_every_line():
    record = provable_record()
    record["players"][1] = "a" + ACCENTS * 15_000
    with pytest.raises(DamagedRecord, match="at most 300 characters"):
        next(replay(record))


def test_a_game_takes_just_the_names_that_its_record_can_hold():
    assert next(replay(Game(["a" * 300, "b"]).record())).players == ["a" * 300, "b"]
    with pytest.raises(ValueError, match="at most 300 characters"):
        Game(["a" * 301, "b"])


def test_a_record_a_hundred_times_as_long_as_a_game_is_still_read():
    record = provable_record()
    record["moves"] *= 100
    assert next(replay(read_record(json.dumps(record, indent=4).encode("utf-16")))).round == 1
