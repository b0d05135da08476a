"""From a file's headings and columns of text to typed columns with roles."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from wakagi.messages import Message
from wakagi.table.column import Column, Role, distinct_names, tidy_name
from wakagi.table.kinds.bedtimes import past_midnight
from wakagi.table.kinds.cells import Cells, Kind
from wakagi.table.kinds.conversion import plainly_words, read_as, read_either
from wakagi.table.kinds.numbers import DecimalMark, Marks, survey_marks
from wakagi.table.kinds.personal import is_personal
from wakagi.table.kinds.privacy import set_aside
from wakagi.table.kinds.recognition import recognise
from wakagi.table.kinds.style import Style
from wakagi.table.kinds.ticks import split_ticks
from wakagi.table.limits import Limits
from wakagi.table.notices import Action, Notice, listed
from wakagi.table.options import ReadOptions, Separator
from wakagi.table.texts import Texts

Reader = Callable[[Texts, Style], tuple[Cells, bool]]
_POINT: DecimalMark = "."


@dataclass(frozen=True)
class Declared:
    """What a file itself says about one of its columns."""

    kind: Kind | None = None
    levels: tuple[str, ...] = ()
    role: Role | None = None
    target: bool = False

    def read(self, texts: Texts, style: Style) -> tuple[Cells, bool]:
        if self.kind is None:
            return recognise(texts, style)
        return read_as(self.kind, texts, replace(style, levels=self.levels)), False


def read_columns(
    headings: Sequence[str],
    texts: Sequence[Texts],
    options: ReadOptions,
    limits: Limits,
    *,
    separator: Separator | None = None,
    typed: Collection[int] = (),
    hidden: Collection[int] = (),
    declared: Mapping[int, Declared] | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> tuple[list[Column], DecimalMark, list[Notice]]:
    """The columns, the file's decimal mark, and notices about answers that were split or rewritten.

    A heading is empty where the file gave none. `typed` holds the positions of a workbook's own numbers.
    """
    names, declared = distinct_names(headings), declared or {}
    ticks: dict[int, dict[str, Texts]] = {}
    room = min(limits.columns, limits.cells // max(len(texts[0]), 1)) - len(texts)
    for at, answers in enumerate(texts):
        whole = options.keep_ticks or at in hidden or at in declared or is_personal(headings[at])
        if not whole and (split := split_ticks(answers, options.tick_words)) and len(split) - 1 <= room:
            ticks[at], room = split, room - len(split) + 1

    surveys = [_survey(Texts(b"") if at in ticks else column) for at, column in enumerate(texts)]
    usual, shown = _usual_mark(surveys, separator)
    usual = options.decimal or usual
    columns, bedtimes = [], []
    for at, (name, marks) in enumerate(zip(names, surveys, strict=True)):
        if at in typed:
            mark, settled = _POINT, "," not in marks.open
        elif options.decimal:
            mark, settled = options.decimal, True
        else:
            mark, settled = _own_mark(marks, usual, separator, others_agree=shown == 1)
        said = declared.get(at, Declared(kind="category" if at in ticks else None))
        if (later := None if options.keep_small_hours else past_midnight(name, texts[at])) is not None:
            bedtimes.append(name)
        column = _column(
            name,
            texts[at] if later is None else later,
            Style(decimal=mark),
            said.read,
            open_decimal=not settled and bool(marks.open),
        )
        column = replace(column, declared_target=said.target)
        # A question that is split is judged by its options, however many combinations it has.
        columns.append(replace(column, role=said.role or "variable", chosen=said.target or at in ticks))
        progress(len(columns) / len(texts))
    return (
        _with_ticks(set_aside(columns, headings, hidden), ticks),
        usual,
        _tick_notices([names[at] for at in ticks]) + _bedtime_notices(bedtimes),
    )


def read_typed(name: str, texts: Texts, style: Style) -> Column:
    """A column that was created empty, as numbers or categories. Stored edits rely on this never changing."""
    marks = _survey(texts)
    mark, settled = _own_mark(marks, ".", ",", others_agree=False)
    fresh = Style(decimal=mark, spellings=style.spellings, blank_values=style.blank_values)
    return _column(name, texts, fresh, read_either, open_decimal=not settled and bool(marks.open))


def _column(name: str, texts: Texts, style: Style, read: Reader, *, open_decimal: bool) -> Column:
    cells, mostly_numbers = read(texts, style)
    return Column(name, cells, mostly_numbers=mostly_numbers, open_decimal=open_decimal)


def _survey(texts: Texts) -> Marks:
    marked = any(mark.encode() in texts.blob for mark in ".,．，")
    return survey_marks(texts if marked and not plainly_words(texts) else ())


def _usual_mark(surveys: Sequence[Marks], separator: Separator | None) -> tuple[DecimalMark, int]:
    """The decimal mark of most columns, and how many different marks the columns show."""
    shown = Counter(marks.shown.most_common(1)[0][0] for marks in surveys if marks.shown)
    if shown:
        return shown.most_common(1)[0][0], len(shown)
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    return "," if separator == ";" and any("," in marks.open for marks in surveys) else ".", 0


def _own_mark(
    marks: Marks, usual: DecimalMark, separator: Separator | None, *, others_agree: bool
) -> tuple[DecimalMark, bool]:
    """A column's decimal mark, and whether that is beyond doubt."""
    if marks.shown:
        return marks.shown.most_common(1)[0][0], len(marks.shown) == 1
    return usual, others_agree or (separator == "," and usual == "." and "." in marks.open)


def _with_ticks(columns: list[Column], ticks: dict[int, dict[str, Texts]]) -> list[Column]:
    """With a yes/no column for each option in place of each tick-all question."""
    result, taken = [], [column.name for column in columns]
    for at, column in enumerate(columns):
        if at not in ticks:
            result.append(column)
            continue
        names = distinct_names([tidy_name(f"{column.name}: {option}") for option in ticks[at]], taken)
        taken += names
        for name, texts in zip(names, ticks[at].values(), strict=True):
            result.append(Column(name, read_as("category", texts, Style()), question=column.name))
    return result


def _tick_notices(questions: list[str]) -> list[Notice]:
    message = Message(
        "In %(columns)s, a cell can hold several choices, so each choice became its own column of"
        " yes and no.",
        columns=listed(questions),
    )
    undo = Action(Message("Keep the answers whole"), ReadOptions(keep_ticks=True))
    return [Notice(message, action=undo)] if questions else []


def _bedtime_notices(columns: list[str]) -> list[Notice]:
    message = Message(
        "In %(columns)s, times after midnight count as later than the evening, so 0:30 is written 24:30.",
        columns=listed(columns),
    )
    undo = Action(Message("Keep the times as written"), ReadOptions(keep_small_hours=True))
    return [Notice(message, action=undo)] if columns else []
