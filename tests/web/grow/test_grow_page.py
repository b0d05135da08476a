import gc
import html
import re
from xml.etree import ElementTree

import pytest

from tests.pages import HTMX, act, open_sample, paste, text_of
from tests.server import eventually
from wakagi import cache
from wakagi.tree.fitted import Node


def threshold_of(response):
    return re.search(r'id="threshold"[^>]* value="([^"]*)"', response.text)[1]


def selected(response):
    return re.search(r'data-node="([^"]+)" aria-current', response.text)[1]


def test_a_full_page_for_a_browser_and_fragments_for_htmx(new_browser):
    browser = new_browser()
    path = open_sample(browser)
    page, parts = browser.get(path), browser.get(path + "?node=r", headers=HTMX)
    assert (page.text.startswith("<!doctype"), parts.text.startswith("<hx-partial")) == (True, True)
    assert re.findall(r'data-node="([^"]+)"', parts.text) == ["r"]
    assert re.findall(r'data-curve="(\w+)_cm"', parts.text) == [
        "sepal_length",
        "sepal_width",
        "petal_length",
        "petal_width",
    ]
    assert page.headers["content-security-policy"].startswith("default-src 'self';")
    assert not re.search(r"\sstyle=|<style|https?://", page.text)


def test_after_a_split_the_next_leaf_that_can_be_split_is_selected(new_browser):
    browser = new_browser()
    path = open_sample(browser)
    order = [selected(act(browser, path, "split", node=node)) for node in ("r", "r-1", "r-1-1", "r-1-0")]
    assert order == ["r-1", "r-1-0", "r-1-0", "r-1-0"]
    assert selected(browser.get(path + "?node=r-0-1-1")) == "r-0"


@pytest.mark.parametrize(
    ("query", "threshold", "words"),
    [
        ("column=sepal_length_cm", "5.45", "0.106 short of the best"),
        ("column=petal_length_cm&cut=２．７", "2.7", "as good as the best"),
        ("column=petal_length_cm&cut=2.45&step=1", "3.15", "short of the best"),
        ("column=petal_length_cm&cut=2.45&step=-1000", "1.05", "short of the best"),
        ("column=petal_length_cm&near=0", "1.05", "short of the best"),
        ("column=petal_length_cm&near=0.198", "2.17", "as good as the best"),
        ("column=petal_length_cm&cut=99", "99", "above 1 and at most 6.9"),
        ("column=petal_length_cm&cut=two", "two", "Type a number"),
    ],
)
def test_a_cut_can_be_typed_stepped_or_pointed_at(new_browser, query, threshold, words):
    browser = new_browser()
    response = browser.get(f"{open_sample(browser)}?node=r&{query}", headers=HTMX)
    assert (threshold_of(response), words in text_of(response)) == (threshold, True)


def test_the_rows_sort_page_and_say_which_way_each_goes(new_browser):
    browser = new_browser()
    path = open_sample(browser) + "?node=r&sort=petal_length_cm"
    assert "119 → virginica 7.7 2.6 6.9 2.3" in text_of(browser.get(path + "&order=down"))
    assert "41–50 of 150" in (page := text_of(browser.get(path + "&rows=4")))
    assert "45 ← setosa 5.1 3.8 1.9 0.4" in page
    assert "99 → versicolor" in text_of(browser.get(path + "&rows=5"))


def test_with_many_variables_the_best_come_first_and_only_the_chosen_is_large(new_browser):
    browser = new_browser()
    page = browser.get(open_sample(browser, "wine") + "?node=r&column=hue").text
    gains = re.findall(r"<b>(0\.\d+)</b>\s*</a>", page)
    assert (len(gains), gains) == (13, sorted(gains, reverse=True))
    assert re.findall(r'aria-label="Cut on ([^"]+)"', page) == ["hue"]
    assert page.count('class="spark"') == 12


def test_more_variables_than_a_page_holds_are_paged(new_browser):
    browser = new_browser()
    rows = [[f"x{at}" for at in range(25)] + ["y"], ["1"] * 25 + ["a"], ["2"] * 25 + ["b"]]
    path = paste(browser, "\n".join(map(",".join, rows)))
    pages = [re.findall(r'data-curve="x(\d+)"', browser.get(f"{path}?charts={at}").text) for at in (0, 1)]
    assert pages == [list(map(str, range(20))), list(map(str, range(20, 25)))]


def test_the_list_gives_every_candidate_and_every_criterion(new_browser):
    browser = new_browser()
    path = paste(browser, "x,y\n2,A\n3,B\n7,A\n10,B")
    listed = text_of(browser.get(path + "?node=r&candidates=0", headers=HTMX))
    assert (
        "Gini impurity 0.500 0.333 0.167 Entropy 1.000 0.689 0.311 Misclassification error 0.500 0.250 0.250"
        in listed
    )
    assert "< 5 2 A 1 B 1 2 A 1 B 1 0.500 0.500 0 < 8.5" in listed


