"""The form in which a student answers, and in which the teacher mends a row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends
from starlette.datastructures import FormData
from starlette.requests import Request

from wakagi.charts.figures import exact
from wakagi.classroom.questions import MOST_OPTIONS
from wakagi.classroom.survey import MOST_QUESTIONS, Row, Survey
from wakagi.messages import Message


async def _whole_form(request: Request) -> FormData:
    # Other forms have far fewer fields than a survey with every box ticked.
    return await request.form(max_files=0, max_fields=MOST_QUESTIONS * (MOST_OPTIONS + 1))


LongForm = Annotated[FormData, Depends(_whole_form)]


@dataclass(frozen=True, slots=True)
class AnswerForm:
    survey: Survey
    typed: Mapping[int, list[str]] = field(default_factory=dict)  # by the question's position
    faults: Mapping[int, Message] = field(default_factory=dict)

    @classmethod
    def sent(cls, survey: Survey, form: FormData) -> "AnswerForm":
        positions = range(len(survey.questions))
        return cls(survey, {at: [str(text) for text in form.getlist(f"q{at}")] for at in positions})

    @classmethod
    def of_row(cls, survey: Survey, row: Row) -> "AnswerForm":
        texts = (exact(answer) if isinstance(answer, float) else answer for answer in row)
        return cls(
            survey, {at: [text] if isinstance(text, str) else text or [] for at, text in enumerate(texts)}
        )

    @property
    def answers(self) -> dict[str, object]:
        return {
            question.name: self.typed[at] if question.kind == "ticks" else "".join(self.typed[at][:1])
            for at, question in enumerate(self.survey.questions)
        }

    @property
    def is_empty(self) -> bool:
        return not any(text.strip() for texts in self.typed.values() for text in texts)

    @property
    def skipped(self) -> list[int]:
        """The positions of the questions left blank. To tick no box is an answer."""
        return [
            at
            for at, given in enumerate(self.answers.values())
            if isinstance(given, str) and not given.strip()
        ]
