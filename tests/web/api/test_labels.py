"""Labels on leaves and the costs of mistakes, from the command to everywhere that they must hold."""

import json

import pytest

from tests.api import Room
from wakagi.tree import fitted, node_search

# Below 4.5 there are three well and one ill; above it, three ill.
TABLE = b"x,size,health\n1,1,well\n2,2,ill\n3,1,well\n4,2,well\n5,1,ill\n6,2,ill\n7,1,ill\n"
CUT = {"column": "x", "threshold": 4.5}


@pytest.fixture
def tree(api):
    return api.open(TABLE).do("split", node="r", split=CUT)


def label(tree, node, name):
    return tree.do("label", node=node, **{"class": name})


def said(tree):
    return [leaf["prediction"] for leaf in tree.leaves]


def labels(tree):
    return {path: node["label"] for path, node in tree.nodes.items() if "label" in node}


def costs(tree):
    return tree.document["settings"]["costs"]


@pytest.fixture
def decided(tree):
    return label(tree.configure(costs={"ill": 4}), "r-1", "well")


def test_costs_and_labels_decide_the_predictions(decided):
    assert said(decided) == ["ill", "well"]
    assert decided.predict({"x": 1}, {"x": 7})["predictions"] == ["ill", "well"]
    assert decided.get("/evaluation")["train"]["score"] == pytest.approx(1 / 7)


def test_a_tie_under_costs_goes_to_the_first_class(tree):
    assert said(tree.configure(costs={"ill": 3}))[0] == tree.document["table"]["classes"][0]


def test_a_label_can_be_cleared(decided):
    assert said(label(decided, "r-1", None)) == ["ill", "ill"]


def test_undo_and_redo_pass_through_labels_and_costs(decided):
    assert labels(decided.do("undo")) == {}
    assert costs(decided.do("undo")) == {}
    assert said(decided.do("redo").do("redo")) == ["ill", "well"]


def test_a_change_of_costs_neither_fits_nor_searches(tree, monkeypatch):
    tree.candidates("r-0")
    monkeypatch.delattr(fitted.Tree, "__init__")
    monkeypatch.delattr(node_search.NodeSearch, "__init__")
    assert said(tree.configure(costs={"ill": 3.21})) == ["ill", "ill"]
    assert tree.candidates("r-0")["best"]


@pytest.mark.parametrize(
    ("command", "left"),
    [
        ({"type": "split", "node": "r-0"}, ["r-1"]),
        ({"type": "grow"}, ["r-1"]),
        ({"type": "split", "node": "r", "split": CUT | {"threshold": 3.5}}, []),
        ({"type": "split", "node": "r", "split": CUT}, ["r-0", "r-1"]),
        ({"type": "prune", "alpha": 1}, []),
        ({"type": "unsplit", "node": "r"}, []),
        ({"type": "configure", "settings": {"test_share": 0.3}}, []),
        ({"type": "configure", "settings": {"criterion": "entropy"}}, ["r-0", "r-1"]),
        ({"type": "set_column", "column": "x", "name": "y"}, ["r-0", "r-1"]),
        ({"type": "set_column", "column": "health", "name": "state"}, ["r-0", "r-1"]),
        ({"type": "set_cell", "column": "x", "row": 0, "value": 9}, ["r-0", "r-1"]),
        ({"type": "delete_column", "column": "x"}, []),
        ({"type": "delete_rows", "rows": [0, 2, 3]}, ["r-1"]),
        ({"type": "set_target", "column": "size"}, []),
    ],
)
def test_a_label_lasts_as_long_as_its_leaf_and_its_class(tree, command, left):
    label(label(tree, "r-0", "well"), "r-1", "ill")
    assert list(labels(tree.do(**command))) == left
    assert list(labels(tree if len(left) == 2 else tree.do("undo"))) == ["r-0", "r-1"]


def test_a_label_does_not_return_with_a_new_leaf_in_its_place(decided):
    assert labels(decided.do("unsplit", node="r").do("split", node="r", split=CUT)) == {}


def test_a_renamed_class_keeps_its_cost_and_labels(decided):
    decided.do("set_cells", row=0, column="health", text="fit\nsick\nfit\nfit\nsick\nsick\nsick")
    assert costs(decided) == {"sick": 4}
    assert labels(decided) == {"r-1": "fit"}


@pytest.mark.parametrize("target", [{"column": "x"}, {"column": "size", "task": "regression"}])
def test_costs_end_with_their_target_even_if_the_classes_share_names(api, target):
    tree = api.open(TABLE, target="size").configure(costs={"2": 5})
    assert costs(tree.do("set_target", **target)) == {}


def test_a_saved_file_keeps_them(api, decided):
    again = api.open(decided.request("GET", "/export/json").content)
    assert again.document["nodes"] == decided.document["nodes"]


@pytest.mark.parametrize("path", ["r", "r-2", "r-0-0", ""])
def test_a_saved_file_with_a_label_off_the_leaves_is_refused(api, decided, path):
    saved = decided.get("/export/json") | {"labels": {path: "ill"}}
    assert api.post(json.dumps(saved).encode()).status_code == 422


def test_a_room_starts_with_the_teachers_costs_and_with_labels_only_on_kept_splits(decided):
    assert said(Room(decided, keep_splits=True).join("1")) == ["ill", "well"]
    assert said(Room(decided, keep_splits=False).join("1").do("split", node="r", split=CUT)) == ["ill", "ill"]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ({"type": "label", "node": "r", "class": "ill"}, "Only a leaf"),
        ({"type": "label", "node": "r-0", "class": "Ill"}, "no class"),
        ({"type": "configure", "settings": {"costs": {"Ill": 2}}}, "no class"),
        *(({"type": "configure", "settings": {"costs": {"ill": n}}}, "one million") for n in (0, -1, 1e300)),
    ],
)
def test_nonsense_is_refused_with_its_reason(tree, command, reason):
    response = tree.attempt(**command)
    assert response.status_code == 422
    assert reason in response.text


def test_a_number_target_takes_no_label(api):
    tree = api.open(TABLE, target="x", task="regression")
    assert "This target is a number" in tree.attempt("label", node="r", **{"class": "1"}).text
