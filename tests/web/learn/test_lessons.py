"""Moving through a lesson, and recovering from mistakes in it."""

import html
import re

import pytest
from babel.messages.pofile import read_po

from tests.pages import HTMX, act, text_of
from wakagi.i18n import FOLDER, speaking
from wakagi.lessons import lessons

JAPANESE = re.compile("[ぁ-んァ-ン一-龥]")


class Student:
    def __init__(self, browser, lesson, step=0):
        self.browser, self.step = browser, 0
        self.path = self.address = browser.post("/lessons", data={"lesson": lesson}).headers["location"]
        for _ in range(step):
            self.press("skip")

    def send(self, **form):
        headers = HTMX | {"HX-Current-URL": self.address}
        return self.browser.post(self.path + "/lesson", data={"step": self.step, **form}, headers=headers)

    def press(self, action):
        reply = self.send(action=action)
        assert reply.status_code == 200, reply.text
        self.address = reply.headers.get("HX-Redirect", self.address)
        self.step = int(re.search(r'id="step-(\d+)"', self.panel())[1])
        return self

    def do(self, type, **fields):
        assert act(self.browser, self.path, type, **fields).status_code == 200
        return self

    def apply(self, column):
        """The column's best split at the root, as its chart offers it."""
        page = self.browser.get(f"{self.path}?node=r&column={column}").text
        form = re.search(r'<form id="apply".*?</form>', page, re.S)[0]
        fields = {
            name: html.unescape(value) for name, value in re.findall(r'name="(.*?)" value="(.*?)"', form)
        }
        assert self.browser.post(self.path, data=fields, headers=HTMX).status_code == 200
        return self

    def panel(self, at=None):
        self.address = self.address if at is None else self.path + at
        return html.unescape(re.search(r"<aside.*?</aside>", self.browser.get(self.address).text, re.S)[0])

    def solve(self, step):
        for command in step.solution.commands:
            self.do(**command.model_dump(mode="json"))
        return self.panel(step.solution.address)

    def screen(self):
        return text_of(self.browser.get(self.path))


@pytest.mark.parametrize("name", lessons())
@pytest.mark.parametrize(("code", "move"), [("en", "next"), ("ja", "skip")])
def test_every_step_can_be_done_after_doing_or_skipping_the_last(new_browser, name, code, move):
    browser = new_browser()
    browser.headers["Accept-Language"] = code
    student = Student(browser, name)
    for step in lessons()[name].steps:
        assert not re.search("lesson-hint|answer-0", student.panel())
        assert re.findall("lesson-hint|answer-0", student.solve(step)) == ["answer-0"]
        replies = [student.send(answer=index).text for index in range(len(step.answers))]
        right = ['class="problem"' not in reply for reply in replies]
        assert right.count(True) == 1
        assert all(answer.says for answer, is_right in zip(step.answers, right, strict=True) if not is_right)
        student.press(move)
    assert "lesson-restart" in student.panel()


@pytest.mark.parametrize("name", lessons())
def test_every_sentence_is_translated_and_no_figure_is_typed_in(name):
    lesson = lessons()[name]
    answers = {answer.text for step in lesson.steps for answer in step.answers}
    with speaking("ja"):
        said = {text: lesson.say(text) for text in lesson.texts()}
    assert [text for text in said if text not in answers and not JAPANESE.search(said[text])] == []
    assert [text for text in (*said, *said.values()) if re.search(r"\d\.\d\d|\d%", text)] == []


def test_a_lesson_names_a_control_by_its_label_in_both_languages():
    labels = {}
    with (FOLDER / "ja.po").open("rb") as file:
        for entry in read_po(file):
            if not (entry.context or "").startswith("lesson"):
                labels.setdefault(entry.id, []).append(entry.string)
    with speaking("ja"):
        misnamed = [
            (label, text)
            for lesson in lessons().values()
            for text in lesson.texts()
            for label in re.findall("“(.*?)”", text)
            if not any(f"「{each}」" in lesson.say(text) for each in labels.get(label, []))
        ]
    assert misnamed == []


def test_starting_a_step_again_keeps_the_settings_of_earlier_steps(new_browser):
    student = Student(new_browser(), "entropy", 1).do("configure", settings={"criterion": "gini"})
    assert "0.247" in student.press("afresh").screen()  # outlook's information gain


def test_starting_a_step_again_keeps_the_splits_of_earlier_steps(new_browser):
    student = Student(new_browser(), "first-tree", 3).do("delete_rows", rows=list(range(100)))
    assert "2 leaves · 100 of 150 correct" in student.press("afresh").screen()


def test_back_sets_its_step_up_and_can_be_undone(new_browser):
    student = Student(new_browser(), "first-tree", 3).do("grow").press("back")
    assert "Step 3 of 6" in student.panel()
    assert "2 leaves · 100 of 150" in student.screen()
    assert "5 leaves · 146 of 150" in student.do("undo").screen()


@pytest.mark.parametrize(
    ("undoes", "question"), [(False, "petal width < 0.8"), (True, "petal length < 2.45")]
)
def test_next_keeps_the_students_own_tree_if_it_will_do(new_browser, undoes, question):
    student = Student(new_browser(), "first-tree", 1).apply("petal_width_cm")
    student.send(answer=0)
    if undoes:
        student.do("undo")
    assert question in student.press("next").screen().replace("\xa0", " ")


def test_a_finished_lesson_can_be_started_again(new_browser):
    student = Student(new_browser(), "impurity", 3)
    assert student.send(action="skip").status_code == 409
    assert student.press("restart").step == 0
    assert student.send(action="back").status_code == 409


