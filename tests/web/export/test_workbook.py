"""The workbook: its cells, its limits, and its formula as LibreOffice calculates it."""

import io
import re
import shutil
import subprocess
from datetime import datetime, timedelta

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from tests.pages import HTMX, text_of
from tests.web.export.awkward import TREES, case_of, chain


def rows_of(file):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(file))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )


def predictions(case, file):
    """In the API's form."""
    cells = [row[-1] for row in rows_of(file)[1:]]
    if isinstance(cells[0], timedelta):
        texts = (str(timedelta(seconds=round(cell.total_seconds()))) for cell in cells)
        return [text.removesuffix(":00") for text in texts]
    if case.session.document["nodes"][0]["counts"]:
        return [cell if isinstance(cell, str) else f"{cell:g}" for cell in cells]
    return cells


def typed(value, kind, cell):
    """What a spreadsheet makes of the value, typed into this cell."""
    if value is None or kind == "number":
        return value
    if cell.number_format == "@":
        return re.sub("_(?=x[0-9A-F]{4}_)|\x1b", lambda found: f"_x{ord(found[0]):04X}_", value)
    if kind == "date":
        return datetime.fromisoformat(value)
    return timedelta(**dict(zip(("hours", "minutes", "seconds"), map(int, value.split(":")), strict=False)))


@pytest.fixture(scope="module")
def recalculated(cases, tmp_path_factory):
    """Each workbook as downloaded, and with new rows typed over its own. openpyxl drops stored results."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    folder = tmp_path_factory.mktemp("workbooks")
    for name, case in cases.items():
        book = openpyxl.load_workbook(io.BytesIO(case.export("formula").content))
        book.save(folder / f"{name}-own.xlsx")
        for cells, row in zip(book.active.iter_rows(min_row=2), case.new, strict=True):
            for cell, column in zip(cells, case.columns, strict=False):
                is_text = column["kind"] in ("category", "ordered")
                cell.number_format = "@" if is_text or column["name"] == "..." else cell.number_format
                cell.value = typed(row[column["name"]], column["kind"], cell)
                cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
        book.save(folder / f"{name}-new.xlsx")
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", folder / "out", *folder.glob("*.xlsx")]
    subprocess.run(command, check=True, capture_output=True)
    return {path.stem: path.read_bytes() for path in (folder / "out").iterdir()}


@pytest.mark.parametrize("rows", ["own", "new"])
@pytest.mark.parametrize("name", TREES)
def test_libreoffice_predicts_as_the_app_does(cases, recalculated, name, rows):
    case = cases[name]
    assert predictions(case, recalculated[f"{name}-{rows}"]) == case.expected(getattr(case, rows))


def test_the_stored_results_are_the_apps(case):
    assert predictions(case, case.export("formula").content) == case.expected(case.own)


def test_texts_stay_texts_and_test_rows_are_marked(cases):
    case = cases["texts"]
    headings, *rows = rows_of(case.export("formula").content)
    assert headings == [*case.own[0], "is test row", "prediction (2)"]
    assert [row[:-1] for row in rows] == [
        [*("" if value is None else value for value in row.values()), is_test]
        for row, is_test in zip(case.own, case.test_rows, strict=True)
    ]


def test_no_literal_of_the_formula_passes_excels_limit(cases):
    formula = cases["numbers"].export("formula_text").text
    assert "x" * 100 in formula
    assert max(map(len, re.findall('"((?:[^"]|"")*)"', formula))) <= 255


def test_the_copied_formula_is_that_of_the_first_row(api):
    case = case_of(api.open(sample="iris").do("split", node="r"))
    formula = '=IF(AND(ISNUMBER(C2),C2<2.45),"setosa","versicolor")'
    assert case.export("formula_text").text == formula
    assert openpyxl.load_workbook(io.BytesIO(case.export("formula").content)).active["F2"].value == formula


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda api: chain(api, 62), "too deep"),
        (lambda api: api.open(text="x,y\n" + f"{'a' * 9000},A\nb,B\nb,B\n" * 2, header_row=1), "too large"),
        (lambda api: api.open(text="x,y\n0.3,A\n0.30000000000000004,B\n"), "15 digits"),
    ],
)
def test_a_tree_that_no_formula_can_hold_is_explained(api, new_browser, make, words):
    session = make(api).do("set_column", column="x", use=True).do("grow")
    response = session.request("GET", "/export/formula")
    assert response.status_code == 422
    assert words in response.json()["detail"]
    dialog = new_browser().get(f"/s/{session.id}/export", headers=HTMX)
    assert words in text_of(dialog)
    assert "export-formula" not in dialog.text
