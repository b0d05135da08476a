"""Each file that a session can be saved as."""

from collections.abc import Callable
from dataclasses import dataclass

from wakagi.charts import text
from wakagi.errors import NotFound, TooLarge
from wakagi.export.code import as_python, as_scikit_learn, module_name
from wakagi.export.picture import tree_styles, well_formed
from wakagi.export.spreadsheet import predicted_table
from wakagi.messages import Message
from wakagi.session.sources.packed import pack
from wakagi.session.sources.saved import save
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.subject import Subject
from wakagi.web.core.rendering import markup
from wakagi.web.core.session_context import SessionContext
from wakagi.web.core.urls import ASSETS
from wakagi.web.export.rules import rules_text

# A picture of more nodes than this is folded, as on the screen.
DRAWN_NODES = 1000


def _svg(subject: Subject) -> str:
    bench, labels = subject.bench, subject.labels
    drawing = TreeArtist(bench, labels, whole_up_to=DRAWN_NODES).draw()
    width, legend, x, y = max(drawing.width, 320), [], 14.0, drawing.height + 12
    for label, name in enumerate(labels.classes(bench)):
        lines = text.wrap(name, width - 50, 12, 3)
        room = max(text.width(line, 12) for line in lines) + 32
        x, y = (14.0, y + 20) if x > 14 and x + room > width else (x, y)
        legend.append((label, round(x), y, lines))
        x, y = (x + room, y) if len(lines) == 1 else (width, y + 16 * (len(lines) - 1))
    arguments = {
        "drawing": drawing,
        "legend": legend,
        "width": width,
        "height": y + 16,
        "styles": tree_styles(ASSETS / "static"),
    }
    return well_formed(markup("charts/standalone.svg", title=subject.title, **arguments))


def _rules(subject: Subject) -> str:
    return rules_text(subject.bench, subject.labels)


def _python(subject: Subject) -> str:
    labels = subject.labels
    notes = [
        labels.phrase(
            "A tree from Wakagi. Give predict() a dict of column names and values; None is a blank."
        ),
        labels.phrase("If a column that the tree needs is not in the dict, that is a KeyError."),
    ]
    return as_python(subject.bench, subject.columns, labels.sample, notes)


def _scikit_learn(subject: Subject) -> str:
    bench, phrase = subject.bench, subject.labels.phrase
    if bench.obstacle:
        raise bench.obstacle
    notes = [
        phrase("The same table, grown by scikit-learn. Its tree may differ from yours, because it:"),
        phrase("- always takes the best split, breaks ties at random, and splits even at zero gain;"),
        phrase("- sets one category against the rest, and has no gain ratio, error rate or grid;"),
        phrase("- may set blanks against all other rows, and holds values as 32-bit floats."),
    ]
    return as_scikit_learn(bench, subject.labels.sample, notes)


def _csv(subject: Subject) -> bytes:
    labels = subject.labels
    added = [labels.phrase("is test row"), labels.phrase("leaf"), labels.phrase("prediction")]
    return predicted_table(subject.bench, subject.columns, labels.sample, added)


_MOST_PLAIN_BYTES = 20 * 2**20  # a larger table, as Python objects all at once, would pass a job's memory


def _saved(subject: Subject) -> bytes:
    limit = subject.limits.upload_bytes
    # Each cell takes its text, two quotation marks and a value, so a large table need not be written out.
    least = sum(len(column.cells.texts.blob) + 6 * len(column.cells) for column in subject.columns)
    parts = subject.bench, subject.given_title, subject.columns
    if least <= min(limit, _MOST_PLAIN_BYTES) and len(content := save(*parts)) <= limit:
        return content
    if len(content := pack(*parts)) > limit:
        raise TooLarge(
            Message(
                "The saved file would pass the upload limit of %(limit)s MB, and could not be opened again.",
                limit=limit >> 20,
            )
        )
    return content


@dataclass(frozen=True, slots=True)
class Format:
    write: Callable[[Subject], str | bytes]
    media_type: str
    ending: str
    label: Message | None = None  # in the Export dialog's list of files
    about: Message | None = None
    needs_tree: bool = True
    holds_table: bool = False
    grows: bool = False

    @property
    def is_text(self) -> bool:
        return self.media_type.startswith("text/")

    def file_name(self, title: str) -> str:
        return module_name(title) if self.ending.endswith(".py") else title

    def is_offered(self, context: SessionContext) -> bool:
        bench, permissions = context.bench, context.permissions
        return (
            (bench.has_tree or not self.needs_tree)
            and (permissions.copies or not self.holds_table)
            and ((permissions.grows and not bench.obstacle) or not self.grows)
        )


FORMATS = {
    "svg": Format(_svg, "image/svg+xml", ".svg"),
    "json": Format(
        _saved,
        "application/json",
        ".wakagi.json",
        Message("Saved file"),
        Message("Opens again in Wakagi, on any device."),
        needs_tree=False,
        holds_table=True,
    ),
    "csv": Format(
        _csv,
        "text/csv",
        ".csv",
        Message("Table with predictions"),
        Message("A CSV file with each row’s leaf and prediction."),
        holds_table=True,
    ),
    "rules": Format(
        _rules, "text/plain", ".txt", Message("If-then rules"), Message("One line for each leaf.")
    ),
    "python": Format(
        _python,
        "text/x-python",
        ".py",
        Message("Python"),
        Message("A predict function that needs no library."),
    ),
    "sklearn": Format(
        _scikit_learn,
        "text/x-python",
        "_sklearn.py",
        Message("scikit-learn"),
        Message("A script that grows a tree from the same table."),
        holds_table=True,
        grows=True,
    ),
}


def format_for(context: SessionContext, name: str) -> Format:
    """Refuses one that the caller may not have."""
    if name not in FORMATS:
        raise NotFound(Message("The formats are %(names)s.", names=list(FORMATS)))
    chosen = FORMATS[name]
    if chosen.holds_table:
        # Uploaded again, the table would be free of the room's rules.
        context.permissions.require_copies()
    if chosen.grows:
        context.permissions.require_growth()
    return chosen
