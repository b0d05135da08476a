"""The lesson “Alone”: someone who knows nothing opens the site, and comes back the next day."""

import re
import runpy

from playwright.sync_api import expect

from tests.site.hosting import START_MS, SiteTab

# A title, units, blanks, uneven capitals and a total. Of the nine runs, only one after a long sleep felt bad.
RUNS = """My runs,,

Sleep (hours),Distance,Felt good?
5,4 km,no
5.5,9 km,No
6,3,no
6,?,no
7,5 km,yes
7.5,12 km,no
8,6,Yes
8,2 km,yes
9,7 km,yes
Total,48,
"""


def read_the_story(tab):
    tab.follow("#start-learning").click("#next")
    tab(".story-line").press("PageDown")
    expect(tab("#wrong-count")).to_have_text("1 wrong")
    tab.settle().click("#pip-5").click("#use-best").click("#pip-8")
    wrong = int(re.search(r"\d+", tab("#show-small span b").inner_text())[0])
    tab.click("#pip-9").follow("#next")
    expect(tab("#score")).to_contain_text(f"test: {90 - wrong} of 90 correct")


def begin_a_lesson(tab):
    tab.click("#more > summary").follow("#learn").follow(".lessons .primary")
    tab.click("#best-1").click("#answer-2").click("#lesson-next")
    expect(tab("#lesson")).to_contain_text("Step 2 of 6")


def practise(tab):
    tab.click("#more > summary").follow("#learn").follow("#start-practice")
    species = tab("tbody tr td:last-child").all_inner_texts()
    gini = 1 - sum((species.count(each) / len(species)) ** 2 for each in set(species))
    tab("#homework-impurity-answer").fill(f"{gini:.3f}")
    expect(tab.click("#homework-impurity-check")("#homework-impurity .good")).to_be_visible()


def grow_and_label(tab):
    tab.home()("#text").fill(RUNS)
    tab.follow("#upload .primary").follow("#start").click("#apply-button")
    expect(tab("#score")).to_contain_text("8 of 9 correct")
    tab.click("#label-leaf").click("#label-0")
    expect(tab("#score")).to_contain_text("5 of 9 correct")
    tab.click("#undo")


def evaluate_and_boost(tab):
    tab.follow(".tabs a[href$=evaluate]")
    expect(tab("#stage")).to_contain_text("8 of 9 training rows correct")
    expect(tab.page).to_have_url(re.compile(r"/#/s/\w+/evaluate$"))
    tab.page.evaluate("history.back()")
    expect(tab("#score")).to_contain_text("8 of 9 correct")
    expect(tab.page).to_have_url(re.compile(r"/#/s/\w+(\?|$)"))
    tab.settle().follow(".tabs a[href$=forest]").click("#method-boosting").click("#view-importance")
    expect(tab(".importance")).to_contain_text("Sleep (hours)", timeout=START_MS)


def export(tab):
    tab.click("#more > summary").click("#export")
    with tab.page.expect_download() as download:
        tab("#export-python").click(no_wait_after=True)
    assert download.value.suggested_filename.endswith(".py")
    predict = runpy.run_path(download.value.path())["predict"]
    assert [predict({"Sleep (hours)": hours}) for hours in (6, 7)] == ["no", "yes"]
    tab.click("#dialog [data-close]")


def test_alone(tab, browser, host):
    for step in read_the_story, begin_a_lesson, practise, grow_and_label, evaluate_and_boost, export:
        step(tab)
    link = tab.click("#share").click("#link-step")("#tree-link").input_value()
    tab.page.close()

    tab = SiteTab(browser, link)
    expect(tab("#score")).to_contain_text("8 of 9 correct", timeout=START_MS)
    # The story, the lesson, the tree and its copy.
    expect(tab.settle().home()(".owned a")).to_have_count(4)
    tab.follow("#continue-learning").follow(".lessons .primary")
    expect(tab("#lesson")).to_contain_text("Step 2 of 6")
    expect(tab.page).to_have_title("Your first tree · Wakagi")
