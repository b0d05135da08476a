"""Cases of a slow test that only `--thorough` runs."""

import pytest


def usually(count, cases):
    """For `parametrize`: the cases, of which the usual run takes only the first few."""
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else [case]), marks=[pytest.mark.thorough] * (at >= count)
        )
        for at, case in enumerate(cases)
    ]
