"""What a lesson room records of each student, as the board and the class CSV show it."""

import csv
import io
import re

import pytest

from tests.api import on_both_databases
from tests.pages import HTMX, act, text_of
from wakagi.lessons import lessons

STEPS = len(lessons()["first-tree"].steps)


class Class:
    """A lesson room with one student."""

    def __init__(self, new_browser, address, **form):
        self.teacher, self.student = new_browser(), new_browser()
        self.board = self.teacher.post(address, data=form).headers["location"]
        code = "".join(re.search(r"<span>(\w{3})</span><span>(\w{3})", self.look().text).groups())
        self.path = self.student.post("/j", data={"code": code, "name": "Aoi"}).headers["location"]

    def look(self, rest=""):
        return self.teacher.get(self.board + rest)

    def send(self, screen, **form):
        assert self.student.post(f"{self.path}/{screen}", data=form, headers=HTMX).status_code < 400

    def signs(self):
        return re.findall(r'<span role="img"[^>]*>([^<]*)', self.look("?view=results").text)

    def row(self):
        (row,) = csv.DictReader(io.StringIO(self.look("/class.csv").content.decode("utf-8-sig")))
        return row


@pytest.fixture
def lesson(new_browser):
    room = Class(new_browser, "/lessons", lesson="first-tree", room=True)
    room.student.get(room.path + "?column=sepal_width_cm")
    return room


@pytest.fixture
def story(new_browser):
    return Class(new_browser, "/story/room")


def test_a_student_who_skips_everything_has_not_finished(lesson):
    for step in range(STEPS):
        lesson.send("lesson", step=step, action="skip")
    assert f"Reached the end {STEPS} steps skipped" in text_of(lesson.look())
    assert lesson.signs() == ["→"] * STEPS
    assert (lesson.row()["lesson steps done"], lesson.row()["step 1"]) == ("0", "skipped")
    assert f"but skipped {STEPS} steps" in lesson.student.get(lesson.path).text


@on_both_databases
def test_the_first_answer_stays_whatever_the_student_does_next(lesson):
    lesson.send("lesson", step=0, answer=1)
    lesson.send("lesson", step=0, answer=0)
    assert lesson.signs()[:2] == ["✗", "·"]
    lesson.send("lesson", step=0, answer=2)
    lesson.send("lesson", step=0, action="next")
    lesson.send("lesson", step=1, action="back")
    lesson.send("lesson", step=0, action="skip")
    assert lesson.signs()[:2] == ["✗ ✓", "·"]
    row = lesson.row()
    assert [row["step 1"], row["step 1: first answer"], row["step 1: first answer right"]] == [
        "completed",
        "sepal width",
        "0",
    ]
    assert "Commonest wrong answer (1 of 1): sepal width" in text_of(lesson.look("?view=results"))


def test_the_redraw_after_a_wrong_first_answer_still_explains_it(lesson):
    lesson.send("lesson", step=0, answer=0)
    assert "reaches only 0.228" in lesson.student.get(lesson.path).text


def test_a_skipped_step_can_still_be_done(lesson):
    lesson.send("lesson", step=0, action="skip")
    lesson.send("lesson", step=1, action="back")
    lesson.student.get(lesson.path + "?column=sepal_width_cm")
    lesson.send("lesson", step=0, answer=2)
    assert lesson.signs()[0] == "✓"
    assert lesson.row()["lesson steps skipped"] == "0"


def test_steps_passed_in_an_older_room_are_neither_done_nor_skipped(app, lesson):
    app.state.services.sessions.note(lesson.path.removeprefix("/s/"), lesson_step=2)
    lesson.send("lesson", step=2, action="skip")
    assert lesson.signs()[:4] == ["?", "?", "→", "·"]


def test_the_story_records_steps_read_jumped_over_and_left_unanswered(story):
    for step in 1, 2, 3, 5:
        story.send("story", step=step)
    assert story.signs() == list("✓✓→✓→····")


@pytest.mark.parametrize(("line", "is_right"), [(204.5, "0"), (221.5, "1")])
def test_the_story_marks_a_first_answer_against_the_students_own_line(story, line, is_right):
    # The new penguin's flipper is 221 mm.
    story.send("story", first=line)
    for step in range(1, 10):
        story.send("story", step=step)
        for answer in 0, 1:
            story.student.get(f"{story.path}/story?answer={answer}")
    row = story.row()
    assert (row["step 3: first answer"], row["step 3: first answer right"]) == ("Yes", is_right)
    assert (row["step 6: first answer"], row["step 6: first answer right"]) == ("Line A", "0")
    assert "step 1: first answer" not in row
    assert "Finished" in text_of(story.look())


def test_a_story_room_says_that_it_records_answers(story):
    assert "Your teacher sees your first answer" in story.student.get(story.path + "/story").text


def test_a_paused_story_records_no_answer(story):
    story.send("story", step=2)
    act(story.teacher, story.board, "pause")
    story.student.get(story.path + "/story?answer=0")
    assert story.signs()[2] == "·"
