"""Each file that a session can be saved as."""

from collections.abc import Callable
from dataclasses import dataclass

from wakagi.errors import NotFound, TooLarge, UserError
from wakagi.export.python import module_name
from wakagi.export.spreadsheet import predicted_table
from wakagi.messages import Message
from wakagi.session.sources.packed import pack
from wakagi.session.sources.saved import save
from wakagi.web.components.subject import Subject
from wakagi.web.core.session_context import SessionContext
from wakagi.web.export import programs
from wakagi.web.export.picture import tree_svg
from wakagi.web.export.rules import rules_text

FILES, PREDICTING, STUDYING = Message("Files"), Message("Predict with this tree"), Message("Carry on in code")


def _rules(subject: Subject) -> str:
    return rules_text(subject.bench, subject.labels)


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
    section: Message = FILES
    copied_as: str | None = None  # the format that Copy gives, if this one is not text
    check: Callable[[Subject], None] | None = None  # refuses quickly what could not be written
    cell_cost: int = 1
    needs_tree: bool = True
    holds_table: bool = False
    grows: bool = False

    @property
    def is_text(self) -> bool:
        return self.media_type.startswith("text/") or self.ending == ".ipynb"

    def obstacle(self, subject: Subject) -> Message | None:
        try:
            if self.check:
                self.check(subject)
        except UserError as refusal:
            return refusal.message
        return None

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
    "svg": Format(tree_svg, "image/svg+xml", ".svg"),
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
    "formula": Format(
        programs.workbook,
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        ".xlsx",
        Message("Spreadsheet"),
        Message("The table, with a live formula."),
        PREDICTING,
        copied_as="formula_text",
        check=programs.check_workbook,
        cell_cost=10,
        holds_table=True,
    ),
    "formula_text": Format(programs.formula_text, "text/plain", "_formula.txt"),
    "python": Format(
        programs.python,
        "text/x-python",
        ".py",
        Message("Python"),
        Message("A predict function that needs no library."),
        PREDICTING,
    ),
    "sql": Format(
        programs.sql,
        "text/x-sql",
        ".sql",
        Message("SQL"),
        Message("One query, for SQLite or PostgreSQL."),
        PREDICTING,
    ),
    "sql_table": Format(
        programs.sql_with_table,
        "text/x-sql",
        "_table.sql",
        Message("SQL with the table"),
        Message("Creates the table, then runs that query."),
        PREDICTING,
        check=programs.check_size,
        holds_table=True,
    ),
    "ipynb": Format(
        programs.notebook,
        "application/x-ipynb+json",
        ".ipynb",
        Message("Jupyter notebook"),
        Message("A lab on this table, from CART to boosting."),
        STUDYING,
        check=programs.check_lab,
        holds_table=True,
        grows=True,
    ),
    "r": Format(
        programs.r_script,
        "text/x-r",
        ".R",
        Message("R script"),
        Message("A lab on this table, with rpart."),
        STUDYING,
        check=programs.check_lab,
        holds_table=True,
        grows=True,
    ),
    "sklearn": Format(
        programs.scikit_learn,
        "text/x-python",
        "_sklearn.py",
        Message("scikit-learn"),
        Message("A script that grows a tree from the same table."),
        STUDYING,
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
