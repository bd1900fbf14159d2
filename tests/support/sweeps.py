"""Cases of a wide sweep. `make test` runs a few of them, and CI all."""

import pytest


def sweep(cases, is_quick):
    """For `parametrize`. `is_quick` takes a case's values."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [pytest.param(*row, marks=() if is_quick(*row) else pytest.mark.slow) for row in rows]
