"""What a teacher can do to a survey."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from pydantic import Field

from wakagi.classroom.questions import Answer, Question
from wakagi.classroom.survey import Answers, BadQuestions, Row, Survey
from wakagi.messages import Message
from wakagi.session.state import Record

ONLY_WORDING = Message(
    "Answers have arrived, so you can correct the wording, but not add, remove or move "
    "a question or an option, or change the kind of answer."
)


class SurveySwitch(Record):
    type: Literal["close_survey", "reopen_survey"]


class MendRow(Record):
    type: Literal["mend_row"]
    row: str
    answers: dict[str, Any]  # those that change


class RemoveRow(Record):
    type: Literal["remove_row"]
    row: str


class ChangeQuestions(Record):
    type: Literal["change_questions"]
    questions: tuple[Question, ...]
    target: str | None = None


class StartTrees(Record):
    """What is left out stays as it was when the survey opened."""

    type: Literal["start_trees"]
    target: str | None = None
    hide_gains: bool | None = None
    sealed_share: float | None = Field(None, ge=0, lt=1)


class DiscardTrees(Record):
    """Goes back from the trees to the closed survey."""

    type: Literal["discard_trees"]


SurveyCommand: TypeAlias = SurveySwitch | MendRow | RemoveRow | ChangeQuestions | StartTrees | DiscardTrees


def apply_to_survey(
    survey: Survey, answers: Answers, command: SurveySwitch | MendRow | RemoveRow
) -> tuple[Survey, Answers]:
    survey.require_unstarted()
    if command.type == "close_survey":
        return survey.but(stage="closed"), answers.released()
    if isinstance(command, SurveySwitch):
        return survey.but(stage="open"), answers
    survey.require_closed()
    if isinstance(command, RemoveRow):
        return survey, answers.without(command.row)
    before = dict(zip((each.name for each in survey.questions), answers.row(command.row), strict=True))
    return survey, answers.mended(command.row, survey.row(before | command.answers))


def with_questions(survey: Survey, answers: Answers, command: ChangeQuestions) -> tuple[Survey, Answers]:
    """Once anyone has answered, only the wording may change, and the answers follow their options."""
    survey.require_unstarted()
    after = survey.but(questions=command.questions, target=command.target).checked()
    if changed := _more_than_reworded(survey.questions, after.questions):
        if answers.count:
            raise BadQuestions(dict.fromkeys(changed, ONLY_WORDING), after.questions)
        return after.but(edition=survey.edition + 1), answers
    if command.target is None:
        after = after.but(target=after.column_names[survey.column_names.index(str(survey.target))])

    def reworded(row: Row) -> Row:
        return list(map(_reworded, row, survey.questions, after.questions))

    return after, answers.rewritten(reworded)


def _more_than_reworded(before: Sequence[Question], after: Sequence[Question]) -> list[int]:
    """The positions at which an answer to the old question would not be an answer to the new one."""
    if _moves([each.name for each in before], [each.name for each in after]):
        return list(range(len(after)))
    pairs = enumerate(zip(before, after, strict=True))
    return [at for at, (old, new) in pairs if old.kind != new.kind or _moves(old.options, new.options)]


def _moves(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the lists differ by more than new words in the same places."""
    return len(before) != len(after) or any(
        old != new and new in before for old, new in zip(before, after, strict=True)
    )


def _reworded(answer: Answer, old: Question, new: Question) -> Answer:
    words = dict(zip(old.options, new.options, strict=True))
    if isinstance(answer, list):
        return [words[option] for option in answer]
    return words[answer] if isinstance(answer, str) else answer
