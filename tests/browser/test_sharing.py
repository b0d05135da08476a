"""Links that carry a tree, and copying exports, on a page with no secure-context clipboard."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser.auditing import faults_of
from tests.server import Server

SHELL = "https://school.example/trees/"
START = f"""import os, wakagi.cli
os.environ.update(WAKAGI_IN_BROWSER="1", WAKAGI_PUBLIC_URL="{SHELL}")
wakagi.cli.main()"""


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    """The browser edition's pages, from an ordinary server."""
    server = Server(tmp_path_factory.mktemp("edition"), command=(sys.executable, "-c", START)).start()
    yield server
    server.stop()


def clipboard(tab):
    other = tab.page.context.new_page()
    other.set_content("<textarea autofocus></textarea>")
    other.press("textarea", "ControlOrMeta+v")
    text = other.input_value("textarea")
    other.close()
    return text


def test_a_teacher_sets_work_with_a_link(new_tab, edition):
    teacher, student = new_tab(at=edition).sample("iris").apply(), new_tab()
    teacher.click("#share")("#task").fill("Is <b>one</b> question enough?")
    assert faults_of(teacher.page, 390) == []
    teacher.press("Make the link")
    assert faults_of(teacher.page, 390) == []
    address = "/open#" + clipboard(teacher.press("Copy")).removeprefix(SHELL + "#/open/")

    student.go(address[:-9]).shows("cut short or damaged", "#messages")
    student.go(address).shows("Is <b>one</b> question enough?", "#brief").settle()
    own = student.shows("2 leaves", "#score").apply().page.url.partition("?")[0]
    assert student.go(address).shows("3 leaves", "#score").page.url == own


@pytest.mark.parametrize("name", ["python", "svg"])
def test_an_export_is_copied_as_it_would_be_downloaded(tab, name):
    tab.sample("iris").apply().more().click("#export")
    expect(tab.click(f"#copy-{name}")(f"#copy-{name}")).to_have_text("Copied")
    with tab.page.expect_download() as download:
        tab(f"#export-{name}").click()
    assert clipboard(tab) == download.value.path().read_text("utf-8")


def test_a_chart_is_copied_as_svg(tab):
    tab.sample("iris").more().click("#export")("#pictures button").last.click()
    assert clipboard(tab.shows("Copied", "#pictures")).startswith("<svg")


def test_an_export_is_shown_selected_if_the_browser_will_not_copy(tab):
    tab.sample("iris").apply().more().click("#export").page.evaluate("document.execCommand = () => false; 0")
    expect(tab.click("#copy-rules")("#copy-by-hand textarea")).to_be_focused()
    assert clipboard(tab.keys("ControlOrMeta+c")).startswith("If petal length < 2.45")
