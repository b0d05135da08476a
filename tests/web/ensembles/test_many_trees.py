"""The Many trees screen: its figures are the API's, or worked by hand."""

import html
import re

import pytest

from tests.api import Room
from tests.pages import HTMX, holding, tables_of, text_of
from tests.web.components.test_beginner import jargon_in
from wakagi.web.ensembles.views import BOOSTING

FOUR_ROWS = b"x,y\n1,2\n2,4\n3,10\n4,16\n"
STUMPS = "method=boosting&trees=2&depth=1&learning_rate=0.5"


@pytest.fixture
def look(new_browser):
    def finished(session, query):
        """The screen once its jobs are done."""
        browser, address = holding(new_browser(), session.key), f"/s/{session.id}/forest?{query}"
        while 'id="job"' in (page := browser.get(address, headers=HTMX)).text:
            assert 'role="alert"' not in browser.get(address + "&work=1", headers=HTMX).text
        assert page.status_code == 200, page.text
        return page

    return finished


def column_of(page, heading):
    """A column of the chart's figures, by number of trees."""
    headings, *lines = tables_of(page)[-1]
    return {int(line[0]): line[headings.index(heading)] for line in lines}


def test_a_round_writes_out_one_rows_sum_and_its_small_tree(api, look):
    page = look(api.open(FOUR_ROWS, target="y", task="regression"), STUMPS + "&tree=2&row=4")
    assert "10.5 + 0.5 × 5.5 ≈ 13.25" in text_of(page)
    assert "x < 3.5? Yes −1.833 No +5.5" in text_of(page)
    assert [line[1] for line in tables_of(page)[1][1:]] == ["−3.5", "−1.5", "−0.5", "+5.5"]


def test_the_whole_sum_starts_at_the_mean(api, look):
    page = look(api.open(FOUR_ROWS, target="y", task="regression"), STUMPS + "&view=sum&row=1")
    assert "8 + 0.5 × (−5 − 1.833) ≈ 4.583" in text_of(page)


def test_a_score_for_two_classes_is_the_log_odds(api, look):
    page = look(api.open(b"x,y\n1,a\n2,a\n3,a\n4,b\n"), STUMPS + "&row=4")
    # ln(1/3), and then 0.75 ÷ (0.25 × 0.75).
    assert "−1.099 + 0.5 × 4 ≈ 0.901" in text_of(page)
    assert "probability of “b” 71.1%" in text_of(page)


def test_a_late_rounds_pictures_agree_with_the_rows_own_sum(api, look):
    cars, query = api.open(sample="cars"), "method=boosting&trees=25&variables=all&row=1"
    (_, first_row, *_), *_ = tables_of(look(cars, query + "&tree=24"))
    (sums,) = tables_of(look(cars, query + "&view=sum"))
    assert first_row[2] == sums[23][2]


@pytest.mark.parametrize(("variables", "others"), [("axes", False), ("all", True)])
def test_the_pictured_trees_keep_to_the_chosen_axis_unless_told(api, look, variables, others):
    page = look(api.open(sample="cars"), f"method=boosting&trees=2&x=acceleration&variables={variables}")
    asked = set(re.findall(r"<span>([^<]*) &lt;", page.text))
    assert (asked != {"acceleration"}) == others


def test_the_chart_has_each_methods_score_on_the_test_rows(api, look):
    cars = api.open(sample="cars").configure(test_share=0.3, max_depth=64)
    page = look(cars, "view=size&trees=10")
    expected = {
        "Random forest": cars.get("/forest", trees=5)["test"],
        "Bagging": cars.get("/forest", trees=5, columns=len(cars.offers()))["test"],
        "Boosting": cars.get("/boosting", trees=5)["test"],
        "One deep tree": cars.do("grow").get("/evaluation")["test"]["score"],
    }
    assert {name: float(column_of(page, name)[5]) for name in expected} == pytest.approx(expected, abs=1e-3)


def test_without_test_rows_the_chart_sets_rows_aside_and_changes_nothing(api, look):
    cars = api.open(sample="cars")
    before, page = cars.get(), look(cars, "view=size&trees=5")
    assert "119 rows that were set aside" in text_of(page)
    assert cars.get() == before
    assert tables_of(page) == tables_of(look(cars.configure(test_share=0.3), "view=size&trees=5"))


def test_a_pinned_run_keeps_its_settings_when_the_others_change(api, look):
    cars = api.open(sample="cars")
    small = look(cars, "view=size&method=bagging&trees=5&percent=10")
    pinning = html.unescape(re.search(r'id="many-pin"[^>]*hx-get="\?(.*?)"', small.text)[1])
    large = look(cars, pinning + "&percent=100")
    assert column_of(large, "Pinned run") == column_of(small, "Bagging")
    assert column_of(large, "Pinned run") != column_of(large, "Bagging")
    assert "Pinned run: Bagging Sample size 10%" in text_of(large)


def test_a_pin_that_is_no_run_is_refused(api, new_browser):
    assert new_browser().get(f"/s/{api.open(sample='xor').id}/forest?pin=depth%3D99").status_code == 422


@pytest.mark.parametrize(("rate", "overfits"), [(0.1, False), (1, True)])
def test_a_learning_rate_that_is_too_high_is_said_to_overfit(api, look, rate, overfits):
    page = look(api.open(sample="cars"), f"method=boosting&trees=40&learning_rate={rate}")
    assert ("Later trees overfit" in page.text) == overfits


