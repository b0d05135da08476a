"""A tree as if-then sentences, each of which can be read in only one way."""

import math
import re
from functools import cache, lru_cache

from wakagi.export.rules import Condition, OneOf, Range, rules_of
from wakagi.session.problem import plain_number
from wakagi.session.workbench import Workbench
from wakagi.web.core.labels import Words

# A name with any of these would read as a part of the sentence around it.
_MISLEADING = re.compile(r"\b(?:and|or|is|then)\b|かつ|または|ならば|[<≤≥“”「」]|^[(（]")


def rules_text(bench: Workbench, words: Words) -> str:
    @cache
    def quoted(text: str) -> str:
        """A closing quotation mark within the text is doubled."""
        closing = words.phrase("“%(value)s”", value="")[-1]
        return words.phrase("“%(value)s”", value=_one_line(text).replace(closing, 2 * closing))

    def name_of(column: str) -> str:
        name = words.column(column)
        return quoted(name) if _MISLEADING.search(name) else name

    # Neighbouring leaves share most of their conditions.
    @lru_cache(maxsize=256)
    def spelled(condition: Condition, among_others: bool) -> str:
        name = name_of(condition.column)
        if isinstance(condition, Range) and condition.least < condition.limit:
            text, has_or = _range(words, name, condition), condition.blank
        else:
            values = condition.values if isinstance(condition, OneOf) else (None,)
            answers = [
                words.phrase("blank") if value is None else quoted(words.value(condition.column, value))
                for value in values
            ]
            text = words.phrase(
                "%(name)s is %(answer)s", name=name, answer=words.phrase(" or ").join(answers)
            )
            has_or = len(answers) > 1
        return words.phrase("(%(condition)s)", condition=text) if has_or and among_others else text

    lines, target = [], name_of(str(bench.state.target))
    for leaf, conditions in rules_of(bench.tree):
        outcome = {"target": target, "prediction": _one_line(words.prediction(bench, leaf.prediction))}
        joined = words.phrase(" and ").join(spelled(each, len(conditions) > 1) for each in conditions)
        rule = (
            words.phrase(
                "If %(conditions)s, then %(target)s is %(prediction)s.", conditions=joined, **outcome
            )
            if conditions
            else words.phrase("For every row, %(target)s is %(prediction)s.", **outcome)
        )
        lines.append(f"{rule} ({words.rows(leaf.rows)})\n")
    return "".join(lines)


def _range(words: Words, name: str, within: Range) -> str:
    if math.isinf(within.least) or math.isinf(within.limit):
        side = words.side(within.limit, 0) if math.isinf(within.least) else words.side(within.least, 1)
        text = words.phrase("%(name)s %(answer)s", name=name, answer=_one_line(side))
    else:
        ends = {"least": plain_number(within.least), "limit": plain_number(within.limit)}
        text = words.phrase("%(least)s ≤ %(name)s < %(limit)s", name=name, **ends)
    return words.phrase("%(answer)s or blank", answer=text) if within.blank else text


def _one_line(text: str) -> str:
    return " ".join(text.split())
