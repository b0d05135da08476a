"""The Learn screen: lessons, the playground and the glossary."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from markupsafe import Markup
from starlette.datastructures import URL

from wakagi.classroom.rooms import RoomSettings
from wakagi.errors import Conflict, NotFound
from wakagi.lessons import lessons, story
from wakagi.lessons.facts import begin
from wakagi.lessons.glossary import sorted_terms
from wakagi.messages import Message
from wakagi.store.records import Session
from wakagi.store.sessions import STALE
from wakagi.web.components.commands import run_command
from wakagi.web.components.progress import Progress, furthest, progress_of
from wakagi.web.components.rooms.opening import open_room
from wakagi.web.components.screen import at_address, show
from wakagi.web.components.tutor import ANSWERED, Tutor
from wakagi.web.core import urls
from wakagi.web.core.forms import Posted
from wakagi.web.core.identity import identify, keep_cookie, redirect, secrets_of, wants_fragments
from wakagi.web.core.labels import Labels
from wakagi.web.core.rendering import fragment, markup, page
from wakagi.web.core.routing import JobRoute
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import Owned, SessionContext, Viewed
from wakagi.web.learn.playground import Counters, playground

router = APIRouter(route_class=JobRoute)


Asked = Annotated[Counters, Query()]


def _begun(request: Request, beside: SessionContext | None = None) -> dict[str, Progress]:
    """The visitor's lessons. The one that is open beside the list counts, even if it is in a room."""
    begun = furthest(services_of(request).sessions.owned_by(secrets_of(request)))
    if beside and beside.owner and (progress := progress_of(beside.session)):
        begun[str(beside.session.lesson)] = progress
    return begun


def _stage(request: Request, query: Counters, beside: SessionContext | None = None) -> tuple[Markup, str]:
    name = query.view if query.view in ("playground", "glossary") else "lessons"
    labels = Labels()
    if name == "lessons":
        arguments = {"lessons": lessons(), "story": story, "begun": _begun(request, beside)}
    else:
        arguments = playground(query) if name == "playground" else {"terms": sorted_terms()}
    body = markup(f"learn/{name}.html", labels=labels, **arguments)
    views = [
        ("lessons", labels.phrase("Lessons"), labels.phrase("Learn step by step")),
        ("playground", labels.phrase("Playground"), labels.phrase("What makes a split good?")),
        ("glossary", labels.phrase("Glossary"), labels.phrase("What does that word mean?")),
    ]
    frame = {"controls": "", "job": None, "problem": None, "query": query, "name": name, "body": body}
    question = next(question for key, _, question in views if key == name)
    links = [(key, label, f"?view={key}") for key, label, _ in views]
    return markup("components/study.html", views=links, question=question, **frame), query.link()


@router.get("/learn")
def learn(request: Request, query: Asked) -> Response:
    stage, address = _stage(request, query)
    if wants_fragments(request):
        return at_address(request, fragment("core/stage.html", stage=stage), address)
    return page(request, "learn/page.html", stage=stage)


@router.get("/s/{session_id}/learn")
def learn_beside_a_tree(context: Viewed, query: Asked) -> Response:
    return show(context, "learn", *_stage(context.request, query, context))


@router.post("/s/{session_id}/learn")
def act_in_learn(context: Owned, form: Posted, query: Asked) -> Response:
    return run_command(
        context, form, lambda _: show(context, "learn", *_stage(context.request, query, context))
    )


@router.post("/lessons")
def start_lesson(
    request: Request, lesson: Annotated[str, Form()], room: Annotated[bool, Form()] = False
) -> Response:
    if lesson not in lessons():
        raise NotFound(Message("There is no such lesson."))
    if not room and (progress := _begun(request).get(lesson)):
        return redirect(request, progress.address)
    chosen = lessons()[lesson]
    outcome, title = begin(chosen.start_for(0), services_of(request).limits), chosen.say(chosen.title)
    if room:
        context = SessionContext(request, Session("", title, outcome.bench.state, lesson=lesson))
        path = urls.room(open_room(context, RoomSettings(may_edit=True), 0, identify(request)))
    else:
        path = SessionContext.create(
            request, outcome, title, identify(request), shared=True, lesson=lesson
        ).path
    return keep_cookie(request, redirect(request, path))


@router.post("/s/{session_id}/lesson")
def work_on_lesson(
    request: Request,
    context: Owned,
    step: Annotated[int, Form()],
    action: Annotated[Literal["answer", "next", "skip", "back", "afresh", "restart"], Form()] = "answer",
    answer: Annotated[int, Form()] = -1,
) -> Response:
    context.permissions.require_unpaused()
    url = URL(request.headers.get("hx-current-url", ""))
    looking_at = f"{url.path.removeprefix(context.path)}?{url.query}"
    tutor, wrong = Tutor(context, looking_at), None
    is_offered = {
        "next": tutor.phase == ANSWERED and not tutor.is_over,
        "back": step > 0,
        "restart": tutor.is_over,
    }.get(action, not tutor.is_over)
    if step != context.session.lesson_step or not is_offered:
        raise Conflict(STALE)
    if action == "answer":
        wrong = None if tutor.answer(answer) else answer
    else:
        to = {"next": step + 1, "skip": step + 1, "back": step - 1, "afresh": step, "restart": 0}[action]
        if tutor.go_to(to, afresh=action != "next"):
            return redirect(request, context.path + tutor.lesson.address_for(to))
    # The page's version is now behind, so it redraws, and that notices a new step that is already done.
    return fragment("learn/reply.html", panel=Tutor(context, looking_at).panel(wrong))
