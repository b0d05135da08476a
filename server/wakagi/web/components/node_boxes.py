"""What one node's box says, and where in the box each piece goes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wakagi.charts import marks, text
from wakagi.charts.figures import figure, whole
from wakagi.charts.layout import Box
from wakagi.charts.scales import Scale
from wakagi.charts.strips import Strip, scattered, strips
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Ints
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut, Grouping, Split
from wakagi.web.core.labels import Labels

PAD = 10
TITLE, SMALL = 14, 12  # font sizes
# Details are set lighter than the widths that `text` knows.
_DETAIL = SMALL * 0.96
NARROWEST, WIDEST = 132, 250
_PICTURE_HEIGHT = 52


@dataclass(eq=False, slots=True)
class NodeBox(Box):
    node: Node | None = None  # None for the stub that stands for siblings left out
    kinds: str = ""  # style classes
    link: str | None = None  # the path that a click selects
    title: Sequence[tuple[int, str]] = ()  # its lines: y, text
    details: Sequence[tuple[int, str]] = ()
    foot: int = 0  # the y below the lines
    tag: str = ""
    full_text: str = ""
    flag: str = ""  # on a pill at its foot
    counts: Sequence[tuple[int | None, int, str]] = ()  # class, x, text
    bar: Sequence[tuple[str, int, int]] = ()
    spread: str = ""  # the target's histogram, for regression
    mean_x: float = 0
    data: Strip | None = None
    cuts: Sequence[float] = ()
    answer: Sequence[tuple[int, str]] = ()  # its branch's label: y, text
    answer_width: int = 0
    strands: Sequence[tuple[str, float, str]] = ()


def hides_loss(bench: Workbench) -> bool:
    """Whether the misses or wrong guesses would give a hidden gain away, by ranking cuts just as it does."""
    return bench.hides_gains and bench.rules.criterion in ("variance", "error")


def stub(labels: Labels, left_out: int) -> NodeBox:
    more = labels.phrase("+ %(count)s more", count=left_out)
    return NodeBox(120, 34, 40, kinds="stub", title=[(20, more)], full_text=more)


class BoxFiller:
    def __init__(self, bench: Workbench, labels: Labels, *, is_shallow: bool) -> None:
        self.bench, self.labels = bench, labels
        self._classes = labels.classes(bench)
        self._impurity = labels.impurity(bench.rules.criterion if self._classes else "variance")
        self._headroom = 36 if is_shallow else 24
        if not self._classes:
            target = bench.tree.data.target.take(bench.tree.rows)
            self._range = Scale(float(target.min()), float(target.max()), 0, 1)

    def fill(
        self, node: Node, asking: Node, rows: Callable[[], Ints], answer: str, tag: str, more: list[str]
    ) -> NodeBox:
        """`asking` has the question to show, if there is one; `more` are further lines."""
        bench, labels, split = self.bench, self.labels, asking.split
        title = labels.heading(bench, split) if split else labels.prediction(bench, node.prediction)
        details = self._details(node, asking.gain if split else None) + more
        tag_room = text.width(tag, 11) + 10 if tag else 0
        answer_width = text.width(answer, SMALL)
        needed = max(text.width(title, TITLE) + tag_room, *[text.width(line, _DETAIL) for line in details])
        width = 2 * round(max(NARROWEST, min(max(needed, min(answer_width, 170)) + 2 * PAD + 2, WIDEST)) / 2)
        room = width - 2 * PAD
        y = 3
        heading = [(y := y + 17, line) for line in text.wrap(title, room - tag_room, TITLE, 4)]
        y += 1
        lines = [
            (y := y + 15, line if needed <= room else text.shorten(line, room, _DETAIL)) for line in details
        ]
        box = NodeBox(width, y + 39, 0, node=node, title=heading, details=lines, foot=y + 6, tag=tag)

        tallies = [
            f"{name} {whole(count)}" for name, count in zip(self._classes, node.counts, strict=True) if count
        ]
        box.full_text = "\n".join(
            filter(None, [answer, title, tag, *details, labels.language.comma.join(tallies)])
        )
        if self._classes:
            box.bar, box.counts = marks.bar(node.counts, room), _counts(node.counts, room)
        elif node.rows:
            target = bench.tree.data.target.take(rows())
            box.spread = marks.spread_of(target, self._range.least, self._range.most, room // 4, 4, 24)
            box.mean_x = round(self._range(node.prediction) * (room // 4 * 4), 1)
        if split and node.rows and bench.state.detail == "data":
            self._add_data(box, split, rows(), room)
        if answer:
            wrapped = text.wrap(answer, width - 16, SMALL, 3)
            box.answer = list(zip(range(4 - 15 * len(wrapped), 0, 15), wrapped, strict=True))
            box.answer_width = 2 * round(max([text.width(line, SMALL) for line in wrapped]) / 2) + 16
            box.headroom = self._headroom + 15 * len(wrapped)
        return box

    def _details(self, node: Node, gain: float | None) -> list[str]:
        labels, bench = self.labels, self.bench
        size = labels.rows(node.rows)
        if not node.rows or (node.counts and hides_loss(bench)):
            return [size]
        if node.counts and bench.counts_only:
            return [size + " · " + labels.phrase("%(count)s wrong", count=int(node.loss))]
        impurity = f"{self._impurity} {figure(node.impurity)}"
        gained = "" if gain is None else labels.phrase("gain %(gain)s", gain=figure(gain))
        if node.counts:
            line = f"{size} · {impurity} · {gained}" if gained else f"{size} · {impurity}"
            return [line] if text.width(line, _DETAIL) < WIDEST - 2 * PAD else line.rsplit(" · ", 1)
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

    def _add_data(self, box: NodeBox, split: Split, rows: Ints, room: float) -> None:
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
            values = scattered(slots[values.astype(np.int64)], rows)
            scale = Scale(0, len(order), 8, 2 * room - 8)
            ends = np.cumsum([len(group) for group in split.groups[:-1]])
            box.cuts = [round(scale(end) / 2, 1) for end in ends.tolist()]
        else:
            assert isinstance(split, Cut)
            rows, values = rows[~np.isnan(values)], values[~np.isnan(values)]
            ends = np.append(values, split.threshold)
            if self.bench.table.column(split.column).kind == "ordered":
                values, ends = scattered(values, rows), np.append(ends, values + 1)
            scale = Scale(float(ends.min()), float(ends.max()), 8, 2 * room - 8)
            box.cuts = [round(scale(split.threshold) / 2, 1)]
        (box.data,) = strips(
            scale.whole(values), rows, data.target.take(rows), [len(rows)], 8, 2 * _PICTURE_HEIGHT - 12, 160
        )
        box.height += _PICTURE_HEIGHT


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
