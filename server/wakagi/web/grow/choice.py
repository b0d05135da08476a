"""What the Grow screen's address selects: a node, and the split being tried there."""

import math
import re
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from wakagi.charts.curve import x_scale
from wakagi.charts.figures import exact
from wakagi.errors import UserError
from wakagi.i18n import language
from wakagi.messages import Message
from wakagi.session.commands import SplitRequest
from wakagi.session.growing import next_to_grow
from wakagi.session.labelling import leaves_to_label
from wakagi.session.problem import plain_number
from wakagi.session.splitting import resolve
from wakagi.session.workbench import Workbench
from wakagi.tree.evaluated_split import EvaluatedSplit
from wakagi.tree.fitted import Node
from wakagi.tree.node_search import NodeSearch
from wakagi.tree.splits import Cut, Grouping, Split
from wakagi.web.core import urls

# In the units of a chart in the grid: a pointer this near a candidate means that candidate.
_PULL = 12
_THREE_DECIMALS = re.compile(r"^-?[1-9]\d{0,2}\.\d{3}$")


class GrowQuery(BaseModel, frozen=True):
    node: str | None = None
    column: str | None = None
    cut: str | None = None  # a threshold, as typed
    near: float | None = Field(None, allow_inf_nan=False)  # a place along the chart, from 0 to 1
    step: int = Field(0, ge=-(10**6), le=10**6)  # how many candidates to move on from `cut`
    blank: int | None = Field(None, ge=0, le=1)
    right: str | None = None  # the codes of the categories on the right, joined by dots
    charts: int | None = Field(None, ge=0)  # a page
    rows: int = Field(0, ge=0)  # a page
    sort: str | None = None
    order: Literal["up", "down"] = "up"
    label: bool | None = None  # whether a leaf's panel is for labelling it, or for splitting it
    play: int | None = None  # how many steps have been played
    check: bool = False  # asks for the form that checks the arithmetic
    candidates: int | None = Field(None, ge=0)  # a page of the list


class Choice(NamedTuple):
    node: Node
    search: NodeSearch | None  # None where the node cannot be split
    evaluated: EvaluatedSplit | None
    column: str | None
    problem: Message | None  # why what was asked for is no split
    parts: dict[str, Any]  # of the address that selects this again

    @property
    def split(self) -> Split | None:
        return self.evaluated.split if self.evaluated else None

    @property
    def is_new(self) -> bool:
        return self.split is not None and self.split != self.node.split

    def is_mirrored(self, bench: Workbench) -> bool:
        """Whether the categories of the first branch were put on the card's right side."""
        if not isinstance(self.split, Grouping) or not self.parts.get("right"):
            return False
        first = right_side(bench, self.split.column, self.split.groups[0])
        return not set(first.split(".")).isdisjoint(self.parts["right"].split("."))

    def request(self, bench: Workbench) -> dict[str, Any]:
        """What Apply sends. The threshold of a number comes from its field."""
        column = bench.table.column(str(self.column))
        if column.kind == "category":
            return {
                "column": column.name,
                "groups": self.split.groups if isinstance(self.split, Grouping) else [],
            }
        threshold = self.cut(bench) if column.cells.step else None
        return {"column": column.name, "threshold": threshold, "blank_branch": self.parts.get("blank")}

    def cut(self, bench: Workbench) -> str:
        """The threshold as text; what was typed, if that is no threshold."""
        if isinstance(self.split, Cut):
            return cut_text(bench, self.split.column, self.split.threshold)
        return self.parts.get("cut") or ""

    def address_of(self, bench: Workbench, split: Split) -> str:
        many_ways = isinstance(split, Grouping) and len(split.groups) > 2
        return self.other(
            split.column, node=self.node.path, **{} if many_ways else _parts_of(bench, split, None)
        )

    def link(self, **changes: Any) -> str:
        return urls.query(**self.parts | changes)

    def other(self, column: str | None = None, **split: Any) -> str:
        """The address of another split at this node."""
        return self.link(**{"column": column, "cut": None, "blank": None, "right": None, **split})


def selected_node(bench: Workbench, query: GrowQuery) -> Node:
    """A node that has gone, by an undo say, gives way to its nearest ancestor."""
    tree = bench.tree
    if query.play is not None and not bench.obstacle and (node := next_to_grow(bench)):
        return node
    path = (query.node or "")[:1000]
    while path and path not in tree.by_path:
        path = path.rpartition("-")[0]
    return tree.by_path[path] if path else bench.next_leaf(tree.root) or tree.root


def led_to_labels(bench: Workbench, query: GrowQuery) -> GrowQuery:
    """Where labels are required, a leaf that lacks one asks for it, unless something else was asked for."""
    if query.label is not None or query.column or query.play is not None or not bench.state.splits:
        return query
    if query.node is None and (leaves := leaves_to_label(bench.tree, bench.tree.root)):
        query = query.model_copy(update={"node": leaves[0].path})
    return query.model_copy(update={"label": selected_node(bench, query).lacks_label})


