"""Titles, headers, notes and totals."""

import pytest

from tests.table.helpers import FILES, content, in_use, read, refusal, said
from wakagi.table.reading import ReadOptions, read_table
from wakagi.table.storage import load_table

BODY = "1,5,A\n2,7,B\n4,6,A\n"
CLEAN = {"a": [1, 2, 4], "b": [5, 7, 6], "y": ["A", "B", "A"]}
WORDS = "sunny,hot,no\nsunny,mild,no\nrain,hot,yes\nrain,mild,yes\n" * 2


def marks(table):
    return {line.line: line.mark for line in table.reading.lines}


def left_out(table):
    return " ".join(" ".join(line.cells) for line in table.reading.lines if line.mark in ("title", "notes"))


@pytest.mark.parametrize(
    "above",
    [
        "Survey\n",
        "Survey,,\n,,\n",
        "# Survey\n",
        "# Survey, a, b, c\n",
        "Survey, 2024\n",
        "Survey\nYear,2024\n\n",
    ],
)
def test_text_above_the_header_is_marked_as_a_title(above):
    table = read(f"{above}a,b,y\n{BODY}")
    assert content(table) == CLEAN
    assert table.reading.header_row == above.count("\n") + 1
    assert "Survey" in left_out(table)


@pytest.mark.parametrize("title", ["Tastes\n", "Tastes, 2024\n\n", "Tastes,\n"])
def test_a_title_over_a_table_of_words(title):
    table = read(f"{title}colour,taste\nred,sweet\ngreen,sour\n")
    assert content(table) == {"colour": ["red", "green"], "taste": ["sweet", "sour"]}


@pytest.mark.parametrize(
    "below",
    [
        "Source: class 2\n",
        "\n※ 速報値,,\n",
        "Notes: one, two, three, four\n",
        "made by me, in 2024\n",
        "Total,18,\n",
        "7,18,\n",
        "7,18,合計\n",
        "合計,18,\n平均,6,\n\nSource: me\n",
        "\np,q,r\n8,9,Z\n",
    ],
)
def test_notes_and_totals_below_are_marked_as_notes(below):
    table = read(f"a,b,y\n{BODY}{below}")
    assert content(table) == CLEAN
    assert table.reading.lines[-1].mark == "notes"


def test_sentences_with_commas_around_a_narrow_table():
    table = read("Class 2, spring\nMeasured by A, B, C\n\nsize,y\nS,1\nS,2\nL,5\n\nSource: survey, 2024\n")
    assert content(table) == {"size": ["S", "S", "L"], "y": [1, 2, 5]}


def test_a_dropped_total_can_be_kept():
    text = "town,n\nAyr,1\nEly,2\nTotal,3\n"
    assert content(read(text))["n"] == [1, 2]
    assert content(read(text, marks={4: "data"}))["n"] == [1, 2, 3]
    assert content(read(text, keep_footer=True))["n"] == [1, 2, 3]


@pytest.mark.parametrize(
    "last", ["3,,", "3,4,average", ",,A", "absent,absent,B", "\n3,,C", "ill,,", "Max,3,C", "#N/A,,"]
)
def test_an_odd_last_row_is_still_data(last):
    assert read(f"a,b,y\n{BODY}{last}\n").rows == 4


@pytest.mark.parametrize("first", [",,A", "absent,absent,C", "ill,3,C", "ill,ill,A", "?,?,C"])
def test_an_odd_first_row_is_still_data(first):
    table = read(f"a,b,y\n{first}\n{BODY}")
    assert (table.rows, in_use(table)) == (4, ["a", "b", "y"])


def test_empty_rows_and_columns_go_silently():
    table = read(",,,,,\n,a,,b,y,\n,1,,5,A,\n,,,,,\n,2, ,7,B,\n\n,4,,6,A,\n,,,,,\n")
    assert (content(table), table.notices) == (CLEAN, ())


def test_a_named_empty_column_is_mentioned():
    table = read("a,memo,y\n1,,A\n2,,B\n")
    assert list(content(table)) == ["a", "y"]
    assert "memo" in said(table)


def test_a_remark_beside_the_table_does_not_become_the_target():
    assert in_use(read("a,y,,\n1,A,,check this\n2,B,,\n3,A,,\n4,B,,\n")) == ["a", "y"]


