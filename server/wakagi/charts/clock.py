"""Round dates and times, for the ticks of an axis."""

import numpy as np

from wakagi.charts.figures import short_date
from wakagi.charts.scales import Scale, multiples, round_step
from wakagi.table.kinds.cells import Cells
from wakagi.table.kinds.dates import DAY, EARLIEST, HOUR, LATEST, MINUTE, format_time

_MONTH = 31 * DAY
_STEPS = (
    *(unit * count for unit in (1, MINUTE) for count in (1, 2, 5, 10, 15, 30)),
    *(HOUR * count for count in (1, 2, 3, 6, 12)),
    *(DAY * count for count in (1, 2, 4, 7, 14)),
    *(_MONTH * count for count in (1, 2, 3, 6)),
)


def round_moments(cells: Cells, least: float, most: float, most_count: int) -> list[tuple[float, str]]:
    """Seconds and their labels, within a range of a date or time column."""
    least, most = max(least, EARLIEST if cells.kind == "date" else 0), min(most, LATEST)
    wanted = max((most - least) / most_count, cells.step)
    step = next((step for step in _STEPS if step >= wanted), None)
    if cells.kind == "time":
        step = step if step and step <= DAY else HOUR * int(round_step(wanted / HOUR))
        return [(at * step, cells.text_of(at * step)) for at in multiples(least, most, step)]
    if step and step < _MONTH:
        return [
            (moment, format_time(moment % DAY, cells.step) if moment % DAY else short_date(moment, "MMMd"))
            for moment in (at * step for at in multiples(least, most, step))
        ]
    months = step // _MONTH if step else 12 * max(1, int(round_step(wanted / (12 * _MONTH))))
    first, last = np.array([least, most]).astype("datetime64[s]").astype("datetime64[M]").astype(int)
    # Counted from the year 0, so that a step of ten years gives 2020 and 2030.
    starts = [at * months - 1970 * 12 for at in multiples(first + 1970 * 12, last + 1970 * 12, months)]
    moments = np.array(starts, "datetime64[M]").astype("datetime64[s]").astype(int).tolist()
    return [(moment, short_date(moment, "yMMM" if step else "y")) for moment in moments if moment >= least]


def ticks(scale: Scale, cells: Cells | None, most_count: int) -> list[tuple[int, str]]:
    """Positions and labels at round values, which are plain numbers unless the cells are dates or times."""
    if cells is None or cells.kind not in ("date", "time"):
        return scale.ticks(most_count)
    moments = round_moments(cells, scale.least, scale.most, most_count)
    return [(round(scale(moment)), label) for moment, label in moments]
