import html
import re

import pytest

from tests.api import Room
from tests.pages import holding, open_sample
from wakagi.table.samples import SAMPLES


def thumbnails(browser):
    return dict(
        re.findall(r'class="sample" name="sample" value="(\w+)"(.*?)</svg>', browser.get("/").text, re.S)
    )


def test_every_sample_is_offered(new_browser):
    assert sorted(thumbnails(new_browser())) == sorted(SAMPLES)


@pytest.mark.parametrize(("sample", "leaves"), [("iris", [1, 1, 3]), ("xor", [2, 2])])
def test_a_thumbnail_has_the_leaves_of_the_samples_own_tree(new_browser, sample, leaves):
    by_class = sorted(re.findall(r'class="(c\d)" d="(.*?)"', thumbnails(new_browser())[sample]))
    assert [path.count("M") for _, path in by_class] == leaves


def test_the_large_picture_is_the_penguins_best_tree(new_browser):
    titles = re.findall(r'<text class="title".*?>(.*?)</text>', new_browser().get("/").text)
    assert [" ".join(html.unescape(title).split()) for title in titles] == [
        "flipper length (mm) < 206.5?",
        "bill length (mm) < 43.35?",
        "Adelie",
        "Chinstrap",
        "Gentoo",
    ]


def test_a_returning_visitors_trees_come_first_and_none_is_left_out(new_browser):
    browser = new_browser()
    paths = [open_sample(browser) for _ in range(6)]
    above = browser.get("/").text.partition("<h1")[0]
    assert sorted(re.findall(r'href="(/s/\w+)"', above)) == sorted(paths)


@pytest.mark.parametrize(("step", "address"), [(3, "/story"), (9, "/learn")])
def test_a_returning_reader_continues_instead_of_starting_again(new_browser, step, address):
    browser = new_browser()
    browser.post("/story", data={"step": step})
    assert re.findall(r'primary large" href="(.*?)">(.*?)<', browser.get("/").text) == [
        (address, "Continue learning")
    ]


def test_a_students_homework_is_listed_as_homework(api, new_browser):
    student = Room(api.open(sample="iris"), homework={}).join("1")
    above = holding(new_browser(), student.key).get("/").text.partition("<h1")[0]
    assert re.findall(r'href="(/s/.*?)"', above) == [f"/s/{student.id}/homework"]
    assert "Homework · " in above
