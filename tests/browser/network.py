"""A bad network between a tab and the server."""

import random

# In the page, so that Playwright need not be called for time to pass. The requests themselves are real.
_FAULTY_FETCH = """() => {
  const realFetch = window.fetch;
  window.faults = { delay: 0, drops: [] };
  window.fetch = async (...request) => {
    const drop = faults.drops.shift();
    const halfway = () => new Promise((resolve) => setTimeout(resolve, faults.delay / 2));
    if (faults.delay) await halfway();
    if (drop === "request") throw new TypeError("Failed to fetch");
    if (drop === "answer, unnoticed") await realFetch(...request);
    const response = await realFetch(...request);
    if (faults.delay) await halfway();
    if (drop === "answer") throw new TypeError("Failed to fetch");
    return response;
  };
}"""


def spoil(tab, delay=0, drops=()):
    """Delays this page's requests by `delay` ms. `drops` says what each loses, if anything.

    That is its "request", its "answer", or its "answer, unnoticed", when the browser resends by itself.
    """
    tab.page.evaluate(f"window.faults || ({_FAULTY_FETCH})()")
    tab.page.evaluate("faults => { window.faults = faults }", {"delay": delay, "drops": list(drops)})
    return tab


def random_drops(seed):
    return random.Random(seed).choices(["request", "answer", None], weights=[1, 2, 4], k=500)
