"""Each file that a session can be saved as."""

from collections.abc import Callable
from dataclasses import dataclass

from starlette.responses import Response

from wakagi.charts import text
from wakagi.export.code import as_python, as_scikit_learn, module_name
from wakagi.export.picture import tree_styles, well_formed
from wakagi.export.rules import Side, conditions_of
from wakagi.export.spreadsheet import as_csv, predicted_rows
from wakagi.locale import OWN_TABLE
from wakagi.messages import Message, TooLarge, Unknown
from wakagi.session.saved import save
from wakagi.table.column import distinct_names
from wakagi.web.browser import is_api
from wakagi.web.downloads import download
from wakagi.web.rendering import ASSETS, markup
from wakagi.web.views.tree import TreeArtist
from wakagi.web.visit import Visit

# A picture of more nodes than this is folded, as on the screen.
DRAWN_NODES = 1000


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
        "styles": tree_styles(ASSETS / "static"),
    }
    return well_formed(markup(words.language, "charts/standalone.svg", title=visit.title, **context))


def _rules(visit: Visit) -> str:
    bench, words = visit.bench, visit.words
    lines = []
    for leaf in (node for node in bench.tree.nodes if not node.children):
        conditions = words.phrase(" and ").join(
            words.condition(bench, each.cut, each.branch)
            if isinstance(each, Side)
            else words.one_of(each.column, each.values)
            for each in conditions_of(bench.tree, leaf)
        )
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
    words = visit.words
    # Scripts get the names that the API uses.
    shown = OWN_TABLE if is_api(visit.request) else words.sample
    names = [shown.column(column.name) for column in visit.columns]
    header = distinct_names([*names, words.phrase("leaf"), words.phrase("prediction")])
    return as_csv(header, predicted_rows(visit.bench, visit.columns, shown.value))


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
    holds_table: bool = False


FORMATS = {
    "svg": Format(_svg, "image/svg+xml", ".svg"),
    "rules": Format(_rules, "text/plain", ".txt"),
    "python": Format(_python, "text/x-python", ".py"),
    "sklearn": Format(_scikit_learn, "text/x-python", "_sklearn.py", holds_table=True),
    "csv": Format(_csv, "text/csv", ".csv", holds_table=True),
    "json": Format(_saved, "application/json", ".wakagi.json", holds_table=True),
}


def export(visit: Visit, name: str) -> Response:
    if name not in FORMATS:
        raise Unknown(Message("The formats are %(names)s.", names=list(FORMATS)))
    chosen = FORMATS[name]
    if chosen.holds_table:
        # Uploaded again, the table would show its gains.
        visit.allowed.require_gains()
    title = module_name(visit.title) if chosen.ending.endswith(".py") else visit.title
    return download(chosen.write(visit), chosen.media_type, title, chosen.ending)
