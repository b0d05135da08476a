import re

from tests.pages import act, open_sample, paste


def rows_of(response):
    return response.text.partition('<table class="rows">')[2]


def test_numbers_are_shown_in_ordinary_digits_with_long_tails_cut(new_browser):
    browser = new_browser()
    page = browser.get(paste(browser, "x,y\n５．５０,a\n-0.35071233504189026,b\n1.23456789012e3,b")).text
    assert re.findall(r"</td><td>(?:<span.*?>)?(.*?)<", page) == [
        "5.50",
        "-0.350712…",
        "1.23456789012e3",
    ]


def test_the_rows_follow_an_edit_and_the_readers_language(new_browser):
    browser = new_browser()
    path = open_sample(browser, "play_tennis")
    assert "sunny" in rows_of(browser.get(path)).lower()
    assert "晴れ" in rows_of(browser.get(path, headers={"Accept-Language": "ja"}))
    act(browser, path, "set_cell", row=0, column="outlook", value="foggy")
    assert "foggy" in rows_of(browser.get(path + "?node=r"))
