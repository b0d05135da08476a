"""A tree as if-then sentences, each of which can be read in only one way."""

import math
import re
from functools import cache, lru_cache

from wakagi.export.conditions import Condition, OneOf, Range
from wakagi.export.rules import rules_of
from wakagi.session.workbench import Workbench
from wakagi.table.model import Column
from wakagi.web.core.labels import Labels

# A name with any of these would read as a part of the sentence around it.
_MISLEADING = re.compile(r"\b(?:and|or|is|then)\b|かつ|または|ならば|[<≤≥“”「」]|^[(（]")


def rules_text(bench: Workbench, labels: Labels) -> str:
    @cache
    def quoted(text: str) -> str:
        """A closing quotation mark within the text is doubled."""
        closing = labels.phrase("“%(value)s”", value="")[-1]
        return labels.phrase("“%(value)s”", value=_one_line(text).replace(closing, 2 * closing))

    def name_of(column: str) -> str:
        name = labels.column(column)
        return quoted(name) if _MISLEADING.search(name) else name

    # Neighbouring leaves share most of their conditions.
    @lru_cache(maxsize=256)
    def spelled(condition: Condition, among_others: bool) -> str:
        name, column = name_of(condition.column), bench.table.column(condition.column)
        if isinstance(condition, Range) and condition.least < condition.limit:
            text, has_or = _range(labels, column, name, condition), condition.blank
        else:
            values = condition.values if isinstance(condition, OneOf) else (None,)
            answers = [
                labels.phrase("blank") if value is None else quoted(labels.value(condition.column, value))
                for value in values
            ]
            text = labels.phrase(
                "%(name)s is %(answer)s", name=name, answer=labels.phrase(" or ").join(answers)
            )
            has_or = len(answers) > 1
        return labels.phrase("(%(condition)s)", condition=text) if has_or and among_others else text

    lines, target = [], name_of(str(bench.state.target))
    for leaf, conditions in rules_of(bench):
        outcome = {"target": target, "prediction": _one_line(labels.prediction(bench, leaf.prediction))}
        joined = labels.phrase(" and ").join(spelled(each, len(conditions) > 1) for each in conditions)
        rule = (
            labels.phrase(
                "If %(conditions)s, then %(target)s is %(prediction)s.", conditions=joined, **outcome
            )
            if conditions
            else labels.phrase("For every row, %(target)s is %(prediction)s.", **outcome)
        )
        lines.append(f"{rule} ({labels.rows(leaf.rows)})\n")
    return "".join(lines)


def _range(labels: Labels, column: Column, name: str, within: Range) -> str:
    if math.isinf(within.least) or math.isinf(within.limit):
        end = (within.limit, 0) if math.isinf(within.least) else (within.least, 1)
        side = labels.side(column, *end)
        text = labels.phrase("%(name)s %(answer)s", name=name, answer=_one_line(side))
    else:
        ends = {"least": labels.number(column, within.least), "limit": labels.number(column, within.limit)}
        text = (
            labels.phrase("%(least)s ≤ %(name)s < %(limit)s", name=name, **ends)
            if column.kind == "number"
            else labels.phrase("%(name)s from %(least)s to before %(limit)s", name=name, **ends)
        )
    return labels.phrase("%(answer)s or blank", answer=text) if within.blank else text


def _one_line(text: str) -> str:
    return " ".join(text.split())
