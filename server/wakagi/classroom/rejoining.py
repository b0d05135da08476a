"""A room's table with its hidden rows put back as test rows, for cards and for a closer look at a score."""

from dataclasses import replace

import numpy as np

from wakagi.cache import derived
from wakagi.session import holdout
from wakagi.session.state import digest_of
from wakagi.session.workbench import Workbench
from wakagi.table.kinds.cells import Cells, NumberCells
from wakagi.table.model import Table
from wakagi.table.texts import Texts


def with_hidden_rows(bench: Workbench, hidden: Table, hidden_id: str) -> Workbench:
    """The same tree, with the hidden rows after all the others, as its only test rows. Never store it."""
    state = bench.state
    table_id = digest_of(f"{state.table} {state.target} {state.test_rows} {hidden_id}".encode())
    table = derived.get(("rejoined", table_id), lambda: _joined(bench, hidden), lambda table: table.nbytes)
    test_rows = holdout.pack(table.row_ids[bench.table.rows :])
    return bench.but(state.but(table=table_id, test_rows=test_rows), table)


def _joined(bench: Workbench, hidden: Table) -> Table:
    columns = []
    for column in bench.table.columns:
        cells = _end_to_end(column.cells, hidden.column(column.name).cells)
        if column is bench.target and len(bench.test_rows):
            # Without an answer, the tree's own test rows are left out, and every row keeps its number.
            rows = np.arange(len(cells))
            rows[bench.test_rows] = len(cells)
            cells = cells.with_blanks(len(cells), 1).take(rows)
        columns.append(replace(column, cells=cells))
    return Table.of(columns)


def _end_to_end(first: Cells, second: Cells) -> Cells:
    """Two parts of one column."""
    if not isinstance(first, NumberCells):
        return first.splice(len(first), len(first), second.texts.strings())
    return type(first)(
        Texts(first.texts.blob + second.texts.blob),
        first.style,
        np.append(first.altered, second.altered),
        np.append(first.numbers, second.numbers),
    )