def test_a_stale_page_is_told_and_a_repeated_apply_is_not_a_second_step(new_browser):
    browser = new_browser()
    path = open_sample(browser)
    act(browser, path, "split", {"Wakagi-Revision": "0"}, node="r")
    stale = act(browser, path, "split", {"Wakagi-Revision": "0"}, node="r")
    assert (stale.status_code, "another tab" in stale.text) == (409, True)
    assert 'data-version="0.1.0"' in act(browser, path, "split", {"Wakagi-Revision": "1"}, node="r").text


@pytest.mark.parametrize("detail", ["beginner", "standard", "data"])
def test_users_text_stays_text_and_the_drawings_are_well_formed(new_browser, detail):
    name, label = '<b id="x">R&D %(count)s {{7*7}}', "</svg><hx-partial>'"
    browser = new_browser()
    path = paste(
        browser,
        f"{name}\tkind<i>\t<y>\n1\t<u>\t{label}\n2\t<s>\t{label}\n8\t<u>\t>=10 & up\n9\t<s>\t>=10 & up",
    )
    act(browser, path, "set_detail", detail=detail)
    act(browser, path, "grow")
    for rest in ("", "?column=kind<i>", "?candidates=0", "/table", "/share"):
        page = browser.get(path + rest, headers=HTMX).text
        assert not re.search(r'<b id="x">|<[ius]>|<y>|<hx-partial>', page)
        assert name in html.unescape(page)
    tree = re.search(r'<svg id="tree".*?</a>\s*</svg>', browser.get(path).text, re.DOTALL)[0]
    assert label in [
        text.text for text in ElementTree.fromstring(tree.replace(" data-push", "")).iter("text")
    ]


def test_a_huge_tree_is_folded_around_the_selected_node(api, new_browser):
    text = "x,z,y\n" + "".join(
        f"{row * 37 % 6007},{row * row % 1009},{row * 7919 % 5003}.5\n" for row in range(6000)
    )
    session = api.open(text=text).configure(max_depth=64).do("grow")
    assert len(session.nodes) > 10_000
    deepest = max(session.nodes, key=len)
    response = new_browser().get(f"/s/{session.id}?node={deepest}", headers=HTMX)
    assert selected(response) == deepest
    assert response.text.count("data-node=") < 160
    assert int(response.headers["content-length"]) < 60_000


def test_trees_that_the_cache_drops_are_freed_without_waiting_for_the_collector(new_browser):
    def nodes():
        cache.derived.clear()
        return sum(type(thing) is Node for thing in gc.get_objects())

    browser = new_browser()
    path, before = open_sample(browser, "penguins"), nodes()
    gc.disable()
    try:
        act(browser, path, "split", node="r", split={"column": "flipper_length_mm", "threshold": 201.5})
        assert "data-node" in act(browser, path, "grow").text
        # The thread that drew the reply may not yet have let go of it.
        assert eventually(lambda: nodes() <= before)
    finally:
        gc.enable()


def test_the_node_being_tried_shows_the_question(new_browser):
    browser = new_browser()
    page = browser.get(open_sample(browser) + "?node=r&column=sepal_width_cm").text
    assert re.search(r'class="title"[^>]*>([^<]*)', page)[1] == "sepal width &lt;\u00a03.35?"


def test_a_heading_that_is_a_question_gets_no_second_mark_and_a_threshold_no_exponent(new_browser):
    browser = new_browser()
    page = browser.get(paste(browser, "How far?,y\n-0.00006,a\n-0.000058,b"))
    assert re.search(r'class="title"[^>]*>([^<]*)', page.text)[1] == "How far? &lt;\u00a0-0.000059"
    assert threshold_of(page) == "-0.000059"


@pytest.mark.parametrize(
    ("leaves", "words"), [(3, "The tree already has 5 leaves"), (9, "cannot grow any further")]
)
def test_growth_that_adds_nothing_says_why(new_browser, leaves, words):
    browser = new_browser()
    path = open_sample(browser)
    act(browser, path, "grow")
    assert words in text_of(act(browser, path, "grow", max_leaves=leaves))


def test_play_on_a_finished_tree_says_so(new_browser):
    browser = new_browser()
    path = open_sample(browser)
    assert "cannot grow any further" not in browser.get(path + "?play=0", headers=HTMX).text
    act(browser, path, "grow")
    assert "cannot grow any further" in browser.get(path + "?play=0", headers=HTMX).text


def test_the_list_names_a_three_way_split_by_all_its_branches(new_browser):
    browser = new_browser()
    path = open_sample(browser, "play_tennis")
    act(browser, path, "configure", settings={"categories": "multiway"})
    listed = text_of(browser.get(path + "?node=r&column=outlook&candidates=0", headers=HTMX))
    assert re.search(r"overcast \| rain\w* \| sunny", listed)


@pytest.mark.parametrize("size", ["0x0", "wide", "99999x1", "１x１"])
def test_a_canvas_of_no_sensible_size_still_gets_a_tree(new_browser, size):
    browser = new_browser()
    page = browser.get(open_sample(browser), headers=HTMX | {"Wakagi-Canvas": size.encode()})
    assert selected(page) == "r"
