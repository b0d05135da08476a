"""Encodings, separators and quoting."""

import pytest

from tests.table.helpers import FILES, content, press, read, refusal, said
from wakagi.table.reading import ENCODINGS, read_table

CLEAN = {"x": [1, 2], "y": ["A", "B"]}
JAPANESE = "天気,気温,判定\n晴れ,25,遊ぶ\nくもり,18,遊ばない\n雨,12,遊ばない\n"
GERMAN = "Größe,Geschmack\n1,süß\n2,würzig\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(JAPANESE, name) for name in ("utf_8", "utf_8_sig", "utf_16", "cp932", "euc_jp")]
    + [(GERMAN, "cp1252"), ("v,café\n1,été\n2,hiver\n", "utf_8"), ("v,y\n1,○\n2,×\n", "utf_8")],
)
def test_the_encoding_is_found_and_shown(text, encoding):
    table = read(text.encode(encoding))
    assert content(table) == content(read(text))
    assert table.reading.encoding == encoding.removesuffix("_sig")


@pytest.mark.parametrize(("word", "encoding"), [("天气", "gb18030"), ("天氣", "big5"), ("날씨", "cp949")])
def test_the_menu_offers_more_encodings(word, encoding):
    assert encoding in ENCODINGS
    assert content(read(f"x,y\n1,{word}\n".encode(encoding), encoding=encoding))["y"] == [word]


@pytest.mark.parametrize("written", ["utf_16_le", "utf_16_be"])
def test_utf_16_without_a_mark_is_read_once_chosen(written):
    data = JAPANESE.encode(written)
    assert "encoding" in refusal(read, data)
    assert content(read(data, encoding="utf-16")) == content(read(JAPANESE))


def test_too_little_text_to_tell_the_encoding_by_is_pointed_out():
    data = "x,t °C\n1,2\n3,4\n".encode("cp1252")
    readings = [read(data), press(read(data), "Read as %(encoding)s", data)]
    assert any("t °C" in content(table) for table in readings)
    assert read(JAPANESE.encode("cp932")).notices == ()


def test_an_encoding_goes_by_any_of_its_names():
    assert content(read("x,y\n1,①髙\n".encode("cp932"), encoding="Shift_JIS"))["y"] == ["①髙"]
    assert content(read(GERMAN.encode("latin-1"), encoding="latin-1")) == content(read(GERMAN))


def test_a_wrong_or_unknown_encoding_is_named():
    assert "UTF-8" in refusal(read, JAPANESE.encode("cp932"), encoding="utf-8")
    for name in ("klingon", "base64", "a\0"):
        assert "no encoding named" in refusal(read, b"x,y\n1,A", encoding=name)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_separators_and_line_ends_give_the_same_table(separator, end):
    table = read("x,y\n1,A\n2,B\n".replace(",", separator).replace("\n", end))
    assert (content(table), table.reading.separator, table.notices) == (CLEAN, separator, ())


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\r\nx;y\r\n1;A\r\n2;B",
        '"x", "y"\n1, "A"\n2, "B"\n',
        'x,y\n1,"A" \n2,"B"\n',
        "'x','y'\n1,'A'\n2,'B'\n",
        "'x'; 'y'\n'1'; 'A'\n'2'; 'B'\n",
        "x | y\n1 | A\n2 | B\n",
        "x,y\n1,A,\n2,B,\n",
        "\ufeffx,y\n1,A\n2,B\n\x1a",
        "| x | y |\n|--:|:--|\n| 1 | A |\n| 2 | B |\n",
    ],
)
def test_harmless_differences_need_no_notice(text):
    table = read(text)
    assert (content(table), table.notices) == (CLEAN, ())


def test_quoted_cells_keep_breaks_separators_and_quotes():
    assert content(read('x,y\n1,"a\nb"\n2,"c, ""d"""\n3,5" nail\n4,"Big" apple\n'))["y"] == [
        "a\nb",
        'c, "d"',
        '5" nail',
        '"Big" apple',
    ]


def test_a_code_fence_is_left_out():
    table = read("```csv\nx,y\n1,A\n2,B\n```\n")
    assert (content(table), table.reading.header_row) == (CLEAN, 2)
    assert "code block" in said(table)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x y\n1 A\n2 B\n", CLEAN),
        ("x　y\n1　A\n2　B\n", CLEAN),
        ("x     y\n---   ---\n1,0   A\n2,0   B\n", CLEAN),
        ("# x y\n1 2\n3 4\n", {"x": [1, 3], "y": [2, 4]}),
        ("city      n\nNew York  8\nRome      2\n", {"city": ["New York", "Rome"], "n": [8, 2]}),
        (
            '1.  ?  7\t"a b"\n2.  5  8\t"c d e"\n',
            {"X1": [1, 2], "X2": [None, 5], "X3": [7, 8], "X4": ["a b", "c d e"]},
        ),
        (
            "a   b   y\n1       P\n3   4   Q\n5   6   Q\n",
            {"a": [1, 3, 5], "b": [None, 4, 6], "y": ["P", "Q", "Q"]},
        ),
    ],
)
def test_columns_lined_up_with_spaces_are_split_with_a_notice(text, expected):
    table = read(text)
    assert (content(table), table.reading.separator) == (expected, "spaces")
    assert "spaces" in said(table)


