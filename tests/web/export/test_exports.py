import csv
import io
import json
import random
import runpy
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from tests.api import Room
from tests.pages import HTMX, holding
from wakagi.export.python import module_name

NAMES = [
    'a"b',
    "it's",
    "back\\slash",
    '"""',
    "身長 (cm)",
    "{x}",
    "%s",
    "import os; 1/0",
    "row",
    "=SUM(A1)",
    "\\N{",
]
LABELS = ["<low>", "a,b", "line\nbreak", "'", '"', "𠮷", "None", "-", "=1+1", "\\", "#x", "\x1b[0m"]


def export(session, format):
    response = session.request("GET", f"/export/{format}")
    assert response.status_code == 200, response.text
    return response


def run(source, tmp_path):
    (path := tmp_path / "exported.py").write_bytes(source)
    return runpy.run_path(str(path))


def awkward_session(api, draw):
    *names, target = draw.sample(NAMES, 4)
    pools = [
        [round(draw.uniform(-9, 9), draw.choice([0, 2, 9])) for _ in range(12)],
        *(draw.sample(LABELS, 4) for _ in "ab"),
    ]
    outcomes = draw.choice([draw.sample(LABELS, 3), [draw.random() for _ in range(30)]])
    file = io.StringIO()
    rows = [[draw.choice([*pool, None]) for pool in pools] + [draw.choice(outcomes)] for _ in range(60)]
    csv.writer(file).writerows([[*names, target], *rows])
    session = api.open(file.getvalue().encode(), header_row=1, separator=",")
    session.configure(
        max_depth=6, categories=draw.choice(["subsets", "multiway"]), test_share=draw.choice([0, 0.2])
    )
    return session.do("grow"), names


@pytest.mark.parametrize("seed", range(12))
def test_the_exported_python_predicts_as_the_app_does(api, tmp_path, seed):
    draw = random.Random(seed)
    session, names = awkward_session(api, draw)
    rows = [dict(zip(names, row, strict=False)) for row in session.get("/rows")["rows"]]
    thresholds = [node["split"].get("threshold") for node in session.nodes.values() if node["split"]]
    rows += [
        row | {names[0]: draw.choice(thresholds), draw.choice(names[1:]): "never seen"} for row in rows
    ] + [dict.fromkeys(names)]
    predict = run(export(session, "python").content, tmp_path)["predict"]
    assert list(map(predict, rows)) == session.predict(*rows)["predictions"]
    assert len({predict(dict.fromkeys(names, blank)) for blank in (float("nan"), "", None)}) == 1
    with pytest.raises(KeyError):
        predict({})


@pytest.mark.parametrize("seed", range(12))
def test_a_saved_file_opens_again_whole(api, seed):
    session, names = awkward_session(api, random.Random(seed))
    session.do("set_cell", row=0, column=names[1], value="Edited").do("add_column", name="notes")
    session.do("set_column", column="notes", use=False).do("delete_rows", rows=[3])
    saved = export(session, "json").content
    again = api.open(saved)
    assert (again.nodes, again.document["settings"]) == (session.nodes, session.document["settings"])
    assert again.document["table"] | {"notices": []} == session.document["table"] | {"notices": []}
    assert (again.get("/rows"), export(again, "json").content) == (session.get("/rows"), saved)


def test_a_damaged_or_newer_saved_file_is_explained(api):
    content = export(api.open(sample="penguins").do("grow"), "json").content
    saved = json.loads(content)
    cut, column = saved["splits"]["r"], saved["columns"][1]
    damaged = [
        {"splits": {"r-0": cut}},
        {"splits": {"r": cut, "r-2": cut}},
        {"splits": {"r": cut | {"column": "island"}}},
        {"splits": {"r": cut | {"blank_branch": 5}}},
        {"target": "nothing"},
        {"task": "regression"},
        {"test_rows": [9999]},
        {"columns": [*saved["columns"], column]},
        {"columns": [*saved["columns"], column | {"name": "short", "texts": []}]},
        {"columns": [*saved["columns"], column | {"name": "mixed", "kind": "category"}]},
        {"wakagi": "something else"},
    ]
    cases = [(json.dumps(saved | change).encode(), "damaged") for change in damaged]
    cases += [
        (content[:999], "damaged"),
        (json.dumps(saved | {"format": 99, "new": 1}).encode(), "newer Wakagi"),
    ]
    for file, words in cases:
        response = api.post(file)
        assert (response.status_code, words in response.json()["detail"]) == (422, True), response.text


