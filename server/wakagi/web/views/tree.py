"""A tree as boxes and branches, ready for its SVG template."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from wakagi.charts import marks, text
from wakagi.charts.curve import Strip, strip
from wakagi.charts.figures import figure, measure
from wakagi.charts.folding import MOST_SIBLINGS, unfold
from wakagi.charts.layout import Box, lay_out, strands
from wakagi.charts.scales import Scale
from wakagi.session.judging import tested
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Ints
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut, Grouping, Split
from wakagi.tree.trial import Trial
from wakagi.web.views.scores import score_text
from wakagi.web.views.words import STOPS, Words

PAD = 10
TITLE, SMALL = 14, 12  # font sizes
NARROWEST, WIDEST = 132, 250
THICKEST_BRANCH = 22
WHOLE_UP_TO = 31  # nodes
_PICTURE_HEIGHT = 52


@dataclass(eq=False)
class DrawnNode(Box):
    node: Node | None = None  # None for the stub that stands for siblings left out
    kinds: list[str] = field(default_factory=list)
    link: str | None = None  # the path that a click selects
    title: list[str] = field(default_factory=list)
    tag: str = ""
    details: list[str] = field(default_factory=list)
    full_text: str = ""
    flag: str = ""  # on a pill at its foot
    counts: list[tuple[int | None, int, str]] = field(default_factory=list)  # class, x, text
    bar: list[tuple[str, float, float]] = field(default_factory=list)
    spread: str = ""  # the target's histogram, for regression
    mean_x: float = 0
    data: Strip | None = None
    cuts: list[float] = field(default_factory=list)
    answer: list[str] = field(default_factory=list)  # its branch's label
    answer_width: float = 0
    strands: list[tuple[str, float, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Drawing:
    nodes: list[DrawnNode]
    width: int
    height: int


@dataclass
class TreeArtist:
    bench: Workbench
    words: Words
    selected: Node | None = None
    preview: Trial | None = None  # drawn as dashed children of the selected node
    whole_up_to: int = WHOLE_UP_TO
    kinds: Mapping[str, str] = field(default_factory=dict)  # more style classes, by path
    marks_outdated: bool = False
    own: bool = True  # the tree is the session's, so that its leaves can be searched and tested

    def draw(self) -> Drawing:
        bench, tree = self.bench, self.bench.tree
        self._opened = unfold(self.selected or tree.root, self.whole_up_to)
        shown = [tree.root, *(child for children in self._opened.values() for child in children)]
        leaves = [node for node in shown if not node.children and self.own]
        self._tested = tested(bench) if self.own else None
        self._stops = dict(zip(leaves, bench.stops(leaves), strict=True))
        self._outdated = set(bench.outdated(shown)) if self.marks_outdated else set()
        self._drawn: list[DrawnNode] = []
        self._depth = max(node.depth + (node is self.selected and bool(self.preview)) for node in shown)
        if not bench.problem.classes:
            target = tree.data.target.take(tree.rows)
            self._range = Scale(float(target.min()), float(target.max()), 0, 1)
        root = self._subtree(tree.root, "")
        # A small tree can afford the space that shows its branches well.
        gap = 52 if len(self._drawn) <= 5 else 28 if len(self._drawn) <= 7 else 12
        width, height = lay_out(root, gap=gap, margin=12)
        for parent in self._drawn:
            self._connect(parent, tree.root.rows)
        return Drawing(self._drawn, width, height + 4)

    def _subtree(self, node: Node, answer: str) -> DrawnNode:
        bench, words = self.bench, self.words
        trying = self.preview if node is self.selected else None
        drawn = self._box(node, answer, lambda: bench.tree.rows_of(node), real=True, trying=trying)
        self._drawn.append(drawn)
        children: list[DrawnNode] = []
        if trying:
            rows = bench.tree.rows_of(node)
            for branch, child in enumerate(trying.node.children[:MOST_SIBLINGS]):
                label = words.branch(bench, trying.split, branch)
                children.append(
                    self._box(child, label, partial(np.extract, trying.branches == branch, rows), real=False)
                )
            self._drawn += children
            left_out = len(trying.node.children) - len(children)
        elif node.split and node in self._opened:
            first = node.children.index(self._opened[node][0])
            for branch, child in enumerate(self._opened[node], first):
                children.append(self._subtree(child, words.branch(bench, node.split, branch)))
            left_out = len(node.children) - len(children)
        else:
            left_out = 0
            if node.children:
                drawn.kinds.append("folded")
                drawn.flag = drawn.flag or "+ " + words.leaves(node.leaves)
        if left_out:
            stub = DrawnNode(
                120, 34, 40, kinds=["stub"], title=[words.phrase("+ %(count)s more", count=left_out)]
            )
            if not trying:
                beyond = (node.children.index(self._opened[node][-1]) + 1) % len(node.children)
                stub.link = node.children[beyond].path
            children.append(stub)
            self._drawn.append(stub)
        drawn.children = children
        return drawn

    def _box(
        self, node: Node, answer: str, rows: Callable[[], Ints], *, real: bool, trying: Trial | None = None
    ) -> DrawnNode:
        bench, words = self.bench, self.words
        asking = trying.node if trying and node.split else node
        title = words.question(asking.split) if asking.split else words.prediction(bench, node.prediction)
        stop = self._stops.get(node) or ("empty" if not node.rows else None)
        drawn = DrawnNode(0, 0, 0, node=node, link=node.path if real else None)
        drawn.kinds = ["split" if node.split else "leaf"] if real else ["preview"]
        drawn.kinds += ["selected"] * (node is self.selected) + self.kinds.get(node.path, "").split() * real
        drawn.tag = words.say(STOPS[stop]) if stop else ""
        drawn.details = self._details(node, asking.gain if asking.split else None)
        if self._tested and real:
            reached, loss = (part[node.index].item() for part in self._tested)
            score = (
                score_text(bench, words, loss, reached) if reached and not node.split else words.rows(reached)
            )
            drawn.details.append(words.phrase("test: %(score)s", score=score))
        if node in self._outdated:
            drawn.kinds.append("outdated")
            drawn.flag = words.phrase("best split changed")

        tag_room = text.width(drawn.tag, 11) + 10 if drawn.tag else 0
        wanted = max(
            text.width(title, TITLE) + tag_room,
            *(text.width(line, SMALL) * 0.96 for line in drawn.details),
            min(text.width(answer, SMALL), 170),
        )
        drawn.width = 2 * round(max(NARROWEST, min(wanted + 2 * PAD + 2, WIDEST)) / 2)
        room = drawn.width - 2 * PAD
        drawn.title = text.wrap(title, room - tag_room, TITLE, 4)
        drawn.details = [text.shorten(line, room / 0.96, SMALL) for line in drawn.details]
        drawn.height = 10 + 17 * len(drawn.title) + 15 * len(drawn.details) + 33
        classes = words.classes(bench)
        tallies = [f"{name} {count:,}" for name, count in zip(classes, node.counts, strict=True) if count]
        drawn.full_text = "\n".join(
            filter(None, [answer, title, drawn.tag, *drawn.details, words.language.comma.join(tallies)])
        )
        if classes:
            drawn.bar, drawn.counts = marks.bar(node.counts, room), _counts(node.counts, room)
        elif node.rows:
            target = bench.tree.data.target.take(rows())
            drawn.spread = marks.spread_of(target, self._range.least, self._range.most, int(room // 4), 4, 24)
            drawn.mean_x = round(self._range(node.prediction) * (room // 4 * 4), 1)
        if bench.state.detail == "data" and asking.split and node.rows:
            self._add_data(drawn, asking.split, rows(), room)
        if answer:
            drawn.answer = text.wrap(answer, drawn.width - 16, SMALL, 3)
            drawn.answer_width = 2 * round(max(text.width(line, SMALL) for line in drawn.answer) / 2) + 16
            drawn.headroom = (36 if self._depth < 3 else 24) + 15 * len(drawn.answer)
        return drawn

    def _details(self, node: Node, gain: float | None) -> list[str]:
        words, bench = self.words, self.bench
        parts = [words.rows(node.rows)]
        beginner, spread = bench.counts_only, measure(node.impurity**0.5)
        if not node.rows:
            return parts
        if node.counts:
            if beginner:
                return [parts[0] + " · " + words.phrase("%(count)s wrong", count=int(node.loss))]
            parts.append(f"{words.impurity(bench.rules.criterion)} {figure(node.impurity)}")
            if gain is not None:
                parts.append(words.phrase("gain %(gain)s", gain=figure(gain)))
            line = " · ".join(parts)
            fits = text.width(line, SMALL) * 0.96 < WIDEST - 2 * PAD
            return [line] if fits else [" · ".join(parts[:-1]), parts[-1]]
        mean = words.phrase("mean %(mean)s", mean=words.prediction(bench, node.prediction))
        if beginner:
            off = words.phrase("off by about %(spread)s", spread=spread)
            return [f"{parts[0]} · {off}"] if gain is None else [f"{parts[0]} · {mean}", off]
        variance = f"{words.impurity('variance')} {figure(node.impurity)}"
        if gain is None:
            return [f"{parts[0]} · ±{spread}", variance]
        return [
            f"{parts[0]} · {mean} ±{spread}",
            variance + " · " + words.phrase("gain %(gain)s", gain=figure(gain)),
        ]

    def _add_data(self, drawn: DrawnNode, split: Split, rows: Ints, room: float) -> None:
        """The node's rows along the split's variable, at twice the scale, as the gain charts draw them."""
        data = self.bench.tree.data
        column = data.index[split.column]
        values = data.values[column].take(rows)
        if isinstance(split, Grouping):
            # Each category gets a slot, in the order of the branches, and its rows are scattered across it.
            code_of = data.variables[column].code_of
            order = [code_of[name] for group in split.groups for name in group if name in code_of]
            slots = np.zeros(len(code_of))
            slots[order] = np.arange(len(order))
            values = slots[values.astype(np.int64)] + 0.2 + rows * 0.754878 % 1 * 0.6
            scale = Scale(0, len(order), 8, 2 * room - 8)
            ends = np.cumsum([len(group) for group in split.groups[:-1]])
            drawn.cuts = [round(scale(end) / 2, 1) for end in ends.tolist()]
        else:
            assert isinstance(split, Cut)
            rows, values = rows[~np.isnan(values)], values[~np.isnan(values)]
            ends = np.append(values, split.threshold)
            scale = Scale(float(ends.min()), float(ends.max()), 8, 2 * room - 8)
            drawn.cuts = [round(scale(split.threshold) / 2, 1)]
        drawn.data = strip(
            scale.whole(values), rows, data.target.take(rows), 8, 2 * _PICTURE_HEIGHT - 12, 160
        )
        drawn.height += _PICTURE_HEIGHT

    def _connect(self, parent: DrawnNode, all_rows: int) -> None:
        children = [child for child in parent.children if isinstance(child, DrawnNode)]
        widths = [
            max(1.5, THICKEST_BRANCH * (child.node.rows if child.node else 0) / all_rows)
            for child in children
        ]
        # The branches leave side by side, squeezed if they are many.
        gap = 2
        squeeze = min(1, (parent.width - 40) / (sum(widths) + gap * len(widths) or 1))
        x = parent.x - (sum(widths) + gap * (len(widths) - 1)) * squeeze / 2
        for child, width in zip(children, widths, strict=True):
            start = (x + width * squeeze / 2, parent.y + parent.height)
            end = (child.x, child.y - 15 * max(len(child.answer) - 1, 0))
            child.strands = strands(start, end, child.node.counts if child.node else [], width)
            x += (width + gap) * squeeze


def _counts(counts: list[int], room: float) -> list[tuple[int | None, int, str]]:
    """Every class while they fit; else the largest, and how many others there are."""

    need = [14 + text.width(f"{count:,}", SMALL) + 7 for count in counts].__getitem__
    labels = list(range(len(counts)))
    if sum(map(need, labels)) > room + 7:
        labels = [label for label in labels if counts[label]]
    present = len(labels)
    if sum(map(need, labels)) > room + 7:
        labels.sort(key=lambda label: -counts[label])
        while len(labels) > 1 and sum(map(need, labels)) > room - 24:
            labels.pop()
        labels.sort()
    slack = (
        0.0 if len(labels) < present else min(16, (room + 7 - sum(map(need, labels))) / max(len(labels), 1))
    )
    placed: list[tuple[int | None, int, str]] = []
    x = 0.0
    for label in labels:
        placed.append((label, round(x), f"{counts[label]:,}"))
        x += need(label) + slack
    return placed + [(None, round(x), f"+{present - len(labels)}")] * (len(labels) < present)
