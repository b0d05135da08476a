"""A tree as boxes and branches, ready for its SVG template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from wakagi.charts.folding import MOST_SIBLINGS, unfold
from wakagi.charts.layout import lay_out, levels_of, strands
from wakagi.session.studies.evaluation import tested
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Ints
from wakagi.tree.evaluated_split import EvaluatedSplit
from wakagi.tree.fitted import Node
from wakagi.tree.splits import Cut, Split
from wakagi.web.components.drawing.canvas import Canvas
from wakagi.web.components.drawing.node_boxes import FORMS, BoxFiller, Form, NodeBox, stub
from wakagi.web.components.scores import score_text
from wakagi.web.core.labels import Labels

THICKEST_BRANCH = 22
WHOLE_UP_TO = 31  # nodes
_LARGEST_SCALE = 1.2  # as in zoom.js
_MOST_STRETCH = 36  # of a branch
# A tree that would have to shrink below this scale scrolls instead, so it need not give up as much.
_HOPELESS, _SCROLLING_FORM = 0.6, FORMS[3]


class Drawing(NamedTuple):
    nodes: list[NodeBox]
    width: int
    height: int
    form: Form = FORMS[0]
    canvas: Canvas | None = None  # that it was drawn for

    @property
    def is_reduced(self) -> bool:
        return self.form != FORMS[0]

    def scale_in(self, canvas: Canvas) -> float:
        return min(canvas.width / self.width, canvas.height / self.height)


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
    must_label: bool = False  # a leaf without a label shows a question mark
    canvas: Canvas | None = None  # the boxes drop detail until the tree fits it
    forms: Sequence[Form] = FORMS  # which are tried in turn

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
        self._depth = max([node.depth + (node is self.selected and bool(self.preview)) for node in shown])
        self._filler = BoxFiller(bench, self.labels, must_label=self.must_label)
        self._subtree(tree.root, ("", ""))
        drawing = self._fitted(self.canvas) if self.canvas else self._laid_out(FORMS[0])
        for box in self._boxes:
            self._filler.paint(box, drawing.form)
        for parent, children in self._families:
            _connect(parent, children, tree.root.rows, drawing.form)
        return drawing._replace(canvas=self.canvas)

    def _fitted(self, canvas: Canvas) -> Drawing:
        """In the fullest form that fits, with any height to spare given to the branches."""
        scales: dict[Form, float] = {}
        abreast = max(map(len, levels_of(self._boxes[0])))
        for form in self.forms:
            if abreast * form.narrowest > canvas.width and not form.is_small and form != self.forms[-1]:
                continue
            scales[form] = (drawing := self._laid_out(form)).scale_in(canvas)
            if scales[form] < 1:
                continue
            if not drawing.is_reduced:
                # It is the same on every canvas that it fits, so a page need not ask for it again.
                return drawing
            if form.is_small:
                drawing = self._laid_out(form._replace(counts_rows=True))
                drawing = drawing if drawing.scale_in(canvas) >= 1 else self._laid_out(form)
            spare = canvas.height / min(drawing.scale_in(canvas), _LARGEST_SCALE) - drawing.height
            return self._placed(drawing.form, min(_MOST_STRETCH, int(spare) // max(self._depth, 1)))
        best = max(scales, key=scales.__getitem__)
        return self._laid_out(best if scales[best] > _HOPELESS else _SCROLLING_FORM)

    def _laid_out(self, form: Form) -> Drawing:
        for box in self._boxes:
            self._filler.arrange(box, form)
        return self._placed(form)

    def _placed(self, form: Form, stretch: int = 0) -> Drawing:
        count = len(self._boxes)
        if form == FORMS[0]:
            # A small tree can afford the space that shows its branches well.
            gap = 52 if count <= 5 else 28 if count <= 7 else 12
            drop = 55 if self._depth < 2 else 31 if self._depth < 3 else 19
        else:
            gap, drop = (4 + form.ease, 7) if form.is_small else (8, 15)
        width, height = lay_out(self._boxes[0], gap, margin=5 if form.is_small else 12, drop=drop + stretch)
        return Drawing(self._boxes, width, height + (10 if form.is_small else 4), form)

    def _answers(self, node: Node, split: Split, branch: int) -> tuple[str, str]:
        labels = self.labels
        answer = labels.branch(self.bench, split, branch, node)
        column = self.bench.table.column(split.column)
        if not isinstance(split, Cut) or column.kind == "ordered":
            return answer, answer
        if answer == labels.side(column, split.threshold, branch):
            return answer, labels.phrase("No") if branch else labels.phrase("Yes")
        return answer, labels.phrase("No or blank") if branch else labels.phrase("Yes or blank")

    def _subtree(self, node: Node, answers: tuple[str, str]) -> NodeBox:
        labels = self.labels
        trying = self.preview if node is self.selected else None
        box = self._box(node, answers, trying)
        self._boxes.append(box)
        children: list[NodeBox] = []
        if trying:
            for branch, child in enumerate(trying.node.children[:MOST_SIBLINGS]):
                children.append(self._preview(node, trying, branch, child))
            self._boxes += children
        elif node.split and node in self._opened:
            first = node.children.index(self._opened[node][0])
            for branch, child in enumerate(self._opened[node], first):
                children.append(self._subtree(child, self._answers(node, node.split, branch)))
        else:
            if node.children:
                box.kinds += " folded"
                if not box.wording.flags[0]:
                    box.wording = box.wording._replace(
                        flags=("+ " + labels.leaves(node.leaves), f"+{node.leaves}")
                    )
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

    def _box(self, node: Node, answers: tuple[str, str], trying: EvaluatedSplit | None) -> NodeBox:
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
        asking, rows = trying.node if trying else node, partial(bench.tree.rows_of, node)
        tag = labels.stop(bench, stop) if stop and not trying else ""
        box = self._filler.word(node, asking, rows, answers, tag, more)
        box.link, box.kinds = node.path, "split" if node.split else "leaf"
        if node is self.selected:
            box.kinds += " selected"
        if not box.split and self._filler.is_open(node):
            box.kinds += " unlabelled"
        elif not box.split and node.overrules_majority:
            box.kinds += " overruled"
        if self.kinds.get(node.path):
            box.kinds += " " + self.kinds[node.path]
        if node in self._outdated:
            box.kinds += " outdated"
            box.wording = box.wording._replace(flags=(labels.phrase("best split changed"), "!"))
        return box

    def _preview(self, parent: Node, trying: EvaluatedSplit, branch: int, child: Node) -> NodeBox:
        bench, labels = self.bench, self.labels

        def rows() -> Ints:
            return bench.tree.rows_of(parent).compress(trying.branches == branch)

        tag = "" if child.rows else labels.stop(bench, "empty")
        box = self._filler.word(child, child, rows, self._answers(parent, trying.split, branch), tag, [])
        box.kinds = "preview"
        return box


def _connect(parent: NodeBox, children: list[NodeBox], all_rows: int, form: Form) -> None:
    thickest = THICKEST_BRANCH / 2 if form.is_small else THICKEST_BRANCH
    widths = [max(1.5, thickest * (child.node.rows if child.node else 0) / all_rows) for child in children]
    # The branches leave side by side, squeezed if they are many.
    gap = 2
    span = sum(widths) + gap * len(widths)
    squeeze = min(1, (parent.width - 4 * form.pad) / span)
    x = parent.x - (span - gap) * squeeze / 2
    for child, width in zip(children, widths, strict=True):
        start = (x + width * squeeze / 2, parent.y + parent.height)
        end = (child.x, child.y - 16 * max(len(child.answer) - 1, 0))
        child.strands = strands(start, end, child.node.counts if child.node else [], width)
        x += (width + gap) * squeeze
