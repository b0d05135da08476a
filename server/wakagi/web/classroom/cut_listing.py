"""The board's curves, and every cut that the class chose, as text."""

from collections.abc import Iterator

from wakagi.cache import derived
from wakagi.charts.figures import figure
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import evenly
from wakagi.tree.splits import Cut
from wakagi.web.classroom.polls import Poll, Vote, cut_text
from wakagi.web.components.drawing.listings import Listing
from wakagi.web.components.rooms.context import RoomContext
from wakagi.web.core.labels import NBSP

_SAMPLED = 10  # points along each curve


def _samples(bench: Workbench, name: str) -> list[tuple[float, float]]:
    """Thresholds and gains. They are kept, as the board is drawn again at every student's move."""

    def pick() -> list[tuple[float, float]]:
        curve = bench.search(bench.tree.root).candidates(name)
        some = evenly(len(curve.gains), _SAMPLED)
        return list(zip(curve.thresholds[some].tolist(), curve.gains[some].tolist(), strict=True))

    return derived.get(("curve samples", bench.key_of(bench.tree.root), name), pick, lambda _: 1200)


def _lines(classroom: RoomContext, bench: Workbench, poll: Poll) -> Iterator[list[str]]:
    labels, numbered = classroom.labels, not bench.counts_only
    best = poll.best_split.split if poll.best_split and poll.chart else None

    def line(answer: str, gain: float, who: str = "", *, is_top: bool = False) -> list[str]:
        cut = labels.phrase("%(name)s %(answer)s", name=labels.column(poll.column), answer=answer)
        cut = labels.phrase("%(cut)s (the top of its curve)", cut=cut) if is_top else cut
        return [cut, *[figure(gain)] * numbered, who]

    def threshold_of(vote: Vote) -> float:
        return vote.split.threshold if isinstance(vote.split, Cut) else 0

    for vote in sorted(poll.votes, key=threshold_of):
        who = labels.language.comma.join(map(classroom.label_of, poll.votes[vote]))
        if vote.differences:
            note = labels.language.comma.join(map(labels.say, vote.differences))
            who = labels.phrase("%(who)s (%(note)s)", who=who, note=note)
        is_top = vote.split == best and not vote.differences
        yield line(vote.text, vote.gain, who, is_top=is_top)
    if poll.best_split and isinstance(best, Cut):
        along = dict(_samples(bench, poll.column) if numbered else []) | {
            best.threshold: poll.best_split.gain
        }
        chosen = [vote.split for vote in poll.votes if not vote.differences]
        for threshold, gain in sorted(along.items()):
            if threshold != best.threshold:
                yield line(
                    labels.side(bench.table.column(poll.column), threshold, 0).replace(NBSP, " "), gain
                )
            elif best not in chosen:
                yield line(cut_text(bench, labels, best), gain, is_top=True)


def cut_listing(classroom: RoomContext, polls: list[Poll]) -> Listing:
    """Where the curves carry no figures, only their tops and the class's cuts are listed."""
    bench, labels = classroom.bench(), classroom.labels
    lines = [line for poll in polls for line in _lines(classroom, bench, poll)]
    # The cuts that someone chose come first.
    lines.sort(key=lambda line: not line[-1])
    numbered = not bench.counts_only
    return Listing(
        [labels.phrase("split"), *[labels.phrase("gain")] * numbered, labels.phrase("chosen by")], lines
    )
