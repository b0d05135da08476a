"""Titles, headers, notes and totals."""

import pytest

from tests.table.helpers import content, in_use, press, read, refusal, said

BODY = "1,5,A\n2,7,B\n4,6,A\n"
CLEAN = {"a": [1, 2, 4], "b": [5, 7, 6], "y": ["A", "B", "A"]}
WORDS = "sunny,hot,no\nsunny,mild,no\nrain,hot,yes\nrain,mild,yes\n" * 2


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
def test_text_above_the_header_is_dropped_with_a_notice(above):
    table = read(f"{above}a,b,y\n{BODY}")
    assert content(table) == CLEAN
    assert table.reading.header_row == above.count("\n") + 1
    assert "Survey" in said(table)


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
def test_notes_and_totals_below_are_dropped_with_a_notice(below):
    table = read(f"a,b,y\n{BODY}{below}")
    assert content(table) == CLEAN
    assert "Notes or totals" in said(table)


def test_sentences_with_commas_around_a_narrow_table():
    table = read("Class 2, spring\nMeasured by A, B, C\n\nsize,y\nS,1\nS,2\nL,5\n\nSource: survey, 2024\n")
    assert content(table) == {"size": ["S", "S", "L"], "y": [1, 2, 5]}


def test_a_dropped_total_can_be_kept():
    text = "town,n\nAyr,1\nEly,2\nTotal,3\n"
    assert content(press(read(text), "Keep as data", text))["n"] == [1, 2, 3]


@pytest.mark.parametrize("last", ["3,,", "3,4,average", ",,A", "absent,absent,B", "\n3,,C"])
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
    assert "second day" in said(table)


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
    assert in_use(press(table, "Use it as the header", BODY)) == ["1", "5", "A"]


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
