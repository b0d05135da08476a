import fcntl

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import launch
from tests.site.hosting import FOLDER, Host, SiteTab, build_site


@pytest.fixture(scope="session")
def built(tmp_path_factory, worker_id):
    """The folder that holds the site. Parallel workers share one build."""
    base = tmp_path_factory.getbasetemp()
    top = (base if worker_id == "master" else base.parent) / "site"
    with top.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (top / FOLDER).exists():
            build_site(top)
    return top


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def host(built):
    host = Host(built)
    yield host
    host.stop()


@pytest.fixture(scope="module")
def browser(chromium, host):
    """One visitor's browser, which must meet no script error and ask nothing of any other site."""
    context, faults = chromium.new_context(viewport={"width": 1366, "height": 650}), []
    context.on("weberror", lambda fault: faults.append(str(fault.error)))
    context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    context.on("request", lambda sent: sent.url.startswith((host.url, "blob:")) or faults.append(sent.url))
    yield context
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def started(browser, host):
    return SiteTab(browser, host.url).started()


@pytest.fixture
def tab(started):
    """A tab at the home page. Python takes seconds to start, so the tests share it."""
    return started.home()
