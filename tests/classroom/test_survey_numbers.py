import pytest

from wakagi.classroom.questions import Question
from wakagi.classroom.survey import Survey
from wakagi.errors import UserError


def asking(text):
    return Question(name="n", text=text, kind="number")


@pytest.mark.parametrize(
    ("text", "typed", "number"),
    [
        ("何時間寝ましたか？", "７時間", 7),
        ("何時間寝ましたか？", "6時間半", 6.5),
        ("通学に何分かかりますか？", "３０分", 30),
        ("How many hours did you sleep?", "1 hour", 1),
    ],
)
def test_an_answer_may_repeat_the_unit_of_its_question(text, typed, number):
    assert asking(text).answer(typed) == number


@pytest.mark.parametrize(
    ("text", "typed"),
    [("何時間寝ましたか？", "390分"), ("自分は何時間寝ましたか？", "390分"), ("How much?", "7 h")],
)
def test_any_other_unit_is_refused(text, typed):
    with pytest.raises(UserError):
        asking(text).answer(typed)


@pytest.mark.parametrize(
    ("numbers", "far_out"),
    [([4, 6, 6.5, 7, 7, 9, 100, -3], {100, -3}), ([16] * 9 + [17, 160], {160}), ([0] * 9 + [2], set())],
)
def test_only_absurd_numbers_are_marked(numbers, far_out):
    rows = {str(at): [float(number)] for at, number in enumerate(numbers)} | {"blank": [None]}
    assert {rows[at][0] for at, _ in Survey(questions=(asking(""),)).far_out(rows)} == far_out
