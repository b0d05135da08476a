"""No split is scored on a row that was a training row when the split was chosen."""

import html
import json
import random
import re

import pytest

from tests.api import Room
from tests.cases import usually
from tests.pages import HTMX, act, open_sample, paste, text_of


def splits_of(session):
    return {node["id"]: node["split"] for node in session.document["nodes"] if node["split"]}


def test_holding_out_after_growing_scores_as_holding_out_first(api):
    after = api.open(sample="moons_noise030").configure(max_depth=64).do("grow").configure(test_share=0.25)
    first = api.open(sample="moons_noise030").configure(max_depth=64, test_share=0.25).do("grow")
    assert after.get("/evaluation")["test"]["score"] == 64 / 76
    assert splits_of(after) == splits_of(first)


def test_the_new_tree_has_no_more_leaves_and_one_undo_brings_back_the_old(api):
    tree = api.open(sample="iris").do("split", node="r", split={"column": "sepal_width_cm", "threshold": 3})
    before = tree.document
    assert len(tree.configure(test_share=0.25).leaves) == 2
    assert tree.nodes["r"]["split"]["column"] == "petal_length_cm"
    assert tree.do("undo").document | {"revision": 0} == before | {"revision": 0}


@pytest.mark.parametrize("share", [0, 0.1])
def test_returning_test_rows_to_training_keeps_the_tree(api, share):
    tree = api.open(sample="iris").configure(test_share=0.3)
    before = splits_of(tree.do("split", node="r", split={"column": "sepal_width_cm", "threshold": 3}))
    assert splits_of(tree.configure(test_share=share)) == before


@pytest.mark.parametrize("setting", [{"may_grow": False}, {"hide_gains": True}])
def test_a_room_without_automatic_growth_removes_the_splits(api, setting):
    student = Room(api.open(sample="iris"), **setting).join("1")
    student.do("split", node="r", split={"column": "sepal_width_cm", "threshold": 3})
    assert splits_of(student.configure(test_share=0.25)) == {}


def answer(browser, dialog, button):
    address, fields = re.search(
        rf'id="{button}"[^>]* hx-post="([^"]*)" hx-vals=\'([^\']*)', dialog.text
    ).groups()
    return browser.post(html.unescape(address), data=json.loads(fields), headers=HTMX)


@pytest.mark.parametrize(("button", "leaves"), [("regrow", "2 leaves"), ("start-again", "1 leaf")])
def test_the_page_asks_before_it_replaces_splits_made_by_hand(new_browser, button, leaves):
    browser = new_browser()
    path = open_sample(browser)
    act(browser, path, "split", node="r")
    dialog = act(browser, path, "configure", settings={"test_share": 0.25})
    assert "test:" not in text_of(browser.get(path))
    assert f"{leaves} · training:" in text_of(answer(browser, dialog, button))


def test_the_page_regrows_the_algorithms_tree_without_asking_and_says_so(new_browser):
    browser = new_browser()
    path = open_sample(browser)
    act(browser, path, "grow")
    assert "grew the tree again" in act(browser, path, "configure", settings={"test_share": 0.25}).text


def test_reading_other_lines_of_the_file_asks_too(new_browser):
    browser = new_browser()
    path = paste(
        browser, "x,y\n" + "".join(f"{row % 7},{'ab'[row % 2]}\n" for row in range(40)) + "Source: us"
    )
    act(browser, path, "configure", settings={"test_share": 0.25})
    act(browser, path, "split", node="r")
    dialog = browser.post(path + "/reading", data={"remedy": '{"keep_footer": true}'}, headers=HTMX)
    assert "splits were removed" in answer(browser, dialog, "start-again").text


def random_command(chance, session, rows):
    """Every new row is given an id of its own, by which the test follows it."""
    node = chance.choice(session.document["nodes"])["id"]
    own_cut = {"column": chance.choice("ab"), "threshold": chance.randint(2, 8) + chance.random()}
    new_row = f"{chance.randrange(10**9)}\t{chance.random() * 9}\t{chance.random() * 9}\t1\t0"
    return chance.choice(
        [
            ("split", {"node": node}),
            ("split", {"node": node, "split": own_cut}),
            ("grow", {"max_leaves": chance.randint(2, 9)}),
            ("unsplit", {"node": node}),
            ("configure", {"settings": {"test_share": chance.choice([0, 0.1, 0.3, 0.5])}}),
            ("configure", {"settings": {"test_share": 0.3, "seed": chance.randrange(3)}}),
            ("set_target", {"column": chance.choice("yz")}),
            (
                "set_cell",
                {"row": chance.randrange(rows), "column": "y", "value": chance.choice([None, 0, 1])},
            ),
            ("set_cells", {"row": rows, "column": "id", "text": new_row}),
            ("delete_rows", {"rows": [chance.randrange(rows)]}),
            ("undo", {}),
            ("redo", {}),
        ]
    )


@pytest.mark.parametrize("seed", usually(2, range(6)))
def test_no_sequence_of_commands_tests_a_split_on_its_own_rows(api, seed):
    chance = random.Random(seed)
    lines = [
        f"{row},{chance.random() * 9},{chance.random() * 9},{chance.randrange(2)},{chance.randrange(2)}"
        for row in range(60)
    ]
    session = api.open(text="id,a,b,z,y\n" + "\n".join(lines))
    # By cut, the training rows at each time that it was chosen.
    chosen_with, before, rows, checked = {}, set(), 60, 0
    for _ in range(70):
        kind, fields = random_command(chance, session, rows)
        response = session.attempt(kind, **fields)
        if response.status_code != 200:
            continue
        session.document, table = response.json(), session.get("/rows", limit=1000)
        rows = len(table["rows"])
        test = {row[0] for row, is_test in zip(table["rows"], table["test"], strict=True) if is_test}
        training = {row[0] for row in table["rows"]} - test
        cuts = {(path, *split.values()) for path, split in splits_of(session).items()}
        chosen = cuts - before if kind not in ("undo", "redo") else set()
        if kind in ("configure", "set_target") and is_the_algorithms(api, session):
            chosen = cuts
        for cut in chosen:
            chosen_with.setdefault(cut, []).append(training)
        for cut in cuts:
            assert any(not test & seen for seen in chosen_with[cut])
        before, checked = cuts, checked + bool(cuts and test)
    assert checked > 5


def is_the_algorithms(api, session):
    """Regrowing can find some of the same cuts again, and they then count as newly chosen."""
    saved = api.open(session.request("GET", "/export/json").content)
    return splits_of(saved.do("grow", afresh=True, max_leaves=len(session.leaves))) == splits_of(session)