@pytest.mark.parametrize(
    ("sample", "line"), [("iris", "train: 0.97333"), ("penguins", "island"), ("cars", "value:")]
)
def test_the_scikit_learn_script_runs(api, tmp_path, capsys, sample, line):
    run(export(api.open(sample=sample), "sklearn").content, tmp_path)
    assert line in capsys.readouterr().out


def test_users_text_stays_text_in_every_export(api, tmp_path, capsys):
    session, _ = awkward_session(api, random.Random(3))
    session.do("set_cell", row=0, column=session.document["table"]["columns"][1]["name"], value="@cmd")
    run(export(session, "sklearn").content, tmp_path)
    assert "train:" in capsys.readouterr().out
    assert len(export(session, "rules").text.splitlines()) == len(session.leaves)
    assert ElementTree.fromstring(export(session, "svg").content).tag == "{http://www.w3.org/2000/svg}svg"
    header, *rows = csv.reader(io.StringIO(export(session, "csv").content.decode("utf-8-sig"), newline=""))
    assert (header[-2:], len(rows), rows[0][1]) == (["leaf", "prediction"], 60, "'@cmd")
    assert not any(cell.startswith(("=", "@", "-")) for row in (header, *rows) for cell in row[1:3])
    assert any(row[0].startswith("-") for row in rows)


def test_exports_print_the_threshold_that_is_used_and_keep_long_labels_whole(api):
    rounded = api.trap("rounded_threshold").do("grow")
    assert all("0.1232" in export(rounded, format).text for format in ("svg", "rules", "python", "json"))
    assert export(rounded, "rules").text.splitlines()[0] == "If x < 0.1232, then y is A. (2 rows)"
    picture = ElementTree.fromstring(export(api.trap("cjk_long_labels").do("grow"), "svg").content)
    drawn = "".join(text.text or "" for text in picture.iter("{http://www.w3.org/2000/svg}text"))
    assert "一週間あたりの家庭学習時間（塾・予備校を除く）の合計［分］" in drawn


def test_exports_keep_the_secrets_of_owners_and_rooms(api, new_browser):
    owner = api.open(
        text="name,x,y\n" + "\n".join(f"Secret{row},{row},{'AB'[row > 3]}" for row in range(8))
    ).do("grow")
    assert "Secret" in export(owner, "csv").text
    viewer = new_browser()
    for rest in (
        "export/svg",
        "export/rules",
        "export/python",
        "export/sklearn",
        "export/csv",
        "export/json",
        "worksheet",
    ):
        response = viewer.get(f"/s/{owner.id}/{rest}")
        assert (response.status_code, "Secret" in response.text) == (200, False)
    student = (
        Room(owner.do("undo"), hide_gains=True)
        .join("1")
        .do("split", node="r", split={"column": "x", "threshold": 2})
    )
    assert not any(
        word in export(student, format).text
        for format in ("svg", "python", "rules")
        for word in ("gain 0", "3.5")
    )
    browser = holding(new_browser(), student.key)
    for rest in ("/export/sklearn", "/export/csv", "/export/json", "/worksheet", "?check=1"):
        assert browser.get(f"/s/{student.id}{rest}", headers=HTMX).status_code == 403
    dialog = browser.get(f"/s/{student.id}/export", headers=HTMX).text
    assert [f"export-{format}" in dialog for format in ("csv", "json", "rules")] == [False, False, True]


