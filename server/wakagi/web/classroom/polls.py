"""Where the class cut the root: every student's cut, with the gain that their own screen shows."""

from dataclasses import dataclass, field

from wakagi.charts.curve import WIDE_RIGHT, CurveChart
from wakagi.charts.figures import whole
from wakagi.classroom.rooms import OTHER_CRITERION, OTHER_TARGET, differences
from wakagi.messages import Message
from wakagi.session.workbench import Workbench
from wakagi.store.records import Session
from wakagi.tree.node_search import BestSplit
from wakagi.tree.splits import ROOT, Cut, Split
from wakagi.web.components.drawing.curves import CHARTS_PER_PAGE, Drawn, charts_of
from wakagi.web.components.room_context import RoomContext
from wakagi.web.core.labels import NBSP, Labels

_NAMED_GROUPS = 12
_SPOT = 14  # dots nearer than this are stacked
_STACK = 5  # dots on one spot, before they turn into a number


@dataclass(frozen=True, slots=True)
class Vote:
    split: Split
    text: str  # in terms of the student's own table
    gain: float
    differences: tuple[Message, ...]  # between what it was measured on and what the room's curves were


@dataclass(frozen=True, slots=True)
class Dot:
    x: int
    y: int
    level: int  # in its stack
    student: Session
    vote: Vote
    count: int  # on top of a stack that is too tall to draw; otherwise 0


@dataclass
class Poll:
    """Who cut the root on one variable."""

    column: str
    best_split: (
        BestSplit | None
    )  # none where the variable can be cut only in a student's own table or settings
    leads: bool = False
    votes: dict[Vote, list[Session]] = field(default_factory=dict)
    chart: CurveChart | None = None
    drawn: Drawn | None = None
    dots: list[Dot] = field(default_factory=list)
    # The votes that have no place on the chart, the most chosen first.
    tallies: list[tuple[Vote, list[Session]]] = field(default_factory=list)

    @property
    def voters(self) -> int:
        return sum(map(len, self.votes.values()))

    @property
    def has_hollow_dots(self) -> bool:
        return any(dot.vote.differences for dot in self.dots)


def cut_text(bench: Workbench, labels: Labels, split: Split) -> str:
    """A split without its variable's name."""
    if not isinstance(split, Cut):
        named, more = split.groups[:_NAMED_GROUPS], len(split.groups) - _NAMED_GROUPS
        return " | ".join(
            [labels.group(split.column, group) for group in named] + [f"+{whole(more)}"] * (more > 0)
        )
    column = bench.table.column(split.column)
    cut = labels.side(column, split.threshold, 0).replace(NBSP, " ")
    if not column.cells.blanks:
        return cut
    if split.blank_branch:
        return labels.phrase("%(cut)s, blanks to the right", cut=cut)
    return labels.phrase("%(cut)s, blanks to the left", cut=cut)


def polls_of(classroom: RoomContext) -> list[Poll]:
    """The best variable and each that anyone cut, the most chosen first; then others, to fill a page."""
    bench = classroom.bench()
    root, start = bench.tree.root, bench.state
    search = bench.search(root)
    polls = {
        name: Poll(name, best_split, name in search.tied) for name, best_split in search.by_column.items()
    }
    for student in classroom.students:
        standing = classroom.standing(student)
        # A split that the room started with is not the student's choice.
        if (split := standing.split) and student.judged.splits[ROOT] != start.splits.get(ROOT):
            text = cut_text(classroom.bench(student.judged), classroom.labels, split)
            vote = Vote(split, text, standing.gain, differences(student.judged, start))
            poll = polls.setdefault(split.column, Poll(split.column, None))
            poll.votes.setdefault(vote, []).append(student)
    ranked = sorted(
        polls.values(),
        key=lambda poll: (-poll.voters, not poll.leads, -poll.best_split.gain if poll.best_split else 0),
    )
    shown = [
        poll
        for place, poll in enumerate(ranked)
        if poll.votes or place < CHARTS_PER_PAGE or poll.column in search.tied[:1]
    ]
    # In column order, so that the charts stay cached when only the ranking moves.
    names = {poll.column for poll in shown}
    charted = [best_split for name, best_split in search.by_column.items() if name in names]
    charts = charts_of(bench, classroom.labels, root, charted, WIDE_RIGHT)
    for poll in shown:
        if poll.column in charts:
            poll.chart, poll.drawn = charts[poll.column].chart, charts[poll.column]
        _place(poll)
    return shown


def _point(chart: CurveChart | None, vote: Vote) -> tuple[int, int] | None:
    """None unless the chart's axes measure this vote and reach it."""
    if not (chart and isinstance(vote.split, Cut)) or {OTHER_CRITERION, OTHER_TARGET} & set(vote.differences):
        return None
    x, y = round(chart.x(vote.split.threshold)), round(chart.gain(vote.gain))
    return (x, y) if chart.x.start <= x <= chart.x.end and y >= chart.gain.end else None


def _place(poll: Poll) -> None:
    spots: dict[tuple[int, int], list[tuple[int, int, Session, Vote]]] = {}
    for vote, students in sorted(poll.votes.items(), key=lambda pair: -len(pair[1])):
        if point := _point(poll.chart, vote):
            x, y = point
            spots.setdefault((x // _SPOT, y // _SPOT), []).extend((x, y, each, vote) for each in students)
        else:
            poll.tallies.append((vote, students))
    for spot in spots.values():
        for level, (x, y, student, vote) in enumerate(spot[:_STACK]):
            count = len(spot) if level == _STACK - 1 and len(spot) > _STACK else 0
            poll.dots.append(Dot(x, y, level, student, vote, count))
