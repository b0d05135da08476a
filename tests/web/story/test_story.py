"""The story's figures, checked against the sample's own file, and the way through it."""

import csv
import html
import json
import re
from collections import Counter
from importlib.resources import files

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from tests.pages import HTMX, act, open_sample, text_of
from wakagi.lessons.story import BILL, FLIPPER, Story, beginning, visitors
from wakagi.store.rights import Secrets
from wakagi.table.limits import Limits

LIMITS = Limits()
START = beginning(LIMITS).bench
MEET, LINE, PREDICT, SECOND, SEARCH, PURITY, GROW, TEST, KEEP, WORKBENCH = range(10)


def penguins(rows):
    """Each as flipper, bill and species."""
    story, classes = Story(START), START.problem.classes
    return [
        (story.values(FLIPPER)[row], story.values(BILL)[row], classes[START.tree.data.target[row]])
        for row in rows
    ]


TRAINING, HIDDEN = penguins(START.tree.rows), penguins(START.test_rows)


def wrong_in(*groups):
    return sum(len(group) - max(Counter(each[2] for each in group).values()) for group in groups)


def divided(group, measurement, threshold):
    return [[each for each in group if (each[measurement] >= threshold) == side] for side in (False, True)]


class Reader:
    def __init__(self, browser, address=None):
        self.browser = browser
        self.address = address or browser.post("/story", data={"step": LINE}).headers["location"]
        self.path = self.address.removesuffix("/story")

    def send(self, **move):
        return self.browser.post(self.address, data=move, headers=HTMX)

    def sees(self, query=""):
        return text_of(self.browser.get(self.address + query))

    def stops(self, **move):
        return json.loads(html.unescape(re.search(r"data-stops='(.*?)'", self.send(**move).text)[1]))

    def draws(self, first, second):
        self.send(first=first)
        self.send(second=second)
        return self

    @property
    def tree(self):
        return self.browser.app.state.services.sessions.find(self.path[3:], Secrets(None)).state


@pytest.fixture
def reader(new_browser):
    return Reader(new_browser())


def test_every_penguin_is_a_different_row_of_the_sample():
    lines = csv.DictReader(files("wakagi.table.samples").joinpath("penguins.csv").read_text().splitlines())
    real = [
        (float(row[FLIPPER]), float(row[BILL]), row["species"]) for row in lines if row[BILL][:1].isdigit()
    ]
    assert not Counter(TRAINING + HIDDEN) - Counter(real)
    unused = Counter((flipper, name) for flipper, _, name in (Counter(real) - Counter(TRAINING + HIDDEN)))
    assert all((flipper, START.problem.classes[species]) in unused for flipper, species in visitors(LIMITS))


def test_every_place_of_the_first_line_counts_its_mistakes(reader):
    pair = [each for each in TRAINING if each[2] != "Chinstrap"]
    stops = reader.stops(step=LINE)
    counted = [
        sum((flipper < stop["value"]) != (name == "Adelie") for flipper, _, name in pair) for stop in stops
    ]
    assert [stop["score"] for stop in stops] == [f"{count} wrong" for count in counted]
    assert [len(stop["wrong"]) for stop in stops] == counted


@pytest.mark.parametrize("first", [183.5, 192.5, 204.5, 229.5])
def test_every_place_of_the_second_line_counts_its_mistakes(reader, first):
    reader.send(first=first)
    mixed, other = sorted(divided(TRAINING, 0, first), key=wrong_in, reverse=True)
    on_map, on_curve = reader.stops(step=SECOND), reader.stops(step=SEARCH)
    alone = [wrong_in(*divided(mixed, 1, stop["value"])) for stop in on_curve]
    assert [stop["score"] for stop in on_curve] == [f"{count} wrong" for count in alone]
    assert [stop["score"] for stop in on_map] == [f"{count + wrong_in(other)} wrong" for count in alone]
    fewest = min(wrong_in(*divided(mixed, 1, bill)) for bill in sorted({each[1] for each in mixed})[1:])
    assert f"best line gets {fewest} wrong" in reader.sees()


def test_a_new_penguin_follows_the_readers_own_line(reader):
    reader.send(first=226.5, step=PREDICT)
    seen = reader.sees("?answer=1")
    assert "Look again. 221 is under 226.5, so the answer is Yes. The tree predicts Adelie" in seen
    assert "But this one is really Gentoo" in seen
    reader.send(first=204.5)
    assert "221 is not under 204.5, so the answer is No. The tree predicts Gentoo" in reader.sees("?answer=1")


def test_the_tied_lines_tie_and_the_purer_is_scikit_learns(reader):
    reader.send(step=PURITY)
    seen = reader.sees("?answer=1")
    a, b = map(float, re.findall(r"Flipper under ([\d.]+) mm", seen))
    (wrong,) = {wrong_in(*divided(TRAINING, 0, line)) for line in (a, b)}
    assert f"Each gets {wrong} wrong" in seen
    values, species = np.array([each[:2] for each in TRAINING]), [each[2] for each in TRAINING]
    theirs = DecisionTreeClassifier(max_leaf_nodes=3).fit(values, species)
    assert b == theirs.tree_.threshold[0]
    assert f"B only {(theirs.predict(values) != species).sum()}." in seen
    assert seen.count("almost pure") == 2  # in the sentence, and on that one group


