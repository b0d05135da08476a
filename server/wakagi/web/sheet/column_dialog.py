"""The dialog that sets one column's name, kind, role, order and missing-value codes."""

from fastapi import Response

from wakagi.session.problem import LABELLED
from wakagi.table.kinds.order import natural_order
from wakagi.table.model import Column
from wakagi.web.core.rendering import fragment
from wakagi.web.core.session_context import SessionContext

_MOST_LISTED = 100


def column_dialog(context: SessionContext, name: str) -> Response:
    column = context.bench.table.column(name)
    return fragment(
        "sheet/column.html",
        context=context,
        labels=context.labels,
        column=column,
        is_target=name == context.bench.state.target,
        levels=_levels(column),
    )


def _levels(column: Column) -> list[tuple[str, bool]]:
    """The labels to arrange, from low to high, and whether any row holds each."""
    cells = column.cells
    if column.kind not in LABELLED or len(cells.names) > _MOST_LISTED:
        return []
    held = {cells.categories[code] for code in set(cells.codes.tolist()) - {-1}}
    earlier = [name for name in cells.style.levels if name in held]
    order = cells.levels or (len(earlier) == len(held) and earlier) or natural_order(held) or cells.categories
    return [(name, name in held) for name in order]
