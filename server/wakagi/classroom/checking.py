"""Marks a student's own arithmetic, and recognises the usual slips."""

import math
import re
import unicodedata
from dataclasses import dataclass

from wakagi.classroom.slips import SLIPS, Slip
from wakagi.i18n import language
from wakagi.messages import Message
from wakagi.session.rounding import NUDGE, gain_by_calculator, places, rounded
from wakagi.table.kinds.numbers import take_apart
from wakagi.tree.fitted import Node
from wakagi.tree.rules import Criterion

# The value that each slip would give.
Slips = list[tuple[float, Slip]]

LONGEST_ANSWER = 40
UNREADABLE = Message("Type a number, a fraction or a percentage.")
_MORE_DIGITS = Message("There are too few digits to tell whether that is right. Type a few more.")
# So that an exact half may be rounded either way.
_HALF = 0.500001
# What a Japanese keyboard gives for these keys, and the slash of a character such as ½.
_MARKS = str.maketrans("。、・÷⁄", ".,///")


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    typed: str
    is_right: bool = False
    remark: Message | None = None


@dataclass(frozen=True, slots=True)
class _Key:
    exact: float
    by_calculator: float  # from the terms as the screen shows them
    by_steps: list[float]  # with each step rounded too
    slips: Slips


def _readings(text: str) -> list[float]:
    """Both readings of the likes of 1,485, unless its mark is the reader's own decimal mark."""
    written = take_apart(text)
    if written is None or written.unit not in ("", "%"):
        return []
    own = language().decimal
    values = [value for mark, value in written.values.items() if mark == own and own in text]
    return [value / 100 if written.unit else value for value in values or written.values.values()]


def read_number(typed: str, expected: float) -> float | None:
    """A decimal, a fraction or a percentage. Of two readings, it takes the one nearer to `expected`."""
    # A superscript would become a digit, and 10² would be 102.
    if len(typed) > LONGEST_ANSWER or any(unicodedata.decomposition(it).startswith("<sup") for it in typed):
        return None
    top, slash, bottom = unicodedata.normalize("NFKC", typed).translate(_MARKS).partition("/")
    unders = _readings(bottom) if slash else [1]
    values = [over / under for over in _readings(top) for under in unders if under]
    return min(filter(math.isfinite, values), key=lambda value: abs(value - expected), default=None)


def slip_in(value: float, exact: float, slips: Slips, share: float, margin: float) -> Slip | None:
    """None if the value is right: within `margin` of `exact`, or within that `share` of it."""

    def is_near(target: float) -> bool:
        return abs(value - target) <= max(margin, share * abs(target)) * NUDGE

    if is_near(exact):
        return None
    nearest_first = sorted(slips, key=lambda named: abs(value - named[0]))
    return next((slip for target, slip in nearest_first if is_near(target)), "other")


def _last_place(typed: str, value: float) -> float:
    """The place value of the last digit typed."""
    text = unicodedata.normalize("NFKC", typed).translate(_MARKS).lower()
    digits = int("0" + re.sub(r"\D", "", text.partition("e")[0]))
    return abs(value) / digits if value and "/" not in text else math.inf


def _mark(typed: str, key: _Key, coarsest: float) -> MarkedAnswer:
    """Marks one answer. It may be rounded up to `coarsest`, unless a slip would then look the same."""
    value = read_number(typed, key.exact)
    if value is None:
        return MarkedAnswer(typed, remark=UNREADABLE if typed.strip() else None)
    place, shown = _last_place(typed, value), 10.0 ** -places(key.exact or key.by_calculator or coarsest)
    fine = min(place, shown)
    allowed = place if place <= coarsest * NUDGE else fine

    def is_near(target: float, unit: float) -> bool:
        return abs(value - target) <= _HALF * unit if target else value == 0

    if is_near(key.exact, fine):
        return MarkedAnswer(typed, True)
    slips = [(slip, SLIPS[name].remark) for slip, name in key.slips if rounded(slip) != rounded(key.exact)]
    for targets, unit in (
        ([key.by_calculator, *key.by_steps], fine),
        ([key.exact, key.by_calculator], allowed),
    ):
        if any(is_near(target, unit) for target in targets) and not any(is_near(s, unit) for s, _ in slips):
            return MarkedAnswer(typed, True)
    if place < math.inf and is_near(key.exact, place):
        return MarkedAnswer(typed, remark=_MORE_DIGITS)
    # A slip may have been worked with rounded terms as well.
    slips.sort(key=lambda named: abs(value - named[0]))
    named = (remark for slip, remark in slips if is_near(slip, allowed + 2 * 10.0 ** -places(slip)))
    return MarkedAnswer(typed, remark=next(named, SLIPS["other"].remark))


def _impurity_key(node: Node, criterion: Criterion) -> _Key:
    shares = [count / node.rows for count in node.counts if count]
    calculated, by_steps = node.impurity, []
    if criterion == "variance":
        calculated = rounded(node.loss) / max(node.rows, 1)
    elif criterion == "gini" and shares:
        by_steps = [1 - sum(rounded(share**2) for share in shares)]
    elif criterion != "error":
        by_steps = [sum(rounded(-share * math.log2(share)) for share in shares)]
    return _Key(node.impurity, calculated, by_steps, impurity_slips(node, criterion))


def impurity_slips(node: Node, criterion: Criterion) -> Slips:
    value = node.impurity
    if criterion in ("gini", "error"):
        return [(1 - value, "no_one_minus")]
    if criterion == "variance":
        return [
            (node.loss / max(node.rows - 1, 1), "one_fewer"),
            (value**0.5, "standard_deviation"),
            (node.loss, "sum_of_squares"),
        ]
    return [(value * math.log(2), "natural_log"), (value * math.log10(2), "log_ten"), (-value, "no_minus")]


def gain_slips(node: Node, criterion: Criterion) -> Slips:
    plain = sum(child.impurity for child in node.children)
    slips: Slips = [
        (node.impurity - plain / len(node.children), "equal_weights"),
        (node.impurity - plain, "no_weights"),
        (node.impurity - node.gain, "impurity_after"),
        (-node.gain, "reversed"),
    ]
    if criterion in ("entropy", "gain_ratio"):
        slips += [(node.gain * math.log(2), "natural_log"), (node.gain * math.log10(2), "log_ten")]
    if criterion == "variance":
        slips.append((node.gain * node.rows, "sum_of_squares"))
    return slips


def check(node: Node, criterion: Criterion, impurities: list[str], gain: str) -> list[MarkedAnswer]:
    """The marked answers: one for each child of the split node, then one for the gain."""
    # Two decimals or, for a variance, as far as the parent's second digit.
    coarsest = 0.01 if node.counts else 10.0 ** (math.floor(math.log10(node.impurity or 1)) - 1)
    pairs = list(zip(impurities, node.children, strict=True))
    answers = [_mark(typed, _impurity_key(child, criterion), coarsest) for typed, child in pairs]
    slips = gain_slips(node, criterion)
    own = [read_number(typed, child.impurity) for typed, child in pairs]
    if None not in own and not all(answer.is_right for answer in answers):
        left_over = (
            sum(child.rows * (value or 0) for child, value in zip(node.children, own, strict=True))
            / node.rows
        )
        slips.append((node.impurity - left_over, "carried"))
    terms = [child.rows / node.rows * rounded(child.impurity) for child in node.children]
    afters = (node.impurity - node.gain, rounded(node.impurity - node.gain), sum(map(rounded, terms)))
    by_steps = [rounded(node.impurity) - after for after in afters]
    return [*answers, _mark(gain, _Key(node.gain, gain_by_calculator(node), by_steps, slips), coarsest)]
