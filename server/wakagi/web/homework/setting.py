"""The page on which a teacher sets homework, with one student's exercise as an example."""

from typing import Annotated, Any

from fastapi import Form, Request, Response
from pydantic import BaseModel, Field

from wakagi.classroom.homework.dealing import Deck, deck_for, usable_variables
from wakagi.classroom.homework.exercise import Exercise
from wakagi.classroom.homework.records import QUESTIONS, USUAL_ROWS, Due, Homework, Question
from wakagi.classroom.rooms import LONGEST_TASK, LONGEST_TITLE, RoomSettings
from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.session.workbench import Workbench
from wakagi.web.components.rooms.exercise_wording import ExerciseWording
from wakagi.web.components.rooms.opening import open_homework
from wakagi.web.core import urls
from wakagi.web.core.identity import identify, keep_cookie, redirect
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment, page
from wakagi.web.core.session_context import SessionContext
from wakagi.web.homework.marks import topics
from wakagi.web.homework.sheet import pictures
from wakagi.web.homework.sources import SAMPLES, ClassCriterion, source_of


class HomeworkDraft(BaseModel):
    sample: str = SAMPLES[0]
    criterion: ClassCriterion | None = None
    rows: int = USUAL_ROWS
    questions: list[Question] = []
    variables: list[str] = []
    title: str = Field("", max_length=LONGEST_TITLE)
    task: str = Field("", max_length=LONGEST_TASK)
    due: Due = None
    opens: bool = False  # otherwise only the example is drawn again

    def deck(self, bench: Workbench) -> Deck:
        if not self.questions:
            raise UserError(Message("Tick at least one question."))
        # Another sample's variables are sent once more as the sample changes.
        chosen = tuple(name for name in self.variables if name in bench.problem.data.index)
        return deck_for(bench, Homework(rows=self.rows, questions=tuple(self.questions), variables=chosen))


PostedDraft = Annotated[HomeworkDraft, Form()]


def _usual_title(tree: SessionContext | None, draft: HomeworkDraft) -> str:
    labels = Labels(draft.sample)
    return labels.phrase("Homework: %(table)s", table=(tree.title if tree else labels.title(""))[:60])


def _arguments(request: Request, tree: SessionContext | None, draft: HomeworkDraft) -> dict[str, Any]:
    bench = source_of(request, tree, draft.sample, draft.criterion)
    bench.require_growable()
    labels = Labels(bench.state.sample)
    arguments = {
        "tree": tree,
        "draft": draft,
        "samples": SAMPLES,
        "source": bench,
        "labels": labels,
        "usable": usable_variables(bench),
        "topics": topics(labels, has_classes=bool(bench.problem.classes)),
    }
    try:
        deck = draft.deck(bench)
    except UserError as refusal:
        return arguments | {"problem": refusal.message, "variables": draft.variables}
    hand = deck.deal(0)
    exercise = Exercise(hand.sheet, hand.start.bench)
    return arguments | {
        "problem": None,
        "variables": deck.homework.variables,
        "shortage": deck.shortage,
        "wording": ExerciseWording(exercise),
        **pictures(exercise),
    }


def setting_page(request: Request, tree: SessionContext | None) -> Response:
    draft = HomeworkDraft(questions=list(QUESTIONS))
    return page(request, "homework/setting.html", **_arguments(request, tree, draft))


def preview_or_open(request: Request, tree: SessionContext | None, draft: HomeworkDraft) -> Response:
    if not draft.opens:
        return fragment("homework/setting_update.html", **_arguments(request, tree, draft))
    if Homework(due=draft.due).is_overdue:
        raise UserError(Message("That due date has already passed. Choose a later one."))
    deck = draft.deck(source_of(request, tree, draft.sample, draft.criterion))
    settings = RoomSettings(title=draft.title.strip() or _usual_title(tree, draft), task=draft.task)
    room_id = open_homework(request, deck, draft.due, settings, identify(request))
    return keep_cookie(request, redirect(request, urls.room(room_id) + "/homework"))
