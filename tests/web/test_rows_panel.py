import re

from tests.pages import paste


def test_numbers_are_shown_in_ordinary_digits_with_long_tails_cut(new_browser):
    browser = new_browser()
    page = browser.get(paste(browser, "x,y\n５．５０,a\n-0.35071233504189026,b\n1.23456789012e3,b")).text
    assert re.findall(r"</td><td>(?:<span.*?>)?(.*?)<", page) == [
        "5.50",
        "-0.350712…",
        "1.23456789012e3",
    ]
