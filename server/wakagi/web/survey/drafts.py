"""A survey as the teacher is typing it. The page holds the draft, and sends all of it with each change."""

from dataclasses import dataclass, field, fields

from starlette.datastructures import FormData

from wakagi.charts.figures import exact
from wakagi.classroom.questions import Question, typed_number
from wakagi.classroom.survey import MOST_QUESTIONS, Survey
from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.web.core.labels import Labels
from wakagi.web.survey.examples import Example


@dataclass(slots=True, eq=False)
class DraftQuestion:
    """Each field is as it was typed."""

    text: str = ""
    name: str = ""
    kind: str = "category"
    options: str = ""  # one on each line
    low: str = ""
    high: str = ""

    @classmethod
    def of(cls, asked: Question) -> "DraftQuestion":
        low, high = ("" if bound is None else exact(bound) for bound in (asked.min, asked.max))
        name = "" if asked.name == asked.wording else asked.name
        return cls(asked.wording, name, asked.kind, "\n".join(asked.options), low, high)

    def question(self) -> Question:
        """The question, without the fields that its kind hides."""
        common = {"name": self.name.strip() or self.text, "text": self.text, "kind": self.kind}
        if self.kind != "number":
            options = list(filter(str.strip, self.options.splitlines()))
            return Question.model_validate(common | {"options": options})
        low, high = (typed_number(text) if text.strip() else None for text in (self.low, self.high))
        return Question.model_validate(common | {"min": low, "max": high})


@dataclass(slots=True)
class Draft:
    title: str = ""
    questions: list[DraftQuestion] = field(default_factory=lambda: [DraftQuestion(), DraftQuestion()])
    target: DraftQuestion | None = None  # the last question, if none is chosen
    faults: dict[int, Message] = field(default_factory=dict)  # by position
    focus: int | None = None  # the position of the question to work on next

    @classmethod
    def of_example(cls, example: Example, labels: Labels) -> "Draft":
        questions = [
            DraftQuestion(
                labels.say(each.text),
                labels.say(each.name),
                each.kind,
                "\n".join(map(labels.say, each.options)),
                *(("0", str(each.most)) if each.most else ()),
            )
            for each in example.questions
        ]
        return cls(labels.say(example.title), questions, questions[-1])

    @classmethod
    def of_survey(cls, survey: Survey) -> "Draft":
        questions = list(map(DraftQuestion.of, survey.questions))
        at = next(at for at, each in enumerate(survey.questions) if survey.target in each.column_names)
        return cls("", questions, questions[at])

    @classmethod
    def of_form(cls, form: FormData) -> "Draft":
        typed = zip(*(form.getlist(each.name) for each in fields(DraftQuestion)), strict=False)
        by_position = {str(at): DraftQuestion(*map(str, texts)) for at, texts in enumerate(typed)}
        return cls(
            str(form.get("title", "")), list(by_position.values()), by_position.get(str(form.get("target")))
        )

    @property
    def predicted(self) -> DraftQuestion | None:
        return self.target if self.target in self.questions else next(reversed(self.questions), None)

    def edit(self, action: str) -> None:
        """Does what a button says: `add`, `remove 2` or `raise 2`."""
        verb, _, position = action.partition(" ")
        at = {str(at): at for at in range(len(self.questions))}.get(position)
        if verb == "add" and len(self.questions) < MOST_QUESTIONS:
            self.questions.append(DraftQuestion())
            self.focus = len(self.questions) - 1
        elif verb == "remove" and at is not None:
            del self.questions[at]
            self.focus = min(at, len(self.questions) - 1)
        elif verb == "raise" and at:
            self.questions.insert(at - 1, self.questions.pop(at))
            self.focus = at - 1

    def survey(self, labels: Labels) -> Survey | None:
        """The survey, or None once `faults` says what is wrong with each question."""
        questions = []
        for at, typed in enumerate(self.questions):
            try:
                questions.append(typed.question())
                questions[-1].check()
            except UserError as refusal:
                self.faults[at] = refusal.message
        if self.faults:
            return None
        target = self.predicted and self.predicted.question().column_names[0]
        return Survey(questions=tuple(questions), target=target, no_and_yes=labels.no_and_yes)
