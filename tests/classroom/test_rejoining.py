"""A room's hidden rows, put back into its table."""

from pathlib import Path

import numpy as np
import pytest

from wakagi.classroom.hidden_test_set import HiddenTestSet, room_start
from wakagi.classroom.rejoining import with_hidden_rows
from wakagi.session.apply import Source, apply, start
from wakagi.session.commands import Configure, Grow
from wakagi.session.sources.samples import sample_source
from wakagi.session.studies.evaluation import predictions
from wakagi.table.limits import Limits
from wakagi.table.reading import read_table
from wakagi.table.storage import load_table

FORMS = (Path(__file__).parents[1] / "table/traps/forms_ja.csv").read_bytes()
# A date, a time, a scale, a stray word among numbers, and categories that one row alone has.
MESSY = "day,wake,mood,mass,pet,answer\n" + "".join(
    f"2027-01-{1 + row % 28:02},6:{row:02},{('low', 'medium', 'high')[row % 3]},"
    f"{'much' if row % 20 == 3 else row},"
    f"{('cat', 'Cat ', '', f'pet {row}')[row % 4]},"
    f"{'' if row == 7 else 'yes' if row % 4 < 2 or row > 50 else 'no'}\n"
    for row in range(60)
)
SOURCES = {
    "messy": lambda: Source.of(read_table(MESSY.encode())),
    "forms": lambda: Source.of(read_table(FORMS)),
    "penguins": lambda: sample_source("penguins"),
    "cars": lambda: sample_source("cars"),
}


@pytest.mark.parametrize("test_share", [0, 0.2])
@pytest.mark.parametrize("name", SOURCES)
def test_the_tree_and_its_predictions_are_those_that_the_room_scored(name, test_share):
    room, hidden_id = room_start(start(SOURCES[name](), Limits()).bench, 0.5, keep_splits=False)
    hidden = load_table(room.blobs[-1].data)
    student = apply(apply(room.bench, Configure(settings={"test_share": test_share})).bench, Grow()).bench
    joined = with_hidden_rows(student, hidden, hidden_id)
    scored, found = HiddenTestSet.of(room.bench, hidden, hidden_id), predictions(joined, test=True)
    assert joined.tree.rows.tolist() == student.tree.rows.tolist()
    assert found.predictions == pytest.approx(scored.predictions(student.tree))
    assert joined.tree.data.target[found.rows].tolist() == scored.actual.tolist()
    for column in hidden.columns:
        cells = joined.table.column(column.name).cells
        assert cells.values(found.rows) == column.cells.values(np.arange(hidden.rows))