def test_the_rounds_are_shown_even_if_the_chart_is_refused(api, look, monkeypatch):
    monkeypatch.setattr("wakagi.session.studies.forests.FOREST_BUDGET", 10)
    text = text_of(look(api.open(sample="iris"), STUMPS))
    assert "This forest is too large" in text
    assert "Tree 1 of 2" in text


def test_the_walk_through_a_deep_tree_has_five_steps(api, look):
    text = text_of(look(api.open(sample="cars"), "step=200"))
    assert "Step 5 of 5" in text
    assert re.search(r"The finished tree has \d{3} leaves", text)


def test_a_walk_that_stops_early_says_so(api, look, monkeypatch):
    monkeypatch.setattr("wakagi.web.ensembles.forest_views._MANY_ROWS", 100)
    assert "stops at depth 6. The tree itself goes deeper" in text_of(look(api.open(sample="cars"), "step=4"))


def test_the_rows_said_to_be_drawn_are_the_bootstrap_sample(api, look):
    page = look(api.open(sample="homework"), "tree=3")
    drawn = re.search(r"The rows drawn are numbers (.*?)\.", page.text)[1].split(", ")
    counts = re.findall(r'<li class="c\d[^>]*>(\d+)</li>', page.text)
    assert counts == [str(drawn.count(str(row))) for row in range(1, 9)]


def test_the_vote_reaches_the_last_row_of_a_long_table(api, look):
    rows = [f"{row},{'late' if row > 1100 else 'early'}\n" for row in range(1, 1201)]
    text = text_of(look(api.open(("x,y\n" + "".join(rows)).encode()), "view=vote&trees=3&row=1200"))
    assert "The majority of the trees predict “late”" in text


def test_the_vote_counts_the_trees_whose_bootstrap_samples_hold_the_row(api, look):
    session = api.open(FOUR_ROWS, target="y", task="regression")
    samples = [
        re.search(r"drawn are numbers (.*?)\.", look(session, f"tree={tree}").text)[1].split(", ")
        for tree in range(1, 9)
    ]
    # A full tree that has not seen the last row gives it the target of the nearest row that it has.
    said = [{"1": 2, "2": 4, "3": 10}[max(sample)] for sample in samples if "4" not in sample]
    text = text_of(look(session, "view=vote&trees=8&row=4"))
    assert f"Trees that learnt from it: {8 - len(said)} of 8" in text
    assert float(re.search(r"out-of-bag prediction: (.*?)\.(?!\d)", text)[1]) == pytest.approx(
        sum(said) / len(said), abs=1e-3
    )


def test_the_vote_starts_on_a_test_row(api, look):
    cars = api.open(sample="cars").configure(test_share=0.1)
    page = look(cars, "view=vote&trees=10")
    row = int(re.search(r'id="vote-row"[^>]*value="(\d+)"', page.text)[1])
    assert cars.get("/rows", limit=1000)["test"][row - 1]
    assert "This is a test row" in page.text


def test_the_vote_does_not_start_on_a_row_with_no_target(api, look):
    session = api.open(b"x,y\n1,0\n2,0\n3,0\n4,\n5,100\n6,100\n7,100\n", target="y", task="regression")
    assert "The actual value is" in text_of(look(session, "view=vote&trees=20"))


def test_the_row_and_the_settings_that_were_changed_are_remembered(api, look):
    page = look(api.open(sample="iris"), "view=vote&row=7&percent=50&columns=2&seed=0&trees=100")
    assert 'data-settings="?view=vote&amp;percent=50&amp;row=7"' in page.text


@pytest.mark.parametrize("variables", ["axes", "all"])
def test_the_sum_says_when_its_trees_are_not_the_pictured_ones(api, look, variables):
    page = look(api.open(sample="cars"), f"{STUMPS}&view=sum&variables={variables}")
    assert ("their values differ" in page.text) == (variables == "axes")


def test_a_remembered_number_of_variables_fits_a_smaller_table(api, look):
    assert 'max="2" step="1" value="2"' in look(api.open(sample="xor"), "columns=9").text


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("missing_regression", "regression"),
        ("constant_target", "regression"),
        ("tiny_target", "regression"),
        ("absent_levels", "regression"),
        ("many_levels", "classification"),
        ("twelve_classes", "classification"),
        ("dates_daily", "classification"),
        ("angle_bracket_labels", "classification"),
    ],
)
def test_boosting_draws_awkward_tables(api, look, name, task):
    session = api.trap(name, task=task)
    for key, view in BOOSTING.views.items():
        page = look(
            session, f"method=boosting&view={key}&trees=3&tree=9&row=999&label=99&x=gone&variables=all"
        )
        assert view.question.text in text_of(page)
        assert not re.search(r"\bnan\b|\binf\b|<low>|-922337", page.text), key


@pytest.mark.parametrize("sample", ["penguins", "cars"])
def test_boosting_has_no_jargon_for_a_beginner_and_no_plot_without_its_numbers(api, look, sample):
    session = api.open(sample=sample).do("set_detail", detail="beginner")
    for view in BOOSTING.views:
        page = look(session, f"method=boosting&view={view}&trees=12&learning_rate=1")
        assert jargon_in(page) == set()
        assert len(tables_of(page)) == page.text.count('<svg class="plot')


@pytest.mark.parametrize("view", BOOSTING.views)
def test_a_room_that_hides_gains_shows_no_boosted_tree(api, look, view):
    student = Room(api.open(sample="iris"), hide_gains=True).join("1")
    assert 'class="notice problem"' in look(student, f"method=boosting&view={view}&trees=2").text
