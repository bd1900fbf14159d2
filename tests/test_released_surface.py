"""A program written against a release keeps working. Never change a file in tests/released to get this to pass."""

from pathlib import Path

from tests.support.surface import surface

RELEASES = sorted(Path(__file__).with_name("released").glob("*.txt"))


def test_all_that_a_release_offered_is_still_there():
    offered = surface()
    assert "fe3e623" in [file.stem for file in RELEASES]
    for file in RELEASES:
        assert sorted(set(file.read_text().splitlines()) - offered) == [], file.stem
