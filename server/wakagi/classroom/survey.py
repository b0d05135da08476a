"""A class survey: its stages, and how answers become a table in which no row points to a person."""

import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import quantiles
from typing import Literal, TypeAlias

from pydantic import Field

from wakagi.classroom.questions import Answer, Question
from wakagi.errors import NotFound, UserError
from wakagi.messages import Message
from wakagi.session.apply import Outcome, Source, start
from wakagi.session.state import Record
from wakagi.table.kinds.cells import shorten
from wakagi.table.limits import Limits
from wakagi.table.model import Table

Row: TypeAlias = list[Answer]  # one person's answers, in the order of the questions

MOST_QUESTIONS = 20
# Among fewer rows than this, people could be recognised.
FEWEST_ANSWERS = 5


class BadQuestions(UserError):
    """Faults in questions or in the answers to them, by each question's position."""

    def __init__(self, faults: dict[int, Message], questions: Sequence[Question]) -> None:
        super().__init__(next(iter(faults.values())))
        self.faults = faults
        self.first_name = questions[next(iter(faults))].name


class Survey(Record):
    questions: tuple[Question, ...]
    target: str | None = None  # a column; the last if none is given
    sealed_share: float = Field(0, ge=0, lt=1)
    no_and_yes: tuple[str, str] = ("no", "yes")  # what the columns of tick boxes say
    stage: Literal["open", "closed", "started"] = "open"
    edition: int = 0  # goes up when a form filled in earlier no longer fits the questions

    @property
    def column_names(self) -> list[str]:
        return [name for question in self.questions for name in question.column_names]

    def checked(self) -> "Survey":
        if not 2 <= len(self.questions) <= MOST_QUESTIONS:
            raise UserError(
                Message(
                    "A survey needs from 2 to %(limit)s questions, including the one to predict.",
                    limit=MOST_QUESTIONS,
                )
            )
        faults, taken = {}, set[str]()
        for at, question in enumerate(self.questions):
            try:
                question.check()
                if repeated := taken & (names := {question.name, *question.column_names}):
                    raise UserError(
                        Message("There is already a column named “%(name)s”.", name=min(repeated))
                    )
                taken |= names
            except UserError as refusal:
                faults[at] = refusal.message
        if faults:
            raise BadQuestions(faults, self.questions)
        target = self.target or self.column_names[-1]
        if target not in self.column_names:
            raise UserError(Message("There is no column named “%(name)s”.", name=shorten(target)))
        return self.but(target=target)

    def row(self, answers: Mapping[str, object]) -> Row:
        """The answers, given by the name of each question, as they are stored."""
        if unknown := answers.keys() - {question.name for question in self.questions}:
            raise UserError(
                Message("The survey has no question named “%(name)s”.", name=shorten(min(unknown)))
            )
        row, faults = [], {}
        for at, question in enumerate(self.questions):
            try:
                row.append(question.answer(answers.get(question.name)))
            except UserError as refusal:
                faults[at] = refusal.message
        if faults:
            raise BadQuestions(faults, self.questions)
        return row

    def start(self, rows: Sequence[Row], limits: Limits) -> Outcome:
        """A tree with no splits, on the table of these rows."""
        columns = [
            column
            for at, question in enumerate(self.questions)
            for column in question.columns([row[at] for row in rows], self.no_and_yes)
        ]
        table = Table.of(columns)
        # A class's answers may be only 5, 6, 7 and 8, which in a file would pass for the codes of classes.
        is_amount = table.column(str(self.target)).kind == "number"
        return start(Source.of(table), limits, self.target, "regression" if is_amount else None)

    def far_out(self, rows: Mapping[str, Row]) -> set[tuple[str, int]]:
        """The row and the question of each number that lies beyond Tukey's outer fences."""
        found = set()
        for at in range(len(self.questions)):
            numbers = {row_id: given for row_id, row in rows.items() if isinstance(given := row[at], float)}
            if len(numbers) >= FEWEST_ANSWERS:
                low, middle, high = quantiles(numbers.values(), method="inclusive")
                # In a class where nearly everyone is 16, 17 is no surprise.
                reach = 3 * (max(high - low, abs(middle) / 4) or 1)
                found |= {
                    (row_id, at) for row_id, x in numbers.items() if not low - reach <= x <= high + reach
                }
        return found

    def require_unstarted(self) -> None:
        if self.stage == "started":
            raise UserError(Message("The trees have started, so the survey can no longer be changed."))

    def require_closed(self) -> None:
        self.require_unstarted()
        if self.stage != "closed":
            raise UserError(Message("Close the survey first."))


@dataclass(frozen=True, slots=True)
class Answers:
    """All that is kept of a survey's answers. Nothing in it depends on who answered, or in what order."""

    count: int = 0  # of all that were ever sent
    # Rows that no one has seen, as JSON, sorted.
    unseen: list[str] = field(default_factory=list)
    # The rows that the teacher may see, as JSON, under random ids and in their order.
    table: dict[str, str] = field(default_factory=dict)

    @property
    def rows(self) -> dict[str, Row]:
        return {row_id: json.loads(text) for row_id, text in self.table.items()}

    def with_row(self, row: Row) -> "Answers":
        return replace(self, count=self.count + 1, unseen=sorted([*self.unseen, json.dumps(row)]))

    def released(self) -> "Answers":
        """Shuffles the unseen rows into the table, if there are enough of them.

        Otherwise a teacher could reopen the survey for one student, and see which row was new.
        """
        if len(self.unseen) < FEWEST_ANSWERS:
            return self
        table = {secrets.token_hex(8): text for text in (*self.table.values(), *self.unseen)}
        return Answers(self.count, [], dict(sorted(table.items())))

    def row(self, row_id: str) -> Row:
        if row_id not in self.table:
            raise NotFound(Message("That row is no longer in the table."))
        found: Row = json.loads(self.table[row_id])
        return found

    def mended(self, row_id: str, row: Row) -> "Answers":
        return replace(self, table=self.table | {row_id: json.dumps(row)})

    def without(self, row_id: str) -> "Answers":
        self.row(row_id)
        return replace(self, table={at: text for at, text in self.table.items() if at != row_id})

    def rewritten(self, rewrite: Callable[[Row], Row]) -> "Answers":
        unseen = sorted(json.dumps(rewrite(json.loads(text))) for text in self.unseen)
        return Answers(self.count, unseen, {at: json.dumps(rewrite(row)) for at, row in self.rows.items()})

    def require_enough(self) -> None:
        if len(self.table) < FEWEST_ANSWERS:
            raise UserError(TOO_FEW)


TOO_FEW = Message(
    "The trees need at least %(count)s answers. With fewer, a row could give away who wrote it.",
    count=FEWEST_ANSWERS,
)
