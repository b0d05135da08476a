"""Marks a student's own arithmetic for one split, and recognises the usual slips."""

import math
import re
import unicodedata
from dataclasses import dataclass

from wakagi.messages import Message
from wakagi.session.rounding import NUDGE, gain_by_calculator, places, rounded
from wakagi.table.kinds.numbers import parse_number
from wakagi.tree.fitted import Node
from wakagi.tree.rules import Criterion

Slips = list[tuple[float, Message]]

_NATURAL_LOG = Message("That is what the natural logarithm gives. Use log₂.")
_NOT_QUITE = Message("Not quite. Check the counts, and keep three decimals as you go.")
_MORE_DIGITS = Message("There are too few digits to tell whether that is right. Type a few more.")
# So that an exact half may be rounded either way.
_HALF = 0.500001


@dataclass(frozen=True, slots=True)
class Answer:
    typed: str
    is_right: bool = False
    remark: Message | None = None


@dataclass(frozen=True, slots=True)
class _Key:
    exact: float
    by_calculator: float  # from the terms as the screen shows them
    by_steps: list[float]  # with each step rounded too
    slips: Slips


def _read(typed: str) -> float | None:
    top, slash, bottom = unicodedata.normalize("NFKC", typed).partition("/")
    over, under = parse_number(top), parse_number(bottom) if slash else 1
    return over / under if over is not None and under and math.isfinite(over / under) else None


def _last_place(typed: str, value: float) -> float:
    """The place value of the last digit typed."""
    text = unicodedata.normalize("NFKC", typed).lower()
    digits = int("0" + re.sub(r"\D", "", text.partition("e")[0]))
    return abs(value) / digits if value and "/" not in text else math.inf


def _mark(typed: str, key: _Key, coarsest: float) -> Answer:
    """Marks one answer. It may be rounded up to `coarsest`, unless a slip would then look the same."""
    value = _read(typed)
    if value is None:
        return Answer(typed, remark=Message("Type a number or a fraction.") if typed.strip() else None)
    place, shown = _last_place(typed, value), 10.0 ** -places(key.exact or key.by_calculator or coarsest)
    fine = min(place, shown)
    permissions = place if place <= coarsest * NUDGE else fine

    def is_near(target: float, unit: float) -> bool:
        return abs(value - target) <= _HALF * unit if target else value == 0

    if is_near(key.exact, fine):
        return Answer(typed, True)
    slips = [(slip, remark) for slip, remark in key.slips if rounded(slip) != rounded(key.exact)]
    for targets, unit in (
        ([key.by_calculator, *key.by_steps], fine),
        ([key.exact, key.by_calculator], permissions),
    ):
        if any(is_near(target, unit) for target in targets) and not any(is_near(s, unit) for s, _ in slips):
            return Answer(typed, True)
    if place < math.inf and is_near(key.exact, place):
        return Answer(typed, remark=_MORE_DIGITS)
    # A slip may have been worked with rounded terms as well.
    slips.sort(key=lambda named: abs(value - named[0]))
    named = (remark for slip, remark in slips if is_near(slip, permissions + 2 * 10.0 ** -places(slip)))
    return Answer(typed, remark=next(named, _NOT_QUITE))


def _impurity_key(node: Node, criterion: Criterion) -> _Key:
    shares = [count / node.rows for count in node.counts if count]
    calculated, by_steps = node.impurity, []
    if criterion == "variance":
        calculated = rounded(node.loss) / max(node.rows, 1)
    elif criterion == "gini" and shares:
        by_steps = [1 - sum(rounded(share**2) for share in shares)]
    elif criterion != "error":
        by_steps = [sum(rounded(-share * math.log2(share)) for share in shares)]
    return _Key(node.impurity, calculated, by_steps, _impurity_slips(node, criterion))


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
    """The marked answers: one for each child of the split node, then one for the gain."""
    # Two decimals or, for a variance, as far as the parent's second digit.
    coarsest = 0.01 if node.counts else 10.0 ** (math.floor(math.log10(node.impurity or 1)) - 1)
    answers = [
        _mark(typed, _impurity_key(child, criterion), coarsest)
        for typed, child in zip(impurities, node.children, strict=True)
    ]
    plain = sum(child.impurity for child in node.children)
    unweighted = Message("You averaged the children equally. Weight each by its share of the rows.")
    slips: Slips = [
        (node.impurity - plain / len(node.children), unweighted),
        (
            node.impurity - plain,
            Message(
                "You subtracted the children’s impurities as they are. First weight each by its share of "
                "the rows."
            ),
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
            (
                node.impurity - left_over,
                Message("This follows from your figures above, so correct those first."),
            )
        )
    terms = [child.rows / node.rows * rounded(child.impurity) for child in node.children]
    afters = (node.impurity - node.gain, rounded(node.impurity - node.gain), sum(map(rounded, terms)))
    by_steps = [rounded(node.impurity) - after for after in afters]
    return [*answers, _mark(gain, _Key(node.gain, gain_by_calculator(node), by_steps, slips), coarsest)]
