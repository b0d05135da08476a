"""A link of the browser edition carries labels and costs."""

import pytest

from tests.pages import act, open_sample, paste, text_of
from tests.web.sharing.test_links import CLASS, opened, payload, saved, teacher

__all__ = ["teacher"]


@pytest.mark.parametrize(("table", "label"), [(None, "yes"), (CLASS, "cat")], ids=["sample", "pasted"])
def test_labels_and_costs_arrive_with_the_tree(teacher, new_browser, table, label):
    path = paste(teacher, table, shared=False) if table else open_sample(teacher, "animals")
    act(teacher, path, "split", node="r")
    act(teacher, path, "configure", settings={"costs": {label: 2.5}})
    for node in ("r-0", "r-1"):
        act(teacher, path, "label", node=node, **{"class": label})
    student = new_browser()
    arrived = opened(student, payload(teacher, path))
    assert saved(student, arrived)["labels"] == {"r-0": label, "r-1": label}
    assert saved(student, arrived)["settings"]["costs"] == {label: 2.5}
    assert "labelled, not the majority" in text_of(student.get(arrived + "/evaluate?view=trace"))
