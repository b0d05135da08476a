"""What is stored: the homework that a teacher sets, and each student's sheet."""

from datetime import UTC, datetime
from typing import Annotated, Literal, TypeAlias, get_args

from pydantic import AwareDatetime, BeforeValidator, Field, field_validator

from wakagi.classroom.slips import Slip
from wakagi.session.state import Record, State
from wakagi.tree.splits import Split

# A question's kind is also its id.
Question: TypeAlias = Literal["impurity", "gain", "best_split", "predict", "accuracy"]
QUESTIONS: tuple[Question, ...] = get_args(Question)
MARKS = (1.0, 0.5)  # for a right answer at each try
FEWEST_ROWS, USUAL_ROWS, MOST_ROWS = 4, 10, 40
# It keeps the teacher's offset from UTC, in which everyone is shown it. A form's empty field means none.
Due: TypeAlias = Annotated[AwareDatetime | None, BeforeValidator(lambda given: given or None)]


class Homework(Record):
    rows: int = Field(USUAL_ROWS, ge=FEWEST_ROWS, le=MOST_ROWS)
    questions: tuple[Question, ...] = Field(QUESTIONS, min_length=1)
    variables: tuple[str, ...] = Field((), max_length=2)  # chosen for the teacher if there are none
    due: Due = None

    @field_validator("questions", "variables")
    @classmethod
    def _each_once(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names))

    @property
    def is_overdue(self) -> bool:
        return self.due is not None and self.due < datetime.now(UTC)


class SetDue(Record):
    type: Literal["set_due"]
    due: Due


class Try(Record):
    answer: float | Split  # a class is given by its index
    typed: str = ""
    slip: Slip | None = None  # none if it is right


class Sheet(Record):
    """One student's exercise, and their tries so far."""

    format: Literal[1] = 1
    # Its table is the student's rows. Its tree is the one that the questions ask about.
    state: State
    questions: tuple[Question, ...]
    # For each variable, the row whose value the row to predict has.
    new_row: tuple[int, ...]
    tries: dict[Question, tuple[Try, ...]] = Field(default_factory=dict)

    def tries_at(self, question: Question) -> tuple[Try, ...]:
        return self.tries.get(question, ())

    def mark(self, question: Question) -> float | None:
        """None until the question has been tried."""
        if not (tries := self.tries_at(question)):
            return None
        return 0.0 if tries[-1].slip else MARKS[len(tries) - 1]

    def tries_left(self, question: Question) -> int:
        return 0 if self.mark(question) else len(MARKS) - len(self.tries_at(question))

    def is_open(self, question: Question) -> bool:
        """Whether the question is set and may still be answered, so that its answer must not be shown."""
        return question in self.questions and self.tries_left(question) > 0

    @property
    def is_finished(self) -> bool:
        return not any(map(self.is_open, self.questions))

    @property
    def marks(self) -> dict[Question, float | None]:
        return {question: self.mark(question) for question in self.questions}

    @property
    def total(self) -> float:
        return sum(mark or 0.0 for mark in self.marks.values())

    def with_try(self, question: Question, made: Try) -> "Sheet":
        return self.but(tries=self.tries | {question: (*self.tries_at(question), made)})
