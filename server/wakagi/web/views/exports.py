"""Each file that a session can be saved as."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from markupsafe import Markup
from starlette.responses import Response

from wakagi.charts import text
from wakagi.export.code import as_python, as_scikit_learn
from wakagi.export.spreadsheet import as_csv
from wakagi.messages import Message, TooLarge, Unknown
from wakagi.session.saved import save
from wakagi.table.column import distinct_names
from wakagi.web.documents import prediction_of
from wakagi.web.downloads import download
from wakagi.web.rendering import ASSETS, markup
from wakagi.web.views.tree import TreeArtist
from wakagi.web.visit import Visit

# A picture of more nodes than this is folded, as on the screen.
DRAWN_NODES = 1000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@cache
def _tree_styles() -> Markup:
    """The page's own rules for a tree, without the variables that drawing programs do not know."""
    tokens, charts = (
        (ASSETS / "static/css" / f"{name}.css").read_text("utf-8") for name in ("tokens", "charts")
    )
    values = dict(re.findall(r"^  --([\w-]+): (.+);$", tokens, re.MULTILINE))
    rules = [
        f".{name}{{fill:{colour}}}.branches .{name}{{stroke:{colour}}}"
        for name, colour in re.findall(r"\.(\w+) \{ --class: (#\w+)", tokens)
    ]
    for rule in re.findall(r"^\.(?:tree|dots|specks|spread|axis|mean)\b[^:{]*\{.*\}$", charts, re.MULTILINE):
        rules.append(
            re.sub(
                r"var\(--([\w-]+)\)",
                lambda found: values[found[1]],
                rule.replace("stroke: var(--class);", ""),
            )
        )
    font = base64.b64encode((ASSETS / "static/vendor/inter/inter.woff2").read_bytes()).decode()
    rules.append(
        f"@font-face{{font-family:Inter;font-weight:400 750;src:url(data:font/woff2;base64,{font})}}"
    )
    return Markup("\n".join([f"text{{font-family:{values['font']}}}", *rules]))


def _svg(visit: Visit) -> str:
    bench, words = visit.bench, visit.words
    drawing = TreeArtist(bench, words, whole_up_to=DRAWN_NODES).draw()
    width, legend, x, y = max(drawing.width, 320), [], 14.0, drawing.height + 12
    for label, name in enumerate(words.classes(bench)):
        lines = text.wrap(name, width - 50, 12, 3)
        room = max(text.width(line, 12) for line in lines) + 32
        x, y = (14.0, y + 20) if x > 14 and x + room > width else (x, y)
        legend.append((label, round(x), y, lines))
        x, y = (x + room, y) if len(lines) == 1 else (width, y + 16 * (len(lines) - 1))
    context = {
        "drawing": drawing,
        "legend": legend,
        "width": width,
        "height": y + 16,
        "styles": _tree_styles(),
    }
    return _NOT_IN_XML.sub(
        "\ufffd", markup(words.language, "charts/standalone.svg", title=visit.title, **context)
    )


def _rules(visit: Visit) -> str:
    bench, words = visit.bench, visit.words
    lines = []
    for leaf in (node for node in bench.tree.nodes if not node.children):
        conditions = words.phrase(" and ").join(words.conditions(bench, leaf, whole=True))
        outcome = {
            "target": words.column(str(bench.state.target)),
            "prediction": words.prediction(bench, leaf.prediction),
        }
        rule = (
            words.phrase(
                "If %(conditions)s, then %(target)s is %(prediction)s.", conditions=conditions, **outcome
            )
            if conditions
            else words.phrase("For every row, %(target)s is %(prediction)s.", **outcome)
        )
        lines.append(" ".join(f"{rule} ({words.rows(leaf.rows)})".split()))
    return "\n".join(lines) + "\n"


def _python(visit: Visit) -> str:
    note = visit.words.phrase(
        "A tree from Wakagi. Give predict() a dict of column names and values; None is a blank."
    )
    return as_python(visit.bench, [note])


def _scikit_learn(visit: Visit) -> str:
    visit.allowed.require_growth()
    if visit.bench.obstacle:
        raise visit.bench.obstacle
    phrase = visit.words.phrase
    notes = [
        phrase("The same table, grown by scikit-learn. Its tree may differ from yours, because it:"),
        phrase("- always takes the best split, breaks ties at random, and splits even at zero gain;"),
        phrase("- sets one category against the rest, and has no gain ratio, error rate or grid;"),
        phrase("- may set blanks against all other rows, and holds values as 32-bit floats."),
    ]
    return as_scikit_learn(visit.bench, notes)


def _csv(visit: Visit) -> bytes:
    bench, tree = visit.bench, visit.bench.tree
    rows = np.arange(bench.table.rows)
    leaves = [tree.nodes[index] for index in tree.leaves_for(tree.data.values, rows).tolist()]
    columns = [column.cells.values(rows) for column in visit.columns]
    columns += [[leaf.path for leaf in leaves], [prediction_of(bench, leaf.prediction) for leaf in leaves]]
    names = [column.name for column in visit.columns]
    added = distinct_names([visit.words.phrase("leaf"), visit.words.phrase("prediction")], names)
    return as_csv(names + added, zip(*columns, strict=True))


def _saved(visit: Visit) -> bytes:
    content, limit = save(visit.bench, visit.session.title, visit.columns), visit.services.limits.upload_bytes
    if len(content) > limit:
        raise TooLarge(
            Message(
                "The saved file would pass the upload limit of %(limit)s MB, and could not be opened again.",
                limit=limit >> 20,
            )
        )
    return content


@dataclass(frozen=True, slots=True)
class Format:
    write: Callable[[Visit], str | bytes]
    media_type: str
    ending: str


FORMATS = {
    "svg": Format(_svg, "image/svg+xml", ".svg"),
    "rules": Format(_rules, "text/plain", ".txt"),
    "python": Format(_python, "text/x-python", ".py"),
    "sklearn": Format(_scikit_learn, "text/x-python", "-sklearn.py"),
    "csv": Format(_csv, "text/csv", ".csv"),
    "json": Format(_saved, "application/json", ".wakagi.json"),
}


def export(visit: Visit, name: str) -> Response:
    if name not in FORMATS:
        raise Unknown(Message("The formats are %(names)s.", names=list(FORMATS)))
    chosen = FORMATS[name]
    return download(chosen.write(visit), chosen.media_type, visit.title, chosen.ending)
