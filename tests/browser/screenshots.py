"""Takes the pictures that the docs show."""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.api import Api, Room
from tests.browser.driving import Tab, launch
from tests.server import Server

IMAGES = Path(__file__).parents[2] / "docs" / "images"


CUTS = {
    "petal_length_cm": (2.5, 2.5, 2.5, 3.4, 4.8),
    "petal_width_cm": (0.8, 0.8, 1.7),
    "sepal_length_cm": (5.5, 5.8, 6.2),
    "sepal_width_cm": (3.05,),
}


def scenes(new_tab, api):
    yield "grow", new_tab().sample("iris").apply()
    room = Room(api.open(sample="iris"))
    splits = [{"column": column, "threshold": cut} for column, cuts in CUTS.items() for cut in cuts]
    for seat, split in enumerate(splits[::2] + splits[1::2]):
        student = room.join(str(seat + 1)).do("split", node="r", split=split)
        if seat % 3:
            student.do("grow", max_leaves=2 + seat % 3)
    yield "board", new_tab().go(f"/resume#{room.key}").shows("12", "#progress").settle()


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

                for name, tab in scenes(new_tab, Api(server.client())):
                    tab.page.mouse.move(0, 0)
                    tab("[data-js-resting]").wait_for(state="detached")
                    tab.page.screenshot(path=IMAGES / f"{name}.{code}.png")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
