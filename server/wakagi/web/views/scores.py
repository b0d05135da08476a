"""A tree's score in a few words."""

from wakagi.charts.figures import measure
from wakagi.session.workbench import Workbench
from wakagi.web.views.words import Words


def score_line(bench: Workbench, words: Words) -> str:
    tree = bench.tree
    loss, rows = sum(node.loss for node in tree.nodes if not node.children), tree.root.rows
    if bench.problem.classes:
        score = words.phrase("%(right)s of %(rows)s correct", right=rows - int(loss), rows=rows)
    elif bench.state.detail == "beginner":
        score = words.phrase("off by about %(spread)s", spread=measure((loss / rows) ** 0.5))
    else:
        score = "RMSE " + measure((loss / rows) ** 0.5)
    return f"{words.leaves(tree.root.leaves)} · {score}"
