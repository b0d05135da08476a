"""The beginner's view uses only a few of the textbook's terms, and explains them."""

import html
import re

import pytest

from tests.api import Room
from tests.pages import HTMX, holding, text_of
from wakagi.web.ensembles.views import FOREST
from wakagi.web.evaluate.views import EVALUATE

JARGON = re.compile(
    r"α|R²|Σ|RMSE|\b(?:alpha|impurit|gain|gini|entrop|varianc|folds?\b|greedy|recall"
    r"|precision|confusion|(?:over|under)fit|interval|squared|criteri)"
    r"|不純度|ゲイン|利得|ジニ|エントロピー|分散|貪欲|再現率|適合率|混同行列|過学習|未学習|信頼区間|二乗",
    re.IGNORECASE,
)
STUDIES = [
    f"/{study.name}?view={view}&trees=4&step={step}&work=1"
    for study in (EVALUATE, FOREST)
    for view in study.views
    for step in ((0, 1) if view in ("making", "size") else (0,))
]
# Learn is left out: teaching these words is its job.
SCREENS = ["", "?node=r", "/table", *STUDIES, "/worksheet?view=key"]
DIALOGS = ["/share", "/export"]


def jargon_in(response):
    """In what is shown, read out or given as a tooltip."""
    assert response.status_code == 200, (response.url, response.text)
    page = re.sub(r'<details id="settings".*?</details>', "", response.text, flags=re.DOTALL)
    labels = re.findall(r'\b(?:title|aria-label|aria-valuetext|placeholder|hx-confirm)="([^"]*)"', page)
    return set(JARGON.findall(html.unescape(" ".join([re.sub(r"<[^>]*>", " ", page), *labels]))))


def walk(browser, path, addresses):
    pages = {
        address: browser.get(path + address, headers=HTMX if address in DIALOGS else {})
        for address in addresses
    }
    return {address: found for address, page in pages.items() if (found := jargon_in(page))}


@pytest.fixture(params=["en", "ja"])
def browser_of(request, new_browser):
    return lambda owner: holding(new_browser(**{"accept-language": request.param}), owner.key)


@pytest.mark.parametrize("sample", ["penguins", "cars"])
def test_no_screen_of_a_tree_has_jargon(api, browser_of, sample):
    session = api.open(sample=sample).do("set_detail", detail="beginner")
    browser, path = browser_of(session), f"/s/{session.id}"
    assert walk(browser, path, SCREENS + DIALOGS) == {}
    session.configure(test_share=0.25).do("show_regions", columns=["", ""])
    column = session.offers().popitem()[1]["split"]
    session.do("split", node="r", split=column).do("grow")
    assert walk(browser, path, SCREENS) == {}
    # The same walk does find it in the standard view.
    session.do("set_detail", detail="standard")
    assert len(walk(browser, path, SCREENS)) >= 10


@pytest.mark.parametrize("sample", ["penguins", "cars"])
def test_no_screen_of_a_room_has_jargon(api, browser_of, sample):
    session = api.open(sample=sample).do("set_detail", detail="beginner")
    split = next(offer["split"] for offer in session.offers().values() if "threshold" in offer["split"])
    room = Room(session, hide_gains=True, sealed_share=0.3)
    student = room.join("1").do("split", node="r", split=split)
    own, board = browser_of(student), browser_of(room)
    assert walk(own, f"/s/{student.id}", ["", *STUDIES]) == {}
    for command in ("pause", "resume", "show_gains", "open_sealed"):
        room.do(command)
        assert walk(own, f"/s/{student.id}", [""]) == {}
        assert walk(board, f"/r/{room.id}", ["", "?a=1", "?view=results"]) == {}


@pytest.mark.parametrize(("sample", "words"), [("xor", "at least 5 training rows"), ("iris", "too large")])
def test_a_table_too_small_or_large_to_test_is_told_so_plainly(api, new_browser, monkeypatch, sample, words):
    monkeypatch.setattr("wakagi.session.studies.evaluation.CURVE_BUDGET", 1000)
    session = api.open(sample=sample).do("set_detail", detail="beginner")
    page = new_browser().get(f"/s/{session.id}/evaluate?view=size")
    assert (jargon_in(page), words in page.text) == (set(), True)


@pytest.mark.parametrize(
    ("address", "explanation"),
    [
        ("/evaluate?view=size", "In cross-validation, the training rows are divided into 5 parts."),
        ("/forest?view=making", "may be drawn again. This is the tree’s bootstrap sample."),
        ("/forest?view=size", "out-of-bag rows are the ones that are not in its bootstrap sample."),
    ],
)
def test_a_term_is_explained_where_it_appears(api, new_browser, address, explanation):
    session = api.open(sample="iris").do("set_detail", detail="beginner").do("grow")
    assert explanation in text_of(new_browser().get(f"/s/{session.id}{address}&trees=4&work=1"))


def test_a_node_where_nothing_helps_says_so_plainly(api, new_browser):
    xor = api.open(sample="xor").do("set_detail", detail="beginner")
    assert "No question helps enough here." in text_of(new_browser().get(f"/s/{xor.id}"))


def test_a_regression_worksheet_adds_up_plain_errors(api, new_browser):
    session = api.open(b"x,y\n1,1\n1,3\n2,10\n2,14\n2,12\n", target="y", task="regression")
    text = text_of(
        new_browser().get(f"/s/{session.do('set_detail', detail='beginner').id}/worksheet?view=key")
    )
    # From the mean of 8: 7 + 5 + 2 + 6 + 4. From the piles' means of 2 and 12: 1 + 1, and 2 + 2 + 0.
    assert "mean 8 errors add up to 24" in text
    assert "2 rows, mean 2 2 6 ≥ 1.5 3 rows, mean 12 4" in text
    assert "2 leaves · errors add up to 6" in text