def test_taking_the_purer_line_keeps_the_answer_in_view(reader):
    reader.send(step=PURITY)
    assert "Use line B in my tree" in reader.sees("?answer=0")
    assert "just as line B does" in text_of(reader.send(first=207, answer=0))
    assert "Which line makes purer groups?" in text_of(reader.send(step=PURITY, answer=0))


def wrong_of(splits, group, path="r", training=TRAINING):
    """Sends both sets down the splits, and counts where `group` differs from a leaf's commonest species."""
    if path not in splits:
        guess = max(sorted({each[2] for each in training}), key=[each[2] for each in training].count)
        return sum(each[2] != guess for each in group)
    cut = int(splits[path].column == BILL), splits[path].threshold
    sides = zip(divided(group, *cut), divided(training, *cut), strict=True)
    return sum(wrong_of(splits, own, f"{path}-{side}", known) for side, (own, known) in enumerate(sides))


def test_the_test_scores_are_those_of_the_readers_trees(reader):
    small = reader.draws(204.5, 43).tree.splits
    reader.send(questions=50, step=TEST)
    full, seen = reader.tree.splits, reader.sees()
    for name, splits in (("Your 2", small), (f"All {len(full)}", full)):
        scores = wrong_of(splits, TRAINING), wrong_of(splits, HIDDEN)
        assert f"{name} questions Training %d wrong Test %d wrong" % scores in seen


def test_whatever_the_lines_the_grown_tree_overfits():
    for first in Story(START).first_places[::3]:
        story = Story(START).with_first(first)
        best = wrong_of(story.best_two_questions.state.splits, HIDDEN)
        for second in story.second_places[::9]:
            full = story.with_second(second).fully_grown.state.splits
            assert wrong_of(full, TRAINING) == 0
            assert wrong_of(full, HIDDEN) > best, (first, second)


def test_splits_that_were_chosen_with_the_test_rows_are_not_taken_into_the_story(reader):
    reader.send(skip=True)
    act(reader.browser, reader.path, "configure", settings={"test_share": 0})
    act(reader.browser, reader.path, "split", node="r", split={"column": FLIPPER, "threshold": 211.5})
    theirs = reader.tree
    assert "211.5" not in text_of(reader.send(step=PREDICT))
    assert reader.tree == theirs


def test_the_workbench_opens_with_the_readers_lines(reader):
    reader.draws(204.5, 43)
    assert reader.send(step=WORKBENCH).headers["hx-redirect"] == reader.path
    assert {path: split.threshold for path, split in reader.tree.splits.items()} == {"r": 204.5, "r-0": 43}
    assert 'data-node="r-0-1"' in reader.browser.get(reader.path).text


def test_moving_the_first_line_keeps_the_second(reader):
    reader.draws(204.5, 43).send(questions=5)
    reader.send(first=200.5)
    assert [split.threshold for split in reader.tree.splits.values()] == [200.5, 43]


def test_looking_at_the_first_step_stores_nothing(new_browser):
    browser = new_browser()
    assert "Which penguin is which?" in browser.get("/story").text
    assert not browser.cookies


def test_a_reader_who_comes_back_continues(reader):
    reader.send(first=204.5, step=PREDICT)
    assert reader.browser.get("/story").headers["location"] == reader.address
    assert reader.browser.get(reader.path).headers["location"] == reader.address
    assert "Flipper under 204.5 mm?" in reader.sees()
    reader.send(step=WORKBENCH)
    assert f'href="{reader.path}"' in reader.browser.get("/").text
    assert "Step 1 of 9" in reader.browser.get("/story").text


@pytest.mark.parametrize(
    "move", [{"first": 100}, {"first": "nan"}, {"second": "x"}, {"step": 10}, {"step": -1}, {"questions": 0}]
)
def test_a_bad_move_is_refused_and_loses_nothing(reader, move):
    before = reader.draws(204.5, 43).tree
    assert reader.send(**move).status_code == 422
    assert reader.tree == before


def test_another_tree_cannot_be_overwritten_by_the_story(new_browser):
    browser = new_browser()
    other = Reader(browser, open_sample(browser) + "/story")
    assert "not part of a lesson" in other.send(first=204.5).text
    assert not other.tree.splits


def test_a_room_shows_each_students_step_and_can_pause_them(new_browser):
    teacher, student = new_browser(), new_browser()
    board = teacher.post("/story/room").headers["location"]
    code = teacher.app.state.services.sessions.find(board[3:], Secrets(None)).room.code
    seat = student.post("/j", data={"code": code, "name": "Aoi"}).headers["location"]
    reader = Reader(student, student.get(seat).headers["location"])
    assert "Flipper under 204.5 mm?" in text_of(reader.send(first=204.5, step=PREDICT))
    assert re.search(r"[Ss]tep 3", text_of(teacher.get(board)))
    act(teacher, board, "pause")
    assert "Look up!" in reader.sees()
    assert reader.send(step=SECOND).status_code == 403
    act(teacher, board, "resume")
    reader.send(step=WORKBENCH)
    assert "Reached the end 8 steps skipped" in text_of(teacher.get(board))
