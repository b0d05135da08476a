"""The picture in a node's box of its rows along the split's variable."""

import numpy as np

from wakagi.charts.scales import Scale
from wakagi.charts.strips import Strip, scattered, strips
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Ints
from wakagi.tree.splits import Cut, Grouping, Split

PICTURE_HEIGHT = 52


def node_strip(bench: Workbench, split: Split, rows: Ints, room: float) -> tuple[Strip, list[float]]:
    """The rows, at twice the scale as the gain charts draw them, and the x of each cut."""
    data = bench.tree.data
    column = data.index[split.column]
    values = data.values[column].take(rows)
    if isinstance(split, Grouping):
        # Each category gets a slot, in the order of the branches, and its rows are scattered across it.
        code_of = data.variables[column].code_of
        order = [code_of[name] for group in split.groups for name in group if name in code_of]
        slots = np.zeros(len(code_of))
        slots[order] = np.arange(len(order))
        values = scattered(slots[values.astype(np.int64)], rows)
        scale = Scale(0, len(order), 8, 2 * room - 8)
        ends = np.cumsum([len(group) for group in split.groups[:-1]])
        cuts = [round(scale(end) / 2, 1) for end in ends.tolist()]
    else:
        assert isinstance(split, Cut)
        rows, values = rows[~np.isnan(values)], values[~np.isnan(values)]
        ends = np.append(values, split.threshold)
        if bench.table.column(split.column).kind == "ordered":
            values, ends = scattered(values, rows), np.append(ends, values + 1)
        scale = Scale(float(ends.min()), float(ends.max()), 8, 2 * room - 8)
        cuts = [round(scale(split.threshold) / 2, 1)]
    (strip,) = strips(
        scale.whole(values), rows, data.target.take(rows), [len(rows)], 8, 2 * PICTURE_HEIGHT - 12, 160
    )
    return strip, cuts
