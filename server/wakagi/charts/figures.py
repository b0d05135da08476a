"""Numbers as a reader should see them."""

import math
from functools import lru_cache

from wakagi.session.rounding import NUDGE, places, rounded


def figure(value: float) -> str:
    """An impurity or a gain."""
    size = abs(value) * NUDGE
    if size == 0:
        return "0"
    decimals = places(value)
    value = rounded(value, decimals)
    return _tidy(f"{value:,.{decimals}f}" if 1e-5 <= size < 1e15 else f"{value:.3g}")


def equals(calculated: float, value: float) -> str:
    """The sign before a sum's result. `calculated` is what a calculator makes of the terms as shown."""
    agrees = rounded(calculated, places(value)) == rounded(value) if value else calculated == 0
    return "=" if agrees else "≈"


def measure(value: float, spread: float = 0.0) -> str:
    """A mean or a prediction: four significant digits, or enough to show differences the size of `spread`."""
    size = abs(value)
    if size == 0:
        return "0"
    # The ratio can overflow or underflow.
    digits = 2 + math.ceil(math.log10(min(max(size / spread, 100), 1e13))) if 0 < spread < math.inf else 4
    if size < 1e-4 or size >= 1e15:
        return _tidy(f"{value:.{digits}g}")
    decimals = max(0, digits - 1 - math.floor(math.log10(size)))
    text = f"{rounded(value, decimals):,.{decimals}f}"
    return _tidy(text.rstrip("0").rstrip(".") if "." in text else text)


def percent(share: float) -> str:
    """Never 100% or 0% unless it is exactly so."""
    text = f"{rounded(100 * share, 1):.1f}"
    if share not in (0, 1) and text in ("0.0", "100.0"):
        return "<0.1%" if share < 0.5 else ">99.9%"
    return text.removesuffix(".0") + "%"


def _tidy(text: str) -> str:
    text = text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return "−" + text[1:] if text.startswith("-") else text


@lru_cache(maxsize=1024)
def tick(value: float) -> str:
    """About five characters, for the narrow margin beside an axis."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if 10 * size <= abs(value) < 1e12:
            return _tidy(f"{value / size:.0f}{letter}")
    text = _tidy(f"{value:.4g}" if abs(value) >= 100 else f"{value:.3g}")
    text = text.removeprefix("0") if len(text) > 5 else text
    return text if len(text) <= 5 else _tidy(f"{value:.0e}")
