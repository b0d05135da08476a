import re

import pytest
from playwright.sync_api import expect

from tests.api import SAMPLES, TRAPS
from tests.cases import usually


def test_paste_grow_follow_copy_and_survive_a_kill(new_tab, own_server):
    server = own_server()
    owner, viewer = new_tab(at=server), new_tab(at=server)
    owner.paste((SAMPLES / "iris.csv").read_text()).shows("150 rows · 5 columns").visit("Start growing")
    assert not owner.page.evaluate("isSecureContext")
    owner.press("Apply this split").press("Share").press("Start sharing")
    link = owner("#view-link").input_value()
    owner.press("Copy").shows("Copied").press("Close")

    viewer.go(link).shows("100 of 150 correct")
    expect(viewer("#apply-button")).to_have_count(0)
    for path in ("r-1", "r-1-1", "r-1-0"):
        owner.node(path).click()
        owner.settle().press("Apply this split")
    owner.shows("5 leaves · 146 of 150 correct")
    viewer.shows("5 leaves · 146 of 150 correct")

    server.kill()
    expect(viewer("#offline")).to_be_visible()
    server.start()
    expect(viewer("#offline")).to_be_hidden()
    owner.go(link).shows("146 of 150 correct")
    viewer.visit("Make my own copy").shows("146 of 150 correct")
    assert viewer.page.url != link
    viewer.press("Remove this split").shows("50 of 150 correct")
    owner.go(link).shows("146 of 150 correct").press("Undo").shows("144 of 150 correct")


def test_the_main_loop_fits_a_small_laptop_screen(tab):
    tab.sample("iris").apply()
    for part in [*tab("[data-curve]").all(), tab("#tree"), tab("#apply-button"), tab(".sum.total")]:
        expect(part).to_be_in_viewport(ratio=0.99)
    assert tab("[data-curve]").count() == 4


def test_a_cut_is_dragged_stepped_typed_and_applied(tab):
    tab.sample("iris")
    chart, field = tab("#chart-0").bounding_box(), tab("#threshold")
    mouse, y = tab.page.mouse, chart["y"] + 30
    mouse.move(chart["x"] + 60, y)
    mouse.down()
    mouse.move(chart["x"] + chart["width"] * 0.5, y, steps=25)
    mouse.up()
    expect(field).to_have_value(re.compile(r"^6\.[01]5$"))
    dragged = float(tab.settle()("#threshold").input_value())
    tab.keys("ArrowRight", "ArrowRight", "ArrowLeft")
    expect(field).to_have_value(f"{dragged + 0.1:.2f}")
    tab.shows("short of the best").press("Best on this variable", "link")
    expect(field).to_have_value("5.45")
    field.fill("99")
    tab.shows("at most 7.9").press("Apply this split").shows("one side empty", "#messages")
    expect(field).to_have_value("99")
    field.fill("5.77")
    tab.press("Apply this split").shows("sepal length < 5.77?", '[data-node="r"]')


def test_a_slow_reply_never_overwrites_a_newer_choice(tab):
    tab.sample("iris")
    held = []
    tab.page.route(re.compile("cut=2$"), lambda route: held.append(route))
    with tab.page.expect_request(re.compile("cut=2$")):
        tab("#threshold").fill("2")
    tab("#threshold").fill("4.75")
    tab("#apply-button").click()
    held[0].continue_()
    tab.shows("petal length < 4.75?", '[data-node="r"]')


def test_a_tap_chooses_a_cut(new_tab):
    tablet = new_tab(width=820, height=1100, has_touch=True).sample("iris")
    tablet("#chart-1").tap()
    tablet.shows("sepal width <", "#apply")
    expect(tablet("#threshold")).to_have_value(re.compile(r"^3\.[12]5$"))


def test_a_double_click_applies_one_split(tab):
    tab.sample("iris")("#apply-button").dblclick(delay=120)
    expect(tab.settle()("[data-node]")).to_have_count(3)


