"""A column's dialog, and the notices that offer a role."""

from playwright.sync_api import expect

TABLE = "Name,size,score,won\nAki,small,5,no\nBen,large,-99,yes\nCleo,medium,7,yes\nDev,small,6,no"
DIALOG = "Kind, order and role…"


def test_a_category_is_ordered_by_keyboard_and_given_a_short_name(tab):
    tab.paste(TABLE).click("#column-menu-1 > summary").press(DIALOG)
    tab("#column-name").fill("S")
    tab("#column-kind").select_option("ordered")
    tab.page.get_by_role("button", name="Move “small” up").focus()
    tab.keys("Enter", "Enter").press("Move “large” down").press("Save")
    expect(tab("#dialog")).to_be_hidden()
    expect(tab("#cell--1-1")).to_have_value("S")
    tab.click("#column-menu-1 > summary").press(DIALOG)
    expect(tab("#column-levels li")).to_have_text(["small", "medium", "large"])


def test_a_refused_name_keeps_the_dialog_open_with_its_missing_value_code(tab):
    tab.paste(TABLE).click("#column-menu-2 > summary").press(DIALOG)
    tab("#column-blanks").fill("-99")
    tab("#column-name").fill("won")
    tab.press("Save").shows("already a column", "#dialog")
    tab("#column-name").fill("score")
    tab.press("Save").shows("1 blank", "#column-2")


def test_a_row_name_is_listed_among_the_columns_that_others_get(tab):
    tab.paste(TABLE).press("Use as row name").shows("row name", "#column-0")
    tab.press("Share").shows("Name", "#dialog .chips").keys("Escape")
    tab.more().press("Open a room").shows("Name", "#room-columns")
