"""What a piece of work costs, in ways that do not depend on how busy the machine is."""

import tracemalloc
import unicodedata
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

MB = 2**20


@contextmanager
def memory():
    """Afterwards, `peak` is the most bytes that were held at once, and `kept` those that still are."""
    used = SimpleNamespace()
    tracemalloc.start()
    try:
        yield used
    finally:
        used.kept, used.peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()


@contextmanager
def texts_given(owner, name, place=0):
    """The length of each text that a function is given, at that place among its arguments."""
    real, lengths = getattr(owner, name), []

    def watched(*arguments, **options):
        lengths.append(len(arguments[place]))
        return real(*arguments, **options)

    with mock.patch.object(owner, name, watched):
        yield lengths


@contextmanager
def short_normalising(most=100):
    """Fails at once, and not after the minute that it could take, if a long text is normalised."""
    real = unicodedata.normalize

    def normalize(form, text):
        assert len(text) <= most, f"{len(text):,} characters were normalised at once"
        return real(form, text)

    with mock.patch.object(unicodedata, "normalize", normalize):
        yield
