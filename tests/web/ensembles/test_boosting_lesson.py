"""The lessons on forests and boosting say what their screens show."""

import pytest

from tests.pages import tables_of
from tests.web.learn.test_lessons import Student
from wakagi.lessons import lessons


@pytest.mark.parametrize(
    ("name", "answer", "curve"), [("forest", 0, "Random forest"), ("boosting", 1, "Boosting")]
)
def test_the_last_step_quotes_the_end_of_the_curve(new_browser, name, answer, curve):
    *before, last = lessons()[name].steps
    student = Student(new_browser(), name, len(before))
    student.solve(last)
    because = student.send(answer=answer).text
    assert 'class="problem"' not in because
    student.browser.get(student.address + "&work=1")
    ((headings, *_, end),) = tables_of(student.browser.get(student.address))
    assert end[headings.index(curve)] in because
