"""One triangle of a matrix, in rows that each have one entry more than the last, or one fewer."""

import numpy as np
import pyarrow as pa

from netloupe.io.cells import texts
from netloupe.io.messages import Ambiguous, ReadingError
from netloupe.io.options import ReadOptions
from netloupe.io.tables.matrix_tables import is_entry
from netloupe.io.tables.rows import Rows
from netloupe.io.tables.table import Table
from netloupe.io.values import counts_up

_MOST_ABOVE = 4


def square_triangle(table: Table, options: ReadOptions) -> bool:
    """If the table is such a triangle, fill it up with zeros. A title, a count or a header may be above."""
    if options.layout not in (None, "matrix", "square", "triangle"):
        return False
    start = next((start for start in range(_MOST_ABOVE) if _starts_triangle(table, start)), None)
    if start is None:
        if options.layout == "triangle":
            raise ReadingError("In a triangle, each row must be one entry longer or shorter than the last.")
        return False
    body, rows = table.head[start:], table.rows[start:]
    lower, labelled = len(body[0]) < len(body[1]), _is_labelled(body)
    row, column, cells = rows.filled(int(labelled))
    shorter = labelled and 1 in (len(body[0]), len(table.rows.row(len(table.rows) - 1)))
    column, longest = column - labelled, len(rows) - shorter
    if (column > (row if lower else len(rows) - 1 - row) - shorter).any():
        return False
    above = table.head[start - 1] if start else []
    names = above[1:] if above and (not above[0] or (labelled and len(above) > len(rows))) else above
    if options.header is False or len(set(names)) < len(names) or not 0 <= len(names) - longest <= 1:
        names = []
    size = len(names) or (len(rows) if labelled else _unlabelled_size(table, start, lower, options))
    height = len(rows) if labelled else size
    # Without a diagonal, a lower triangle has no first row, and an upper one no last.
    top = (height - len(rows)) * lower
    places = np.full((size, height), len(cells), np.int32)
    places[column if lower else column + row + size - longest, row + top] = np.arange(len(cells))
    cells = pa.concat_arrays([cells, texts(["0"])])
    columns = [rows.column(0)] * labelled + [cells.take(each) for each in places]
    lines = np.pad(rows.lines, (top, height - len(rows) - top), "edge")
    if names:
        table.header, table.header_line = [""] * labelled + names, int(table.rows.lines[start - 1])
    table.skip(range(start - bool(names)), "above the table")
    table.replace_rows(Rows.of_columns(columns, lines))
    table.layout = "matrix"
    return True


def _is_labelled(body: list[list[str]]) -> bool:
    firsts = [row[0] for row in body]
    return not all(map(is_entry, firsts[1:])) or (len(body) > 3 and counts_up(firsts))


def _starts_triangle(table: Table, start: int) -> bool:
    body, count = table.head[start:], len(table.rows) - start
    if len(body) < 3 or set(np.diff([len(row) for row in body])) not in ({1}, {-1}):
        return False
    firsts, entries = [row[0] for row in body], [cell for row in body for cell in row[1:]]
    shortest, longest = sorted([len(body[0]), len(table.rows.row(len(table.rows) - 1))])
    if shortest > 2 or longest - shortest != count - 1 or not (all(firsts) and all(map(is_entry, entries))):
        return False
    # Adjacency lists may have this shape too, as a complete network's do.
    nodes, distinct = {*firsts, *map(str, range(count + 3))}, len(set(firsts)) == len(firsts)
    once_each = distinct and all(len(set(row)) == len(row) and "".join(row).isdecimal() for row in body)
    if once_each and 2 * sum(cell in nodes for cell in entries) >= len(entries):
        return False
    if not _is_labelled(body):
        return shortest == 1 and is_entry(firsts[0]) and not (len(body[0]) > 2 and counts_up(body[0]))
    if len(body[0]) > 1 or counts_up(firsts) or (start and firsts[0] in table.head[start - 1]):
        return distinct
    # A lone cell is the first label, unless it is a count, or a title above rows that end in their diagonal.
    edge = {row[-1] for row in body[1:]}
    is_diagonal = len(edge) == 1 and (entries.count(body[1][-1]) / len(entries)) ** (count - 1) < 0.05
    return distinct and not (is_diagonal or _is_count(body[0], count - 1))


def _is_count(row: list[str], rows: int) -> bool:
    return row in ([str(rows)], [str(rows + 1)])


def _unlabelled_size(table: Table, start: int, lower: bool, options: ReadOptions) -> int:
    """As many nodes as rows, or one more if the diagonal is left out. A diagonal has one value throughout."""
    count, widths = len(table.rows) - start, table.rows.widths[start:]
    if options.layout is not None:
        return count + (options.layout == "triangle")
    for row in table.head[:start]:
        if _is_count(row, count):
            return int(row[0])
    # A spreadsheet fills every row up with empty cells.
    if (widths == count + 1).all():
        return count + 1
    if len({row[-1 if lower else 0] for row in table.head[start:]}) == 1:
        return count
    raise Ambiguous(
        "The rows are one triangle of a matrix. The entries on its edge differ, as a diagonal's seldom do.",
        "layout",
        {"triangle": "the diagonal is left out", "matrix": "those entries are the diagonal"},
    )
