"""A program written against a release keeps working. Never change a file in tests/released to get this to pass."""

import json
from pathlib import Path

from livingforest_engine.orders.parse import parse
from tests.service.test_reading import orders_of
from tests.support.surface import surface

RELEASES = sorted(Path(__file__).with_name("released").glob("*.txt"))


def test_all_that_a_release_offered_is_still_there():
    offered = surface()
    assert "fe3e623" in [file.stem for file in RELEASES]
    for file in RELEASES:
        assert sorted(set(file.read_text().splitlines()) - offered) == [], file.stem


def test_the_orders_that_a_release_read_mean_the_same_typed_or_mailed():
    for file in RELEASES:
        for typed, meant in json.loads(file.with_name(f"{file.stem}-orders.json").read_bytes()):
            assert [list(map(str, parse(text))) for text in (typed, orders_of(typed))] == [meant, meant], typed