@pytest.mark.parametrize(
    ("name", "step", "column", "hint"),
    [
        ("first-tree", 0, "petal_length_cm", "too early"),
        ("first-tree", 1, "sepal_width_cm", "does not cut at the gap"),
        ("first-tree", 2, "sepal_width_cm", "needs the first split"),
        ("impurity", 0, "breakfast", "too early"),
        ("impurity", 2, "breakfast", "the split on breakfast"),
        ("entropy", 0, "outlook", "choose ID3 first"),
        ("entropy", 1, "temperature", "has a higher gain"),
        ("entropy", 2, "outlook", "has a higher gain"),
        ("entropy", 4, "outlook", "no splits"),
        ("overfitting", 0, "x1", "can grow further"),
        ("regression", 1, "acceleration", "has a higher gain"),
        ("forest", 0, "ash", "do not need to grow"),
        ("mistakes", 0, "blood_test", "too early"),
        ("mistakes", 1, "pulse", "the algorithm grows"),
        ("fairness", 2, "pulse", "the algorithm grows"),
    ],
)
def test_a_wrong_apply_gets_a_hint_until_it_is_undone(new_browser, name, step, column, hint):
    student = Student(new_browser(), name, step).apply(column)
    assert hint in student.panel("")
    assert "lesson-hint" not in student.do("undo").panel()


def test_start_continues_a_lesson_on_the_screen_of_its_step(new_browser):
    student = Student(new_browser(), "forest", 2)
    student.panel("/forest?view=vote")
    again = student.browser.post("/lessons", data={"lesson": "forest"})
    assert again.headers["location"] == student.path + "/forest?view=vote"
    assert Student(new_browser(), "forest").path != student.path


@pytest.mark.parametrize("page", ["/", "/learn"])
@pytest.mark.parametrize(("step", "progress"), [(1, "Step 2 of 3"), (3, "✓ Finished")])
def test_progress_is_shown_to_its_student_alone(new_browser, page, step, progress):
    student = Student(new_browser(), "impurity", step)
    assert progress in text_of(student.browser.get(page))
    assert progress not in text_of(new_browser().get(page))


def test_the_sum_in_lesson_two_is_not_on_the_screen(new_browser):
    student = Student(new_browser(), "impurity", 2)
    assert "4 “pass” and 1 “fail”, and the other group 3 “fail”" in student.solve(
        lessons()["impurity"].steps[2]
    )
    assert "0.300" not in student.browser.get(student.address).text.partition("</aside>")[2]
    assert "0.500 − 5/8 × 0.320 = 0.300" in student.send(answer=1).text


@pytest.mark.parametrize(
    ("name", "steps"),
    {"first-tree": 6, "impurity": 3, "entropy": 5, "overfitting": 4, "regression": 3, "forest": 4}.items(),
)
def test_any_progress_that_the_first_release_stored_still_opens(app, new_browser, name, steps):
    """It stored a step and a phase, beside whatever tree the student had."""
    student = Student(new_browser(), name)
    for step, phase in [*((step, phase) for step in range(steps) for phase in range(3)), (steps, 0)]:
        app.state.services.sessions.note(student.path[3:], lesson_step=step, lesson_phase=phase)
        assert (f"Step {step + 1} of {steps}" if step < steps else "have finished") in student.panel()


def test_the_lesson_on_mistakes_quotes_the_counts_of_its_leaves(new_browser):
    student = Student(new_browser(), "mistakes", 3)
    # Counted in the file: with a blood test over 58.5, 70 men are ill and 18 are not. In all, 167 are ill.
    assert "97 misses and 18 false alarms" in student.solve(lessons()["mistakes"].steps[3])
    assert "only 22 people are missed" in student.send(answer=1).text


def glossary(browser, code):
    return re.findall(
        "<dt>(.*?)</dt>", browser.get("/learn?view=glossary", headers={"Accept-Language": code}).text
    )


def test_the_english_glossary_is_alphabetical(new_browser):
    terms = glossary(new_browser(), "en")
    wanted = [
        "alpha (α)",
        "bootstrap sample",
        "C4.5",
        "CART",
        "gain",
        "Gini impurity",
        "ID3",
        "precision",
        "R²",
        "recall",
    ]
    assert [term for term in terms if term in wanted] == wanted


def test_the_japanese_glossary_is_in_the_order_of_its_readings(new_browser):
    terms = glossary(new_browser(), "ja")
    wanted = [
        "CART",
        "枝",
        "エントロピー",
        "回帰木",
        "過学習",
        "行",
        "クラス",
        "ゲイン",
        "欠損値",
        "葉",
        "バギング",
        "深さ",
    ]
    assert [term for term in terms if term in wanted] == wanted


def test_the_main_button_is_the_lesson_to_do_next(new_browser):
    browser = new_browser()

    def suggested():
        return re.findall(r'id="start-([\w-]+)" class="[^"]*primary', browser.get("/learn").text)

    assert suggested() == ["story"]
    browser.post("/story", data={"step": 9})
    assert suggested() == ["first-tree"]
    Student(browser, "entropy")
    assert suggested() == ["entropy"]


@pytest.mark.parametrize(("name", "step", "label"), [("first-tree", 3, "virginica"), ("overfitting", 0, "1")])
def test_a_label_that_changes_the_quoted_score_is_pointed_out(new_browser, name, step, label):
    student = Student(new_browser(), name, step).do("label", node="r-0" if step else "r", **{"class": label})
    assert "labelled a leaf" in student.panel()
    assert "labelled a leaf" not in student.press("afresh").panel()
