"""A small file never takes much memory to restore or to refuse, and all that `backup` writes is restored."""

import gzip
import io
import json
import os
import zlib
from hashlib import sha256

import pytest

from livingforest_service.errors import SetupError
from livingforest_service.ops import backup
from livingforest_service.store import codec, keys
from livingforest_service.store.backup import archive, restoring
from livingforest_service.store.backup.archive import Entry
from tests.service.test_backup import restore_afresh, taken
from tests.support.costs import MB, memory

HEADER = {"kind": archive.MARK, "format": codec.FORMAT, "taken": 0}


def backup_of(*rows, header=HEADER):
    """With a true checksum, and compressed throughout."""
    text = b"".join((row if isinstance(row, bytes) else json.dumps(row).encode()) + b"\n" for row in (header, *rows))
    return io.BytesIO(gzip.compress(text + b'{"sha256": "%s"}\n' % sha256(text).hexdigest().encode(), 1))


def bomb():
    """An object of 100 KB that inflates to 100 MB."""
    deflater = zlib.compressobj(9, strategy=zlib.Z_RLE)
    spaces = b"".join(deflater.compress(b" " * MB) for _ in range(100))
    return bytes([codec.FORMAT]) + spaces + deflater.compress(b"0") + deflater.flush()


def test_an_endless_line_is_refused_without_being_held():
    file = io.BytesIO(gzip.compress(json.dumps(HEADER).encode() + b"\n") + gzip.compress(b"a" * MB) * 200)
    with memory() as used, pytest.raises(SetupError, match="one of its lines unpacks to over 32 MB"):
        archive.check(file)
    assert used.peak < 80 * MB


@pytest.mark.parametrize("value", [b"[],", b'"ab",', rb'"\\" ,'])
def test_a_line_of_countless_small_values_is_refused_before_they_are_made(value):
    file = backup_of(b'["forest:new", "list", [' + value * 400_000 + b'""], 0]')
    with memory() as used, pytest.raises(SetupError, match="damaged"):
        archive.check(file)
    assert used.peak < 12 * MB


def test_an_object_that_inflates_without_end_is_neither_restored_nor_read():
    data = bomb()
    file = backup_of([keys.LOG("abcd1234"), "list", [data.decode("latin-1")], 0])
    with memory() as used:
        with pytest.raises(SetupError, match="'forest:log:abcd1234' unpacks to over 32 MB"):
            archive.check(file)
        with pytest.raises(ValueError, match="inflates to over 32 MB"):
            codec.unpack(data)
    assert used.peak < 80 * MB


def test_large_entries_are_not_all_held_at_once(world):
    file = backup_of(*[["forest:new", "string", ["a" * (MB // 2)], 0]] * 80)
    with memory() as used:
        restoring.restore(world.redis, archive.read(file))
    assert used.peak < 20 * MB
    assert world.redis.delete("forest:new")


def test_what_is_past_those_limits_is_written_so_that_it_is_restored(world, monkeypatch):
    monkeypatch.setattr(archive, "LONGEST_PACKED_LINE", 100_000)
    monkeypatch.setattr(codec, "MOST_INFLATED_BYTES", 100_000)
    world.configure(FOREST_RATE_LIMITS="off")
    winter, _ = players = world.table("winter", "spring")
    said = ('\\", [' * 200).strip()
    for _ in range(3):
        winter.play(f"say {said}\n" * 40)
    world.to_actions(players)
    for player in players:
        player.play("pass")
    world.work("resolve")
    assert world.redis.llen(keys.LOG(winter.game)) == 1
    before = winter.events()
    restore_afresh(world, taken(world))
    assert winter.events() == before
    assert sum(event.get("text") == said for event in before) == 120


def test_the_widest_entry_is_read():
    entry = Entry(b"forest:new", "hash", [b'"\\' * 20] * 1000)
    archive.write(file := io.BytesIO(), 0, [entry])
    assert list(archive.read(file)) == [entry]


@pytest.mark.parametrize(
    "rows",
    [
        [["forest:new", "hash", ["a"], 0]],
        [["forest:new", "zset", ["a", "secret"], 0]],
        [["forest:new", "string", ["a"], 10**30]],
        [["forest:new", "string", ["a"], 0], ["forest:new", "list", ["secret"], 0]],
        [["forest:new", "x" * 100_000, ["a"], 0]],
        [["forest:format", "string", ["two"], 0]],
    ],
    ids=["half a pair", "no score", "endless life", "two types", "long type", "no format"],
)
def test_an_entry_that_cannot_be_used_is_refused_briefly_and_leaves_nothing(world, rows):
    with pytest.raises(SetupError) as caught:
        restore_afresh(world, backup_of(*rows))
    assert len(str(caught.value)) < 300
    assert "secret" not in str(caught.value)
    assert set(world.redis.keys()) <= {keys.RESTORE("owner").encode()}


@pytest.mark.parametrize("moment", [1e300, -1e300, 10**30])
def test_a_time_that_is_no_date_is_refused_before_anything_is_restored(moment):
    with pytest.raises(SetupError, match="not a backup"):
        archive.check(backup_of(header=HEADER | {"taken": moment}))


def test_a_stream_that_is_no_backup_is_not_copied_to_its_end(world, tmp_path, monkeypatch):
    (path := tmp_path / "zeros").write_bytes(bytes(MB))
    monkeypatch.setattr(backup.tempfile, "TemporaryFile", lambda: open(tmp_path / "copy", "w+b"))  # noqa: SIM115
    with pytest.raises(SetupError, match="not a backup"), backup.checked(world.service.settings, str(path)):
        pass
    assert os.path.getsize(tmp_path / "copy") == 0
