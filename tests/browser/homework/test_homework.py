"""Due dates and practice. The university lesson takes homework from setting it to the CSV."""

from playwright.sync_api import expect

from tests import by_hand


def rows_on(tab):
    lines = tab("#homework-table tbody tr").all_inner_texts()
    return [(float(x), float(y), label.strip()) for x, y, label in (line.split("\t") for line in lines)]


def type_answer(tab, question, typed):
    tab(f"#homework-{question}-answer").fill(typed)
    return tab.click(f"#homework-{question}-check")


def test_a_due_date_follows_the_teachers_time_zone(new_tab):
    # In January, when New York is five hours behind UTC whatever today's offset is.
    teacher = new_tab(timezone_id="America/New_York").go().follow("#set-homework")
    teacher("#homework-due").fill("2099-01-09T17:00")
    teacher.follow("#homework-open").shows("January 9, 2099, 5:00 PM (GMT-05:00)")
    expect(teacher("#homework-due")).to_have_value("2099-01-09T17:00")
    teacher("#homework-due").fill("2099-07-09T17:00")
    teacher.click("#homework-save-due").shows("July 9, 2099, 5:00 PM (GMT-04:00)")


def test_practice_from_a_tree_keeps_answers_and_draws_new_rows(tab):
    tab.sample("iris").more().follow("#practice")
    rows = rows_on(tab)
    type_answer(tab, "impurity", f"{by_hand.impurity(rows, 'gini'):.3f}").click("#homework-sort-1")
    tab.page.reload()
    assert rows_on(tab.shows("Marks: 1 of 5")) == sorted(rows, key=lambda row: row[1])
    assert sorted(rows_on(tab.visit("Draw new rows").shows("Marks: 0 of 5"))) != sorted(rows)
