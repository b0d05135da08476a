"""What one node's box says, and where in the box each piece goes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wakagi.charts import marks, text
from wakagi.charts.figures import figure, whole
from wakagi.charts.layout import Box
from wakagi.charts.scales import Scale
from wakagi.charts.strips import Strip
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Ints
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Split
from wakagi.web.components.drawing.node_strips import PICTURE_HEIGHT, node_strip
from wakagi.web.core.labels import Labels

TITLE, SMALL = 14, 13  # font sizes
# Details are set lighter than the widths that `text` knows.
_DETAIL = SMALL * 0.96
_LINE = 16
_MOST_LINES = 6
_LONGEST_WORD = 130  # a longer one is broken
# For classes, then for a number target: the height of the bar or histogram, and of all below the text.
_SMALL_FEET = ((4, 9), (8, 13))
_FEET = {"full": ((8, 33), (24, 33)), "brief": ((8, 16), (14, 23)), "bare": _SMALL_FEET, "mark": _SMALL_FEET}


class Form(NamedTuple):
    """How much a tree's boxes show, and how wide they may be."""

    # Brief boxes have only their rows for details, and bare ones not even that. Then a leaf is only a mark.
    detail: Literal["full", "brief", "bare", "mark"]
    leaf_width: int
    question_width: int
    is_terse: bool = False  # a threshold's branches say only yes and no
    counts_rows: bool = False  # even in a small box
    is_flat: bool = False  # no bar or histogram
    least_width: int = 0
    ease: int = 0  # more space in small boxes and between them

    @property
    def is_small(self) -> bool:
        return self.detail in ("bare", "mark")

    @property
    def pad(self) -> int:
        return 5 if self.is_small else 10

    @property
    def narrowest(self) -> int:
        return 44 if self.is_small else 132 if self.detail == "full" else 84


# From the fullest. Wide forms suit deep trees, and narrow forms broad ones.
FORMS = (
    Form("full", 250, 280),
    Form("full", 140, 170),
    Form("brief", 160, 280),
    Form("brief", 104, 150),
    Form("bare", 170, 420),
    Form("bare", 100, 200),
    Form("bare", 72, 140),
    Form("bare", 58, 116, is_terse=True),
    Form("mark", 150, 420, is_terse=True),
    Form("mark", 80, 160, is_terse=True),
    Form("mark", 52, 108, is_terse=True),
)
# Questions and predictions alone, with room to spare.
ROOMY_FORM = Form("bare", 170, 420, is_terse=True, least_width=92, ease=12)


class Wording(NamedTuple):
    """All that a box could say. Of each pair, the second is for where room is short."""

    title: str
    answers: tuple[str, str] = ("", "")  # its branch's label
    flags: tuple[str, str] = ("", "")  # on a pill at its foot
    tag: str = ""
    details: Sequence[str] = ()
    size: str = ""


@dataclass(eq=False, slots=True)
class NodeBox(Box):
    wording: Wording = field(kw_only=True)
    node: Node | None = None  # None for the stub that stands for siblings left out
    split: Split | None = None  # the question that it shows
    rows: Callable[[], Ints] | None = None
    kinds: str = ""  # style classes
    link: str | None = None  # the path that a click selects
    title: Sequence[tuple[int, str]] = ()  # its lines: y, text
    details: Sequence[tuple[int, str]] = ()
    foot: int = 0  # the y below the lines
    tag: str = ""
    full_text: str = ""
    flag: str = ""
    flag_width: int = 0
    predicted: int | None = None  # the class of a small leaf
    counts: Sequence[tuple[int | None, int, str]] = ()  # class, x, text
    bar: Sequence[tuple[str, int, int]] = ()
    spread: str = ""  # the target's histogram, for regression
    shares_height: int = 0  # of the bar or the histogram
    mean_x: float = 0
    data: Strip | None = None
    cuts: Sequence[float] = ()
    answer: Sequence[tuple[int, str]] = ()  # y, text
    answer_width: int = 0
    strands: Sequence[tuple[str, float, str]] = ()


def hides_loss(bench: Workbench) -> bool:
    """Whether the misses or wrong guesses would give a hidden gain away, by ranking cuts just as it does."""
    return bench.hides_gains and bench.rules.criterion in ("variance", "error")


def stub(labels: Labels, left_out: int) -> NodeBox:
    more = labels.phrase("+ %(count)s more", count=left_out)
    return NodeBox(0, 0, 0, wording=Wording(more), kinds="stub", full_text=more)


