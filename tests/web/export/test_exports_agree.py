"""The exports of one page, run against each other and against the screen."""

import csv
import io
import random
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from itertools import product
from xml.etree import ElementTree

import pytest

from tests.api import TRAPS
from tests.kinds import all_kinds, open_all_kinds
from tests.pages import holding, text_of
from wakagi.export.readers import by_heading
from wakagi.table.column import distinct_names, tidy_name
from wakagi.table.samples import SAMPLES

NUMBER = r"(-?[\d.]+(?:e-?\d+)?)"
MOMENT = r"((?:\w{3} \d+, \d{4}|\d{4}年\d+月\d+日)(?: [\d:]+)?|\d+:[\d:]+)"
RANGES = ("between", "below", "from", "during", "before", "since")
GRAMMAR = {
    "en": {
        "rule": r"If (.*), then (.*?) is (.*)\. \(([\d,]+) rows?\)",
        "and": " and ",
        "or": " or ",
        "marks": "()“”",
        "blank": "blank",
        "or blank": " or blank",
        "between": rf"(?P<least>{NUMBER}) ≤ (?P<name>.*) < (?P<limit>{NUMBER})",
        "below": rf"(?P<name>.*) < (?P<limit>{NUMBER})",
        "from": rf"(?P<name>.*) ≥ (?P<least>{NUMBER})",
        "during": rf"(?P<name>.*) from (?P<least>{MOMENT}) to before (?P<limit>{MOMENT})",
        "before": rf"(?P<name>.*) before (?P<limit>{MOMENT})",
        "since": rf"(?P<name>.*) from (?P<least>{MOMENT})",
        "is": " is ",
    },
    "ja": {
        "rule": r"(.*)ならば、(.*?)は「(.*)」です。 \(([\d,]+)件\)",
        "and": "、かつ",
        "or": "か",
        "marks": "（）「」",
        "blank": "欠損値",
        "or blank": "または欠損値",
        "between": rf"(?P<name>.*)が (?P<least>{NUMBER}) 以上 (?P<limit>{NUMBER}) 未満",
        "below": rf"(?P<name>.*)が (?P<limit>{NUMBER}) 未満",
        "from": rf"(?P<name>.*)が (?P<least>{NUMBER}) 以上",
        "during": rf"(?P<name>.*)が (?P<least>{MOMENT}) 以降 (?P<limit>{MOMENT}) より前",
        "before": rf"(?P<name>.*)が (?P<limit>{MOMENT}) より前",
        "since": rf"(?P<name>.*)が (?P<least>{MOMENT}) 以降",
        "is": "が",
    },
}


def unguarded(text):
    return re.sub(r"^'(?=[-+=@])", "", text)


@cache
def amount(text):
    """A number, or a date or time in seconds. None for anything else."""
    if re.fullmatch(r"\d+:[\d:]+", text):
        return sum(int(part) * size for part, size in zip(text.split(":"), (3600, 60, 1), strict=False))
    for day, clock in product(("%Y-%m-%d", "%b %d, %Y", "%Y年%m月%d日"), ("", " %H:%M", " %H:%M:%S")):
        with suppress(ValueError):
            return datetime.strptime(text, day + clock).replace(tzinfo=UTC).timestamp()
    return float(text) if re.fullmatch(f"{NUMBER}|-?inf", text) else None


def parse_rule(line, grammar):
    """Its conditions by variable, each a test of a cell; then its target, prediction and rows."""
    left, right, opening, closing = grammar["marks"]
    quotes = []

    def put_by(found):
        quotes.append(found[1].replace(2 * closing, closing))
        return f"\0{len(quotes) - 1}\0"

    def unquoted(text):
        return re.sub(r"\0(\d+)\0", lambda found: quotes[int(found[1])], text)

    def masked(text):
        return re.sub(f"{opening}((?:[^{closing}]|{closing}{closing})*){closing}", put_by, text)

    conditions, target, prediction, rows = re.fullmatch(grammar["rule"], line).groups()
    parts, tests = masked(conditions).split(grammar["and"]), {}
    for part in parts:
        is_bracketed = part.startswith(left)
        part = part[1:].removesuffix(right) if is_bracketed else part
        core = part.removesuffix(grammar["or blank"])
        forms = (re.fullmatch(grammar[form], core) for form in RANGES)
        if found := next(filter(None, forms), None):
            name, ends, has_or = found["name"], found.groupdict(), core != part
            least, limit = amount(ends.get("least", "-inf")), amount(ends.get("limit", "inf"))

            def test(cell, least=least, limit=limit, blank=has_or):
                return blank if amount(cell) is None else least <= amount(cell) < limit
        else:
            name, _, answers = part.rpartition(grammar["is"])
            values = [
                "" if each == grammar["blank"] else unquoted(each) for each in answers.split(grammar["or"])
            ]
            has_or = len(values) > 1

            def test(cell, values=values):
                return " ".join(unguarded(cell).split()) in values

        assert is_bracketed == (has_or and len(parts) > 1)
        assert unquoted(name) not in tests
        tests[unquoted(name)] = test
    return tests, unquoted(masked(target)), prediction, int(rows.replace(",", ""))


