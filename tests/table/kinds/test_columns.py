"""Numbers, blanks, categories and identifiers."""

import math

import pytest

from tests.table.helpers import TRAPS, content, in_use, one_column, press, read, said
from wakagi.table.kinds.numbers import parse_number

NUMBERS = {
    "2,5": 2.5,
    "5,382": 5382,
    "1.234,5": 1234.5,
    "1,234.5": 1234.5,
    "1 234,5": 1234.5,
    "1'234.5": 1234.5,
    "1.234.567": 1234567,
    "12,34,567": 1234567,
    "0,125": 0.125,
    "１２．５": 12.5,
    "−3": -3,
    "▲3": -3,
    "($1,200)": -1200,
    "+4": 4,
    "1e-9": 1e-9,
    "1,5E3": 1500,
    ".28": 0.28,
    "3504.": 3504,
    "12%": 12,
    "¥1,200": 1200,
    "-$5": -5,
    "3,5 €": 3.5,
    "9007199254740993": 9007199254740992,
}


@pytest.mark.parametrize(("text", "value"), NUMBERS.items())
def test_numbers_as_people_write_them(text, value):
    assert content(one_column(text, text))["x"] == [value, value]
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", ".", "inf", "nan", "1e999", "1_0", "10²", "1.2.3", "1,2,3", "(1)", "1-2", "true"]
)
def test_what_is_not_a_number(text):
    assert parse_number(text) is None
    assert content(one_column(1, 2, text, 3))["x"] == [1, 2, None, 3]


def test_zero_has_no_sign():
    assert math.copysign(1, content(one_column("-0.0", 1))["x"][0]) == 1
    assert math.copysign(1, parse_number("-0")) == 1


def test_the_decimal_mark_is_decided_per_column_and_helped_by_the_rest():
    assert content(one_column("1,234", "2,5"))["x"] == [1.234, 2.5]
    assert content(one_column("1,234", "2.5"))["x"] == [1234, 2.5]
    assert content(read("a;b\n1,5;1.5\n2,5;2.5\n")) == {"a": [1.5, 2.5], "b": [1.5, 2.5]}
    table = read("a;b\n1.200;0,5\n3.400;1,5\n")
    assert (content(table)["a"], table.reading.decimal, table.notices) == ([1200, 3400], ",", ())
    assert read("a,b\n1.200,A\n3.400,B\n").notices == ()


def test_an_open_decimal_mark_is_asked_about():
    text = "a\tb\n1,234\t2,500\n5,382\t700\n"
    assert content(read(text)) == {"a": [1234, 5382], "b": [2500, 700]}
    for table in (press(read(text), "Read with a decimal comma"), read(text, decimal=",")):
        assert (content(table), table.notices) == ({"a": [1.234, 5.382], "b": [2.5, 700]}, ())


@pytest.mark.parametrize("marker", ["", " ", "NA", "N/A", "NaN", "?", "-", "---", "...", "#N/A", "－"])
def test_blank_markers_in_a_number_column(marker):
    table = one_column(1, marker, marker, marker, 2)
    assert (content(table)["x"], table.column("x").cells.blanks) == ([1, None, None, None, 2], 3)
    assert table.notices == ()


@pytest.mark.parametrize("word", ["欠測", "absent", "inf", "rotary", "#DIV/0!"])
def test_stray_words_are_blank_and_listed(word):
    table = one_column(1, 2, word, 4)
    assert content(table)["x"] == [1, 2, None, 4]
    assert word in said(table)
    assert content(press(table, "Treat as categories"))["x"] == ["1", "2", word, "4"]


def test_a_word_that_is_one_of_a_few_levels_makes_categories():
    table = one_column(*["2", "4", "more"] * 3)
    assert table.column("x").cells.categories == ("2", "4", "more")
    assert content(press(table, "Treat as numbers"))["x"][:3] == [2, 4, None]


def test_one_unit_after_the_numbers_is_ignored_with_a_notice():
    table = one_column("170cm", "160 cm", "１５５ｃｍ", "150", "1.8m")
    assert content(table)["x"] == [170, 160, 155, 150, None]
    assert "cm" in said(table)
    assert "1.8m" in said(table)


def test_mixed_signs_are_pointed_out():
    assert one_column("5%", "7%").notices == ()
    assert "not converted" in said(one_column("5%", "0.07"))


@pytest.mark.parametrize(
    "labels", [["1月", "2月"], ["1st", "2nd"], ["1組", "2組"], ["3A", "4A"], ["10-19", "20-29"]]
)
def test_labels_that_start_with_digits_are_categories(labels):
    assert content(one_column(*labels * 2))["x"] == labels * 2


def test_blanks_in_a_category_column():
    assert content(one_column("NA", "None", "no", "-", "", "?"))["x"] == ["NA", "None", "no", "-", None, None]


@pytest.mark.parametrize(
    "variants",
    [["Yes", "yes", "YES"], ["No", "no", "NO"], ["リンゴ", "ﾘﾝｺﾞ"], ["A", "Ａ"], ["a b", " a  b　"]],
)
def test_spellings_are_merged_with_a_notice(variants):
    for ordered in (variants, variants[::-1]):
        table = one_column(*ordered)
        assert table.column("x").cells.categories == (variants[0],)
        assert "merged" in said(table)


