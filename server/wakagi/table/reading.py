"""Reads a file or pasted text: bytes, then a grid of text, then the table within it, then typed columns."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import repeat

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.formats import aligned_text, arff, exported, orange, surveys
from wakagi.table.formats.decoding import ENCODINGS, decode, plain_text
from wakagi.table.formats.delimited import Record, quote_of, sample_of, split_records, take_declaration
from wakagi.table.formats.grid import Grid, NoTable, collect
from wakagi.table.formats.separators import find_separator, separator_notices
from wakagi.table.formats.workbook import Workbook, is_workbook
from wakagi.table.kinds.cells import shorten
from wakagi.table.kinds.inference import Declared, read_columns
from wakagi.table.limits import DEFAULT_LIMITS, Limits
from wakagi.table.model import Notice, Table
from wakagi.table.notices import listed
from wakagi.table.options import Reading, ReadOptions, Separator
from wakagi.table.structure.layout import Layout, lay_out

__all__ = ["ENCODINGS", "ReadOptions", "Reading", "is_workbook", "read_table"]

Progress = Callable[[float], None]

_HEADER_ROWS = 5  # a survey's headings are looked for in this many rows
_AUTOMATIC = ReadOptions()
_SPLITTING = 0.5  # the share of the work that comes before the columns are typed


@dataclass(frozen=True)
class _Found:
    """A table in a grid, and what the file says of its columns, by their positions in the grid."""

    layout: Layout
    declared: dict[int, Declared]
    typed: Collection[int] = ()
    hidden: Collection[int] = ()

    def read_with(self, notices: list[Notice], **reading: object) -> "_Found":
        """The same table, with more notices and more facts about how it was read."""
        layout = self.layout
        facts = layout.reading.model_copy(update=reading)
        return replace(self, layout=replace(layout, reading=facts, notices=[*notices, *layout.notices]))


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

    if isinstance(source, bytes) and is_workbook(source):
        found = _read_workbook(Workbook(source, limits), options, limits, splitting)
    else:
        found = _read_text(source, options, limits, splitting)
    layout = found.layout
    limits.check_shape(len(layout.columns[0]), len(layout.columns))
    declared = {
        at: found.declared[place] for at, place in enumerate(layout.positions) if place in found.declared
    }

    columns, decimal, column_notices = read_columns(
        layout.headings,
        layout.columns,
        options,
        limits,
        separator=layout.reading.separator,
        typed=layout.kept(found.typed),
        hidden=layout.kept(found.hidden),
        declared=declared,
        progress=lambda share: progress(_SPLITTING + (1 - _SPLITTING) * share),
    )
    reading = layout.reading.model_copy(update={"decimal": decimal})
    return Table.of(columns, reading, [*layout.notices, *_private_notices(layout, declared), *column_notices])


def _read_text(source: bytes | str, options: ReadOptions, limits: Limits, progress: Progress) -> _Found:
    text, encoding, notices = (
        (source, None, []) if isinstance(source, str) else decode(source, options.encoding)
    )
    data = plain_text(text)
    del text
    if len(unfenced := aligned_text.without_fence(data)) < len(data):
        notices.append(Notice(Message("The marks of a code block around the table were left out.")))
    data, declared = take_declaration(unfenced)
    del unfenced

    if arff.is_arff(data):
        attributes, records = arff.read_arff(data, limits, progress)
        grid, separator = collect(records, limits), None
        found = _declared_table(grid, options, limits, attributes)
    else:
        sample = sample_of(data)
        records, separator = _records(data, sample, options.separator or declared, limits, progress)
        found = _table_in(collect(records, limits), options, limits)
        notices += separator_notices(
            found.layout, sample, separator, chosen=bool(options.separator or declared)
        )
    return found.read_with(notices, encoding=encoding, separator=separator)


def _records(
    data: bytes, sample: str, separator: Separator | None, limits: Limits, progress: Progress
) -> tuple[Iterator[Record], Separator | None]:
    """The text's records and its separator, which Markdown does not have."""
    quote = quote_of(sample)
    if separator is None:
        if aligned_text.is_markdown(sample):
            return aligned_text.markdown_records(data, limits, progress), None
        likely = find_separator(sample, quote)
        separator = "spaces" if aligned_text.is_lined_up(sample, likely) else likely or ","
    if separator == "spaces":
        return aligned_text.spaced_records(data, sample, limits, progress), separator
    return split_records(data, separator, limits, progress, quote), separator


