"""One triangle of a matrix, in rows that each have one entry more than the last, or one fewer."""

import numpy as np
import pyarrow as pa

from netloupe.io.cells import texts
from netloupe.io.messages import Ambiguous, ReadingError
from netloupe.io.options import ReadOptions
from netloupe.io.tables.matrix_tables import is_entry
from netloupe.io.tables.rows import Rows
from netloupe.io.tables.table import Table
from netloupe.io.values import counts_up, is_fraction

_MOST_ABOVE = 8


def square_triangle(table: Table, options: ReadOptions) -> bool:
    """If the table is such a triangle, fill it up with zeros. A title, a count or a header may be above."""
    if options.layout not in (None, "matrix", "square", "triangle"):
        return False
    start = next((start for start in range(_MOST_ABOVE) if _starts_triangle(table, start)), None)
    if start is None:
        _refuse_broken_triangle(table, options)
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
    if labelled and lower and names[1:2] == body[0][:1] and len(names) == len(rows):
        # R prints distances without the first row and the last column.
        names, labelled = [*names, rows.row(len(rows) - 1)[0]], False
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
    elif labelled:
        table.header = ["", *rows.column(0).to_pylist()]
    table.skip(range(start - bool(names)), "above the table")
    table.replace_rows(Rows.of_columns(columns, lines))
    table.layout = "matrix"
    return True


def _refuse_broken_triangle(table: Table, options: ReadOptions) -> None:
    """With a row missing or cut short, or with words among them, the entries can't be placed."""
    head, rule = (
        table.head,
        "Each row must hold its label, if any, and one entry more or fewer than the last.",
    )
    if options.layout == "triangle":
        raise ReadingError(f"The rows are no triangle of a matrix. {rule}")
    if len(head) < 10 or options.layout or not head[0][0]:
        return
    steps = np.diff(table.rows.widths[: len(head)])
    odd = steps != np.sign(steps.sum())
    if (
        steps.sum()
        and odd.mean() < 0.25
        and _holds_values(max(head, key=len))
        and all(map(is_entry, head[0][1:-1]))
    ):
        line = table.rows.lines[odd.argmax() + 1]
        raise ReadingError(f"The rows are one triangle of a matrix, but line {line:,} doesn't fit. {rule}")


def _holds_values(row: list[str]) -> bool:
    """Entries, and not the ids that a header or a list of neighbours has once each."""
    cells = row[1:-1]
    return all(map(is_entry, cells)) and (len(set(cells)) < len(cells) or any(map(is_fraction, cells)))


def _is_labelled(body: list[list[str]]) -> bool:
    """By words, by numbers that count the rows, or by whole numbers before fractions."""
    firsts = [row[0] for row in body]
    if 2 * sum(map(is_entry, firsts)) < len(firsts):
        return True
    are_ids = len(set(firsts)) == len(firsts) > 3 and all(map(str.isdecimal, firsts))
    return are_ids and (counts_up(firsts) or any(is_fraction(cell) for row in body for cell in row))


def _starts_triangle(table: Table, start: int) -> bool:
    body, count = table.head[start:], len(table.rows) - start
    if len(body) < 3 or set(np.diff([len(row) for row in body])) not in ({1}, {-1}):
        return False
    firsts, entries = [row[0] for row in body], [cell for row in body for cell in row[1:]]
    shortest, longest = sorted([len(body[0]), len(table.rows.row(len(table.rows) - 1))])
    if shortest > 2 or longest - shortest != count - 1 or not firsts[0]:
        return False
    # Any part of an upper triangle is one too, so the rows above must be no data.
    wide = [row for row in table.head[:start] if len(row) > 3 and all(map(is_entry, row[1:]))]
    if wide and (wide != [table.head[start - 1]] or _holds_values(wide[0])):
        return False
    # A stray word is a question later, but a row of words is a header.
    if any(2 * sum(map(is_entry, row[1:])) < len(row) - 1 for row in body):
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