def test_merged_spellings_can_be_kept_apart():
    table = press(one_column("Yes", "yes", "yes "), "Keep them apart")
    assert content(table)["x"] == ["Yes", "yes", "yes"]


@pytest.mark.parametrize("types", [["AA", "Aa", "aa"], ["AABB", "Aabb", "aabb"]])
def test_genotypes_stay_apart(types):
    table = one_column(*types)
    assert (content(table)["x"], table.notices) == (types, ())


def test_where_case_may_matter_the_user_is_asked():
    table = one_column("M", "m", "M", "F")
    assert table.column("x").cells.categories == ("F", "M", "m")
    merged = press(table, "Merge them")
    assert content(merged)["x"] == ["M", "M", "M", "F"]


def numbered(heading, value, rows=30):
    return read(f"{heading},x,y\n" + "".join(f"{value(i)},{i % 7}.5,{'AB'[i % 2]}\n" for i in range(rows)))


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        *[(heading, lambda i: i + 1) for heading in ("id", "No.", "番号", "", "PassengerId", "index")],
        ("出席番号", lambda i: i % 10 + 1),
        ("student_id", lambda i: i * 7919 % 1009),
        ("who", lambda i: f"person {i}"),
        ("who", lambda i: f"S{i:02}"),
    ],
)
def test_identifiers_are_out_of_use_until_one_click(heading, value):
    table = numbered(heading, value)
    assert in_use(table) == ["x", "y"]
    assert table.notices[0].columns == (heading or "X1",)
    used = press(table, "Use anyway")
    assert (len(in_use(used)), used.notices) == (3, ())


@pytest.mark.parametrize("heading", ["age", "day", "year", "acid", "paid", "income"])
def test_numbers_with_a_name_of_their_own_stay_in_use(heading):
    assert heading in in_use(numbered(heading, lambda i: i + 1))


@pytest.mark.parametrize(
    "text",
    [
        "1,A\n2,A\n3,B\n4,B\n",
        "legs,size,animal name\n4,1,dog\n2,2,hen\n8,3,spider\n",
        "c,y\nred,A\nblue,B\ntan,A\n",
    ],
)
def test_tiny_tables_keep_their_variables_and_labels(text):
    assert all(column.use for column in read(text).columns)


def test_many_columns_share_one_notice():
    table = read("a,b,c,d,e\n" + "1,2,3,4,5\n" * 3 + "absent," * 4 + "6\n")
    assert [notice.columns for notice in table.notices] == [("a", "b", "c", "d")]
    assert [column.kind for column in press(table, "Treat as categories").columns] == ["category"] * 4 + [
        "number"
    ]


def trap(name):
    return read((TRAPS / f"{name}.csv").read_bytes())


PRIVATE = {
    "forms_comment_last": ["Timestamp", "Any comments?"],
    "forms_ja": ["タイムスタンプ"],
    "forms_quiz_score": ["Timestamp"],
    "id_column": ["id"],
    "repeated_names": ["Name"],
    "student_number": ["Student number"],
    "three_rows_each": ["Pupil"],
}


@pytest.mark.parametrize("name", sorted(path.stem for path in TRAPS.glob("*.csv")))
def test_every_trap_keeps_its_rows_and_variables(name):
    table = trap(name)
    assert table.rows == len((TRAPS / f"{name}.csv").read_bytes().splitlines()) - 1
    assert [column.name for column in table.columns if not column.use] == PRIVATE.get(name, [])


@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("midpoint_adjacent", "x", [0.3, 0.3, 0.30000000000000004, 0.30000000000000004]),
        ("float32_large_ints", "stamp", [202404010001, 202404010002, 202404010003, 202404010004]),
        ("tiny_target", "y", [1e-9, 1e-9, 3e-9, 3e-9]),
        ("missing_regression", "x", [1, 2, None, 8, 9]),
        ("na_none_labels", "region", ["NA", "NA", "NA", "EU", "EU", "AS"]),
        ("na_none_labels", "allergy", ["None", "None", "None", "Egg", "Egg", "Milk"]),
        ("question_mark_numeric", "temp", [9, 10, None, 25, 100]),
        ("decimal_comma", "Zucker", [0.5, 9.5, 10.5, 48]),
        ("bom_and_spaces", "組", ["A", "A", "B", "B"]),
        ("bom_and_spaces", "点数", [40, 45, 70, 80]),
        ("bom_and_spaces", "合否", ["否", "否", "合", "合"]),
        ("angle_bracket_labels", "band", ["<low>", "<low>", ">=10 & up", ">=10 & up"]),
        ("twelve_classes", "month", [f"{month}月" for month in range(1, 13) for _ in range(2)]),
    ],
)
def test_traps_read_exactly(name, column, values):
    assert content(trap(name))[column] == values


def test_labels_stay_as_typed():
    assert "𠮷・髙・①ﾀｲﾍﾝよくできました" in trap("cjk_long_labels").column("判定").cells.categories
