"""Reading a record from a file."""

from collections.abc import Iterator
from contextlib import contextmanager

import livingforest_engine as engine
from livingforest_client.errors import ForestError
from livingforest_client.terminal import streams
from livingforest_engine.record import MOST_BYTES, Record


@contextmanager
def reading(file: str) -> Iterator[Record]:
    """Gives the file's record, and turns the engine's refusals of it into errors that name the file."""
    try:
        yield engine.read_record(streams.read_bytes(file, MOST_BYTES))
    except engine.Refusal as refusal:
        kinds = {engine.IllegalMove: "illegal", engine.FailedVerification: "unverified"}
        code = next((code for kind, code in kinds.items() if isinstance(refusal, kind)), "unreadable")
        raise ForestError(code, str(refusal) if file == "-" else f"{file}: {refusal}") from None