@pytest.mark.parametrize(
    "text",
    [
        "full name,y\nAl Bo,A\nCy Do,B\n",
        "when\tv\n2020/1/1 0:00\t5\n2020/1/1 0:30\t6\n",
        "a, b\n1, 2\n3, 4\n",
    ],
)
def test_spaces_inside_cells_do_not_split(text):
    table = read(text)
    assert len(table.columns) == 2
    assert "spaces" not in said(table)


def test_one_wide_column_offers_spaces():
    text = "fruit\nred apple\ngreen pear\n"
    assert content(read(text)) == {"fruit": ["red apple", "green pear"]}
    assert press(read(text), "Split at spaces", text).reading.separator == "spaces"


def test_an_unsupported_separator_is_named():
    assert "“、”" in said(read("x、y\n1、A\n2、B\n"))


def test_one_column_with_decimal_commas_is_offered():
    text = "x\n2,5\n3,5\n4,1\n"
    assert content(press(read(text), "Read with a decimal comma", text)) == {"x": [2.5, 3.5, 4.1]}


def test_rows_swallowed_by_two_stray_quotes_are_pointed_out():
    assert "stray quotation mark" in said(read('x,y\n1,"A\n2,B\n3,A"\n4,B\n'))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x,y\n1,A\n\n2,B,C\n3,A\n", "Line 4 has 3 cells"),
        ('x,y\n1,"a\nb"\n2,"B\n3,A\n', "quotation mark on line 4"),
        ('x,y\n1,A\n2,"B', "quotation mark on line 3"),
        ('x,y\n1,A\n"2,"B"\n', "quotation mark on line 3"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
        (bytes(range(256)), "not text"),
        (b"x,y\n1,A\0B\n", "Line 2 holds a NUL"),
        (b"<!DOCTYPE html><table>", "web page"),
        (b"", "empty"),
        (" \n,,\n", "empty"),
        ("x,y\n", "no rows under the header on line 1"),
    ],
)
def test_bad_input_gets_the_line_and_the_cause(source, words):
    assert words in refusal(read, source)


def test_progress_rises_to_one():
    shares = []
    read_table("x,y\n" + "1.5,A\n" * 60_000, progress=shares.append)
    assert shares == sorted(shares)
    assert (len(shares) > 3, shares[-1]) == (True, 1)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("1,5;2,5\n3,5;4,5\n5,5;6,5\n", ";"),
        ("apps,n\na;b,1\nc;d,2\ne;f,3\n", ","),
        ("Sleep, in hours\ty\n1,5\tA\n2,5\tB\n", "\t"),
        ('"a;b","c"\n"d;e","f"\n"g;h","i"\n', ","),
        ("word\na\nb;c\nd\ne\n", ","),
    ],
)
def test_the_separator_is_the_one_that_gives_even_rows(text, separator):
    assert read(text).reading.separator == separator


def test_single_quotes_are_quotes():
    cells = content(read((FILES / "single_quotes.csv").read_bytes()))
    assert set(cells["X1"]) == {"red", "blue"}
    assert cells["X2"] == list(range(12))


def test_single_quotes_keep_separators_and_apostrophes():
    text = "n,dish\n1,'rice, fried'\n2,'chef's soup'\n3,'it''s bread'\n"
    assert content(read(text))["dish"] == ["rice, fried", "chef's soup", "it's bread"]


def test_an_apostrophe_is_not_a_quote():
    assert content(read("n,y\n1,'tis\n2,'80s\n3,boys'\n"))["y"] == ["'tis", "'80s", "boys'"]


def test_a_very_long_cell_costs_only_its_column():
    table = read((FILES / "long_cell.csv").read_bytes())
    assert list(content(table)) == ["area", "coastal"]
    assert "outline" in said(table)


def test_a_very_long_cell_may_hold_separators():
    assert content(read('x,shape,y\n1,"' + "0 0," * 200_000 + '",A\n2,none,B\n')) == CLEAN


def test_a_very_long_title_costs_nothing():
    assert content(read("a" * 20_000 + "\nx,y\n1,A\n2,B\n")) == CLEAN
