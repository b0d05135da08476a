"""The board's curves, and the dots on them, as text."""

from collections.abc import Iterator

from wakagi.cache import derived
from wakagi.charts.figures import figure
from wakagi.session.problem import plain_number
from wakagi.session.workbench import Workbench
from wakagi.tree.splits import Cut
from wakagi.web.views.listings import Listing
from wakagi.web.views.words import Words

# For each variable: points along its curve, the most chosen cuts, and students named at each.
_SAMPLED, _POPULAR, _NAMED = 10, 20, 5

Vote = tuple[str, float, float]  # a student's label, their threshold and its gain


def _samples(bench: Workbench, name: str) -> list[tuple[float, float]]:
    """Thresholds and gains. They are kept, as the board is drawn again at every student's move."""

    def pick() -> list[tuple[float, float]]:
        curve = bench.offers(bench.tree.root).candidates(name)
        every = max(1, -(-len(curve.gains) // _SAMPLED))
        return list(zip(curve.thresholds[::every].tolist(), curve.gains[::every].tolist(), strict=True))

    return derived.get(("curve samples", bench.key_of(bench.tree.root), name), pick, lambda _: 1200)


def _lines(bench: Workbench, words: Words, name: str, votes: list[Vote]) -> Iterator[list[str]]:
    offers, numbered = bench.offers(bench.tree.root), not bench.counts_only
    best, gains = offers.by_column[name], dict(_samples(bench, name) if numbered else [])
    assert isinstance(best.split, Cut)
    gains[best.split.threshold] = best.gain
    along, voters = set(gains), dict[float, list[str]]()
    for label, threshold, gain in votes:
        voters.setdefault(threshold, []).append(label)
        gains.setdefault(threshold, gain if gain > offers.tolerance else 0)
    popular = sorted(voters, key=lambda threshold: -len(voters[threshold]))[:_POPULAR]
    for threshold in sorted(along.union(popular)):
        cut = words.phrase("< %(value)s", value=plain_number(threshold))
        cut = words.phrase("%(name)s %(answer)s", name=words.column(name), answer=cut)
        if threshold == best.split.threshold:
            cut = words.phrase("%(cut)s (the top of its curve)", cut=cut)
        labels = voters.get(threshold, [])
        who = words.language.comma.join(labels[:_NAMED]) + f" +{len(labels) - _NAMED:,}" * (
            len(labels) > _NAMED
        )
        yield [cut, *[figure(gains[threshold])] * numbered, who]


def cut_listing(bench: Workbench, words: Words, votes: dict[str, list[Vote]]) -> Listing:
    """`votes` is by variable. Where the curves carry no figures, only their tops and the dots are listed."""
    lines = [line for name, own in votes.items() for line in _lines(bench, words, name, own)]
    # The cuts that someone chose come first.
    lines.sort(key=lambda line: not line[-1])
    numbered = not bench.counts_only
    return Listing(
        [words.phrase("split"), *[words.phrase("gain")] * numbered, words.phrase("chosen by")], lines
    )
