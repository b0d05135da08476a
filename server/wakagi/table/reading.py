"""Reading a file or pasted text: bytes, then a grid of text, then the table within it, then typed columns."""

from collections.abc import Callable, Collection

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.formats import aligned_text
from wakagi.table.formats.decoding import ENCODINGS, decode, plain_text
from wakagi.table.formats.delimited import quote_of, sample_of, split_records, take_declaration
from wakagi.table.formats.grid import NoTable, collect
from wakagi.table.formats.separators import find_separator, separator_notices
from wakagi.table.formats.workbook import Sheet, Workbook, is_workbook
from wakagi.table.kinds.cells import shorten
from wakagi.table.kinds.inference import read_columns
from wakagi.table.limits import DEFAULT_LIMITS, Limits
from wakagi.table.model import Notice, Table
from wakagi.table.options import Reading, ReadOptions
from wakagi.table.structure.layout import Layout, lay_out

__all__ = ["ENCODINGS", "ReadOptions", "Reading", "is_workbook", "read_table"]

Progress = Callable[[float], None]

_AUTOMATIC = ReadOptions()
_SPLITTING = 0.5  # the share of the work that comes before the columns are typed


def read_table(
    source: bytes | str,
    options: ReadOptions = _AUTOMATIC,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress = lambda share: None,
) -> Table:
    """`source` is a file's bytes or pasted text. `progress` is told the share done, from 0 to 1."""
    limits.check_upload(len(source if isinstance(source, bytes) else source.encode(errors="replace")))

    def splitting(share: float) -> None:
        progress(_SPLITTING * share)

    typed: Collection[int] = ()
    hidden: Collection[int] = ()
    if isinstance(source, bytes) and is_workbook(source):
        layout, reading, notices, sheet = _read_workbook(Workbook(source, limits), options, limits, splitting)
        typed, hidden = layout.kept(sheet.typed), layout.kept(sheet.hidden_columns)
    else:
        layout, reading, notices = _read_text(source, options, limits, splitting)
    limits.check_shape(len(layout.columns[0]), len(layout.columns))

    columns, decimal, column_notices = read_columns(
        layout.headings,
        layout.columns,
        options,
        limits,
        separator=reading.separator,
        typed=typed,
        hidden=hidden,
        progress=lambda share: progress(_SPLITTING + (1 - _SPLITTING) * share),
    )
    reading = reading.model_copy(update={"decimal": decimal})
    return Table.of(columns, reading, [*notices, *layout.notices, *column_notices])


def _read_text(
    source: bytes | str, options: ReadOptions, limits: Limits, progress: Progress
) -> tuple[Layout, Reading, list[Notice]]:
    text, encoding, notices = (
        (source, None, []) if isinstance(source, str) else decode(source, options.encoding)
    )
    data = plain_text(text)
    del text
    if len(unfenced := aligned_text.without_fence(data)) < len(data):
        notices.append(Notice(Message("The code fence around the table was left out.")))
    data, declared = take_declaration(unfenced)
    del unfenced
    sample = sample_of(data)

    separator, quote = options.separator or declared, quote_of(sample)
    if separator is None and aligned_text.is_markdown(sample):
        records = aligned_text.markdown_records(data, limits, progress)
    else:
        if separator is None:
            found = find_separator(sample, quote)
            separator = "spaces" if aligned_text.is_lined_up(sample, found) else found or ","
        if separator == "spaces":
            records = aligned_text.spaced_records(data, sample, limits, progress)
        else:
            records = split_records(data, separator, limits, progress, quote)
    layout = lay_out(collect(records, limits), options, limits)
    notices += separator_notices(layout, sample, separator, chosen=bool(options.separator or declared))
    return layout, layout.reading.model_copy(update={"encoding": encoding, "separator": separator}), notices


def _read_workbook(
    book: Workbook, options: ReadOptions, limits: Limits, progress: Progress
) -> tuple[Layout, Reading, list[Notice], Sheet]:
    if options.sheet is not None and options.sheet not in book.sheets:
        raise UserError(Message("The workbook has no sheet named “%(name)s”.", name=shorten(options.sheet)))
    found = None
    for name in book.sheets if options.sheet is None else [options.sheet]:
        try:
            sheet = book.sheet(name, progress)
            layout = lay_out(sheet.grid, options, limits, sheet.hidden_lines)
        except NoTable:
            continue
        # A cover sheet of a few lines is read only if there is nothing better.
        is_table = len(layout.columns) > 1 and len(layout.columns[0]) > 1
        if is_table or found is None:
            found = name, layout, sheet
        if is_table:
            break
    if found is None:
        raise UserError(Message("No table was found: the sheet is empty, or has no rows under its header."))
    name, layout, sheet = found
    notices = []
    if options.sheet is None and len(book.sheets) > 1:
        message = Message("The workbook has several sheets. “%(sheet)s” was read.", sheet=name)
        notices.append(Notice(message))
    return layout, layout.reading.model_copy(update={"sheet": name, "sheets": book.sheets}), notices, sheet
