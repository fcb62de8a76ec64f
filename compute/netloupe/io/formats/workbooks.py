"""Excel and OpenDocument workbooks as sheets of text, so that every rule for tables holds for them."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, StringIO
from itertools import islice
from typing import Any, NamedTuple

from netloupe.core.errors import InputError
from netloupe.core.memory import require_memory
from netloupe.core.progress import part, report
from netloupe.io.formats.workbook_sizes import Size, check_sizes, zipped_sizes
from netloupe.io.limits import check_limit, reading_as
from netloupe.io.tables.rows import Rows, Sheet
from netloupe.io.tables.splitting import split_text

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_CELLS_PER_BATCH = 100_000


class _Worksheet(NamedTuple):
    """The rows come from the first on, and the columns from the first that is used."""

    name: str
    rows: Iterable[Sequence[object]]
    height: int
    width: int
    done_and_total: tuple[int, int]


def read_workbook(data: bytes, *, comments: bool = True) -> dict[str, Sheet]:
    """The worksheets that hold something, by name."""
    sheets = {}
    with reading_as("workbook"):
        report(0, "Reading the workbook")
        for worksheet in _old_worksheets(data) if data.startswith(_OLD_EXCEL) else _zipped_worksheets(data):
            with part(*worksheet.done_and_total):
                sheets[worksheet.name] = _sheet(worksheet, comments)
    sheets = {name: sheet for name, sheet in sheets.items() if len(sheet.rows)}
    if not sheets:
        raise InputError("The workbook is empty.")
    return sheets


def table_sheets(sheets: dict[str, Sheet]) -> list[str]:
    """A sheet with a single column is a title page or notes."""
    return [name for name, sheet in sheets.items() if any(len(row) > 1 for row in sheet.rows.head())]


def _zipped_worksheets(data: bytes) -> Iterator[_Worksheet]:
    from python_calamine import CalamineWorkbook

    check_sizes(zipped_sizes(data))
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    for done, name in enumerate(book.sheet_names):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        check_limit(sheet.height * sheet.width, "cells in a worksheet")
        if sheet.start is not None:
            place = done, len(book.sheet_names)
            yield _Worksheet(name, sheet.iter_rows(), sheet.total_height + 1, sheet.width, place)


def _old_worksheets(data: bytes) -> Iterator[_Worksheet]:
    """calamine spreads out all the sheets of an .xls file at once. xlrd takes one, and shares its texts."""
    import xlrd

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode).isoformat().removesuffix("T00:00:00")
        return {xlrd.XL_CELL_BOOLEAN: bool(cell.value), xlrd.XL_CELL_ERROR: ""}.get(cell.ctype, cell.value)

    # At worst, 14 bytes put a cell at the end of a row of 256, and a sheet has 65,536 rows.
    needed = 10 * len(data) + min(200 * len(data), 200_000_000)
    require_memory(needed, task="Reading the workbook", size=len(data), unit="bytes")
    options = {"on_demand": True, "ragged_rows": True, "ignore_workbook_corruption": True}
    book, sizes = xlrd.open_workbook(file_contents=data, logfile=StringIO(), **options), []
    for done in range(book.nsheets):
        sheet = book.sheet_by_index(done)
        words = (
            cell for row in range(sheet.nrows) for cell in sheet.row_values(row) if isinstance(cell, str)
        )
        sizes.append(Size(sheet.nrows * sheet.ncols, sum(map(len, words))))
        check_sizes(sizes)
        if sheet.ncols:
            filled = (at for row in sheet.get_rows() for at, cell in enumerate(row) if cell.ctype)
            first = min(filled, default=0)
            rows = ([*map(value, row), *[""] * (sheet.ncols - len(row))][first:] for row in sheet.get_rows())
            yield _Worksheet(sheet.name, rows, sheet.nrows, sheet.ncols - first, (done, book.nsheets))
        book.unload_sheet(done)


def _sheet(worksheet: _Worksheet, comments: bool) -> Sheet:
    """A lone cell that starts with # or % is a comment. In a fuller row it is a name, as if quoted."""
    numbered = enumerate(worksheet.rows, 1)
    notes, parts = {}, []
    while batch := list(islice(numbered, _CELLS_PER_BATCH // worksheet.width + 1)):
        report(min(batch[0][0] / worksheet.height, 1), "Reading the workbook")
        rows = {line: [_text(value) for value in row] for line, row in batch}
        for line, _ in batch:
            if comments and rows[line][0].startswith(("#", "%")) and not any(rows[line][1:]):
                notes[line] = rows.pop(line)[0]
        parts.append(Rows.of(list(rows.values()), list(rows)))
    sheet = Sheet(Rows.joined(parts), notes)
    return _with_columns_split(sheet, comments) if worksheet.width == 1 else sheet


def _with_columns_split(sheet: Sheet, comments: bool) -> Sheet:
    """A spreadsheet that expected another separator puts each line of a CSV file in one cell."""
    lines = sheet.rows.column(0).to_pylist()
    for mark in "\t;,":
        if len(lines) > 2 and all(mark in line for line in lines):
            return split_text("\n".join(lines), mark, comments=comments, first_line=int(sheet.rows.lines[0]))
    return sheet


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
