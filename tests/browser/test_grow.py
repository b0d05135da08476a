"""The Grow screen as it is drawn: what fits, what can be read, and how a cut is tried."""

import pytest
from playwright.sync_api import expect

from tests.api import TRAPS
from tests.browser.auditing import faults_of
from tests.browser.measuring import clipped_text, controls_in_view, small_text
from tests.cases import usually


def growing(tab, table):
    if not table.endswith(".csv"):
        return tab.sample(table)
    tab.upload((TRAPS / table).read_bytes())
    return tab.go(tab.page.url.split("/table")[0]).settle()


def grow_to(tab, leaves):
    tab.click("#grow-for-me > summary")("#max_leaves").fill(str(leaves))
    return tab.keys("Enter")


def assert_readable(tab):
    assert small_text(tab.page, "#grow") == {}
    assert clipped_text(tab.page, "#grow") == []
    assert clipped_text(tab.page, "#canvas", may_scroll=False) == []
    assert "…" not in "".join(tab("#tree text").all_text_contents())


@pytest.mark.parametrize(
    ("table", "locale", "depth"),
    usually(2, [("iris", "en", 6), ("cars", "ja", 3), ("titanic", "en", 3), ("forms_ja.csv", "ja", 4)]),
)
def test_eight_leaves_fit_in_text_that_can_be_read(new_tab, table, locale, depth):
    tab = growing(new_tab(locale=locale, width=1024, height=768), table)
    assert_readable(tab)
    tab.click("#settings > summary")("#max_depth").fill(str(depth))
    grow_to(tab.keys("Enter", "Escape"), 8).click('[data-node="r"]')
    expect(tab(".node.leaf")).to_have_count(8)
    assert_readable(tab)
    tab.page.set_viewport_size({"width": 1366, "height": 680})
    tab.page.reload()
    tab.page.wait_for_timeout(50)
    assert_readable(tab.settle())


def test_nodes_get_their_detail_back_when_the_window_grows(new_tab):
    tab = grow_to(new_tab(width=1024, height=768).sample("iris"), 5)
    expect(tab("#tree .detail:has-text('Gini')")).to_have_count(0)
    tab.page.set_viewport_size({"width": 1500, "height": 900})
    expect(tab("#tree .detail:has-text('Gini')")).to_have_count(9)


def test_the_rows_stay_folded_or_open_and_few_controls_are_in_view(tab):
    assert controls_in_view(tab.sample("iris").page, "#grow") <= 18
    expect(tab("#node-rows table")).to_be_hidden()
    tab.click("#node-rows > summary").apply()
    expect(tab("#node-rows table")).to_be_visible()


def test_levels_are_cut_by_pointer_keys_and_list(tab):
    growing(tab, "likert_order.csv")
    width = tab("#chart-0").bounding_box()["width"]
    tab("#chart-0").click(position={"x": 0.38 * width, "y": 40})
    tab.settle().shows("up to “Disagree”", "#cut").keys("ArrowRight", "ArrowRight").shows(
        "up to “Agree”", "#cut"
    )
    assert faults_of(tab.page, 360) == []
    tab("#level").select_option(label="up to “Disagree”")
    tab.apply().shows("up to “Disagree”", '[data-node="r-0"]')


def test_a_date_is_typed_stepped_and_applied(tab):
    growing(tab, "dates_daily.csv")("#threshold").fill("2026-04-09")
    tab.keys("ArrowUp").apply().shows("before Apr 10, 2026", '[data-node="r"]')


def test_a_tapped_category_is_the_one_that_moves(tab):
    tab.sample("titanic").click("#best-0").click('.category:has-text("1st")')
    expect(tab("#card-0 .side").first.locator("span")).to_have_text(["2nd"])
    tab.click('.category:has-text("crew")')
    expect(tab("#card-0 .side").last.locator("span")).to_have_text(["1st", "3rd"])


@pytest.mark.parametrize(
    "leave", [lambda tab: tab.press("Cancel"), lambda tab: tab.keys("Escape")], ids=["button", "key"]
)
def test_trying_another_cut_on_a_split_node_can_be_cancelled(tab, leave):
    tab.sample("iris").apply(2).click('[data-node="r"]').click("#chart-1")
    expect(tab("[data-node]")).to_have_count(1)
    expect(leave(tab)("[data-node]")).to_have_count(5)


def test_the_working_is_hidden_until_it_is_answered(tab):
    tab.sample("iris").click("#best-0").press("Check my arithmetic")
    assert "0.228" not in tab("body").inner_text()
    tab("#check-gain").fill("0.3")
    assert "0.228" not in tab.press("Check")("body").inner_text()
    tab("#check-gain").fill("0.228")
    tab.press("Check").shows("0.228", "dialog .sum")
    expect(tab("#cut .sum.total")).to_be_visible()


def test_a_dialog_opens_at_its_top(tab):
    tab.sample("iris").press("All the numbers")
    assert tab("#dialog").evaluate("dialog => (dialog.scrollTop = 200, dialog.scrollTop)") > 0
    tab.keys("Escape").press("All the numbers")
    assert tab("#dialog").evaluate("dialog => dialog.scrollTop") == 0


def test_the_word_for_less_than_stays_on_one_line(new_tab):
    tab = grow_to(new_tab(locale="ja", width=390).sample("iris"), 5)
    tab.node("r-1-0-0").click()
    broken = tab.settle()(".inspector-head p").evaluate(
        """(line) => Array.from({ length: 200 }, (_, more) => {
          line.style.width = `${160 + more}px`;
          const [text, range] = [line.firstChild, new Range()];
          return [...text.data.matchAll(/未満/g)].map(({ index }) => {
            range.setStart(text, index);
            range.setEnd(text, index + 2);
            return range.getClientRects().length;
          });
        }).flat()"""
    )
    assert set(broken) == {1}


def test_long_questions_that_differ_only_at_the_end_can_be_told_apart(tab):
    names = growing(tab, "long_question.csv")(".card-head span > b").all_inner_texts()
    assert sorted(name.rpartition("[")[2] for name in names) == ["I enjoy mathematics]", "I enjoy sport]"]
    assert clipped_text(tab.page) == []


def test_a_leaf_with_no_charts_lists_its_rows(tab):
    tab.sample("iris").apply().click('[data-node="r-0"]').click("#rows-next")
    assert tab("#leaf-rows td:first-child").all_inner_texts() == [str(row) for row in range(11, 21)]
