import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import Tab, launch
from tests.server import Server


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("browser")).start()
    yield server
    server.stop()
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def new_tab(chromium, server):
    """Each tab is a browser of its own, unless it is given another tab to share its cookies with."""
    tabs = []

    def make(beside=None, at=None, width=1366, height=650, **options):
        size = {"width": width, "height": height}
        context = beside.page.context if beside else chromium.new_context(viewport=size, **options)
        tabs.append(Tab(context.new_page(), (at or server).port))
        return tabs[-1]

    yield make
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
