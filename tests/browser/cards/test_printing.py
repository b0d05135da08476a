"""The cards as Chromium lays them out on A4."""

import re

import pytest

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


def test_long_text_fits_on_cards_of_one_size_with_each_back_behind_its_front(tab):
    tab.upload(LONG_NAMES.encode())
    tab.page.get_by_role("button", name="Use as row name").first.click()
    printed(tab.settle())
    assert "Wolfeschlegelsteinhausen" in tab(".card-name b").first.inner_text()
    fronts, backs = (tab(f".cards-{side} li").evaluate_all(BOXES) for side in ("fronts", "backs"))
    assert len({round(box["height"]) for box in fronts + backs}) == 1
    assert [box["left"] for box in fronts] == pytest.approx(
        [PRINTED_WIDTH - box["right"] for box in backs], abs=1
    )
    pages = re.findall(rb"/Type /Page\b", tab.page.pdf(prefer_css_page_size=True))
    assert len(pages) == tab(".paper").count()
