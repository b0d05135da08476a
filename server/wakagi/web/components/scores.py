"""A tree's scores in a few words."""

from wakagi.session.labelling import leaves_to_label
from wakagi.session.studies.evaluation import tested
from wakagi.session.workbench import Workbench
from wakagi.tree.arrays import Floats
from wakagi.tree.fitted import Node
from wakagi.web.core.labels import Labels


def score_text(bench: Workbench, labels: Labels, loss: float, rows: int) -> str:
    if bench.problem.classes:
        return labels.phrase("%(right)s of %(rows)s correct", right=rows - round(loss), rows=rows)
    spread = labels.amount(bench, (loss / rows) ** 0.5)
    return (
        labels.phrase("off by about %(spread)s", spread=spread)
        if bench.state.is_beginner
        else f"RMSE {spread}"
    )


def scores_of(bench: Workbench, labels: Labels) -> list[str]:
    """Its size, its training score and, if rows are held out, its test score."""
    tree = bench.tree
    leaves = tree.leaf_nodes
    train = score_text(bench, labels, tree.loss, tree.root.rows)
    if not (test := tested(bench)):
        return [labels.leaves(len(leaves)), train]
    held_out = score_text(
        bench, labels, float(test[1][[leaf.index for leaf in leaves]].sum()), len(bench.test_rows)
    )
    return [
        labels.leaves(len(leaves)),
        labels.phrase("training: %(score)s", score=train),
        labels.phrase("test: %(score)s", score=held_out),
    ]


def awaiting_labels(bench: Workbench, *, must_label: bool) -> list[Node]:
    """The leaves that predict nothing yet, in a room where students label their own."""
    return leaves_to_label(bench.tree, bench.tree.root) if must_label and bench.problem.classes else []


def score_line(bench: Workbench, labels: Labels, *, must_label: bool = False) -> str:
    if leaves := awaiting_labels(bench, must_label=must_label):
        left = labels.phrase("%(count)s still to label", count=len(leaves))
        return f"{labels.leaves(bench.tree.root.leaves)} · {left}"
    return " · ".join(scores_of(bench, labels))


def ranked(bench: Workbench, labels: Labels, shares: Floats) -> list[tuple[str, float]]:
    """Each variable's name and importance, the most important first."""
    order = (-shares).argsort(kind="stable").tolist()
    return [(labels.column(bench.tree.data.names[at]), float(shares[at])) for at in order]


def by_variable(bench: Workbench, shares: Floats) -> dict[str, float]:
    return dict(zip(bench.tree.data.names, shares.tolist(), strict=True))