def _table_in(grid: Grid, options: ReadOptions, limits: Limits, hidden_lines: Collection[int] = ()) -> _Found:
    """The grid's table, with what its header says of the columns if a known program wrote it."""
    if header := orange.read_header(grid):
        found = _declared_table(grid, options, limits, header.declared, header.lines)
        layout = replace(found.layout, headings=list(map(orange.without_prefix, found.layout.headings)))
        return replace(found, layout=layout)
    layout = lay_out(grid, options, limits, hidden_lines)
    if own := exported.added_columns(layout.headings, layout.columns):
        columns = list(map(exported.unguarded_column, layout.columns))
        layout = replace(layout, headings=exported.unguarded(layout.headings), columns=columns)
        return _Found(layout, {layout.positions[at]: Declared(role="private") for at in own})
    if sum(line.mark == "names" for line in layout.reading.lines) > 1:
        boxes = map(surveys.ticked, layout.headings, layout.columns, repeat(options.tick_words))
        layout = replace(layout, columns=list(boxes))
    # Qualtrics has its own names for these columns on one line, and translations on the other.
    added = {
        position
        for row in range(min(len(grid), _HEADER_ROWS))
        for position in surveys.added_columns(grid.row(row))
    }
    return _Found(layout, dict.fromkeys(added, Declared(role="private")))


def _declared_table(
    grid: Grid, options: ReadOptions, limits: Limits, declared: list[Declared], notes: Collection[int] = ()
) -> _Found:
    """The table of a format that has names in its first row, and nothing but data after `notes`."""
    fixed = ReadOptions(
        header_row=int(grid.lines[0]),
        marks=dict.fromkeys(notes, "notes"),
        keep_subheaders=True,
        keep_footer=True,
    )
    return _Found(lay_out(grid, fixed.updated(options), limits), dict(enumerate(declared)))


def _read_workbook(book: Workbook, options: ReadOptions, limits: Limits, progress: Progress) -> _Found:
    if options.sheet is not None and options.sheet not in book.sheets:
        raise UserError(Message("The workbook has no sheet named “%(name)s”.", name=shorten(options.sheet)))
    best = None
    for name in book.sheets if options.sheet is None else [options.sheet]:
        try:
            sheet = book.sheet(name, progress)
            found = _table_in(sheet.grid, options, limits, sheet.hidden_lines)
        except NoTable:
            continue
        # A cover sheet of a few lines is read only if there is nothing better.
        is_table = len(found.layout.columns) > 1 and len(found.layout.columns[0]) > 1
        if is_table or best is None:
            best = name, replace(found, typed=sheet.typed, hidden=sheet.hidden_columns)
        if is_table:
            break
    if best is None:
        raise UserError(Message("No table was found: the sheet is empty, or has no rows under its header."))
    name, found = best
    notices = []
    if options.sheet is None and len(book.sheets) > 1:
        message = Message("The workbook has several sheets. “%(sheet)s” was read.", sheet=name)
        notices.append(Notice(message))
    return found.read_with(notices, sheet=name, sheets=book.sheets)


def _private_notices(layout: Layout, declared: dict[int, Declared]) -> list[Notice]:
    names = [layout.headings[at] for at, said in declared.items() if said.role == "private"]
    message = Message(
        "These columns are private at first, because they are records about the data rather than "
        "part of it: %(columns)s.",
        columns=listed(names),
    )
    return [Notice(message)] if names else []