class BoxFiller:
    """Words a box once, arranges it in each form that is tried, and paints it in the one that is kept."""

    def __init__(self, bench: Workbench, labels: Labels, *, must_label: bool = False) -> None:
        self.bench, self.labels, self._must_label = bench, labels, must_label
        self._classes = labels.classes(bench)
        self._impurity = labels.impurity(bench.rules.criterion if self._classes else "variance")
        if not self._classes:
            target = bench.tree.data.target.take(bench.tree.rows)
            self._range = Scale(float(target.min()), float(target.max()), 0, 1)

    def is_open(self, node: Node) -> bool:
        """Whether the student has yet to say what this node predicts."""
        return self._must_label and bool(self._classes) and node.lacks_label

    def word(
        self,
        node: Node,
        asking: Node,
        rows: Callable[[], Ints],
        answers: tuple[str, str],
        tag: str,
        more: list[str],
    ) -> NodeBox:
        """`asking` has the question to show, if there is one; `more` are further lines."""
        bench, labels, split = self.bench, self.labels, asking.split
        size, flags = labels.rows(node.rows), ("", "")
        details = self._details(node, size, asking.gain if split else None) + more
        if split:
            title = labels.heading(bench, split)
        elif self.is_open(node):
            title, details = "?", [size] if bench.counts_only else details[:1]
        else:
            title, flags = labels.prediction(bench, node.prediction), self._reasons(node)
        tallies = [
            f"{name} {whole(count)}" for name, count in zip(self._classes, node.counts, strict=True) if count
        ]
        told = [answers[0], title, flags[0], tag, *details, labels.language.comma.join(tallies)]
        wording = Wording(title, answers, flags, tag=tag, details=details, size=size)
        return NodeBox(
            0,
            0,
            0,
            wording=wording,
            node=node,
            split=split,
            rows=rows,
            full_text="\n".join(filter(None, told)),
        )

    def arrange(self, box: NodeBox, form: Form) -> None:
        """Breaks its text into lines, and sizes it. Its headroom is what its branch's label needs."""
        wording, is_full = box.wording, form.detail == "full"
        room = (form.question_width if box.split else form.leaf_width) - 2 * form.pad
        box.tag, box.flag = wording.tag if is_full else "", wording.flags[not is_full]
        box.flag_width = 2 * round(text.width(box.flag, SMALL) / 2) + 14 if box.flag else 0
        beside = text.width(box.tag, _DETAIL) + 10 if box.tag else 0
        is_mark = form.detail == "mark" and self._shows_class(box)
        title, title_width = _lines(
            "" if is_mark else wording.title, room - beside, SMALL if form.is_small else TITLE
        )
        details = (
            _packed(wording.details, room)
            if is_full
            else [wording.size] * (form.counts_rows or not form.is_small)
        )
        answer, answer_width = _lines(wording.answers[form.is_terse], room, SMALL)

        needed = max(title_width + beside, answer_width, *[text.width(line, _DETAIL) for line in details])
        snug = max(2 * math.ceil(needed / 2 + form.pad), form.narrowest)
        box.width = max(snug + form.ease, box.flag_width, form.least_width)
        y = 0 if form.is_small else 3
        box.title = [(y := y + _LINE + (not form.is_small), line) for line in title]
        y += _LINE * (not title)
        box.details = [(y := y + _LINE, line) for line in details]
        box.foot = y + 6
        box.shares_height, below = (0, 0) if form.is_flat else _FEET[form.detail][not self._classes]
        box.height = box.foot + (below if box.node else 6) + PICTURE_HEIGHT * self._shows_data(box, form)
        box.answer = list(zip(range(7 - _LINE * len(answer), 0, _LINE), answer, strict=True))
        box.answer_width = min(box.width, 2 * round(answer_width / 2) + 16)
        box.headroom = 7 + _LINE * len(answer) if answer else 0

    def paint(self, box: NodeBox, form: Form) -> None:
        node, room = box.node, round(box.width) - 2 * form.pad
        if not (node and box.rows):
            return
        if self._classes:
            box.bar = marks.bar(node.counts, room)
            box.counts = _counts(node.counts, room) if form.detail == "full" else ()
            box.predicted = int(node.prediction) if form.is_small and self._shows_class(box) else None
        elif node.rows:
            target, whole_range = self.bench.tree.data.target.take(box.rows()), self._range
            box.spread = marks.spread_of(
                target, whole_range.least, whole_range.most, room // 4, 4, box.shares_height
            )
            box.mean_x = round(whole_range(node.prediction) * (room // 4 * 4), 1)
        if box.split and self._shows_data(box, form):
            box.data, box.cuts = node_strip(self.bench, box.split, box.rows(), room)

    def _reasons(self, leaf: Node) -> tuple[str, str]:
        """Why a leaf predicts what it does, unless that goes without saying."""
        labels = self.labels
        if leaf.overrules_majority and leaf.is_labelled:
            return labels.phrase("labelled, not the majority"), labels.phrase("label") + "!"
        if leaf.overrules_majority:
            return labels.phrase("by cost, not the majority"), labels.phrase("cost") + "!"
        if leaf.is_labelled and not self._must_label:
            return labels.phrase("labelled"), labels.phrase("label")
        return "", ""

    def _shows_class(self, box: NodeBox) -> bool:
        return bool(box.node and box.node.counts and not box.split and not self.is_open(box.node))

    def _shows_data(self, box: NodeBox, form: Form) -> bool:
        is_wanted = self.bench.state.detail == "data" and not form.is_small
        return bool(is_wanted and box.split and box.node and box.node.rows)

    def _details(self, node: Node, size: str, gain: float | None) -> list[str]:
        labels, bench = self.labels, self.bench
        if not node.rows or (node.counts and hides_loss(bench)):
            return [size]
        if node.counts and bench.counts_only:
            return [size + " · " + labels.phrase("%(count)s wrong", count=int(node.loss))]
        impurity = f"{self._impurity} {figure(node.impurity)}"
        gained = "" if gain is None else labels.phrase("gain %(gain)s", gain=figure(gain))
        if node.counts:
            return [f"{size} · {impurity} · {gained}" if gained else f"{size} · {impurity}"]
        mean = labels.phrase("mean %(mean)s", mean=labels.prediction(bench, node.prediction))
        if hides_loss(bench):
            return [f"{size} · {mean}" if gained else size]
        spread = labels.amount(bench, node.impurity**0.5)
        if bench.counts_only:
            off = labels.phrase("off by about %(spread)s", spread=spread)
            return [f"{size} · {mean}", off] if gained else [f"{size} · {off}"]
        return (
            [f"{size} · {mean} ±{spread}", f"{impurity} · {gained}"]
            if gained
            else [f"{size} · ±{spread}", impurity]
        )


def _lines(label: str, room: float, size: float) -> tuple[list[str], float]:
    """A label's lines and their width, which passes the room rather than break a word."""
    if (width := text.width(label, size)) <= room:
        return [label] if label else [], width
    room = max(room, min(text.longest_word(label, size) + 1, _LONGEST_WORD))
    lines = text.wrap_evenly(label, room, size, _MOST_LINES)
    return lines, max(text.width(line, size) for line in lines)


def _packed(details: Sequence[str], room: float) -> list[str]:
    """Lines that are too long are broken between their facts."""
    lines = []
    for detail in details:
        line, *facts = detail.split(" · ")
        for fact in facts:
            if text.width(longer := f"{line} · {fact}", _DETAIL) > room:
                lines.append(line)
                longer = fact
            line = longer
        lines.append(line)
    return lines


def _counts(counts: list[int], room: float) -> list[tuple[int | None, int, str]]:
    """Every class while they fit; else the largest, and how many others there are."""
    texts = [whole(count) for count in counts]
    needs = [21 + text.width(shown, SMALL) for shown in texts]
    labels: Sequence[int] = range(len(counts))
    needed, left_out = sum(needs), 0
    if needed > room + 7:
        labels = [label for label in labels if counts[label]]
        needed = sum([needs[label] for label in labels])
    if needed > room + 7:
        largest = sorted(labels, key=lambda label: -counts[label])
        while len(largest) > 1 and needed > room - 24:
            needed -= needs[largest.pop()]
        labels, left_out = sorted(largest), len(labels) - len(largest)
    slack = 0 if left_out else min(16, (room + 7 - needed) / (len(labels) or 1))
    placed: list[tuple[int | None, int, str]] = []
    x = 0.5
    for label in labels:
        placed.append((label, int(x), texts[label]))
        x += needs[label] + slack
    return [*placed, (None, int(x), f"+{left_out}")] if left_out else placed
