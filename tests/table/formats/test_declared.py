"""Formats that say what their columns are: ARFF, Orange's tables, and the exports of survey services."""

import pytest

from tests.table.helpers import FILES, content, in_use, read, refusal, said, xlsx
from wakagi.session.apply import Source, start
from wakagi.table.limits import DEFAULT_LIMITS

ARFF = "% A comment\n@RELATION r\n@attribute 'a b' REAL\n@attribute c{1,2}\n@attribute s string\n@data\n"


def file(name):
    return read((FILES / name).read_bytes())


def target(table):
    return start(Source.of(table), DEFAULT_LIMITS).bench.state.target


def test_plain_arff():
    table = file("plain.arff")
    assert table.rows == 12
    assert in_use(table) == ["sky", "temp", "wind", "dog", "walk"]
    assert target(table) == "walk"


def test_arff_with_quoted_values():
    assert content(file("arff_quoted.arff"))["dish"] == ["rice, fried", "chef's soup", "bread", None]


@pytest.mark.parametrize(
    "rows",
    [
        "0,1,x\n2.5,2,'y z'\n",
        '0 , 1 ,x % a remark\n%\n\n2.5, 2, "y z"\r\n',
        "0\t1\tx\n2.5\t2\t'y z'\n",
        "0,1,x,{5}\n2.5,2,'y z',{2}\n",
        "{2 x}\n{0 2.5, 1 2, 2 'y z'}\n",
    ],
    ids=["plain", "comments", "tabs", "weights", "sparse"],
)
def test_every_way_to_write_arff_rows(rows):
    assert content(read(ARFF + rows)) == {"a b": [0, 2.5], "c": ["1", "2"], "s": ["x", "y z"]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("@relation r\n@attribute a numeric\n1\n", "says @data"),
        ("@relation r\n@attribute bag relational\n@data\n", "attribute on line 2"),
        (ARFF + "0,1,'x\n", "quotation mark on line 7"),
        (ARFF + "{7 x}\n", "Line 7 is not a list"),
        (ARFF + "0,1,x\n0,1,x,y\n", "Line 8 has 4 cells"),
        (ARFF, "no rows"),
    ],
)
def test_a_broken_arff_file_gets_the_cause(text, words):
    assert words in refusal(read, text)


def test_oranges_kinds_and_flags_are_not_rows():
    table = file("orange_meta_row.tab")
    assert table.rows == 21
    assert table.column("kind").cells.categories == ("bird", "insect", "mammal")
    assert in_use(table) == ["legs", "wings", "kind"]
    assert table.column("legs").kind == "category"
    assert not any(column.cells.blanks for column in table.columns)


@pytest.mark.parametrize(
    "header",
    ["y\tx\tn\nno yes\tc\tcontinuous\nclass\t\tignore\n", "cD#y\tC#x\tiC#n\n"],
    ids=["lines", "prefixes"],
)
def test_orange_declares_the_target(header):
    table = read(header + "no\t1.5\t7\nyes\t2.5\t3\n")
    assert in_use(table) == ["y", "x"]
    assert target(table) == "y"


def test_an_orange_file_may_have_no_flags():
    assert content(read("x\ty\nc\td\n\t\n1.5\t1\n2.5\t2\n")) == {"x": [1.5, 2.5], "y": ["1", "2"]}


@pytest.mark.parametrize("rows", ["c,d\nc,c\nd,a\n", "c,d\nm,i\ncat,dog\n", "so so,d\n\nbad,other\ngood,d\n"])
def test_answers_that_look_like_oranges_letters_are_data(rows):
    assert read("first,second\n" + rows).rows == 3


def test_surveymonkeys_second_line_is_not_a_row():
    table = file("surveymonkey_response_row.csv")
    assert table.rows == 24
    assert table.column("Do you eat breakfast?").cells.categories == ("No", "Yes")


def test_surveymonkeys_header_under_a_title():
    assert read(b"Class 2B\n\n" + (FILES / "surveymonkey_response_row.csv").read_bytes()).rows == 24


def test_surveymonkeys_questions_with_several_columns():
    table = read(
        "Respondent ID,Collector ID,Start Date,Apps?,,,,,,,Rate,,Age\n"
        ",,,Video,Games,News,Maps,Chat,Mail,Music,Tea,Milk,Open-Ended Response\n"
        "901,55,2027-01-04 09:00:00,Video,,,,,,,1,2,14\n"
        "902,55,2027-01-04 09:01:00,Video,Games,,,,,,3,1,15\n"
        "903,55,2027-01-04 09:03:00,,Games,,,,,,2,2,13\n"
    )
    assert in_use(table) == ["Apps? Video", "Apps? Games", "Rate Tea", "Rate Milk", "Age"]
    assert content(table)["Apps? Video"] == ["yes", "yes", "no"]


def test_qualtrics_is_named_by_its_questions():
    table = file("qualtrics_three_headers.csv")
    assert table.rows == 24
    assert in_use(table) == ["How many hours do you sleep?", "Do you eat breakfast?"]
    assert "Progress" in said(table)


def test_qualtrics_in_another_language_with_one_response():
    table = read(
        "StartDate,LocationLatitude,ResponseId,Q1,Q2\nAnfang,Breite,Antwort-ID,Schlaf?,Sport?\n"
        + ",".join(
            f'"{{""ImportId"":""{key}""}}"' for key in ("startDate", "lat", "_recordId", "QID1", "QID2")
        )
        + "\n2027-01-04 09:00:00,47.1,R_1,7,ja\n"
    )
    assert table.rows == 1
    assert in_use(table) == ["Schlaf?", "Sport?"]


@pytest.mark.parametrize(
    "added",
    [
        ["ID", "Start time", "Completion time", "Email", "Name", "Points - pet", "Feedback - pet"],
        ["ID", "開始時刻", "完了時刻", "メール", "名前", "点数 - pet", "フィードバック - pet"],
    ],
    ids=["en", "ja"],
)
def test_microsoft_forms_leaves_only_the_answers_in_use(added):
    rows = [
        [row + 1, "1/4/27 9:00:00", "1/4/27 9:05:00", "anonymous", None, row + 5, pet, row % 2, "Good"]
        for row, pet in enumerate(["cat", "dog", "cat"])
    ]
    table = read(xlsx(Sheet1=[[*added[:5], "sleep", "pet", *added[5:]], *rows]))
    assert in_use(table) == ["sleep", "pet"]
    assert target(table) == "pet"


def test_a_google_forms_quiz_keeps_its_total_and_its_answers():
    table = read(
        '"Timestamp","Total score","pet","pet [Score]","pet [Feedback]"\n'
        '"2027/01/04 9:00:00 AM GMT+9","1.00 / 2","cat","1.00 / 1",""\n'
        '"2027/01/04 9:01:10 AM GMT+9","0.00 / 2","dog","0.00 / 1",""\n'
    )
    assert in_use(table) == ["Total score", "pet"]


def test_the_same_headings_in_an_ordinary_table_stay_in_use():
    assert in_use(read("Status,Progress,Points - home\nopen,5,1\nshut,7,3\n")) == [
        "Status",
        "Progress",
        "Points - home",
    ]
