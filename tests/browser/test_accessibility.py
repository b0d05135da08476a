import pytest

from tests.browser.auditing import faults_of
from tests.cases import usually


def workbench_screens(tab):
    """Yields a name at each screen."""
    yield tab.go() and "home"
    yield tab.sample("penguins").apply() and "grow"
    yield tab.settings().click("#set-data").click("#set-gain_ratio") and "settings"
    yield tab.keys("Escape").click("#best-0").click("#candidates") and "candidates"
    yield tab.keys("Escape").click("#share").click("#resume-action") and "share"
    yield tab.go(tab.page.url.split("?")[0] + "/table") and "table"
    yield tab.sample("cars").apply() and "regression"
    yield tab.go("/leave") and "leave"
    yield tab.go("/s/unknown") and "problem"


def judging_screens(tab):
    for sample in ("penguins", "cars"):
        tab.sample(sample).settings().click("#set-regions").click("#set-test").keys("Escape")
        yield tab.apply(2) and f"{sample} beside its regions"
        path = tab.page.url.split("?")[0]
        for screen in ("evaluate", "forest"):
            views = tab.go(f"{path}/{screen}")(".study-side nav a").evaluate_all(
                "links => links.map(a => a.id)"
            )
            for view in views if sample == "penguins" else views[2:3]:
                yield tab.view(view.removeprefix("view-")) and f"{sample} {screen} {view}"
    yield (
        tab.sample("titanic").apply().follow('.tabs [href$="evaluate"]').click("td.wrong a >> nth=0")
        and "two classes"
    )


def room_screens(tab):
    yield tab.sample("penguins").more().click("#room") and "opening"
    tab("[name=task]").fill("A task")
    tab("[name=sealed_share]").select_option("0.3")
    tab("[name=hide_gains]").check()
    board = tab.follow("#open-room").page.url
    yield tab.go("/j/" + tab("#join-code").text_content()) and "joining"
    tab("#name").fill("12")
    yield tab.follow("form.stack button") and "hidden gains"
    yield tab.click("#best-1").apply().click("#hand-in") and "handing in"
    yield tab.go(board) and "waiting board"
    yield tab.click("#reveal") and "board"
    yield tab.click("#seat-1") and "one tree"
    yield tab.click("#back").click("#open-sealed") and "results"
    yield tab.go(board + "?view=settings").more().click("#names") and "room settings"


def learning_screens(tab):
    for view in ("playground", "glossary", "lessons"):
        yield tab.go(f"/learn?view={view}") and view
    yield tab.follow("#start-first-tree").click("#best-1").click("#answer-0") and "lesson"
    yield tab.click("#check").click("#check-now") and "checking"
    yield tab.keys("Escape").more() and "menu"
    yield tab.click("#export") and "export"
    yield tab.follow("#export-worksheet") and "worksheet"


def remaining_screens(tab):
    """The screens that no other test audits."""
    yield tab.go("/practice") and "practice"
    path = tab.sample("animals").apply().page.url.split("?")[0]
    yield tab.go(path + "/evaluate").click("#hold-out") and "new test rows"
    tab.go(path + "/table").click("#column-menu-0 > summary")
    yield tab.click("#column-menu-0 [hx-get]") and "column"
    # The key is the worksheet, filled in.
    yield tab.go(path + "/worksheet?view=key&rows=few") and "answer key"
    board = tab.go("/learn").click("#lesson-rooms > summary").follow("#room-first-tree").page.url
    tab.go("/j/" + tab("#join-code").text_content())("#name").fill("12")
    tab.follow("form.stack button").click("#best-1").click("#answer-0")
    yield tab.go(board + "?view=results") and "lesson grid"


def test_the_remaining_screens_pass_axe_in_german(new_tab):
    tab = new_tab(locale="de", width=1024)
    screens = remaining_screens(tab)
    assert {name: faults for name in screens if (faults := faults_of(tab.page, 360))} == {}


@pytest.mark.parametrize(("locale", "width", "other"), usually(1, [("en", 1366, 360), ("ja", 360, 1366)]))
@pytest.mark.parametrize("screens", [workbench_screens, judging_screens, room_screens, learning_screens])
def test_every_screen_passes_axe_at_both_widths(new_tab, screens, locale, width, other):
    tab = new_tab(locale=locale, width=width)
    assert {name: faults for name in screens(tab) if (faults := faults_of(tab.page, other))} == {}


def test_the_audit_notices_faults_that_only_the_other_width_has(tab):
    tab.go("/learn?view=playground")(".numbers .scroll").first.evaluate(
        "box => { box.removeAttribute('tabindex'); box.style.width = '500px'; }"
    )
    assert [fault[:2] for fault in faults_of(tab.page, 360)] == [
        [360, "scrollable-region-focusable"],
        [360, "scrolls sideways"],
    ]


def test_the_sticky_apply_bar_never_covers_the_link_that_has_the_focus(new_tab):
    tab = new_tab(locale="ja", width=360).sample("penguins").click('[data-curve="island"] .card-head')
    overlaps = tab("a.category").evaluate_all(
        """links => links.map(link => {
          link.focus();
          const bar = document.querySelector(".cut-bar");
          return link.getBoundingClientRect().bottom - bar.getBoundingClientRect().top;
        })"""
    )
    assert (len(overlaps) >= 3, max(overlaps) <= 0) == (True, True), overlaps
