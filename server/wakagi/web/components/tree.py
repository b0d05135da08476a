"""A tree as boxes and branches, ready for its SVG template."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from wakagi.charts.folding import MOST_SIBLINGS, unfold
from wakagi.charts.layout import lay_out, strands
from wakagi.session.evaluation import tested
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Ints
from wakagi.tree.evaluated_split import EvaluatedSplit
from wakagi.tree.fitted import Node
from wakagi.web.components.node_boxes import BoxFiller, NodeBox, stub
from wakagi.web.components.scores import score_text
from wakagi.web.core.labels import Labels

THICKEST_BRANCH = 22
WHOLE_UP_TO = 31  # nodes


class Drawing(NamedTuple):
    nodes: list[NodeBox]
    width: int
    height: int


@dataclass
class TreeArtist:
    bench: Workbench
    labels: Labels
    selected: Node | None = None
    preview: EvaluatedSplit | None = None  # drawn as dashed children of the selected node
    whole_up_to: int = WHOLE_UP_TO
    kinds: Mapping[str, str] = field(default_factory=dict)  # more style classes, by path
    marks_outdated: bool = False
    own: bool = True  # the tree is the session's, so that its leaves can be searched and tested

    def draw(self) -> Drawing:
        bench, tree = self.bench, self.bench.tree
        self._opened = unfold(tree, self.selected or tree.root, self.whole_up_to)
        shown = [tree.root, *(child for children in self._opened.values() for child in children)]
        leaves = [node for node in shown if not node.children and self.own]
        self._tested = tested(bench) if self.own else None
        # On a very large table, the largest nodes are marked only while they are selected.
        searched = [node for node in leaves if not bench.plain_stop(node)]
        skipped = set(searched) - {*bench.affordable(searched), self.selected}
        leaves = [node for node in leaves if node not in skipped]
        self._stops = dict(zip(leaves, bench.stops(leaves), strict=True))
        self._outdated = (
            set(bench.outdated(bench.affordable([node for node in shown if node.split])))
            if self.marks_outdated
            else set()
        )
        self._boxes: list[NodeBox] = []
        self._families: list[tuple[NodeBox, list[NodeBox]]] = []
        depth = max([node.depth + (node is self.selected and bool(self.preview)) for node in shown])
        self._filler = BoxFiller(bench, self.labels, is_shallow=depth < 3)
        root = self._subtree(tree.root, "")
        # A small tree can afford the space that shows its branches well.
        gap = 52 if len(self._boxes) <= 5 else 28 if len(self._boxes) <= 7 else 12
        width, height = lay_out(root, gap=gap, margin=12)
        for parent, children in self._families:
            _connect(parent, children, tree.root.rows)
        return Drawing(self._boxes, width, height + 4)

    def _subtree(self, node: Node, answer: str) -> NodeBox:
        bench, labels = self.bench, self.labels
        trying = self.preview if node is self.selected else None
        box = self._box(node, answer, trying)
        self._boxes.append(box)
        children: list[NodeBox] = []
        if trying:
            for branch, child in enumerate(trying.node.children[:MOST_SIBLINGS]):
                children.append(self._preview(node, trying, branch, child))
            self._boxes += children
        elif node.split and node in self._opened:
            first = node.children.index(self._opened[node][0])
            for branch, child in enumerate(self._opened[node], first):
                children.append(self._subtree(child, labels.branch(bench, node.split, branch, node)))
        else:
            if node.children:
                box.kinds += " folded"
                box.flag = box.flag or "+ " + labels.leaves(node.leaves)
            return box
        if left_out := len((trying.node if trying else node).children) - len(children):
            children.append(stub(labels, left_out))
            self._boxes.append(children[-1])
            if not trying:
                beyond = (node.children.index(self._opened[node][-1]) + 1) % len(node.children)
                children[-1].link = node.children[beyond].path
        box.children = children
        self._families.append((box, children))
        return box

    def _box(self, node: Node, answer: str, trying: EvaluatedSplit | None) -> NodeBox:
        bench, labels = self.bench, self.labels
        stop = self._stops.get(node) if node.rows else "empty"
        more = []
        if self._tested:
            reached, loss = (part[node.index].item() for part in self._tested)
            score = (
                score_text(bench, labels, loss, reached)
                if reached and not node.split
                else labels.rows(reached)
            )
            more.append(labels.phrase("test: %(score)s", score=score))
        asking, rows = trying.node if trying and node.split else node, partial(bench.tree.rows_of, node)
        box = self._filler.fill(node, asking, rows, answer, labels.stop(bench, stop) if stop else "", more)
        box.link, box.kinds = node.path, "split" if node.split else "leaf"
        if node is self.selected:
            box.kinds += " selected"
        if self.kinds.get(node.path):
            box.kinds += " " + self.kinds[node.path]
        if node in self._outdated:
            box.kinds += " outdated"
            box.flag = labels.phrase("best split changed")
        return box

    def _preview(self, parent: Node, trying: EvaluatedSplit, branch: int, child: Node) -> NodeBox:
        bench, labels = self.bench, self.labels

        def rows() -> Ints:
            return bench.tree.rows_of(parent).compress(trying.branches == branch)

        answer, tag = (
            labels.branch(bench, trying.split, branch, parent),
            "" if child.rows else labels.stop(bench, "empty"),
        )
        box = self._filler.fill(child, child, rows, answer, tag, [])
        box.kinds = "preview"
        return box


def _connect(parent: NodeBox, children: list[NodeBox], all_rows: int) -> None:
    widths = [
        max(1.5, THICKEST_BRANCH * (child.node.rows if child.node else 0) / all_rows) for child in children
    ]
    # The branches leave side by side, squeezed if they are many.
    gap = 2
    span = sum(widths) + gap * len(widths)
    squeeze = min(1, (parent.width - 40) / span)
    x = parent.x - (span - gap) * squeeze / 2
    for child, width in zip(children, widths, strict=True):
        start = (x + width * squeeze / 2, parent.y + parent.height)
        end = (child.x, child.y - 15 * max(len(child.answer) - 1, 0))
        child.strands = strands(start, end, child.node.counts if child.node else [], width)
        x += (width + gap) * squeeze
