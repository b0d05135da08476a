"""The cards as Chromium lays them out on A4."""

import re

import pytest

from tests.api import TRAPS

PRINTED_WIDTH = 703  # 186 mm
LONG_NAMES = "".join(
    [
        "name,How many hours a week do you spend on homework altogether?,WWWWWWWWWWWWWWWWWWWWWWWWWWWW,y\n",
        *(
            f"{'Wolfeschlegelsteinhausen ' * 2}{row},{row},{'長い答え' * 9}{row % 3},{'AB'[row % 2]}\n"
            for row in range(14)
        ),
    ]
)
BOXES = "cards => cards.map(card => card.getBoundingClientRect().toJSON())"


def printed(tab):
    tab.go(re.match(r".*/s/\w+", tab.page.url)[0] + "/worksheet").page.emulate_media(media="print")
    tab.page.set_viewport_size({"width": PRINTED_WIDTH, "height": 1000})
    return tab


@pytest.mark.parametrize(
    "table", [(TRAPS / "forms_ja.csv").read_bytes(), LONG_NAMES.encode()], ids=["ja", "en"]
)
def test_long_text_fits_on_cards_of_one_size_with_each_back_behind_its_front(new_tab, table):
    tab = new_tab().upload(table)
    tab.page.get_by_role("button", name="Use as row name").first.click()
    printed(tab.settle())
    assert tab(".card-name b").first.inner_text()
    fronts, backs = (tab(f".cards-{side} li").evaluate_all(BOXES) for side in ("fronts", "backs"))
    assert len({round(box["height"]) for box in fronts + backs}) == 1
    assert [box["left"] for box in fronts] == pytest.approx(
        [PRINTED_WIDTH - box["right"] for box in backs], abs=1
    )
    pages = re.findall(rb"/Type /Page\b", tab.page.pdf(prefer_css_page_size=True))
    assert len(pages) == tab(".paper").count()
