"""The notebook's cells, run in order as Jupyter would."""

import matplotlib
import nbformat
import numpy as np
import pytest

from tests.web.export.awkward import case_of

pytestmark = [
    pytest.mark.filterwarnings("ignore:Glyph .* missing from font"),
    pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive"),
]


def run(case, until=None, language="en"):
    """The names that the cells define, up to the cell with this id."""
    matplotlib.use("agg")
    notebook, names = nbformat.reads(case.export("ipynb", language).text, as_version=nbformat.NO_CONVERT), {}
    nbformat.validate(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
            names["plt"].close("all")
        if cell.id == until:
            break
    return names


def test_the_students_tree_predicts_the_table_and_new_rows_as_the_app_does(case):
    names = run(case, "your-tree")
    assert [*names["yours"], *map(names["predict"], case.new)] == case.expected(case.own + case.new)


def test_it_has_the_same_test_rows(cases):
    assert run(cases["kinds"], "rows")["test"].tolist() == cases["kinds"].test_rows


@pytest.mark.parametrize(("name", "language"), [("kinds", "ja"), ("numbers", "en")])
def test_it_runs_to_the_end_and_scores_the_tree_as_the_app_does(cases, name, language):
    yours, *others = run(cases[name], language=language)["scores"].values()
    evaluation = cases[name].session.get("/evaluation")
    assert len(others) == 5
    assert list(yours.values()) == pytest.approx([evaluation[part]["score"] for part in ("train", "test")])


@pytest.mark.parametrize(
    ("sample", "settings"),
    [
        ("wine", {"max_depth": 2, "min_rows_leaf": 5}),
        ("moons", {"criterion": "entropy", "max_depth": 2}),
        ("iris", {"max_depth": 2, "costs": {"virginica": 20}}),
    ],
)
def test_cart_from_scratch_and_scikit_learn_predict_as_the_apps_greedy_tree(api, sample, settings):
    case = case_of(api.open(sample=sample).configure(**settings).do("grow"))
    names = run(case, "library")
    assert names["from_scratch"].tolist() == case.expected(case.own)
    assert names["from_library"].tolist() == case.expected(case.own)


def test_cart_from_scratch_equals_scikit_learn_for_a_number_target(api):
    names = run(case_of(api.open(sample="cars")), "library")
    assert len(set(names["from_scratch"])) == 8
    np.testing.assert_allclose(names["from_scratch"], names["from_library"])
