import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pytest

from wakagi.errors import UserError
from wakagi.table.edits.apply import apply_edit
from wakagi.table.reading import ReadOptions, read_table

TRAPS = Path(__file__).parent / "traps"
FILES = Path(__file__).parent / "files"  # other programs' formats, and awkward headers and footers


def read(source, **options):
    return read_table(source, ReadOptions(**options))


def content(table):
    return {column.name: column.cells.values(np.arange(table.rows)) for column in table.columns}


def in_use(table):
    return [column.name for column in table.columns if column.use]


def one_column(*cells, **options):
    """A table whose column x holds these cells, beside a column of labels."""
    return read("x\ty\n" + "".join(f"{cell}\tA\n" for cell in cells), separator="\t", **options)


def said(table):
    return "\n".join(repr(notice.message) for notice in table.notices)


def press(table, button, source=None):
    """The table after a click on a notice's button."""
    (change,) = [a.change for n in table.notices for a in n.actions if a.label.text == button]
    if isinstance(change, ReadOptions):
        return read_table(source, ReadOptions().updated(change))
    return apply_edit(table, change)


def refusal(function, *arguments, kind=UserError, **options):
    with pytest.raises(kind) as caught:
        function(*arguments, **options)
    return repr(caught.value.message)


def xlsx(prepare=lambda book: None, /, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    prepare(book)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def zipped(members):
    with ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()
