"""The teacher's board: the class at a glance, one or two trees in full, and the results."""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from markupsafe import Markup
from pydantic import Field

from wakagi.cache import derived
from wakagi.charts.curve import CurveChart
from wakagi.charts.skeleton import skeleton
from wakagi.lessons import lessons
from wakagi.session.history import patched
from wakagi.session.state import State
from wakagi.store.records import Session
from wakagi.tree.offers import Offer
from wakagi.tree.splits import ROOT, Cut, Grouping, Split
from wakagi.web.browser import public_base, reaches_only_this_computer
from wakagi.web.classroom import Classroom
from wakagi.web.rendering import markup
from wakagi.web.views.cut_listing import Vote, cut_listing
from wakagi.web.views.inspector import CHARTS_PER_PAGE, charts_of
from wakagi.web.views.links import public_link
from wakagi.web.views.maps import shading
from wakagi.web.views.results import results
from wakagi.web.views.scores import scores_of, short_score
from wakagi.web.views.study import StudyQuery
from wakagi.web.views.tree import TreeArtist

THUMBS_PER_PAGE = 60
_CHART_RIGHT = 756  # the board has room for wider charts
_SPOT = 14  # dots nearer than this are stacked
_STACK = 5  # dots on one spot, before they turn into a number


class BoardQuery(StudyQuery, frozen=True):
    page: int = Field(0, ge=0)
    # Students, by seat.
    a: int | None = None
    b: int | None = None
    step: int | None = Field(None, ge=0)  # of a's replay
    node: str | None = None


@dataclass(frozen=True, slots=True)
class Dot:
    x: int
    y: int
    level: int  # in its stack
    student: Session
    threshold: float
    count: int  # on top of a stack that is too tall to draw; otherwise 0


@dataclass
class Poll:
    """Who cut the root on one variable."""

    offer: Offer
    leads: bool
    voters: list[tuple[Session, Split]]
    chart: CurveChart | None = None
    backdrop: Markup = field(default_factory=Markup)
    dots: list[Dot] = field(default_factory=list)
    tallies: list[tuple[Grouping, int, Session]] = field(default_factory=list)
    votes: list[Vote] = field(default_factory=list)


def label_of(classroom: Classroom, student: Session) -> str:
    return str(student.name) if classroom.room.state.settings.show_names else f"#{student.seat}"


