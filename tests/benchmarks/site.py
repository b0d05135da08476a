"""A first visit to the browser edition, in Chromium, beside the start of Pyodide as it is published."""

import gzip
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driving import launch
from tests.site.hosting import FOLDER, Host, SiteTab, build_site
from wakagi.browser.build import fetch_pyodide
from wakagi.browser.prepare import files_in

BARE_WORKER = 'import { loadPyodide } from "./pyodide.mjs"; await loadPyodide(); postMessage(0);'
START_BARE = """() => new Promise(done => {
  const began = performance.now();
  new Worker("worker.js", { type: "module" }).onmessage = () => done(performance.now() - began);
})"""
# Both times count from when the shell was asked for.
PAINTED = """selector => new Promise(function look(done) {
  const isLoaded = document.querySelector(selector) && document.readyState === "complete";
  requestAnimationFrame(() => (isLoaded ? setTimeout(() => done(top.performance.now())) : look(done)));
})"""
LAST_REQUEST = "performance.getEntriesByType('resource').findLast(e => e.initiatorType === 'fetch').duration"


def _bare_start(chromium, host):
    with chromium.new_context() as browser:
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{host.port}/bare/")
        return page.evaluate(START_BARE)


def _first_visit(chromium, host):
    with chromium.new_context(viewport={"width": 1366, "height": 650}) as browser:
        tab = SiteTab(browser, host.url)
        tab(".home").wait_for()
        home = tab.frame.evaluate(PAINTED, ".home")
        tab("[name=sample][value=iris]").dispatch_event("click")
        tab("#grow").wait_for()
        tree = tab.frame.evaluate(PAINTED, "#grow")
        applies = []
        for _ in range(7):
            tab.page.wait_for_timeout(600)
            applies.append(tab.click("#apply-button").frame.evaluate(LAST_REQUEST))
            tab.click("#undo")
        return home, tree, statistics.median(applies)


def site(report):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        top = Path(folder)
        build_site(top)
        fetch_pyodide(top, top / "bare")
        (top / "bare" / "worker.js").write_text(BARE_WORKER)
        host, chromium = Host(top), launch(playwright)
        runs = [(_bare_start(chromium, host), *_first_visit(chromium, host)) for _ in range(3)]
        host.stop()
        size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files_in(top / FOLDER))
    bare, home, tree, apply = map(statistics.median, zip(*runs, strict=True))
    report.figure("Browser edition: first sight of the home page", home, under=1000)
    report.ratio("Browser edition: to the first drawn tree", tree, "bare Pyodide", bare, target=0.5)
    report.figure("Browser edition: the whole site, in gzip", size / 1e6, "MB", under=15)
    report.figure("Browser edition: Apply on iris, to the worker and back", apply, under=100)