def test_comments_and_repeated_headers_among_the_rows_are_dropped():
    table = read("a,b,y\n1,5,A\n# second day\n2,7,B\na,b,y\n4,6,A\n")
    assert content(table) == CLEAN
    assert "second day" in left_out(table)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Q1,Q2,Q3\nheight,weight,group\n", ["height", "weight", "group"]),
        ("height,weight,group\nQ1,Q2,Q3\n", ["height", "weight", "group"]),
        ("Body,,Label\nheight,weight,group\n", ["height", "weight", "group"]),
        ("height,weight,group\ncm,[kg],\n", ["height (cm)", "weight (kg)", "group"]),
        ("height,weight,group\n-,-,\n", ["height", "weight", "group"]),
        ("Oslo,Oslo,Oslo\nrain,rain,sky\n,quality,\n", ["rain", "rain quality", "sky"]),
        ("sales,sales,group\n2020,2021,\n", ["sales 2020", "sales 2021", "group"]),
        ("2020,2021,group\n", ["2020", "2021", "group"]),
        ("x,,x\n", ["x", "X2", "x (2)"]),
        ("x,x,x (2)\n", ["x", "x (3)", "x (2)"]),
        ('"a\nb", c\u200b ,y\n', ["a b", "c", "y"]),
    ],
)
def test_no_header_row_becomes_data_and_names_are_readable(header, names):
    assert content(read(header + BODY)) == dict(zip(names, CLEAN.values(), strict=True))


def test_merged_group_labels_are_spread_over_their_columns():
    table = read("Sepal,,Petal,,\nlength,width,length,width,kind\n1.5,2,3,4,a\n2.5,3,4,5,b\n")
    assert in_use(table) == ["Sepal length", "Sepal width", "Petal length", "Petal width", "kind"]


def test_a_table_of_words_with_one_two_or_no_header_rows():
    for header in ("sky,air,play\n", "V1,V2,V3\nsky,air,play\n"):
        table = read(header + WORDS)
        assert (in_use(table), table.rows) == (["sky", "air", "play"], 8)
    assert (in_use(read(WORDS)), read(WORDS).rows) == (["X1", "X2", "X3"], 8)
    assert in_use(read("animal,sound\ndog,woof\ncat,meow\n")) == ["animal", "sound"]


def test_the_header_row_can_be_chosen():
    text = "Q1,Q2,Q3\na,b,y\n" + BODY
    assert content(read(text, header_row=2)) == CLEAN
    assert content(read(text, header_row=1))["Q1"] == CLEAN["a"]
    assert read(text, header_row=1, keep_subheaders=True).rows == 4
    assert read(text, header_row=0).rows == 5
    assert "line 9" in refusal(read, text, header_row=9)


def test_without_a_header_every_row_is_data():
    table = read(BODY)
    assert content(table) == dict(zip(["X1", "X2", "X3"], CLEAN.values(), strict=True))
    assert table.reading.header_row == 0
    assert in_use(read(BODY, marks={1: "names"})) == ["1", "5", "A"]


def test_a_header_that_names_one_of_two_columns():
    assert content(read("x,\n1,A\n2,B\n")) == {"x": [1, 2], "X2": ["A", "B"]}


def test_rows_one_cell_longer_than_the_header():
    table = read('"b","y"\n' + BODY)
    assert content(table) == {"X1": CLEAN["a"], "b": CLEAN["b"], "y": CLEAN["y"]}
    assert "one cell more" in said(table)


def test_short_rows_are_pointed_out():
    table = read("a,b,y\n1,5,A\n2,7\n4,6,A\n")
    assert content(table)["y"] == ["A", None, "A"]
    assert "too few cells" in said(table)


def test_one_column_opens():
    assert content(read("x\n1\n2\n")) == {"x": [1, 2]}


@pytest.mark.parametrize(
    ("file", "rows", "names"),
    [
        ("code_year_name_header.csv", 30, ["地域コード", "地方", "町", "人口", "世帯数", "図書館数"]),
        ("first_row_unique.csv", 22, ["Name", "Favourite pet", "Favourite colour"]),
        ("last_pupil_max.csv", 12, ["Name", "height", "score"]),
    ],
)
def test_files_with_rows_that_are_easily_mistaken(file, rows, names):
    table = read((FILES / file).read_bytes())
    assert table.rows == rows
    assert list(content(table)) == names


