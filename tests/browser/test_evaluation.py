import re

from playwright.sync_api import expect


def percentages(tab):
    return [float(number) for number in re.findall(r"([\d.]+)%", tab("#depth-scores").inner_text())]


def test_noisy_moons_overfit_and_are_pruned(tab):
    tab.sample("moons_noise030").visit("Evaluate", "link").view("depth").shows("About right")
    train, validated = percentages(tab)
    tab("a.column").last.click()
    deep_train, deep_validated = percentages(tab.settle())
    assert (deep_train, train < 100, deep_validated < validated) == (100, True, True)
    tab.press("Make it my tree").view("score").shows("300 of 300 correct").view("prune")
    tab("#alpha").focus()
    tab.keys("End", "ArrowLeft", "ArrowLeft", "ArrowLeft").shows("→ 4 leaves", "#pruned")
    tab.press("Prune these branches").shows("4 leaves → 4 leaves").visit("Grow", "link").shows("4 leaves")
    tab.press("Undo").shows("300 of 300 correct")


def test_hold_out_open_a_cell_trace_its_row_and_type_a_new_one(tab):
    tab.sample("iris").apply().visit("Evaluate", "link").press("Set aside test rows")
    tab.press("Start again by hand").visit("Grow", "link").apply()
    tab.visit("Evaluate", "link").shows("26 of 39 correct")
    tab.click("td.wrong a").shows("Actual: virginica. Predicted: versicolor.")("#listed td a").first.click()
    tab.shows("Wrong. Actual: virginica")("#v2").fill("1.2")
    tab.press("Predict").shows("Prediction: setosa")
    expect(tab(".node.lit")).to_have_count(2)
    tab.view("regions").press("Show this map on the Grow screen too").visit("Grow", "link")
    tab.shows("test: 26 of 39 correct", "#score").shows("test: 13 of 13 correct", '[data-node="r-0"]')
    expect(tab("#beside .regions path")).to_have_count(2)
    expect(tab.apply()("#beside .regions path")).to_have_count(3)


def test_a_forest_is_stepped_through_cancelled_and_opened_in_the_workbench(tab):
    tab.sample("wine").visit("Forest", "link").shows("178 rows are drawn").press("Next")
    expect(tab(".hand li:not(.out)")).to_have_count(3)
    tab("#plan-trees").fill("500")
    tab.keys("Enter")("#view-regions").click()
    tab.press("Cancel").press("Try again").shows("Forest (trees: 500)").view("gallery")
    question = tab(".thumb .caption").nth(2).inner_text()
    with tab.page.expect_navigation():
        tab(".thumb").nth(2).click()
    tab.shows("Wine, tree 3").shows(question, '[data-node="r"]').shows("178 of 178 correct")
