"""The Learn screen: lessons, the playground and the glossary."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from markupsafe import Markup
from starlette.datastructures import URL

from wakagi.classroom.rooms import RoomSettings
from wakagi.errors import Conflict, NotFound
from wakagi.lessons import lessons
from wakagi.lessons.facts import begin
from wakagi.messages import Message
from wakagi.store.records import Session
from wakagi.store.sessions import STALE
from wakagi.web.classroom.room_context import open_room
from wakagi.web.components.commands import run_command
from wakagi.web.components.screen import at_address, show
from wakagi.web.components.tutor import ANSWERED, Tutor
from wakagi.web.core.forms import Posted
from wakagi.web.core.identity import identify, keep_cookie, language_of, redirect, wants_fragments
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment, markup, page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext
from wakagi.web.learn.playground import Counters, playground

router = APIRouter(route_class=JobRoute)


def _stage(request: Request) -> tuple[Markup, str]:
    language, query = language_of(request), Counters.model_validate(dict(request.query_params))
    name = query.view if query.view in ("playground", "glossary") else "lessons"
    labels = Labels(language, None)
    arguments = playground(query) if name == "playground" else {"lessons": lessons()}
    body = markup(language, f"learn/{name}.html", labels=labels, **arguments)
    views = [
        ("lessons", labels.phrase("Lessons"), labels.phrase("Learn step by step")),
        ("playground", labels.phrase("Playground"), labels.phrase("What makes a split good?")),
        ("glossary", labels.phrase("Glossary"), labels.phrase("What does that word mean?")),
    ]
    frame = {"controls": "", "job": None, "problem": None, "query": query, "name": name, "body": body}
    question = next(question for key, _, question in views if key == name)
    links = [(key, label, f"?view={key}") for key, label, _ in views]
    return markup(language, "components/study.html", views=links, question=question, **frame), query.link()


@router.get("/learn")
def learn(request: Request) -> Response:
    stage, query = _stage(request)
    if wants_fragments(request):
        return at_address(request, fragment(request, "core/stage.html", stage=stage), query)
    return page(request, "learn/page.html", stage=stage)


@router.get("/s/{session_id}/learn")
def learn_beside_a_tree(request: Request, session_id: str) -> Response:
    return show(SessionContext.open(request, session_id), "learn", *_stage(request))


@router.post("/s/{session_id}/learn")
def act_in_learn(request: Request, session_id: str, form: Posted) -> Response:
    return run_command(request, session_id, form, lambda context, _: show(context, "learn", *_stage(request)))


@router.post("/lessons")
def start_lesson(
    request: Request, lesson: Annotated[str, Form()], room: Annotated[bool, Form()] = False
) -> Response:
    if lesson not in lessons():
        raise NotFound(Message("There is no such lesson."))
    chosen, code = lessons()[lesson], language_of(request).code
    outcome, title = begin(chosen.start_for(0), services_of(request).limits), chosen.title.of(code)
    if room:
        context = SessionContext(request, Session("", title, outcome.bench.state, lesson=lesson))
        path = "/r/" + open_room(context, RoomSettings(may_edit=True), 0, identify(request))
    else:
        path = SessionContext.create(
            request, outcome, title, identify(request), shared=True, lesson=lesson
        ).path
    return keep_cookie(request, redirect(request, path))


@router.post("/s/{session_id}/lesson")
def work_on_lesson(
    request: Request,
    session_id: str,
    step: Annotated[int, Form()],
    action: Annotated[Literal["answer", "next", "afresh"], Form()] = "answer",
    answer: Annotated[int, Form()] = -1,
) -> Response:
    context = SessionContext.own(request, session_id)
    context.permissions.require_unpaused()
    looking_at = URL(request.headers.get("hx-current-url", "")).query
    tutor, wrong = Tutor(context, looking_at), None
    if (
        step != context.session.lesson_step
        or tutor.is_over
        or (action == "next" and context.session.lesson_phase != ANSWERED)
    ):
        raise Conflict(STALE)
    if action == "answer":
        wrong = None if tutor.answer(answer) else answer
    elif tutor.go_to(step + (action == "next"), afresh=action == "afresh"):
        return redirect(request, context.path)
    # The page's version is now behind, so it redraws, and that notices a new step that is already done.
    return fragment(request, "learn/reply.html", panel=Tutor(context, looking_at).panel(wrong))
