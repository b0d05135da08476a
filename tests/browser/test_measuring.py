import pytest

from tests.browser.measuring import clipped_text, controls_in_view, small_text

PAGE = """
<p style="font-size: 13px">plain</p><p style="font-size: 12px">small</p>
<p hidden style="font-size: 5px">hidden</p>
<svg viewBox="0 0 200 40" width="100"><text y="30" font-size="20">shrunk</text></svg>
<svg viewBox="0 0 50 20" width="100"><text x="30" y="15" font-size="8">off the edge</text></svg>
<p style="width: 30px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">cut short</p>
<div style="height: 30px; overflow: auto"><p style="margin-top: 90px">below <button></button></p></div>
<button>seen</button><details><summary>more</summary><button style="font-size: 5px">folded</button></details>
"""


@pytest.fixture
def page(tab):
    tab.page.set_content(PAGE)
    return tab.page


def test_text_is_measured_at_the_size_that_it_is_drawn(page):
    assert small_text(page) == {"small": 12, "shrunk": 10}


def test_clipped_text_is_told_from_text_that_scrolls(page):
    assert clipped_text(page) == ["off the edge", "cut short"]
    assert clipped_text(page, may_scroll=False) == ["off the edge", "cut short", "below"]


def test_only_controls_in_view_are_counted(page):
    assert controls_in_view(page) == 2
