"""Drives Chromium the way a person would, and notes every script error and outside request."""

import os
import shutil

from playwright.sync_api import expect

# Any name but localhost makes the page an insecure context, as it is on a classroom's LAN.
HOST = "school.test"

expect.set_options(timeout=10_000)


def launch(playwright):
    """The system's Chromium or Chrome, or else Playwright's own."""
    names = filter(None, (os.environ.get("CHROMIUM"), "chromium-headless-shell", "chromium", "google-chrome"))
    return playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, names)), None),
        args=[
            f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
        ],
    )


class Tab:
    def __init__(self, page, port):
        self.page = page
        self.base = f"http://{HOST}:{port}"
        self.faults = []
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        page.on(
            "request", lambda sent: sent.url.startswith((self.base, "blob:")) or self.faults.append(sent.url)
        )
        page.on("dialog", lambda dialog: dialog.accept())

    def __call__(self, selector):
        return self.page.locator(selector)

    def go(self, address="/"):
        self.page.goto(address if address.startswith("http") else self.base + address)
        return self

    def settle(self):
        self.page.wait_for_load_state()
        self("body:not([data-js-waiting])").wait_for()
        return self

    def press(self, name, role="button", exact=True):
        self.page.get_by_role(role, name=name, exact=exact).click()
        return self.settle()

    def click(self, selector):
        self(selector).click()
        return self.settle()

    def visit(self, name, role="button"):
        """Presses something that leads to another page."""
        with self.page.expect_navigation():
            self.page.get_by_role(role, name=name, exact=True).click()
        return self.settle()

    def follow(self, selector):
        with self.page.expect_navigation():
            self(selector).click()
        return self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def menu(self, name, *items):
        self.settings() if name == "settings" else self.click(f"#{name} > summary")
        for item in items:
            self.press(item)
        return self.keys("Escape")

    def more(self):
        """Opens the menu at the end of the bar."""
        return self.click("#more > summary")

    def settings(self):
        """Opens Grow's settings, the advanced ones included."""
        self.click("#settings > summary")
        return self if self("#advanced[open]").count() else self.click("#advanced > summary")

    def sample(self, name):
        card = self.go()(f".sample[value={name}]")
        if not card.is_visible():
            self("#more-samples > summary").click()
        card.click()
        self("#grow").wait_for()
        return self.settle()

    def paste(self, text):
        self.go().page.get_by_label("Paste a table").fill(text)
        return self.visit("Read this table")

    def upload(self, content, name="table.csv"):
        with self.go().page.expect_navigation():
            self("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
        return self.settle()

    def apply(self, times=1):
        for _ in range(times):
            self.click("#apply-button")
        return self

    def view(self, name):
        self.click(f"#view-{name}")("#job").wait_for(state="detached")
        return self.settle()

    def node(self, path):
        return self(f'[data-node="{path}"]')

    def shows(self, text, within="body"):
        expect(self(within)).to_contain_text(text)
        return self