def predictor(source):
    names = {}
    exec(source, names)
    return names["predict"]


def dict_rows(content, encoding="utf-8-sig"):
    return list(csv.DictReader(io.StringIO(content.decode(encoding), newline="")))


def check_exports(session, get, language):
    """Gives the labels that the exports use."""
    rows, predict = dict_rows(get("csv").content), predictor(get("python").text)
    rules = [parse_rule(line, GRAMMAR[language]) for line in get("rules").text.splitlines()]
    picture = " ".join(" ".join(ElementTree.fromstring(get("svg").content).itertext()).split())
    leaves = {leaf["id"]: (leaf, rule) for leaf, rule in zip(session.leaves, rules, strict=True)}
    labels = set()
    for row in rows:
        *_, path, written = row.values()
        cells = {unguarded(name): cell for name, cell in row.items()}
        leaf, (_, target, prediction, size) = leaves[path]
        holds = [at for at, (_, rule) in leaves.items() if all(test(cells[n]) for n, test in rule[0].items())]
        assert holds == [path]
        assert target in cells
        assert size == leaf["rows"]
        if leaf["counts"]:
            assert predict(row) == unguarded(written)
            assert prediction == " ".join(unguarded(written).split())
        elif ":" in written:
            assert predict(row) == written == leaf["prediction"]
            assert amount(prediction) == pytest.approx(amount(written), abs=30.5)
        else:
            assert predict(row) == float(written) == leaf["prediction"]
            assert float(prediction.replace(",", "").replace("−", "-")) == pytest.approx(predict(row), 1e-3)
        labels |= {prediction, *leaves[path][1][0]}
    assert {label for label in labels if label not in picture} == set()
    return labels


def on_page(session, new_browser, language):
    browser = holding(new_browser(**{"Accept-Language": language}), session.key)
    return lambda format: browser.get(f"/s/{session.id}" + (format and f"/export/{format}"))


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_samples_exports_agree_with_each_other_and_the_page(api, new_browser, sample, language):
    session = api.open(sample=sample).configure(max_depth=2 if sample == "xor" else 3)
    session.do("split", node="r").do("grow")
    get = on_page(session, new_browser, language)
    labels = check_exports(session, get, language)
    screen = text_of(get(""))
    assert {label for label in labels if label not in screen} == set()
    script, rows = {}, dict_rows(get("csv").content)
    exec(get("sklearn").text, script)
    *_, target = (name for name in list(rows[0])[:-2] if name not in script["COLUMNS"])
    for name, values in (script["COLUMNS"] | {target: script["TARGET"].tolist()}).items():
        cells = [row[name] for row in rows]
        assert [
            type(value)(cell) if cell else None for value, cell in zip(values, cells, strict=True)
        ] == values


@pytest.mark.parametrize("sample", ["iris", "titanic"])
def test_the_apis_exports_keep_the_samples_own_names(api, sample):
    session = api.open(sample=sample).do("grow")
    labels = check_exports(session, lambda format: session.request("GET", f"/export/{format}"), "en")
    assert labels >= {node["split"]["column"] for node in session.nodes.values() if node["split"]}


HEADINGS = ["=SUM(A1)", "+ sleep ", "salt and pepper", 'a"b, c', "身長 (cm)", "x < 3", "-", "@home", "Tired?"]
LABELS = ["+", "-x", "=1+1", "@a", "a” or “b", "line\nbreak", "blank", "this and that", "か」", "it's", "𠮷"]


