"""Any table in, as people save it; and any table out, as CSV that a spreadsheet won't run."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from netloupe.errors import InputError, TooLarge
from netloupe.io.archives import is_node_table
from netloupe.io.delimited import text_sheet
from netloupe.io.formats import TITLES, binary_format, text_format
from netloupe.io.node_tables import distinct_names
from netloupe.io.options import Ambiguous, ReadOptions, choose_part, read_options
from netloupe.io.rows import Sheet
from netloupe.io.sources import Source, Upload, decode, load, source_name
from netloupe.io.tables import find_table
from netloupe.io.values import FORMULA, as_text, typed
from netloupe.io.workbooks import read_workbook
from netloupe.progress import Progress, silent


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Start each message about a file with its name."""
    try:
        yield
    except InputError as error:
        if isinstance(error, Ambiguous):
            error.file = error.file or source_name(source)
        elif isinstance(source, str | os.PathLike | Upload):
            error.args = (f"{source_name(source)}: {error}",)
        raise
    except MemoryError as error:
        raise TooLarge(f"{source_name(source)} does not fit in memory.") from error


def load_sheet(
    source: Source, options: ReadOptions, progress: Progress = silent, nodes: bool = False
) -> Sheet:
    file = load(source)
    format = binary_format(file)
    if format == "excel":
        sheets = read_workbook(file.data, comments=options.comments)
        likely = ([name for name in sheets if is_node_table(name)] or list(sheets))[:1] if nodes else []
        return sheets[choose_part({name: name for name in sheets}, options.part, "sheets", likely)]
    if format is None:
        text, encoding = decode(file.data, options.encoding)
        if (format := text_format(text, file.suffix)) == "table":
            return text_sheet(text, encoding, options, progress)
    raise InputError(f"Expected a table in CSV or Excel, and this is {TITLES.get(format, 'an archive')}.")


def read_table(
    source: Source, *, text: bool | Collection[str | int] = (), progress: Progress = silent, **options: Any
) -> pd.DataFrame:
    """Read a CSV or Excel table, with the rules for titles, separators and decimals that `read` has.

    Columns of numbers become numbers, with NaN for empty cells and marks such as n/a. Others stay as
    typed, trimmed; so do the columns in `text`, given by name or by position from 0, or all if it is
    True. The index holds the line numbers. `attrs` has "header" (whether there was one; if not, columns
    are named "column 1", ...) and "comments". Options: part, encoding, separator, decimal, comments,
    first_line and header.
    """
    chosen = read_options(options)
    with naming(source):
        sheet = load_sheet(source, chosen, progress)
        table = find_table(sheet, chosen, expect_header=True)
        if table.header:
            table.refuse_long_rows(len(table.header))
        else:
            table.least_width = int(table.rows.filled()[1].max()) + 1
            table.replace_rows(table.rows)
        columns = {}
        for position, name in enumerate(distinct_names(table.names)):
            cells = table.rows.column(position)
            keep = text if isinstance(text, bool) else name in text or position in text
            columns[name] = as_text(cells) if keep else typed(cells, chosen.decimal, sheet.separator)
    frame = pd.DataFrame(columns, pd.Index(table.rows.lines, name="line"))
    frame.attrs = {"header": table.header is not None, "comments": list(sheet.comments.values())[:1000]}
    return frame


def csv_bytes(frame: pd.DataFrame, *, index: bool | None = None) -> bytes:
    """UTF-8 CSV in which text stays text: an apostrophe goes before a cell that a spreadsheet would run.

    The index is written if it has a name, unless `index` says otherwise. The readers take the
    apostrophe off again.
    """
    if index or (index is None and any(name is not None for name in frame.index.names)):
        frame = frame.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame]
    columns = [csv_fields(frame.iloc[:, position]) for position in range(len(names))]
    lines = [",".join(csv_fields(pd.Series(names, dtype="str")))]
    lines += [",".join(row) or '""' for row in zip(*columns, strict=True)]
    return ("\n".join(lines) + "\n").encode()


def csv_fields(column: pd.Series) -> list[str]:
    """Each cell as `csv_bytes` writes it."""
    cells = column.astype("str").fillna("")
    if pd.api.types.is_numeric_dtype(column):
        return list(cells.tolist())
    codes, distinct = pd.factorize(cells)
    words = inert(pd.Series(distinct))
    # Besides what CSV must quote: other programs' separators, and what would start a comment.
    special = words.str.contains(r'[",;|\t\r\n]|^ *[#%]')
    words = words.where(~special, '"' + words.str.replace('"', '""') + '"')
    return list(words.to_numpy(object)[codes].tolist())


def inert(words: pd.Series) -> pd.Series:
    """With an apostrophe before each that a spreadsheet would run. Plain numbers are safe as they are."""
    runs = words.str.match(rf"\s*{FORMULA}") & ~words.str.fullmatch(r"[+-]\d+(\.\d+)?([eE][+-]?\d+)?")
    return words.where(~runs, "'" + words)