def test_apply_looks_dim_while_it_would_drop_a_second_tap(tab):
    tab.page.clock.install(time=0)
    button = tab.sample("iris")("#apply-button")
    bright = button.evaluate("button => getComputedStyle(button).borderColor")
    tab.page.clock.pause_at(3600)
    button.click()
    expect(tab("[data-node]")).to_have_count(3)
    expect(button).not_to_have_css("border-color", bright)
    tab.page.clock.resume()
    expect(button).to_have_css("border-color", bright)


def test_a_cut_and_a_small_tree_show_whole_on_small_screens(new_tab):
    tab = new_tab(locale="ja", width=1180, height=760).sample("iris")
    tab.settings().click("#set-beginner")
    assert tab(".chosen .card-head > :first-child").evaluate("name => name.scrollWidth <= name.clientWidth")
    tab.click("#set-standard").keys("Escape").apply().page.set_viewport_size({"width": 820, "height": 1100})
    expect(tab(".sum.total")).to_be_in_viewport(ratio=0.99)
    tab.apply(3).page.set_viewport_size({"width": 390, "height": 800})
    tab("#canvas").scroll_into_view_if_needed()
    expect(tab("#tree")).to_be_in_viewport(ratio=0.99)


def test_back_reload_and_a_second_tab_do_the_natural_thing(tab, new_tab):
    tab.sample("iris").apply().click('[data-node="r"]').click('[data-node="r-0"]').page.go_back()
    expect(tab.node("r")).to_have_attribute("aria-current", "true")
    tab.click("#best-1").page.reload()
    expect(tab("#threshold")).to_have_value("3.35")
    second = new_tab(beside=tab)
    second.page.route("**/live", lambda route: route.abort())
    second.go(tab.page.url)
    tab.press("Undo")
    second.press("Apply this split").shows("changed in another tab", "#messages").shows("1 leaf")


def test_the_depth_limit_is_lifted_in_one_click(tab):
    tab.sample("iris").apply(4).click('[data-node="r-1-0-0"]').shows("at the depth limit of 3")
    tab.press("Raise the depth limit to 4").apply().shows("147 of 150 correct")


def test_a_resume_link_moves_the_work_and_leaving_or_deleting_ends_it(tab, new_tab):
    tab.sample("wine").apply().press("Share").press("Show my private resume link")
    link, address = tab("#resume-link").input_value(), tab.page.url
    home = new_tab()
    sent = []
    home.page.on("request", lambda request: sent.append(request.headers.get("referer", "")))
    home.go(link).shows("2 leaves").apply()
    assert link.split("#")[1] not in home.page.url + "".join(sent)
    tab.press("Close").shows("3 leaves").more().visit("Leave this computer", "link").visit("Leave now")
    expect(tab(".owned")).to_have_count(0)
    tab.go(address).shows("Make my own copy")
    home.press("Share").press("Stop sharing")
    tab.shows("This tree is private")
    home.visit("Delete this tree").go(address).shows("There is no tree at this link")


def test_an_unreadable_paste_stays_in_the_box(tab):
    text = 'a,b\n1,"x\n2,y'
    tab.go().page.get_by_label("Paste a table").fill(text)
    tab.press("Read this table").shows("quotation mark on line 2", "#reading")
    expect(tab("#text")).to_have_value(text)


def test_japanese_follows_the_browser_and_the_switch_overrides_it(new_tab):
    tab = new_tab(locale="ja-JP").sample("iris").press("この分割を適用").shows("花弁の長さ < 2.45？")
    tab.more().click("#languages > summary").visit("English").shows("petal length < 2.45?")


@pytest.mark.parametrize(
    "name", usually(2, ["cjk_long_labels", "angle_bracket_labels", "twelve_classes", "float32_large_ints"])
)
def test_text_stays_inside_its_box(new_tab, name):
    tab = new_tab(locale="ja").upload((TRAPS / f"{name}.csv").read_bytes()).visit("木を育てはじめる").apply()
    tab.page.evaluate("document.fonts.ready")
    spills = tab.page.evaluate(
        """[...document.querySelectorAll('.node > svg text')].filter(text => {
          const inner = text.getBoundingClientRect();
          const box = text.closest('.node').querySelector('.box').getBoundingClientRect();
          return inner.right > box.right - 3 || inner.bottom > box.bottom || text.textContent.includes('…');
        }).map(text => text.textContent)"""
    )
    assert spills == []
