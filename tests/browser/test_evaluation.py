import re

from playwright.sync_api import expect


def percentages(tab):
    return [float(number) for number in re.findall(r"([\d.]+)%", tab("#depth-scores").inner_text())]


def test_noisy_moons_overfit_and_are_pruned(tab):
    tab.sample("moons_noise030").visit("Evaluate", "link").view("size").shows("About right")
    train, validated = percentages(tab)
    tab("#chosen-depth").focus()
    deep_train, deep_validated = percentages(tab.keys("End").shows("training 0%", "#depth-scores"))
    assert train > deep_train
    assert validated < deep_validated
    tab.press("Make it my tree").shows("Undo brings back the old tree.", "#messages")
    tab.view("score").shows("300 of 300 training rows correct").view("size")
    tab("#alpha").focus()
    tab.keys("End", "ArrowLeft", "ArrowLeft", "ArrowLeft").shows("→ 4 leaves", "#pruned")
    tab.press("Prune these branches").shows("4 leaves → 4 leaves").visit("Grow", "link").shows("4 leaves")
    tab.press("Undo").shows("300 of 300 correct")


def test_the_pruning_slider_leaves_cross_validation_running(tab):
    tab.sample("titanic").apply(2).settings()("[name='settings.max_depth']").fill("57")
    tab.keys("Enter", "Escape").visit("Evaluate", "link")
    # The job is short, so it is held back while the slider moves.
    jobs, aborted = [], []
    tab.page.route(re.compile("work=1"), jobs.append)
    tab.page.on("requestfailed", lambda request: aborted.append(request.url))
    tab("#view-size").click()
    tab("#alpha").press("End")
    tab.shows("→ 1 leaf", "#pruned")
    assert (len(jobs), aborted) == (1, [])
    jobs[0].continue_()
    tab.shows("the best size is").settle().shows("→ 1 leaf", "#pruned")


def test_a_drag_of_the_threshold_relabels_live_and_is_one_undo(tab):
    tab.sample("titanic").apply().visit("Evaluate", "link").shows("1 of 2", "#bold-leaves")
    box, mouse = tab("#bolder").bounding_box(), tab.page.mouse
    middle = box["y"] + box["height"] / 2
    mouse.move(box["x"] + box["width"] / 2, middle)
    mouse.down()
    mouse.move(box["x"], middle, steps=8)
    tab.shows("2 of 2", "#bold-leaves")
    with tab.page.expect_response(lambda response: response.request.method == "POST"):
        mouse.up()
    expect(tab.settle().go(tab.page.url)("#miss-cost")).to_have_value("99")
    expect(tab.press("Undo")("#bolder")).to_have_value("50")
    tab("#miss-cost").fill("3")
    expect(tab.keys("Enter")("#bolder")).to_have_value("25")
    expect(tab.press("Undo")("#miss-cost")).to_have_value("1")


def test_settings_are_still_there_after_another_screen(tab):
    tab.sample("titanic").apply().visit("Evaluate", "link")("#group-by").select_option("class")
    tab.shows("crew", "#score-groups").view("trace").visit("Grow", "link").visit("Evaluate", "link")
    expect(tab.shows("How does one row").view("score")("#group-by")).to_have_value("class")


def test_hold_out_open_a_cell_trace_its_row_and_type_a_new_one(tab):
    tab.sample("iris").apply().visit("Evaluate", "link").press("Set aside test rows")
    tab.press("Start again by hand").visit("Grow", "link").apply()
    tab.visit("Evaluate", "link").shows("26 of 39 test rows correct")
    tab.click("td.wrong a").shows("Actual: virginica. Predicted: versicolor.")("#listed td a").first.click()
    tab.shows("Wrong. Actual: virginica")("#v2").fill("1.2")
    tab.press("Predict").shows("Prediction: setosa")
    expect(tab(".node.lit")).to_have_count(2)
    tab.view("regions").press("Show this map on the Grow screen too").visit("Grow", "link")
    tab.shows("test: 26 of 39 correct", "#score").shows("test: 13 of 13 correct", '[data-node="r-0"]')
    expect(tab("#beside .regions path")).to_have_count(2)
    expect(tab.apply()("#beside .regions path")).to_have_count(3)
