"""Any table, as people save it, as a DataFrame."""

import warnings
from collections.abc import Collection
from typing import Any

import pandas as pd

from netloupe.core.errors import InputError
from netloupe.core.progress import Progress, report, reporting, stage
from netloupe.io.archives import is_node_table
from netloupe.io.formats.columnar import COLUMNAR, read_columnar
from netloupe.io.formats.detection import binary_format, text_format
from netloupe.io.formats.workbooks import read_workbook, table_sheets
from netloupe.io.messages import naming
from netloupe.io.node_tables import distinct_names
from netloupe.io.options import FORMATS, ReadOptions, choose_part, read_options
from netloupe.io.sources import Source, load
from netloupe.io.tables.margins import find_table
from netloupe.io.tables.notations import without_resaving
from netloupe.io.tables.rows import Sheet
from netloupe.io.tables.splitting import split_text
from netloupe.io.tables.table import Table
from netloupe.io.text import EncodingGuessed, Guess, decode
from netloupe.io.values import as_text, typed


def load_table(
    source: Source | pd.DataFrame, options: ReadOptions, nodes: bool = False
) -> tuple[Table, list[Guess]]:
    """A table that is not one of links, and the guess at its code page if there was one."""
    sheet, guesses = _sheet(source, options, nodes)
    return find_table(sheet, options, expect_header=True), guesses


def _sheet(source: Source | pd.DataFrame, options: ReadOptions, nodes: bool) -> tuple[Sheet, list[Guess]]:
    if isinstance(source, pd.DataFrame):
        return Sheet.of_frame(source), []
    with stage(0, 0):
        file = load(source)
    format = binary_format(file)
    if format == "excel":
        sheets = read_workbook(file.data, comments=options.comments)
        likely = table_sheets(sheets)
        likely = (
            ([name for name in sheets if is_node_table(name)] or likely or list(sheets))[:1]
            if nodes
            else likely
        )
        return sheets[choose_part({name: name for name in sheets}, options.part, "sheets", likely)], []
    if format in COLUMNAR:
        return Sheet.of_frame(read_columnar(file.data, format)), []
    if format is None:
        text = decode(file.data, options.encoding, options.node_encoding)
        if (format := text_format(text.content, file.suffix)) == "table":
            chosen = options.encoding or options.node_encoding
            guesses = [] if chosen else text.guesses("node_encoding" if nodes else "encoding", file.name)
            return split_text(
                without_resaving(text.content), options.separator, comments=options.comments
            ), guesses
    raise InputError(
        f"Expected a table in CSV, Excel or Parquet, and this is {FORMATS.get(format, 'an archive')}."
    )


@reporting
def read_table(
    source: Source,
    *,
    text: bool | Collection[str | int] = (),
    progress: Progress | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Read any table, with the rules for titles, separators and decimals that `read` has.

    Parameters
    ----------
    source : path or Upload
        Delimited text, a workbook, Parquet or Feather.
    text : bool, or collection of names and positions from 0
        The columns that stay text even if they hold numbers.
    progress : callable, optional
        Called as the work goes on; raising from it stops the work.
    **options
        ``part``, ``encoding``, ``separator``, ``decimal``, ``comments``, ``first_line`` and ``header``.

    Returns
    -------
    pandas.DataFrame
        Columns of numbers have NaN for empty cells and marks such as n/a. The index holds the line numbers.
        ``attrs`` has "header" (whether there was one; if not, columns are named "column 1" and so on),
        "comments", and for a guessed code page, "guesses" (sentences) and "example" (a name as read).

    Examples
    --------
    >>> from netloupe.io import Upload
    >>> read_table(Upload("mass.csv", b"name;mass\\nNa;22,99\\n")).mass.tolist()
    [22.99]
    """
    chosen = read_options(options)
    with naming(source):
        with stage(0, 0.5):
            table, guesses = load_table(source, chosen)
        if table.header:
            table.refuse_long_rows(len(table.header))
        else:
            table.least_width = int(table.rows.filled()[1].max()) + 1
            table.replace_rows(table.rows)
        columns = {}
        for position, name in enumerate(distinct_names(table.names)):
            report(0.5 + position / table.width / 2, "Reading values")
            cells = table.rows.column(position)
            keep = text if isinstance(text, bool) else name in text or position in text
            columns[name] = as_text(cells) if keep else typed(cells, chosen.decimal, table.sheet.separator)
    for guess in guesses:
        warnings.warn(EncodingGuessed(guess), stacklevel=3)
    frame = pd.DataFrame(columns, pd.Index(table.rows.lines, name="line"))
    comments = list(table.sheet.comments.values())[:1000]
    frame.attrs = {
        "header": table.header is not None,
        "comments": comments,
        "guesses": list(map(str, guesses)),
        "example": "".join(guess.example for guess in guesses),
    }
    return frame
