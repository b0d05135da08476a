"""No key or click is lost, with delay or a dropped connection."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.browser.network import random_drops, spoil
from tests.cases import usually

DELAY = 500
NETWORKS = {"delay": {"delay": DELAY}, "drops": {"drops": random_drops(1)}}


def numbered_table(rows, columns):
    lines = [[f"c{column}" for column in range(columns)]]
    lines += [[f"v{(row + column) % 3}" for column in range(columns)] for row in range(rows)]
    return "\n".join(map(",".join, lines))


def strike(tab, *keys):
    """Presses named keys and types other text, waiting for nothing."""
    for key in keys:
        (tab.page.keyboard.press if key[0].isupper() else tab.page.keyboard.type)(key)
    return tab


def tap(tab, selector):
    """Clicks whatever is drawn at this moment, waiting for nothing."""
    tab(selector).dispatch_event("click")
    return tab


def stored_table(tab):
    """Every saved cell by its row and column, from freshly loaded pages."""
    address = tab.settle().page.url.split("?")[0]
    pages = tab.page.evaluate(
        "addresses => Promise.all(addresses.map(async address => (await fetch(address)).text()))",
        [f"{address}?row={row}&column={column}" for row in (1, 41) for column in (1, 17)],
    )
    cells = re.findall(r'id="cell-(\d+)-(\d+)"[^>]* value="([^"]+)"', "".join(pages))
    return {(int(row), int(column)): text for row, column, text in cells}


def storage(tab):
    return tab.page.evaluate("Object.values(localStorage)")


def revision(tab):
    return int(tab.settle()("#version").get_attribute("data-version").split(".")[1])


def type_at_random(tab, seed, network):
    """Types around the corner where four pages meet. Returns the table, and what a spreadsheet would hold."""
    draw = random.Random(seed)
    expected = stored_table(tab.paste(numbered_table(39, 18)))
    row, column = 38, 15
    spoil(tab.click(f"#cell-{row}-{column}"), **network)
    moves = {"ArrowDown": (1, 0), "ArrowUp": (-1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}
    for step in range(14):
        if draw.random() < 0.5:
            expected[row, column] = f"t{step}"
            strike(tab, f"t{step}")
        key = draw.choice(
            [
                key
                for key, (down, right) in moves.items()
                if 38 <= row + down <= 42 and 15 <= column + right <= 16
            ]
        )
        row, column = row + moves[key][0], column + moves[key][1]
        strike(tab, key).page.wait_for_timeout(draw.choice([0, 0, 150]))
    expect(tab.settle()(f"#cell-{row}-{column}")).to_be_focused()
    expect(tab("#messages")).to_be_empty()
    return stored_table(spoil(tab)), expected


@pytest.mark.parametrize("network", usually(1, [*NETWORKS.values(), {}]), ids=[*NETWORKS, "none"])
def test_random_keys_fill_the_cells_that_a_spreadsheet_would(tab, network):
    table, expected = type_at_random(tab, 71, network)
    assert {(row >= 40, column >= 16) for (row, column), text in expected.items() if text[0] == "t"} == {
        (below, beside) for below in (False, True) for beside in (False, True)
    }
    assert table == expected
    assert storage(tab) == []


def grow_at_random(tab, seed, network):
    """Splits two nodes, each in a burst of actions that only a good network has time to draw."""
    draw = random.Random(seed)
    spoil(tab.sample("penguins"), **network)
    for path in ("r", "r-0"):
        tab.click(f'[data-node="{path}"]')
        charts = tab("#cards .curve").evaluate_all("charts => charts.map(chart => chart.id)")
        for _ in range(3):
            chart = draw.choice(charts)
            if draw.random() < 0.3:
                tap(tab, chart.replace("chart", "#best"))
            else:
                tab(f"#{chart}").press(draw.choice(["ArrowLeft", "ArrowRight", "PageUp"]))
            if not network:
                tab.settle()
        tap(tab, "#apply-button")
        for keys in draw.choice([["Control+z", "Control+y"], []]):
            (tab if network else tab.settle()).page.keyboard.press(keys)
        tab.settle()
    expect(tab("#messages")).to_be_empty()
    return revision(tab), tab.click('[data-node="r"]')("#tree").text_content()


@pytest.mark.thorough
def test_random_clicks_grow_the_same_tree_on_any_network(new_tab):
    expected = grow_at_random(new_tab(), 3, {})
    assert expected[0] >= 4
    for name, network in NETWORKS.items():
        assert grow_at_random(new_tab(), 3, network) == expected, name


def test_typing_down_a_column_may_skip_a_cell_and_outrun_the_spare_rows(tab):
    tab.go().visit("Type in a table").click("#cell-0-0").page.context.set_offline(True)
    typed = {(row, 0): f"n{row}" for row in (0, 2, 7, 11, 13, 14)}
    for row in range(15):
        strike(tab, *filter(None, [typed.get((row, 0)), "Enter"]))
    expect(tab.page.get_by_label("Row 16, column 1")).to_be_focused()
    tab.page.context.set_offline(False)
    assert stored_table(tab) == typed


def test_tab_passes_the_last_column_and_the_last_row_of_a_page(tab):
    before = stored_table(tab.paste(numbered_table(41, 17)))
    strike(
        spoil(tab.click("#cell-39-15"), DELAY),
        "a",
        "Tab",
        "b",
        "Tab",
        "c",
        "Tab",
        "F2",
        "d",
        "Tab",
        "Delete",
        "Tab",
    )
    del before[40, 2]
    assert stored_table(tab) == before | {(39, 15): "a", (39, 16): "b", (40, 0): "c", (40, 1): "v2d"}


def test_a_word_begun_before_its_page_arrives_is_finished_in_its_cell(tab):
    strike(spoil(tab.paste(numbered_table(45, 2)).click("#cell-39-1"), DELAY), "Enter", "pa")
    expect(tab("#cell-40-1")).to_be_focused()
    assert stored_table(strike(tab, "ss", "Enter"))[40, 1] == "pass"


def test_edits_left_in_a_closed_tab_reach_their_rows_though_these_have_moved(tab, new_tab):
    address = tab.paste("x,y\n1,a\n2,b\n3,a").page.url
    other = new_tab(beside=tab).go(address)
    tab.page.route("**/*", lambda route: route.abort())
    strike(tab.click("#cell-2-1"), "c", "Enter", "new", "ArrowUp", "ArrowUp", "half")
    tab.page.close()
    other.click("#row-0 summary").press("Insert a row above").go(address.removesuffix("/table"))
    expect(other("#cell-2-1")).to_have_value("half")
    column = {row: text for (row, column), text in stored_table(other).items() if column == 1}
    assert column == {1: "a", 2: "half", 3: "c", 4: "new"}
    assert storage(other) == []


def test_an_edit_whose_row_was_deleted_elsewhere_changes_no_other_row(tab, new_tab):
    other = new_tab(beside=tab).go(tab.paste("x,y\n1,a\n2,b\n3,a").page.url)
    strike(tab.click("#cell-1-1"), "late")
    other.click("#row-1 summary").press("Delete this row")
    strike(tab, "Enter").shows("“late” was not saved", "#messages")
    assert stored_table(tab) == {(0, 0): "1", (0, 1): "a", (1, 0): "3", (1, 1): "a"}


def test_quick_deletions_and_a_refused_entry_keep_their_rows(tab):
    strike(tab.paste("x,y\n1,a\n2,b\n3,a\n4,b").click("#cell-3-0"), "lots", "Enter").settle()
    tap(tap(spoil(tab, DELAY), "#row-0 .danger"), "#row-1 .danger")
    assert stored_table(tab) == {(0, 0): "3", (0, 1): "a", (1, 0): "4", (1, 1): "b"}
    expect(tab("#cell-1-0[data-js-refused]")).to_have_value("lots")


def test_a_cell_follows_its_column_through_a_rename_whose_answer_is_lost(tab):
    spoil(tab.paste("x,y\n1,a\n2,b").click("#cell--1-1"), 100, ["answer"])
    assert stored_table(strike(tab, "label", "Enter", "c", "Enter"))[0, 1] == "c"
    assert revision(tab) == 2


def test_two_quick_category_taps_both_count(new_tab):
    sides = []
    for delay in (0, DELAY):
        tab = new_tab().sample("titanic").click("#best-0")
        tap(spoil(tab, delay), "#category-0-0")
        tap(tab if delay else tab.settle(), "#category-0-1")
        sides.append(tab.settle()("#card-0 .side").all_inner_texts())
    assert sides[1] == sides[0]


@pytest.mark.parametrize(
    ("button", "place"),
    [("#check", "#dialog h3"), ("#candidates", "#dialog"), ("#apply-button", '[data-node="r"]')],
)
def test_an_action_takes_the_threshold_typed_just_before(tab, button, place):
    spoil(tab.sample("iris"), DELAY)("#threshold").fill("4.77")
    tap(tab, button).shows("4.77", place)


def test_a_typed_threshold_arrives_when_the_network_returns(tab):
    tab.sample("iris").page.context.set_offline(True)
    tab("#threshold").fill("4.75")
    expect(tab("#offline")).to_be_visible()
    tab.page.context.set_offline(False)
    expect(tab(".chosen .curve")).to_have_attribute("aria-valuenow", "4.75")
    expect(tab("#offline")).to_be_hidden()


def test_play_carries_on_after_a_lost_request_and_a_lost_answer(tab):
    tab.sample("iris").menu("grow-for-me", "Play it step by step")
    spoil(tab, drops=["request", "answer"]).shows("3 leaves", "#score")
    expect(tab("#messages")).to_be_empty()


def test_a_write_that_the_browser_itself_resends_is_no_conflict(tab):
    spoil(tab.sample("iris").click("#best-0"), drops=["answer, unnoticed"]).apply().shows("2 leaves")
    expect(tab("#messages")).to_be_empty()


def test_a_resent_write_still_reports_changes_made_elsewhere(tab, new_tab):
    tab.sample("iris")
    late = new_tab(beside=tab)
    late.page.route("**/live", lambda route: route.abort())
    late.go(tab.page.url)
    tab.menu("grow-for-me", "One step").menu("grow-for-me", "One step")
    spoil(late, drops=["request"]).apply().shows("changed in another tab", "#messages")
