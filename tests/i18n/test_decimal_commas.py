"""A German reader sees decimal commas, and what they type is read that way."""

import json
import re

import pytest

from tests.pages import HTMX, paste, text_of

TABLE = "x,y\n1.41,a\n1.5,b\n900,b\n3000,c\n"


@pytest.fixture
def german(new_browser):
    return new_browser(**{"Accept-Language": "de"})


def threshold_on(page):
    return re.search(r'id="threshold"[^>]* value="(.*?)"', page.text)[1]


@pytest.mark.parametrize(
    ("typed", "shown"), [("1,455", "1,455"), ("1.45", "1,45"), ("1.455", "1455"), ("1.455,5", "1455,5")]
)
def test_a_typed_threshold_is_tried_and_applied(german, typed, shown):
    path = paste(german, TABLE)
    assert threshold_on(german.get(path, params={"node": "r", "column": "x", "cut": typed})) == shown
    command = json.dumps({"type": "split", "node": "r", "split": {"column": "x"}})
    applied = german.post(path, data={"command": command, "split.threshold": typed}, headers=HTMX)
    assert f"x < {shown}?" in text_of(applied)


def test_the_address_of_a_cut_means_the_same_in_every_language(german, new_browser):
    path = paste(german, TABLE)
    page = german.get(path, params={"node": "r", "column": "x", "cut": "1,455"})
    [cut] = set(re.findall(r"cut=([^&\"]+)", page.text))
    asked = {"node": "r", "column": "x", "cut": cut}
    assert threshold_on(german.get(path, params=asked)) == "1,455"
    assert threshold_on(new_browser().get(path, params=asked)) == "1.455"


def test_an_exported_table_is_recognised_in_german_too(german, api):
    path = paste(german, TABLE)
    table = api.open(german.get(path + "/export/csv").content).document["table"]
    assert [column["name"] for column in table["columns"] if column["use"]] == ["x", "y"]


def test_rows_are_listed_with_the_readers_marks_whatever_the_files(german, new_browser):
    assert "1,41" in text_of(german.get(paste(german, TABLE)))
    assert "1.41" in text_of(new_browser().get(paste(german, TABLE.replace(",", ";").replace(".", ","))))
