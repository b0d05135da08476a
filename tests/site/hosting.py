"""The browser edition, built and served from a folder as any static host would, and a tab that shows it."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
from playwright.sync_api import expect

# A space and Japanese, which a browser escapes.
FOLDER = "school/our 木"
START_MS = 60_000


def build_site(top):
    script = Path(__file__).parents[2] / "scripts" / "uv.sh"
    command = [sys.executable, "-m", "wakagi.browser.build", top / FOLDER]
    subprocess.run(["sh", "-c", '. "$0" && exec "$@"', script, *command], check=True)


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        # Only the service worker may make the site work offline.
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


class Host:
    def __init__(self, top):
        self.top, self.port = top, 0
        self.start()
        self.url = f"http://127.0.0.1:{self.port}/school/our%20%E6%9C%A8/"

    def start(self):
        self.server = ThreadingHTTPServer(
            ("127.0.0.1", self.port), partial(_QuietHandler, directory=self.top)
        )
        self.port = self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


_FETCH = """async ([url, method, headers, body]) => {
  const response = await fetch(url, { method, headers, body: body.length ? new Uint8Array(body) : null });
  return [response.status, new TextDecoder("utf-8", { ignoreBOM: true }).decode(await response.bytes())];
}"""


class SiteTab:
    """Selectors look in the frame."""

    def __init__(self, context, url):
        self.page = context.new_page()
        self.page.set_default_timeout(START_MS)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(url)

    def __call__(self, selector):
        return self.page.frame_locator("#app").locator(selector)

    @property
    def frame(self):
        return self.page.frames[1]

    @property
    def notice(self):
        return self.page.locator("[data-notice]:visible")

    def started(self):
        expect(self.notice).to_have_count(0, timeout=START_MS)
        return self.settle()

    def settle(self):
        self("body:not([data-js-waiting])").wait_for()
        self.frame.wait_for_load_state()
        return self

    def click(self, selector):
        self(selector).click()
        return self.settle()

    def follow(self, selector):
        with self.frame.expect_navigation():
            self(selector).click()
        return self.settle()

    def home(self):
        """Goes there even from under a dialog."""
        with self.frame.expect_navigation():
            self(".brand").dispatch_event("click")
        return self.settle()

    def go(self, route):
        """Changes the shell's address, as a link or a bookmark would."""
        with self.frame.expect_navigation():
            self.page.evaluate("route => { location.hash = route }", route)
        return self.settle()

    def sample(self, name):
        self(f"[name=sample][value={name}]").dispatch_event("click")
        self("#grow").wait_for()
        return self.settle()

    def client(self):
        """An HTTP client whose requests the frame makes."""

        def fetch(request):
            url = self.page.url.partition("#")[0] + "app" + request.url.raw_path.decode()
            sent = [url, request.method, dict(request.headers), list(request.read())]
            status, text = self.frame.evaluate(_FETCH, sent)
            return httpx2.Response(status, text=text)

        return httpx2.Client(base_url="http://frame", transport=httpx2.MockTransport(fetch))
