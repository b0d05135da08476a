"""Wakagi in a folder of another site. A request outside the folder counts as a fault of the tab."""

import pytest

from tests.browser import test_classroom


@pytest.fixture
def tab_in_folder(new_tab, own_server):
    server = own_server("--root-path", "/trees/")

    def make(**options):
        tab = new_tab(at=server, **options)
        tab.base += "/trees"
        return tab

    return make


@pytest.mark.thorough
def test_a_whole_lesson_stays_in_the_folder(tab_in_folder):
    test_classroom.test_a_whole_lesson_with_a_teacher_and_three_students(tab_in_folder)


def test_a_pasted_table_its_link_and_its_cookie_stay_in_the_folder(tab_in_folder):
    tab = tab_in_folder().paste("x,y\n1,a\n2,a\n3,b\n4,b\n")
    for screen in "Grow", "Evaluate", "Table":
        tab.visit(screen, "link")
    assert tab.page.url.startswith(tab.base + "/s/")
    assert {cookie["path"] for cookie in tab.page.context.cookies()} == {"/trees/"}
