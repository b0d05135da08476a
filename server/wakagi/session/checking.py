"""Marks a student's own arithmetic for one split, and recognises the usual slips."""

import math
import re
import unicodedata
from dataclasses import dataclass

from wakagi.messages import Message
from wakagi.table.numbers import parse_number
from wakagi.tree.fitted import Node
from wakagi.tree.rules import Criterion

Slips = list[tuple[float, Message]]

_NATURAL_LOG = Message("That is what the natural logarithm gives. Use log₂.")
_NOT_QUITE = Message("Not quite. Check the counts, and keep three decimals as you go.")


@dataclass(frozen=True, slots=True)
class Answer:
    typed: str
    is_right: bool = False
    remark: Message | None = None


def _read(typed: str) -> float | None:
    top, slash, bottom = unicodedata.normalize("NFKC", typed).partition("/")
    over, under = parse_number(top), parse_number(bottom) if slash else 1
    return over / under if over is not None and under else None


def _mark(typed: str, right: float, slips: Slips, scale: float) -> Answer:
    """An answer may be rounded, as may the figures behind it; `scale` is the parent's impurity."""
    value = _read(typed)
    if value is None:
        return Answer(typed, remark=Message("Type a number or a fraction.") if typed.strip() else None)
    decimals = re.search(r"[.,．](\d+)\s*$", typed)
    rounding = 0.51 * 10.0 ** -len(decimals[1][:20]) if decimals else 0
    slack = min(rounding, scale / 90) + min(scale / 500, 0.0011 if scale < 10 else math.inf)
    if abs(value - right) <= slack:
        return Answer(typed, True)
    return Answer(
        typed, remark=next((remark for slip, remark in slips if abs(value - slip) <= slack), _NOT_QUITE)
    )


def _impurity_slips(node: Node, criterion: Criterion) -> Slips:
    value = node.impurity
    if criterion in ("gini", "error"):
        return [(1 - value, Message("That is the part to subtract: you have left out the “1 −”."))]
    if criterion == "variance":
        return [
            (node.loss / max(node.rows - 1, 1), Message("Divide by the number of rows, not by one fewer.")),
            (value**0.5, Message("That is the standard deviation. The variance is its square.")),
            (node.loss, Message("That is the sum of squares. Divide it by the number of rows.")),
        ]
    return [
        (value * math.log(2), _NATURAL_LOG),
        (value * math.log10(2), Message("That is what log₁₀ gives. Use log₂.")),
        (-value, Message("The size is right, but you have left out the minus sign in front of the sum.")),
    ]


def check(node: Node, criterion: Criterion, impurities: list[str], gain: str) -> list[Answer]:
    """One answer for each child of the split node, then one for the gain."""
    answers = [
        _mark(typed, child.impurity, _impurity_slips(child, criterion), node.impurity)
        for typed, child in zip(impurities, node.children, strict=True)
    ]
    plain = sum(child.impurity for child in node.children)
    unweighted = Message("You averaged the children equally. Weight each by its share of the rows.")
    slips: Slips = [
        (node.impurity - plain / len(node.children), unweighted),
        (
            node.impurity - plain,
            Message("You subtracted the children whole. Weight each by its share of the rows."),
        ),
        (
            node.impurity - node.gain,
            Message("That is the impurity left after the split. Subtract it from the parent’s."),
        ),
        (-node.gain, Message("Subtract the children from the parent, not the other way round.")),
    ]
    if criterion in ("entropy", "gain_ratio"):
        slips.append((node.gain * math.log(2), _NATURAL_LOG))
    own = [_read(typed) for typed in impurities]
    if None not in own and not all(answer.is_right for answer in answers):
        left_over = (
            sum(child.rows * (value or 0) for child, value in zip(node.children, own, strict=True))
            / node.rows
        )
        slips.append(
            (node.impurity - left_over, Message("This follows from your figures above. Mend those first."))
        )
    return [*answers, _mark(gain, node.gain, slips, node.impurity)]