@pytest.mark.parametrize(
    "cells",
    [
        ["Tokyo", "Tokyo", "tokyo", " Osaka", "ＯＳＡＫＡ", "Osaka", "？", "NA", "Kyoto"],
        ["1,200", "950", "-", "null", "12,500.5", "１２．５", "−3", "欠測", "0.125", "inf", "7", "8", "9"],
        ["1.200", "2,5", "1.234,5", "0,125", "...", "3,75", "7"],
        ["¥1,200", "¥300", "▲500", "(¥2,000)", "#N/A", "¥45"],
        ["170cm", "165.5 cm", "180cm", "", "150cm"],
    ],
)
def test_the_exported_python_reads_the_tables_own_cells(api, tmp_path, cells):
    text = "x\ty\n" + "".join(f"{cell}\tc{at}\n" for at, cell in enumerate(cells)) * 2
    session = api.open(text=text, header_row=1).configure(max_depth=20).do("grow")
    predict = run(export(session, "python").content, tmp_path)["predict"]
    _, *rows = rows_of(export(session, "csv"))
    assert len(session.leaves) > 3
    assert [predict({"x": cell}) for cell in cells * 2] == [row[-1] for row in rows]


def test_a_python_file_is_named_so_that_it_can_be_imported(api):
    titles = ["Moons · kb", "2組 アヤメ", "class", "Random", "…"]
    assert list(map(module_name, titles)) == [
        "moons_kb",
        "tree_2組_アヤメ",
        "tree_class",
        "tree_random",
        "tree",
    ]
    disposition = export(api.open(sample="play_tennis"), "sklearn").headers["content-disposition"]
    assert unquote(disposition).endswith("'play_tennis_sklearn.py")


def rows_of(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def test_a_csv_writes_predictions_as_the_target_and_a_sample_in_the_pages_language(api, new_browser):
    signs = api.open(text="x,y\n1.5,-1\n2.5,-1\n3.5,1\n4.5,1").do("grow")
    assert rows_of(export(signs, "csv"))[1] == ["1.5", "-1", "r-0", "-1"]
    titanic = api.open(sample="titanic").do("split", node="r")
    assert rows_of(export(titanic, "csv"))[1] == ["3rd", "female", "adult", "no", "r-0", "yes"]
    assert rows_of(new_browser(**{"Accept-Language": "ja"}).get(f"/s/{titanic.id}/export/csv"))[:2] == [
        ["等級", "性別", "年齢", "生死", "葉", "予測"],
        ["3等", "女性", "大人", "死亡", "r-0", "生存"],
    ]


def test_the_class_csv_is_ready_for_marking(api):
    room = Room(api.open(sample="titanic"))
    for name in ("07", "1-2", "12", "Mar 3", "Maya"):
        room.join(name).do("split", node="r")
    header, *rows = rows_of(room.get("/class.csv"))
    assert header[:4] == ["name", "leaves", "training score", "first split"]
    assert [row[0] for row in rows] == ["'07", "'1-2", "12", "'Mar 3", "Maya"]
    assert rows[0][2:4] == ["0.776", "sex? female | male"]
    sealed = Room(api.open(sample="iris"), sealed_share=0.2)
    sealed.join("1").do("split", node="r", split={"column": "petal_length_cm", "threshold": 2.45})
    assert rows_of(sealed.get("/class.csv"))[1][2:5] == ["0.6667", "", "petal length < 2.45?"]


def test_a_rule_names_a_category_variable_once(api, new_browser):
    titanic = api.open(sample="titanic").do("split", node="r")
    titanic.do("split", node="r-0", split={"column": "class", "groups": [["1st", "2nd", "crew"], ["3rd"]]})
    titanic.do("split", node="r-0-0", split={"column": "class", "groups": [["1st", "2nd"], ["crew"]]})
    assert export(titanic, "rules").text.startswith(
        "If sex is “female” and (class is “1st” or “2nd”), then survived is yes."
    )
    japanese = new_browser(**{"Accept-Language": "ja"}).get(f"/s/{titanic.id}/export/rules").text
    assert japanese.startswith("性別が「女性」、かつ（等級が「1等」か「2等」）ならば、生死は「生存」です。")