def board_stage(classroom: Classroom, query: BoardQuery) -> Markup:
    room = classroom.room
    name = query.view if query.view in ("results", "settings") else "class"
    views = {"class": _class, "results": lambda classroom, _: results(classroom), "settings": _settings}
    bench = classroom.bench()
    return markup(
        classroom.words.language,
        f"fragments/room/{name}.html",
        classroom=classroom,
        room=room,
        settings=room.state.settings,
        students=classroom.students,
        bench=bench,
        words=classroom.words,
        classes=classroom.words.classes(bench),
        beginner=bench.state.is_beginner,
        query=query,
        label_of=lambda student: label_of(classroom, student),
        days_left=-(-(room.code_expires - int(time.time())) // 86400),
        **views[name](classroom, query),
    )


def _settings(classroom: Classroom, query: BoardQuery) -> dict[str, Any]:
    return {}


def _class(classroom: Classroom, query: BoardQuery) -> dict[str, Any]:
    students, hidden = classroom.students, classroom.room.state.hides_gains
    base, start = public_base(classroom.request), classroom.start.state
    first = min(query.page, max(len(students) - 1, 0) // THUMBS_PER_PAGE) * THUMBS_PER_PAGE
    by_seat = {student.seat: student for student in students}
    picked = [by_seat[seat] for seat in dict.fromkeys((query.a, query.b)) if seat in by_seat]
    chosen = {student.id for student in students if student.state.splits != start.splits}
    polls = [] if hidden or picked else _polls(classroom)
    votes = {poll.offer.split.column: poll.votes for poll in polls if poll.chart}
    return {
        "link": public_link(f"{base}/j/{classroom.room.code}"),
        "join_at": base.partition("://")[2] + "/j",
        "only_here": reaches_only_this_computer(classroom.request),
        "chosen": chosen,
        "finished": {each.id for each in students if _has_finished(each)},
        "polls": polls,
        "cuts": cut_listing(classroom.bench(), classroom.words, votes),
        "first": first,
        "per_page": THUMBS_PER_PAGE,
        "thumbs": [
            (each, "" if hidden else _thumb(classroom, each.state))
            for each in students[first:][:THUMBS_PER_PAGE]
        ],
        "picked": [
            _full_size(classroom, each, query if len(picked) == 1 else BoardQuery()) for each in picked
        ],
    }


def _has_finished(student: Session) -> bool:
    lesson = lessons().get(student.lesson or "")
    return lesson is not None and student.lesson_step >= len(lesson.steps)


def _thumb(classroom: Classroom, state: State) -> Markup:
    words = classroom.words

    def draw() -> Markup:
        bench = classroom.bench(state)
        if not bench.has_tree:
            return Markup()
        outline = skeleton(bench.tree, 200, 76, shading(bench))
        context = {"skeleton": outline, "score": short_score(bench), "split": bench.tree.root.split}
        return markup(words.language, "fragments/room/thumb.html", words=words, **context)

    return derived.get(("thumb", state.digest, words.language.code), draw, len)


def _full_size(classroom: Classroom, student: Session, query: BoardQuery) -> dict[str, Any]:
    step, state, last = (
        min(student.revision if query.step is None else query.step, student.revision),
        student.state,
        None,
    )
    for entry in classroom.services.sessions.steps(student.id, max(step, 1), student.revision):
        if entry.revision > step:
            state = patched(state, entry.patch)
        else:
            last = entry.command
    bench, words = classroom.bench(state), classroom.words
    shown = {"student": student, "step": step, "last": last, "drawing": None, "scores": []}
    if bench.has_tree:
        drawing = TreeArtist(bench, words, bench.tree.by_path.get(query.node or "")).draw()
        shown |= {"drawing": drawing, "scores": scores_of(bench, words)}
    return shown


def _vote(state: State, start: State) -> Split | None:
    """A root split of the student's own, if the room's curves are the ones that they saw."""
    theirs, rooms = ((each.table, each.target, each.task, each.settings.criterion) for each in (state, start))
    split = state.splits.get(ROOT)
    return split if theirs == rooms and split != start.splits.get(ROOT) else None


def _polls(classroom: Classroom) -> list[Poll]:
    bench = classroom.bench()
    root = bench.tree.root
    offers = bench.offers(root)
    polls = {name: Poll(offer, name in offers.tied, []) for name, offer in offers.by_column.items()}
    for student in classroom.students:
        split = _vote(student.state, bench.state)
        if split and split.column in polls and offers.data.fits(split):
            polls[split.column].voters.append((student, split))
    favourites = sorted(polls.values(), key=lambda poll: (-len(poll.voters), -poll.offer.gain))[
        :CHARTS_PER_PAGE
    ]
    shown = [poll for poll in polls.values() if any(poll is favourite for favourite in favourites)]
    charts = charts_of(bench, classroom.words, root, [poll.offer for poll in shown], _CHART_RIGHT)
    for poll in shown:
        name = poll.offer.split.column
        if isinstance(poll.offer.split, Grouping):
            counts = Counter(split for _, split in poll.voters if isinstance(split, Grouping))
            example = {split: student for student, split in poll.voters}
            poll.tallies = [(split, count, example[split]) for split, count in counts.most_common(6)]
            continue
        chart, poll.backdrop = charts[name]
        poll.chart, curve = chart, offers.curve(name)
        cuts = [(student, split.threshold) for student, split in poll.voters if isinstance(split, Cut)]
        thresholds = np.array([threshold for _, threshold in cuts]).clip(curve.values[0], curve.values[-1])
        gains = np.maximum(curve.gains[curve.values.searchsorted(thresholds) - 1], 0)
        poll.votes = [
            (label_of(classroom, student), threshold, gain)
            for (student, threshold), gain in zip(cuts, gains.tolist(), strict=True)
        ]
        places = zip(chart.x.whole(thresholds).tolist(), chart.gain.whole(gains).tolist(), cuts, strict=True)
        spots: dict[tuple[int, int], list[tuple[int, int, tuple[Session, float]]]] = {}
        for place in places:
            spots.setdefault((place[0] // _SPOT, place[1] // _SPOT), []).append(place)
        for spot in spots.values():
            for level, (x, y, (student, threshold)) in enumerate(spot[:_STACK]):
                count = len(spot) if level == _STACK - 1 and len(spot) > _STACK else 0
                poll.dots.append(Dot(x, y, level, student, threshold, count))
    return shown
