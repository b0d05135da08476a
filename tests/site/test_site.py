"""The built site, in Chromium, from a folder of a static host."""

import gzip
import io
import json
import re
import shutil

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.api import Api
from tests.browser.driving import HOST
from tests.cases import usually
from tests.site.hosting import FOLDER, START_MS, Host, SiteTab
from wakagi.table.samples import SAMPLES


def noise(rows):
    """A table with nothing to learn, so that its trees are large."""
    cells = np.random.default_rng(1).integers(0, 1000, (rows, 4))
    return "a,b,c,y\n" + "".join(f"{a},{b},{c},k{y % 3}\n" for a, b, c, y in cells)


def steady(found):
    """Without the digits that vary by processor."""
    return json.loads(json.dumps(found), parse_float=lambda text: float(f"{float(text):.9g}") + 0.0)


def results(session):
    """A grown tree, its scores, a forest and boosting."""
    session.configure(max_depth=64).do("grow")
    curve, forest = session.get("/depth-curve", folds=4), session.get("/forest", trees=30)
    boosting = session.get("/boosting", trees=5)
    return steady([session.document["nodes"], session.get("/evaluation"), curve, forest, boosting])


@pytest.mark.parametrize("sample", usually(3, sorted(SAMPLES)))
def test_a_sample_gives_what_it_gives_on_a_server(started, api, sample):
    in_browser = results(Api(started.client()).open_private(sample=sample))
    assert in_browser == results(api.open_private(sample=sample))


def test_costs_and_labels_give_what_they_give_on_a_server(started, api):
    def overruled(api):
        session = api.open_private(sample="titanic").configure(test_share=0.25, costs={"yes": 5}).do("grow")
        session.do("label", node=session.leaves[0]["id"], **{"class": "no"})
        return steady([session.document["nodes"], session.get("/evaluation"), session.get("/pruning-path")])

    assert overruled(Api(started.client())) == overruled(api)


def test_a_tree_of_over_1024_nodes_is_the_servers(started, api):
    in_browser = results(Api(started.client()).open_private(text=noise(1500)))
    assert len(in_browser[0]) > 1024
    assert in_browser == results(api.open_private(text=noise(1500)))


def test_a_workbook_is_read(tab):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ("高さ", "種類"), (1, "草"), (2, "草"), (30, "木"), (40, "木"):
        book.active.append(row)
    book.save(file)
    tab("#file").set_input_files({"name": "庭.xlsx", "mimeType": "", "buffer": file.getvalue()})
    expect(tab("#cell-2-1")).to_have_value("木", timeout=START_MS)


def test_boosting_shows_progress_and_is_cancelled(tab):
    tab("#text").evaluate("(field, text) => { field.value = text }", noise(8000))
    tab("#upload button.primary").dispatch_event("click")
    tab(".tabs a[href$=forest]").wait_for()
    boosting = "#" + re.search(r"/s/\w+", tab.frame.url)[0] + "/forest?method=boosting&view=importance&trees="
    tab.page.evaluate("route => { location.hash = route }", boosting + "500")
    tab("progress[value]").wait_for()
    with tab.page.expect_worker():
        tab("[data-cancel]").dispatch_event("click")
    tab.go(boosting + "3")
    expect(tab(".importance")).to_be_visible(timeout=START_MS)


def test_full_storage_refuses_a_change_and_keeps_the_rest(tab, host):
    tab.sample("iris").click("#apply-button")
    worker = next(worker for worker in tab.page.workers if worker.url.endswith("/worker.js"))
    # Chromium checks a lowered quota only now and then. This is how it ends a write that passes it.
    worker.evaluate(
        """() => {
          const { put } = IDBObjectStore.prototype;
          IDBObjectStore.prototype.put = function (value, key) {
            put.call(this, value, key).onsuccess = () => key === "stamp" && this.transaction.abort();
            if (key === "stamp") IDBObjectStore.prototype.put = put;
          };
        }"""
    )
    tab.click("#apply-button")
    expect(tab.notice).to_contain_text("storage is full")
    expect(tab("[data-node]")).to_have_count(3)
    tab.click("#apply-button")
    expect(tab("[data-node]")).to_have_count(5)
    expect(tab.notice).to_have_count(0)


def test_a_second_tab_works_offline_on_the_same_tree(tab, browser, host):
    tab.sample("wine").click("#apply-button").page.locator("body[data-kept]").wait_for()
    host.stop()
    try:
        # As when a link is opened in a new tab.
        second = SiteTab(browser, tab.frame.url)
        expect(second("[data-node]")).to_have_count(3, timeout=START_MS)
        second.settle().click("#apply-button")
        route = second.page.url.partition("#")[2].partition("?")[0]
        second.go(route + "/forest?view=importance&trees=300")
        expect(second(".importance")).to_be_visible(timeout=START_MS)
        second.page.close()
        tab.follow(".tabs a[aria-current]")
        expect(tab("[data-node]")).to_have_count(5)
    finally:
        host.start()


def test_a_first_visit_downloads_under_15_mb(built):
    files = (path for path in built.rglob("*") if path.is_file())
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) < 15_000_000


def publish_a_newer_build(site):
    """Renames the application's bundle, as any change to Wakagi would."""
    bundle = next(site.glob("python/*.bin"))
    for name in "index.html", "service-worker.js":
        text = (site / name).read_text("utf-8").replace(bundle.name, "newer.bin")
        (site / name).write_text(text.replace('"id": "', '"id": "newer'), "utf-8")
    bundle.rename(bundle.with_name("newer.bin"))


@pytest.mark.thorough
def test_an_early_click_is_kept_and_its_work_survives_a_newer_build(chromium, built, tmp_path):
    host, browser = Host(shutil.copytree(built, tmp_path / "top")), chromium.new_context(locale="ja")
    try:
        tab = SiteTab(browser, host.url)
        tab("[name=sample][value=iris]").click(no_wait_after=True)
        expect(tab.notice).to_have_attribute("data-notice", "waiting")
        tab("#grow").wait_for()
        tab.settle().click("#apply-button")
        publish_a_newer_build(host.top / FOLDER)
        tab.page.evaluate("async () => void (await (await navigator.serviceWorker.ready).update())")
        while tab.page.evaluate("async () => Boolean((await navigator.serviceWorker.ready).installing)"):
            tab.page.wait_for_timeout(100)
        tab.page.close()
        tab = SiteTab(browser, host.url)
        expect(tab.page.locator("body")).to_have_attribute("data-manifest", re.compile("newer.bin"))
        tab(".owned a").click()
        expect(tab("[data-node]")).to_have_count(3)
        expect(tab("html")).to_have_attribute("lang", "ja")
    finally:
        browser.close()
        host.stop()


@pytest.mark.parametrize(
    ("script", "name", "message"),
    [
        ("delete Navigator.prototype.locks", "127.0.0.1", "too old"),
        (
            "navigator.serviceWorker.register = () => Promise.reject(new DOMException('', 'SecurityError'))",
            "127.0.0.1",
            "does not let Wakagi store",
        ),
        ("", HOST, "https://"),
    ],
    ids=["too old", "storage forbidden", "plain http"],
)
def test_a_browser_that_cannot_run_it_is_told_why(chromium, host, script, name, message):
    with chromium.new_context() as browser:
        browser.add_init_script(script)
        expect(SiteTab(browser, host.url.replace("127.0.0.1", name)).notice).to_contain_text(message)
