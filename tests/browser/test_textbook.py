from playwright.sync_api import expect


def test_the_play_tennis_tree_by_hand(tab):
    tab.sample("play_tennis").menu("settings", "ID3").shows("0.247", '[data-curve="outlook"]').apply()
    tab.click('[data-curve="windy"] .card-head').apply().click('[data-curve="humidity"] .card-head').apply()
    tab.shows("5 leaves · 14 of 14 correct").shows("windy?", '[data-node="r-1"]').shows(
        "overcast", '[data-node="r-0"]'
    )


def test_titanics_classes_are_regrouped_by_tapping(tab):
    tab.sample("titanic").click('[data-curve="class"] .card-head').shows("3rd, crew", "#cut")
    tab.click('.category:has-text("crew")').click('.category:has-text("3rd")').shows(
        "Each side needs at least one"
    )
    tab.click('.category:has-text("2nd")').click('.category:has-text("crew")').shows(
        "short of the best"
    ).apply()
    tab.shows("1st, 3rd", '[data-node="r-0"]').shows("1,031 rows", '[data-node="r-0"]')


def test_cars_are_split_by_variance(tab):
    tab.sample("cars").shows("35.132", "#cut")
    expect(tab('[data-curve="displacement"] .mean')).to_have_count(2)
    tab.apply().shows("displacement < 190.5?").shows("16.69", '[data-node="r-1"]').shows("RMSE 5.08")


def test_play_takes_the_steps_one_by_one_and_one_undo_takes_them_back(tab):
    tab.page.clock.install()
    tab.sample("iris").menu("grow-for-me", "Play it step by step")
    for leaves in range(2, 6):
        tab.shows("Playing").page.clock.fast_forward(2000)
        tab.shows(f"{leaves} leaves").settle()
    expect(tab("#play")).to_have_count(0)
    tab.press("Undo").shows("1 leaf")


def test_growing_to_a_number_of_leaves_and_the_list_of_candidates(tab):
    tab.sample("wine").click("#grow-for-me > summary")("#max_leaves").fill("4")
    tab.press("Go").shows("4 leaves").menu("settings", "24-step grid").press("All the numbers").shows(
        "1–24 of 24"
    )
    tab("dialog tbody button").first.click()
    tab.shows("short of the best")