@pytest.mark.parametrize("seed", range(16))
def test_a_messy_tables_exports_agree(api, new_browser, seed):
    draw, language = random.Random(seed), ("en", "ja")[seed % 2]
    numbers = [f"{draw.uniform(-9, 9):.{draw.choice([0, 1, 3])}f}" for _ in range(15)]
    if seed % 4 > 1:
        numbers = [text.replace(".", ",") for text in numbers] + ["1.200", "2,5"]
    pools = [numbers, numbers[:6], LABELS, draw.sample(LABELS, 3)]
    outcomes = [str(draw.random()) for _ in range(30)] if seed % 3 == 0 else draw.sample(LABELS[:4], 3)
    rows = [[draw.choice([*pool, ""]) for pool in pools] + [draw.choice(outcomes)] for _ in range(70)]
    file = io.StringIO()
    csv.writer(file).writerows([draw.sample(HEADINGS, 5), *rows])
    session = api.open(file.getvalue().encode(), header_row=1, separator=",")
    session.configure(max_depth=5, test_share=0.3, categories=draw.choice(["subsets", "multiway"])).do("grow")
    get = on_page(session, new_browser, language)
    check_exports(session, get, language)
    predict = predictor(get("python").text)
    from_upload = list(map(predict, dict_rows(file.getvalue().encode())))
    assert from_upload == list(map(predict, dict_rows(get("csv").content)))


def check_against_the_api(session, get, content):
    """The Python export reads the uploaded file, and the exported one, as the app reads its table."""
    names = [column["name"] for column in session.document["table"]["columns"]]
    rows = [dict(zip(names, row, strict=True)) for row in session.get("/rows")["rows"]]
    predictions, predict = session.predict(*rows)["predictions"], predictor(get("python").text)
    assert list(map(predict, rows)) == predictions
    assert list(map(predict, dict_rows(content))) == predictions
    assert list(map(predict, dict_rows(get("csv").content))) == predictions


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("target", ["tired", "lap", "phone"])
def test_the_exports_of_every_kind_of_column_agree(api, new_browser, target, language):
    session = open_all_kinds(api).do("set_target", column=target).configure(max_depth=9, test_share=0.2)
    get = on_page(session.do("grow"), new_browser, language)
    assert check_exports(session, get, language) >= {"day", "sent", "lap", "phone", "score"} - {target}
    check_against_the_api(session, get, all_kinds())


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_forms_exports_agree(api, new_browser, language):
    session = api.trap("forms_ja").do("grow")
    get = on_page(session, new_browser, language)
    assert any("複数選択可" in label for label in check_exports(session, get, language))
    check_against_the_api(session, get, (TRAPS / "forms_ja.csv").read_bytes())


@pytest.mark.parametrize("column", ["day", "sent", "lap", "phone"])
def test_scikit_learn_finds_the_same_first_split(api, column):
    content = all_kinds(blanks=False)
    session = api.open(content)
    for other in {each["name"] for each in session.document["table"]["columns"]} - {column, "tired"}:
        session.do("set_column", column=other, use=False)
    script = {}
    exec(exported(session.configure(max_depth=1).do("grow"), "sklearn").text, script)
    assert script["tree"].tree_.n_node_samples.tolist() == [node["rows"] for node in session.nodes.values()]


@pytest.mark.parametrize(
    ("column", "unseen"),
    [
        ("day", "30/12/2031"),
        ("day", "2020-1-2"),
        ("day", "3rd May 2026"),
        ("day", "April 29, 2026"),
        ("lap", "11:05 pm"),
        ("score", "0.5 / 10"),
        ("score", -99),
    ],
)
def test_python_reads_a_new_value_as_the_app_does(api, column, unseen):
    session = open_all_kinds(api).configure(max_depth=9).do("grow")
    rows = [row | {column: unseen} for row in dict_rows(exported(session, "csv").content)]
    rows = [row for row in rows if "absent" not in row.values()]
    predict = predictor(exported(session, "python").text)
    assert list(map(predict, rows)) == session.predict(*rows)["predictions"]


def test_python_refuses_a_level_that_has_no_place_in_the_order(api):
    session = open_all_kinds(api).do("split", node="r", split={"column": "phone", "threshold": "2-3 hours"})
    with pytest.raises(ValueError, match="all day"):
        predictor(exported(session, "python").text)({"phone": "all day"})


def table_of(session):
    table = session.document["table"]
    columns = [(column["name"], column["kind"], column.get("levels")) for column in table["columns"]]
    return table["target"], columns, session.get("/rows")["rows"]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("test_share", [0, 0.25])
@pytest.mark.parametrize("source", ["all kinds", "form", "formulas"])
def test_the_exported_table_reads_back_as_it_was(api, new_browser, source, test_share, language):
    formulas = (
        "=a,'+b,@c,-d\n" + "+,+a,1,-x\n-,'+a,-2,=1+1\n＝,''@,3,-x\n'tis,c,4.5,=1+1\n" * 5 + "+,c,=no,-x"
    )
    first = {
        "all kinds": lambda: open_all_kinds(api),
        "form": lambda: api.trap("forms_ja"),
        "formulas": lambda: api.open(text=formulas, header_row=1),
    }[source]()
    first.configure(test_share=test_share).do("grow")
    content = on_page(first, new_browser, language)("csv").content
    target, columns, rows = table_of(api.open(content))
    width = len(columns) - 2 - bool(test_share)
    assert (target, columns[:width], [row[:width] for row in rows]) == table_of(first)
    cells = [cell for line in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in line]
    assert [cell for cell in cells if re.match("[-+=@＝]", cell) and amount(cell) is None] == []