def choose(bench: Workbench, query: GrowQuery) -> Choice:
    node = selected_node(bench, query)
    query = query if query.node in (None, node.path) else GrowQuery()
    parts: dict[str, Any] = {"node": query.node and node.path, "charts": query.charts, "sort": query.sort}
    parts["order"] = "down" if query.order == "down" else None
    is_labelling = bool(query.label and node.counts and not node.children)
    parts["label"] = None if query.label is None else int(is_labelling)
    search = bench.search(node) if not is_labelling and bench.can_split(node) else None
    split, problem = node.split, None
    column = query.column if search and query.column in search.by_column else None
    if search and column:
        parts |= {"node": node.path, "column": column}
        try:
            request = _request(bench, node, search, column, query)
            if request is None and bench.hides_gains:
                request = _first_try(bench, node, search, column)
            split = resolve(bench, node, request) if request else search.by_column[column].split
        except UserError as refusal:
            split, problem = None, refusal.message
            parts |= {"cut": query.cut, "right": query.right}
        else:
            parts |= _parts_of(bench, split, query.blank) if request else {}
            if request and request.groups and len(request.groups) == 2:
                # The tree keeps its branches in one order, but the card keeps the sides as they were asked.
                parts["right"] = right_side(bench, column, tuple(request.groups[1]))
    elif search and search.best and split is None and not bench.hides_gains:
        split = search.best.split
    evaluated = bench.evaluate(node, split) if split and node.rows else None
    if evaluated and split == node.split:
        evaluated = replace(evaluated, node=node)  # whose leaves may have labels
    return Choice(node, search, evaluated, split.column if split else column, problem, parts)


def right_side(bench: Workbench, column: str, categories: tuple[str | None, ...]) -> str:
    data = bench.tree.data
    code_of = data.variables[data.index[column]].code_of
    return ".".join(map(str, sorted(code_of[category] for category in categories if category in code_of)))


def cut_text(bench: Workbench, column: str, threshold: float) -> str:
    """A threshold as it is typed."""
    cells = bench.table.column(column).cells
    if cells.kind == "date":
        return cells.text_of(threshold).replace("T", " ")
    return cells.text_of(threshold) if cells.step else exact(threshold)


def _parts_of(bench: Workbench, split: Split, blank: int | None) -> dict[str, Any]:
    if isinstance(split, Cut):
        if bench.table.column(split.column).kind != "number":
            return {"cut": cut_text(bench, split.column, split.threshold), "blank": blank}
        # An address is read in any language, and 1.455 is over a thousand in some; 1.4550 is not.
        return {"cut": _THREE_DECIMALS.sub(r"\g<0>0", plain_number(split.threshold)), "blank": blank}
    return {"right": right_side(bench, split.column, split.groups[-1])}


def _request(
    bench: Workbench, node: Node, search: NodeSearch, column: str, query: GrowQuery
) -> SplitRequest | None:
    """None asks for the column's best."""
    if isinstance(search.by_column[column].split, Grouping):
        if query.right is None:
            return None
        variable = search.data.variables[search.data.index[column]]
        codes, present = set(query.right.split(".")), variable.present(bench.tree.rows_of(node))
        sides = [
            [name for name in present if (str(variable.code_of[name]) in codes) == side] for side in (0, 1)
        ]
        return SplitRequest(column=column, groups=sides)
    if query.near is not None:
        return SplitRequest(column=column, threshold=_pointed_at(bench, search, column, query.near))
    if query.cut is None:
        return None
    cells = bench.table.column(column).cells
    threshold = cells.number_of(query.cut) if cells.step else language().typed_number(query.cut)
    if threshold is None:
        raise UserError(
            Message("Type a value to cut at.") if cells.step else Message("Type a number to cut at.")
        )
    if query.step:
        thresholds = search.candidates(column).thresholds
        passed = int(thresholds.searchsorted(threshold, "right" if query.step > 0 else "left"))
        index = passed + query.step - (query.step > 0)
        threshold = float(thresholds[max(0, min(index, len(thresholds) - 1))])
    return SplitRequest(column=column, threshold=threshold, blank_branch=query.blank)


def _first_try(bench: Workbench, node: Node, search: NodeSearch, column: str) -> SplitRequest:
    """Where a variable starts when its best is secret: a cut in mid-range, or every category on one side."""
    variable = search.data.variables[search.data.index[column]]
    if variable.categories is None:
        return SplitRequest(column=column, threshold=_pointed_at(bench, search, column, 0.5))
    present = variable.present(bench.tree.rows_of(node))
    is_forced = search.rules.categories == "multiway" or len(present) == 2
    return SplitRequest(column=column, groups=[[name] for name in present] if is_forced else [present, []])


def _pointed_at(bench: Workbench, search: NodeSearch, column: str, share: float) -> float:
    """The best cut or another candidate if one is near, or else a round number where the pointer is."""
    cells, values = bench.table.column(column).cells, search.curve(column).values
    scale = x_scale(values, is_ordered=cells.kind == "ordered")
    position = scale.start + max(0, min(share, 1)) * (scale.end - scale.start)
    best = search.by_column[column].split
    assert isinstance(best, Cut)
    thresholds = search.candidates(column).thresholds
    distances = abs(scale(thresholds) - position)
    nearest = float(thresholds[distances.argmin()])
    if abs(scale(best.threshold) - position) <= 3 and not bench.hides_gains:
        return best.threshold
    if distances.min() <= _PULL or search.rules.cuts == "grid":
        return nearest
    rounded: float = scale.value_at(position)
    if cells.step:
        rounded = round(rounded / cells.step) * cells.step
    else:
        rounded = round(rounded, 2 - math.floor(math.log10(scale.most / 2 - scale.least / 2 or 1) + 0.3))
    least = search.rules.min_rows_leaf
    return rounded if least <= values.searchsorted(rounded) <= len(values) - least else nearest
