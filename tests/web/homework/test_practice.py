"""Practice, which keeps its answers in the address."""

import re

import pytest

from tests.api import Room
from tests.pages import HTMX, holding, paste, text_of


def answer(browser, address, question, typed):
    reply = browser.post(address, data={"question": question, "answer": typed}, headers=HTMX)
    return reply.headers["HX-Replace-Url"], text_of(reply)


def rows_of(response):
    return re.search(r"<tbody>.*?</tbody>", response.text, re.DOTALL)[0]


def test_each_visit_draws_new_rows_and_a_reload_keeps_them(new_browser):
    browser = new_browser()
    addresses = [browser.get("/practice").headers["location"] for _ in range(3)]
    assert len({rows_of(browser.get(address)) for address in addresses}) > 1
    assert rows_of(browser.get(addresses[0])) == rows_of(browser.get(addresses[0]))


def test_the_solution_comes_after_the_last_try(new_browser):
    browser = new_browser()
    address, first = answer(browser, "/practice?seed=1", "impurity", "7")
    assert "one try left" in first
    assert "Worked solution" not in first
    address, _ = answer(browser, address, "impurity", "8")
    assert "Worked solution" in text_of(browser.get(address))


@pytest.mark.parametrize("second", ["7", "7.0", "seven", ""])
def test_a_repeated_or_unreadable_answer_costs_no_try(new_browser, second):
    address, _ = answer(new_browser(), "/practice?seed=1", "impurity", "7")
    assert answer(new_browser(), address, "impurity", second)[0] == address


def test_a_tree_s_own_text_stays_text(new_browser):
    browser = new_browser()
    lines = [f"{row * 7 % 31}.5,{('<b>A', '<i>B')[row % 3 > 0]}" for row in range(30)]
    address = paste(browser, "<u>x,y\n" + "\n".join(lines)) + "/practice?seed=1"
    for question in ("gain", "accuracy"):
        for typed in ("-7", "-8"):
            address, _ = answer(browser, address, question, typed)
    page = browser.get(address).text
    assert "&lt;u&gt;x" in page
    assert not re.search("<b>A|<i>B|<u>x", page)


def test_hidden_gains_cannot_be_found_by_practising(api, new_browser):
    student = Room(api.open(sample="play_tennis"), hide_gains=True).join("1")
    assert holding(new_browser(), student.key).get(f"/s/{student.id}/practice?seed=1").status_code == 403


@pytest.mark.parametrize("query", ["sample=xor", "sample=none", "tried=[", "seed=-1"])
def test_a_bad_address_is_explained(new_browser, query):
    assert new_browser().get(f"/practice?seed=1&{query}").status_code == 422
