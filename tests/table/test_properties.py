import csv
import io
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.table.helpers import content, xlsx
from wakagi.errors import UserError
from wakagi.table.edits.apply import SetCells, SetColumn, apply_edit
from wakagi.table.reading import ReadOptions, read_table
from wakagi.table.storage import dump_table, load_table

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

NAMES = ["height", "身長", "weight (kg)", "a,b", "気温 [℃]", "score; total", "組", "class"]
LABELS = ["red", "NA", "None", "晴れ", "くもり", "a, b", "c;d", 'say "hi"', "two\nlines", "<low>", "it's"]
NUMBERS = st.integers(-(10**6), 10**6).map(float) | st.floats(allow_nan=False, allow_infinity=False)


@st.composite
def tables(draw):
    """The first column is whole numbers and has no blanks, so that no row is empty."""
    rows = draw(st.integers(3, 12))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    table = {names[0]: draw(st.lists(st.integers(0, 99).map(float), min_size=rows, max_size=rows))}
    for name in names[1:]:
        values = draw(st.sampled_from([NUMBERS, st.sampled_from(LABELS)]))
        table[name] = [
            draw(values),
            *draw(st.lists(values | st.none(), min_size=rows - 1, max_size=rows - 1)),
        ]
    return table


@settings(seeded)
@given(
    table=tables(),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf_8", "utf_8_sig", "utf_16", "cp932"]),
    title=st.sampled_from(["", "クラスで集めたデータの一覧です\n\n"]),
)
def test_random_tables_in_random_dialects_read_back_the_same(
    table, separator, decimal, end, quoting, encoding, title
):
    def line(row):
        cells = [repr(value).replace(".", decimal) if isinstance(value, float) else value for value in row]
        csv.writer(stream := io.StringIO(), delimiter=separator, quoting=quoting).writerow(cells)
        return stream.getvalue().removesuffix("\r\n") + end

    text = title + "".join(map(line, [table, *zip(*table.values(), strict=True)]))
    # A single kanji is too little to tell Shift_JIS by, so without the title it is chosen from the menu.
    options = ReadOptions(encoding="cp932" if encoding == "cp932" and not title else None)
    assert content(read_table(text.encode(encoding), options)) == table


def survives(source, options):
    with suppress(UserError):
        table = read_table(source, options)
        assert all(len(column.cells) == table.rows > 0 for column in table.columns)
        assert len(content(table)) == len(table.columns) > 0
        assert load_table(dump_table(table)).notices == table.notices
        name = table.columns[0].name
        for edit in (
            SetColumn(column=name, kind="number"),
            SetColumn(column=name, kind="date"),
            SetColumn(column=name, kind="time", blank_values=("1",)),
            SetColumn(column=name, kind="ordered"),
            SetColumn(column=name, kind="category"),
            SetCells(row=-1, column=name, text=str(source).encode(errors="replace").decode()),
        ):
            table = apply_edit(table, edit)
            assert all(repr(notice.message) for notice in table.notices)


PIECES = [
    *',,,;\t\n\n\n\r""  |#.-1230ae%(é　\u2028\x1c\ud800',
    "Total",
    "2020",
    "cm",
    "```",
    "sep=;",
    "id",
    "1,234",
    "---",
    "1/2/2027",
    "6:45",
    "以上",
    "agree",
]
OPTIONS = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    encoding=st.sampled_from([None, "utf_16", "big5"]),
    separator=st.sampled_from([None, ",", "\t", "spaces"]),
    header_row=st.sampled_from([None, 0, 1, 2]),
    decimal=st.sampled_from([None, ","]),
)


@settings(seeded, max_examples=600)
@given(
    st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), min_size=5, max_size=60).map("".join), OPTIONS
)
def test_anything_gives_a_table_or_a_refusal(source, options):
    survives(source, options)


WORKBOOK = xlsx(S=[["x", "y"], [1, "A"], [2, "B"]])


@settings(seeded, max_examples=60)
@given(st.integers(4, len(WORKBOOK)), st.binary(min_size=1, max_size=4))
def test_a_damaged_workbook_gives_a_table_or_a_refusal(position, noise):
    survives(WORKBOOK[:position] + noise + WORKBOOK[position + len(noise) :], ReadOptions())
