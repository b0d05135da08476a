"""What holds for every export: costs and labels, privacy, a room's rules, and limits."""

import csv
import io
import zipfile

import pytest

from tests.api import Room
from tests.web.export.awkward import case_of

WITH_TABLE = ["ipynb", "r", "sql_table", "formula"]
WITHOUT_TABLE = ["sql", "formula_text"]
TABLE = "name,x,y\n" + "\n".join(f"Secret{row},{7001 + row}.25,{'AB'[row > 9]}" for row in range(20))


def text_in(response):
    assert response.status_code == 200, response.text
    if not zipfile.is_zipfile(file := io.BytesIO(response.content)):
        return response.text
    with zipfile.ZipFile(file) as book:
        return "".join(book.read(name).decode() for name in book.namelist())


def run(source):
    exec(source, names := {})
    return names


@pytest.fixture
def decided(api):
    """One leaf is virginica by its costs, and the other versicolor by its label."""
    session = api.open(sample="iris").configure(costs={"virginica": 2}).do("split", node="r")
    return case_of(session.do("label", node="r-0", **{"class": "versicolor"}))


DECIDED = ["versicolor"] * 50 + ["virginica"] * 100


def test_python_follows_costs_and_labels(decided):
    assert list(map(run(decided.export("python").text)["predict"], decided.own)) == DECIDED


def test_the_csv_follows_costs_and_labels(decided):
    assert [row["prediction"] for row in csv.DictReader(io.StringIO(decided.export("csv").text))] == DECIDED


def test_the_rules_follow_costs_and_labels(decided):
    assert [line.split()[-3] for line in decided.export("rules").text.splitlines()] == [
        "versicolor.",
        "virginica.",
    ]


def test_the_saved_file_keeps_costs_and_labels(api, decided):
    assert api.open(decided.export("json").content).predict(*decided.own)["predictions"] == DECIDED


def test_scikit_learns_own_tree_follows_costs(decided):
    decided.session.configure(max_depth=1)
    assert run(decided.export("sklearn").text)["predictions"].tolist() == ["setosa"] * 50 + DECIDED[50:]


@pytest.mark.parametrize("format", WITH_TABLE + WITHOUT_TABLE)
def test_even_the_owners_code_has_no_private_column(api, format):
    session = api.open(text=TABLE).do("set_column", column="name", role="private").do("grow")
    assert "Secret" not in text_in(session.request("GET", f"/export/{format}"))


@pytest.mark.parametrize("format", WITH_TABLE)
def test_a_students_table_has_no_hidden_test_row(api, format):
    student = Room(api.open(text=TABLE), sealed_share=0.3).join("1")
    text = text_in(student.request("GET", f"/export/{format}"))
    found = [x for x in (7001.25 + row for row in range(20)) if str(x) in text]
    assert len(found) == 14
    assert found == [row["x"] for row in case_of(student).own]


@pytest.mark.parametrize("rule", [{"may_grow": False}, {"hide_gains": True}, {"max_leaves": 3}])
def test_a_room_with_rules_gives_the_tree_but_keeps_the_table(api, rule):
    student = Room(api.open(text=TABLE), **rule).join("1")
    statuses = {
        name: student.request("GET", f"/export/{name}").status_code for name in WITH_TABLE + WITHOUT_TABLE
    }
    assert statuses == dict.fromkeys(WITH_TABLE, 403) | dict.fromkeys(WITHOUT_TABLE, 200)


@pytest.mark.parametrize("format", WITH_TABLE)
def test_too_large_a_table_is_refused_with_the_limit(api, monkeypatch, format):
    monkeypatch.setattr("wakagi.web.export.programs.MOST_CELLS", 700)
    response = api.open(sample="iris").request("GET", f"/export/{format}")
    assert response.status_code == 413
    assert "700 cells" in response.json()["detail"]


@pytest.mark.parametrize("format", ["ipynb", "r"])
def test_no_lab_is_written_for_a_target_that_never_varies(api, format):
    response = api.open(text="x,y\n1.5,0.5\n2.5,0.5\n3.5,0.5").request("GET", f"/export/{format}")
    assert response.status_code == 422
    assert "nothing to learn" in response.json()["detail"]
