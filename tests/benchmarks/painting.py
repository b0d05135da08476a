"""From a click to the frame that shows its result, in Chromium with the processor slowed four times."""

import statistics

from playwright.sync_api import sync_playwright

from tests.benchmarks.measure import serving
from tests.browser.driving import Tab, launch

# Gives the time to the frame with the new screen.
TIMED_CLICK = """selector => new Promise(done => {
  // A task queued from an animation frame runs once that frame is painted.
  const painted = () =>
    new Promise(go => requestAnimationFrame(() => setTimeout(() => go(performance.now() - began))));
  const address = () => document.querySelector("#grow").dataset.address;
  const version = () => document.querySelector("#version").dataset.version;
  const [before, began] = [address() + version(), performance.now()];
  const watcher = new MutationObserver(async () => {
    if (address() + version() === before) return;
    watcher.disconnect();
    done(await painted());
  });
  watcher.observe(document.body, { subtree: true, attributes: true });
  const target = document.querySelector(selector);
  target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
})"""
CLICKS = {
    "another variable": "#best-0",
    "Apply": "#apply-button",
    "a node": '[data-node="r"]',
    "Undo": "#undo",
}


def painting(report):
    with serving() as server, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1366, "height": 650})
        tab = Tab(page, server.port).sample("iris").apply()
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        times = {name: [] for name in CLICKS}
        for _ in range(15):
            for name, selector in CLICKS.items():
                page.wait_for_timeout(600)
                times[name].append(page.evaluate(TIMED_CLICK, selector))
                tab.settle()
        for name, taken in times.items():
            report.figure(f"Click to paint on iris: {name}", statistics.median(taken), under=200)
