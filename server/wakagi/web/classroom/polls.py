"""Where the class cut the root: every student's cut, with the gain that their own screen shows."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wakagi.charts.curve import WIDE_RIGHT, CurveChart
from wakagi.charts.figures import whole
from wakagi.classroom.differences import OTHER_CRITERION, OTHER_TARGET, differences
from wakagi.messages import Message
from wakagi.session.workbench import Workbench
from wakagi.store.records import Session
from wakagi.tree.node_search import BestSplit
from wakagi.tree.splits import ROOT, Cut, Split
from wakagi.web.classroom.dots import Dot, kept_apart
from wakagi.web.components.drawing.categories import CategoryBar, category_bars
from wakagi.web.components.drawing.curves import Drawn, charts_of
from wakagi.web.components.rooms.context import RoomContext
from wakagi.web.core.labels import NBSP, Labels

_NAMED_GROUPS = 12
GRID = 4  # as many variables as can each have a card. Of more, one is drawn at a time
_CATEGORIES = 8
# The fewest pixels that room.css leaves for a curve: across, up in the grid, and up when it is alone.
_ACROSS, _UP, _UP_ALONE = 250, 56, 110


@dataclass(frozen=True, slots=True)
class Vote:
    split: Split
    text: str  # in terms of the student's own table
    gain: float
    differences: tuple[Message, ...]  # between what it was measured on and what the room's curves were


class Voter(NamedTuple):
    student: Session
    vote: Vote


@dataclass
class Poll:
    """Who cut the root on one variable."""

    column: str
    best_split: BestSplit | None  # none if the room's own table and settings allow no split on it
    leads: bool = False
    votes: dict[Vote, list[Session]] = field(default_factory=dict)
    has_card: bool = False
    chart: CurveChart | None = None
    drawn: Drawn | None = None
    dots: list[Dot[Voter]] = field(default_factory=list)
    categories: list[CategoryBar] = field(default_factory=list)  # the largest
    unlisted: int = 0  # categories
    # The votes that have no place on the chart, the most chosen first.
    tallies: list[tuple[Vote, list[Session]]] = field(default_factory=list)

    @property
    def voters(self) -> int:
        return sum(map(len, self.votes.values()))

    @property
    def has_hollow_dots(self) -> bool:
        return any(map(is_hollow, self.dots))


def is_hollow(dot: Dot[Voter]) -> bool:
    return all(voter.vote.differences for voter in dot.members)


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


def polls_of(classroom: RoomContext, selected: str | None) -> list[Poll]:
    """Every variable, the most chosen first. Unless all fit, the `selected` or the first has the card."""
    bench = classroom.bench()
    root, start = bench.tree.root, bench.state
    search = bench.search(root)
    polls = {name: Poll(name, search.by_column.get(name), name in search.tied) for name in search.data.names}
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
        key=lambda poll: (-poll.voters, not poll.leads, -poll.best_split.gain if poll.best_split else 1),
    )
    is_grid = len(ranked) <= GRID
    shown = ranked if is_grid else [polls.get(selected or "", ranked[0])]
    # In column order, so that the charts stay cached when only the ranking moves.
    names = {poll.column for poll in shown}
    charted = [best_split for name, best_split in search.by_column.items() if name in names]
    charts = charts_of(bench, classroom.labels, root, charted, WIDE_RIGHT)
    for poll in shown:
        poll.has_card = True
        if poll.column in charts:
            poll.chart, poll.drawn = charts[poll.column].chart, charts[poll.column]
        elif poll.best_split:
            bars, poll.unlisted = category_bars(bench.tree.data, bench.tree.rows, poll.column, _CATEGORIES)
            poll.categories = list(bars.values())
        _place(poll, _UP if is_grid else _UP_ALONE)
    return ranked


def _point(chart: CurveChart | None, vote: Vote) -> tuple[int, int] | None:
    """None unless the chart's axes measure this vote and reach it."""
    if not (chart and isinstance(vote.split, Cut)) or {OTHER_CRITERION, OTHER_TARGET} & set(vote.differences):
        return None
    x, y = round(chart.x(vote.split.threshold)), round(chart.gain(vote.gain))
    return (x, y) if chart.x.start <= x <= chart.x.end and y >= chart.gain.end else None


def _place(poll: Poll, height: int) -> None:
    points: list[tuple[int, int, Voter]] = []
    for vote, students in sorted(poll.votes.items(), key=lambda pair: -len(pair[1])):
        if point := _point(poll.chart, vote):
            points += [(*point, Voter(student, vote)) for student in students]
        else:
            poll.tallies.append((vote, students))
    if chart := poll.chart:
        poll.dots = kept_apart(points, _ACROSS / (chart.x.end - chart.x.start), height / chart.gain.start)