def test_the_exported_table_marks_test_rows_and_keeps_stray_words(api):
    session = open_all_kinds(api).configure(test_share=0.25).do("grow")
    rows = dict_rows(exported(session, "csv").content)
    assert [row["is test row"] == "1" for row in rows] == session.get("/rows")["test"]
    assert [(row["day"], row["sleep"]) for row in rows][7] == ("absent", "absent")


def exported(session, format):
    return session.request("GET", f"/export/{format}")


@pytest.mark.parametrize(
    "heading", ["Hours of sleep ", "\ufeffHours  of sleep", '\ufeff"Hours of sleep"', ""]
)
def test_python_matches_headings_as_the_app_does(api, heading):
    content = (TRAPS / "python_header_space.csv").read_bytes().replace(b"Hours of sleep ", heading.encode())
    session = api.open(content, header_row=1).do("set_column", column="X1", use=True) if not heading else None
    predict = predictor(exported((session or api.open(content)).do("grow"), "python").text)
    assert list(map(predict, dict_rows(content, "utf-8"))) == ["yes", "yes", "no", "no", "no"]


@pytest.mark.parametrize("headings", ["x,x,y", ",,y"])
def test_python_refuses_a_row_in_which_two_headings_have_merged(api, headings):
    content = f"{headings}\n1.5,9,A\n2.5,1,A\n3.5,9,B\n4.5,1,B\n".encode()
    session = api.open(content, header_row=1).do("grow")
    predict = predictor(exported(session, "python").text)
    assert list(map(predict, dict_rows(exported(session, "csv").content))) == list("AABB")
    with pytest.raises(KeyError):
        predict(dict_rows(content)[0])


def test_a_guarded_category_differs_from_one_that_was_typed_with_an_apostrophe(api):
    session = api.open(text="x,y\n" + "+a,A\n'+a,B\nc,C\n" * 2, header_row=1).do("grow")
    predict = predictor(exported(session, "python").text)
    rows = dict_rows(exported(session, "csv").content)
    assert list(map(predict, rows)) == [row["prediction"] for row in rows]


def test_blanks_are_mentioned_only_where_one_can_arrive(api, new_browser):
    session = api.trap("rules_blank").do("grow")
    assert exported(session, "rules").text.splitlines() == [
        "If x < 5 or blank, then y is low. (4 rows)",
        "If 5 ≤ x < 8.5, then y is mid. (1 row)",
        "If x ≥ 8.5, then y is high. (1 row)",
    ]
    browser = holding(new_browser(), session.key)
    for rest in (
        "/export/svg",
        "?node=r-1",
        "?node=r-1-0",
        "?node=r-1&check=1",
        "/evaluate?view=trace&row=5",
    ):
        text = text_of(browser.get(f"/s/{session.id}{rest}", headers={"HX-Request": "true"}))
        assert set(re.findall(r"< 8\.5(?: or blank)?", text)) == {"< 8.5"}, rest


def test_or_is_bracketed_among_ands(api):
    rules = exported(api.trap("rules_and_or").do("grow"), "rules").text
    assert "If (sky is “clear” or “cloudy”) and (wind is “breeze” or “calm”), then walk is yes." in rules


def test_a_large_export_is_the_same_from_a_job(api, new_browser, monkeypatch):
    get = on_page(session := api.open(sample="titanic").do("grow"), new_browser, "ja")
    formats = ("csv", "python", "rules", "svg", "ipynb")
    here = [get(format).content for format in formats]
    sheet = text_of(new_browser().get(f"/s/{session.id}/worksheet"))
    monkeypatch.setattr("wakagi.web.components.subject._QUICK_CELLS", 0)
    assert [get(format).content for format in formats] == here
    assert text_of(new_browser().get(f"/s/{session.id}/worksheet")) == sheet


def test_python_names_columns_as_the_reader_does():
    headings = ["x ", "x", "x (2)", "", "か\u3099\u200b", " a\n b"]
    named = by_heading(dict.fromkeys(headings), len(headings))
    assert list(named) == distinct_names(list(map(tidy_name, headings)))