PUPILS = "name,height,score\nAki,150,60\nBen,160,90\nCleo,173,70\n"


@pytest.mark.parametrize(
    "last", ["Max,173,90", "Min,150,60", "Average,161,73.3", "Total,483,220", "Count,3,3"]
)
def test_a_labelled_row_is_a_summary_if_the_arithmetic_agrees(last):
    assert read(f"{PUPILS}{last}\n").rows == 3


@pytest.mark.parametrize("last", ["Max,173,80", "Min,151,60", "Sum,155,65", "Zoe", "Zoe,,"])
def test_a_label_alone_drops_no_row(last):
    assert read(f"{PUPILS}{last}\n").rows == 4


def test_a_total_under_a_long_table():
    rows = "".join(f"t{row},{row % 7},{row % 11}\n" for row in range(12_000))
    total = f"Total,{sum(row % 7 for row in range(12_000))},{sum(row % 11 for row in range(12_000))}\n"
    assert read(f"town,a,b\n{rows}{total}").rows == 12_000


def test_odd_answers_in_the_first_row_of_a_table_of_words_are_data():
    assert read("sky,air,play\nsnow,icy,maybe\n" + WORDS).rows == 9


def test_every_line_near_an_end_or_a_change_of_mark_is_shown():
    table = read("Survey\nQ1,Q2,Q3\na,b,y\n" + BODY * 10 + "Source: me\n")
    assert marks(table) == {
        1: "title",
        2: "title",
        3: "names",
        4: "data",
        5: "data",
        32: "data",
        33: "data",
        34: "notes",
    }
    assert [line.skipped for line in table.reading.lines] == [0, 0, 0, 0, 0, 26, 0, 0]
    assert table.reading.left_out == 3


@pytest.mark.parametrize(
    ("chosen", "names", "rows"),
    [
        ({1: "names"}, ["Q1 a", "Q2 b", "Q3 y"], 3),
        ({2: "notes"}, ["Q1", "Q2", "Q3"], 3),
        ({2: "data"}, ["Q1", "Q2", "Q3"], 4),
        ({1: "data", 2: "data"}, ["X1", "X2", "X3"], 5),
        ({4: "names"}, ["2", "7", "B"], 1),
        ({5: "notes"}, ["a", "b", "y"], 2),
        ({99: "names"}, ["a", "b", "y"], 3),
    ],
)
def test_any_mark_can_be_changed(chosen, names, rows):
    table = read("Q1,Q2,Q3\na,b,y\n" + BODY, marks=chosen)
    assert list(content(table)) == names
    assert table.rows == rows


def test_once_the_first_line_is_a_title_the_next_gives_the_names():
    assert in_use(read("Our,own,survey\nsky,air,play\n" + WORDS, marks={1: "title"})) == [
        "sky",
        "air",
        "play",
    ]


def test_marking_a_second_tables_names_reads_that_table():
    assert content(read(f"a,b,y\n{BODY}\np,q,r\n8,9,Z\n", marks={6: "names"})) == {
        "p": [8],
        "q": [9],
        "r": ["Z"],
    }


def test_marks_add_up():
    options = ReadOptions(marks={1: "title"}).updated(ReadOptions(marks={2: "names"}))
    assert options.marks == {1: "title", 2: "names"}


def test_a_row_with_too_many_cells_is_quoted():
    assert "“2 7 B extra”" in refusal(read, "a,b,y\n1,5,A\n2,7,B,extra\n4,6,A\n")


def test_the_buttons_of_a_table_stored_before_lines_had_marks_still_work():
    text = "town,n\n,(kg)\nAyr,1\nEly,2\nTotal,3\n"
    table = load_table((FILES / "stored_before_marks.bin").read_bytes())
    footer, subheaders = (notice.action.change for notice in table.file_notices)
    assert content(table) == {"town": ["Ayr", "Ely"], "n (kg)": [1, 2]}
    assert content(read_table(text, footer))["town"] == ["Ayr", "Ely", "Total"]
    assert content(read_table(text, subheaders))["town"][0] is None
