"""What became of each step of a student's lesson: whether it was done or skipped, and their first answer."""

from typing import Literal

from pydantic import Field

from wakagi.session.state import Record


class FirstAnswer(Record):
    """In the words that the student saw, which depend on their own tree."""

    question: str
    text: str
    is_right: bool


class StepRecord(Record):
    status: Literal["open", "done", "skipped"] = "open"
    answer: FirstAnswer | None = None


class LessonRecord(Record):
    """A step that is done stays done, and a first answer stays, however often the student goes back."""

    steps: dict[int, StepRecord] = Field(default_factory=dict)

    @classmethod
    def read(cls, stored: str) -> "LessonRecord":
        return cls.model_validate_json(stored or "{}")

    def at(self, step: int) -> StepRecord:
        return self.steps.get(step, StepRecord())

    def count(self, status: Literal["done", "skipped"]) -> int:
        return sum(step.status == status for step in self.steps.values())

    def answered(self, step: int, answer: FirstAnswer) -> "LessonRecord":
        return self._with(step, answer=self.at(step).answer or answer)

    def done(self, step: int) -> "LessonRecord":
        return self._with(step, status="done")

    def left(self, step: int) -> "LessonRecord":
        """The student has moved past this step."""
        return self if self.at(step).status == "done" else self._with(step, status="skipped")

    def _with(self, step: int, **changes: object) -> "LessonRecord":
        return self.but(steps=self.steps | {step: self.at(step).but(**changes)})
