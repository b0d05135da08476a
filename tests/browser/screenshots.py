"""Takes the pictures that the docs show."""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driving import Tab, launch
from tests.server import Server

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def scenes(new_tab):
    yield "grow", new_tab().sample("iris").apply()


def main():
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server, browser = Server(Path(folder)).start(), launch(playwright)
        try:
            for code in ("en", "ja"):

                def new_tab(code=code):
                    return Tab(
                        browser.new_page(locale=code, viewport={"width": 1366, "height": 720}), server.port
                    )

                for name, tab in scenes(new_tab):
                    tab.page.mouse.move(0, 0)
                    tab.page.screenshot(path=IMAGES / f"{name}.{code}.png")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
