"""Seeded input for each reader: it is read, or refused briefly with the reader's own error, in bounded memory.

For a longer run, on other input: FUZZ_TIMES=20 FUZZ_SEED=7 .venv/bin/python -m pytest tests/test_fuzz.py
benchmarks/bench_hostile_input.py times the same input.
"""

import gzip
import io
import json
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest

from livingforest_engine import Refusal, read_record, replay, verify
from livingforest_engine.orders.parse import parse
from livingforest_engine.text.refusals import explain
from livingforest_service.errors import SetupError
from livingforest_service.inbox.reading import UnreadableMail, read_mail
from livingforest_service.store.backup import archive
from tests.engine.positions import provable_record
from tests.support import hostile
from tests.support.costs import MB, memory, short_normalising

LONGEST_REFUSAL = 1000
JSON_PIECES = [*'[]{},:"\\9-.e a\n', "[],", '"a":', "null", "\\u0000", "\\ud800", "wolf ", "draw", hostile.ACCENTS]


@contextmanager
def naming(seed):
    try:
        yield
    except Exception as error:
        error.add_note(f"The seed was {seed!r}.")
        raise


def read_orders(text):
    try:
        parse(text)
    except Refusal as refusal:
        return explain(refusal)
    return ""


def read_a_mail(data):
    try:
        incoming = read_mail(data)
    except UnreadableMail as error:
        return str(error)
    assert len(json.dumps(incoming._replace(orders=""), ensure_ascii=False).encode()) < 10_000
    return ""


def read_a_record(data):
    try:
        record = read_record(data)
        list(replay(record))
        with suppress(Refusal):
            verify(record)
    except Refusal as refusal:
        return str(refusal)
    return ""


def read_a_backup(data):
    try:
        archive.check(io.BytesIO(data))
    except SetupError as error:
        return str(error)
    return ""


def spliced(text, seed, size):
    """With a hostile run after one of its marks, so that it falls within a string as often as between two."""
    chance = Random(seed)
    place = chance.choice([place for place, byte in enumerate(text, 1) if byte in b'"[,:'])
    return text[:place] + hostile.text_from(seed, JSON_PIECES, size).encode() + text[place:]


@cache
def short_record():
    record = provable_record()
    decks = [shuffles[:1] for shuffles in record["deal"]["decks"]]
    return json.dumps(record | {"moves": record["moves"][:8], "deal": record["deal"] | {"decks": decks}}).encode()


def record_from(seed, size):
    return gzip.compress(spliced(short_record(), seed, size), 1)


def backup_from(seed, size):
    lines = gzip.decompress((Path(__file__).parent / "stored/format-1/backup.gz").read_bytes()).splitlines(True)
    text = spliced(lines[0] + Random(seed).choice(lines[1:-1])[:400].rstrip() + b"\n", seed, size)
    return gzip.compress(text + b'{"sha256":"%s"}\n' % sha256(text).hexdigest().encode(), 1)


READERS = {
    "orders": (hostile.orders_from, read_orders),
    "plain mail": (hostile.plain_mail_from, read_a_mail),
    "HTML": (hostile.html_mail_from, read_a_mail),
    "MIME": (hostile.mime_from, read_a_mail),
    "record": (record_from, read_a_record),
    "backup": (backup_from, read_a_backup),
}


@pytest.mark.parametrize("reader", READERS)
def test_small_input_is_read_or_briefly_refused(reader):
    make, read = READERS[reader]
    for seed in hostile.seeds(150):
        with naming(seed):
            assert len(read(make(seed, Random(seed).choice([0, 30, 200])))) < LONGEST_REFUSAL


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.slow
def test_large_input_is_read_or_briefly_refused_in_little_memory(reader):
    make, read = READERS[reader]
    for seed in hostile.seeds(8):
        data = make(seed, Random(seed).choice([3000, 60_000]))
        with naming(seed):
            with short_normalising(), memory() as used:
                assert len(read(data)) < LONGEST_REFUSAL
            assert used.peak < 10 * MB
