from playwright.sync_api import expect

from tests.browser.auditing import faults_of
from tests.browser.measuring import clipped_text, small_text


def test_a_leaf_is_labelled_by_keyboard_and_then_split_after_all(new_tab):
    tab = new_tab(width=1024, height=700).sample("titanic").apply().click("#label-leaf")
    tab("#label-0").focus()
    tab.keys("Enter").shows("wrong for 344 of 470 rows", "#label-result")
    expect(tab("#label-0")).to_be_focused()
    expect(tab.node("r-0")).to_contain_text("labelled, not the majority")
    assert small_text(tab.page, "#grow") == {}
    assert clipped_text(tab.page, "#grow") == []
    assert faults_of(tab.page, 360) == []
    tab.click("#label-split").apply()
    expect(tab("#tree")).not_to_contain_text("label")
