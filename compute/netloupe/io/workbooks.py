"""Excel and OpenDocument workbooks as sheets of text, so that every rule for tables holds for them."""

import datetime
import re
from io import BytesIO

from netloupe.errors import InputError
from netloupe.io.limits import check_limit, reading_as
from netloupe.io.rows import Rows, Sheet, without_empty
from netloupe.io.sources import Upload, archive_members


def read_workbook(data: bytes, *, comments: bool = True) -> dict[str, Sheet]:
    """The worksheets that hold something, by name."""
    from python_calamine import CalamineWorkbook

    sheets = {}
    with reading_as("workbook"):
        _check_extent(data)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        for name in book.sheet_names:
            worksheet = book.get_sheet_by_name(name, load_merged_cells=False)
            check_limit(worksheet.height * worksheet.width, "cells in a worksheet")
            if worksheet.start is not None:
                rows = [[_text(value) for value in row] for row in worksheet.to_python()]
                sheets[name] = _sheet(rows, worksheet.start[0] + 1, comments)
    sheets = {name: sheet for name, sheet in sheets.items() if len(sheet.rows)}
    if not sheets:
        raise InputError("The workbook is empty.")
    return sheets


def _check_extent(data: bytes) -> None:
    """calamine allocates the whole rectangle up to the farthest cell, and aborts the process if it can't."""
    for name, content in (archive_members(Upload("", data)) or {}).items():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            used = re.findall(rb"""<(?:\w+:)?c\s[^>]*?r=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>""", content())
            last_column = max(((len(letters), letters.upper()) for letters, _ in used), default=(0, b""))[1]
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last_column[:9])))
            check_limit(columns * max((int(row) for _, row in used), default=0), "cells in a worksheet")


def _sheet(rows: list[list[str]], first_line: int, comments: bool) -> Sheet:
    """A lone cell that starts with # or % is a comment. In a fuller row it is a name, as if quoted."""
    numbered = dict(enumerate(rows, first_line))
    notes = {
        line: row[0]
        for line, row in numbered.items()
        if comments and row[0].startswith(("#", "%")) and not any(row[1:])
    }
    lines = [line for line in numbered if line not in notes]
    return Sheet(without_empty(Rows.of([numbered[line] for line in lines], lines)), notes)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
