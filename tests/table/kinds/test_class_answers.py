"""What a class writes in a form: bedtimes, ticks and comments."""

import pytest

from wakagi.table.options import ReadOptions
from wakagi.table.reading import read_table


def table_of(heading, cells, **options):
    lines = [f"y\t{heading}", *(f"{'pq'[at % 2]}\t{cell}" for at, cell in enumerate(cells))]
    return read_table("\n".join(lines), ReadOptions(header_row=1, **options))


def hours_of(table):
    return (table.columns[1].cells.numbers / 3600).tolist()


@pytest.mark.parametrize("heading", ["昨日は何時に寝ましたか？", "Bedtime", "Wann gehst du ins Bett?"])
def test_a_bedtime_after_midnight_is_later_than_the_evening(heading):
    table = table_of(heading, ["22:30", "０：３０", "23時半", "午前1時", "24:00", "12:15 am"])
    assert hours_of(table) == [22.5, 24.5, 23.5, 25, 24, 24.25]


def test_the_notice_about_bedtimes_undoes_it():
    (notice,) = table_of("Bedtime", ["22:30", "0:30", "23:00"]).notices
    undone = table_of(
        "Bedtime", ["22:30", "0:30", "23:00"], **notice.action.change.model_dump(exclude_none=True)
    )
    assert hours_of(undone) == [22.5, 0.5, 23]


@pytest.mark.parametrize(("heading", "longest"), [("Time asleep", 8), ("Lap time", 22)])
def test_lengths_of_time_are_not_bedtimes(heading, longest):
    assert hours_of(table_of(heading, ["4:30", f"{longest}:00", "5:00"])) == [4.5, longest, 5]


@pytest.mark.parametrize(
    ("heading", "cells", "is_private"),
    [
        ("感想があれば書いてください", ["特になし", "", "楽しかった", "眠い", "特になし", "難しい"], True),
        ("Any comments?", ["no", "", "fun", "Ben was loud", "no", "too long"], True),
        ("Feedback", ["kind", "harsh", "vague"] * 2, False),
    ],
)
def test_comments_start_private_and_so_are_not_the_target(heading, cells, is_private):
    assert table_of(heading, cells).columns[1].is_private == is_private
