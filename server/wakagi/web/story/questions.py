"""The steps of the story that ask a question, and what a room records of the answer."""

from wakagi.charts.figures import exact
from wakagi.classroom.lesson_record import FirstAnswer
from wakagi.lessons.story import Story
from wakagi.web.core.labels import Labels
from wakagi.web.story.views import SEQUENCE, StoryQuery


def asks(index: int) -> bool:
    return SEQUENCE[index].name in ("predict", "purity")


def first_answer(story: Story, index: int, query: StoryQuery) -> FirstAnswer | None:
    """None unless the query answers a question of this step."""
    if query.answer is None or not asks(index):
        return None
    step, labels = SEQUENCE[index], Labels()
    if step.name == "predict":
        shown = step.view(story, query)
        question = labels.phrase(
            "A new penguin has a flipper of %(length)s mm. Which branch does it take?",
            length=exact(shown["visitor"].flipper),
        )
        choices, right = [labels.phrase("Yes"), labels.phrase("No")], shown["branch"]
    else:
        question = labels.phrase("Which line makes purer groups?")
        choices, right = [labels.phrase("Line %(letter)s", letter=letter) for letter in "AB"], 1
    return FirstAnswer(question=question, text=choices[query.answer], is_right=query.answer == right)
