"""Adjacency and two-mode matrices in a table: telling them from edge lists, and reading their entries."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Array
from netloupe.core.progress import report
from netloupe.io import vocabulary
from netloupe.io.account import Account
from netloupe.io.cells import is_among, matches, texts
from netloupe.io.links import Links
from netloupe.io.matrices import Matrix, matrix_links
from netloupe.io.messages import Ambiguous, listed
from netloupe.io.names import distinct_cells
from netloupe.io.options import ReadOptions
from netloupe.io.tables.rows import Rows
from netloupe.io.tables.table import Table
from netloupe.io.values import (
    MISSING,
    NO_TICK,
    TICK,
    counts_up,
    is_fraction,
    is_number,
    parse_numbers,
    unescaped,
)

_CELLS_PER_BATCH = 2_000_000
_NO_LINK = r"0|-+|–|—|\."
_ENTRY = re.compile(f"{MISSING}|{TICK}|{NO_TICK}|[+-]?inf(inity)?")


def is_entry(cell: str) -> bool:
    return is_number(cell) or _ENTRY.fullmatch(cell) is not None


def _is_zero(cell: str) -> bool:
    return re.fullmatch(rf"|NA|{_NO_LINK}|{NO_TICK}|-?[0０]([.,．][0０]*)?([eE][+-]?\d+)?", cell) is not None


def _holds_entries(table: Table, column: int) -> bool:
    cells = table.sample(column)
    return sum(map(is_entry, cells)) >= 0.6 * len(cells)


def find_bare_matrix(table: Table, options: ReadOptions) -> bool:
    """A square without row labels shows by its empty diagonal. Its empty rows are put back, as zeros."""
    rows, head, size = table.rows, table.head, int(table.rows.widths[0])
    if len(head) < 3 or size < 4 or rows.lines[-1] - rows.lines[0] > size:
        return False
    top = int(len(set(head[0]) - {""}) == size and options.header is not False)
    below = list(zip(head[top:], (rows.lines[top:] - rows.lines[0] - top).tolist(), strict=False))
    if not all(_is_zero("".join(row[at : at + 1])) and all(map(is_entry, row)) for row, at in below):
        return False
    missing = size + top - (rows.lines[-1] - rows.lines[0] + 1)
    has_blanks = not below[0][0][0]
    triangle = all(not any(row[:at]) for row, at in below)
    # Unless the first column is a mere margin, a few last rows may be empty.
    nearly_whole = 0 < missing < size / 5 and any(row[0] for row, _ in below)
    if missing and not (has_blanks and (triangle or nearly_whole)):
        return False
    if has_blanks:
        lines = rows.lines[0] + np.arange(size + top)
        found = pc.index_in(pa.array(lines), pa.array(rows.lines))
        first, *others = (rows.column(each).take(found).fill_null("") for each in range(size))
        table.replace_rows(Rows.of_columns([pc.replace_substring_regex(first, "^$", "0"), *others], lines))
    if top:
        table.take_header()
    return bool(top or has_blanks)


def looks_like_matrix(table: Table, options: ReadOptions) -> bool:
    head, header, count = table.head, table.header, len(table.rows)
    if header and vocabulary.named_ends(header):
        return False
    width = max(len(header or ()), *map(len, head))
    in_words = [column for column in range(1, min(width, 200)) if not _holds_entries(table, column)]
    labels = [row[0] for row in head]
    heads_itself = len(set(labels) & set(header or ())) * 2 > len(labels) and width >= count
    if heads_itself and width - len(in_words) >= max(count, 3):
        return True
    if width < 3 or (in_words and (header is None or in_words[0] < 4 or len(in_words) > 2)):
        return False
    distinct = len(set(labels)) == len(labels)
    if header is None:
        # Adjacency lists are as wide as they are long if a node is linked to all others.
        once_each = all(len(set(row)) == len(row) and all(map(str.isdecimal, row)) for row in head)
        if once_each and np.ptp(table.rows.widths):
            return False
        if _repeats_first_column(table) and options.header is None:
            table.take_header()
            return True
        if width == count + 1 and _has_row_numbers(table):
            return True
        if all(map(is_entry, labels)):
            return _unlabelled_is_matrix(head, count, width)
        return distinct and (width == count + 1 or _sparse(head, width) or not table.holds_numbers(1))
    if heads_itself:
        return True
    if vocabulary.paired_ends(header[:2]) and not _sparse(head, width):
        return False
    is_crosstab = distinct and width > 4 and all(name.isdecimal() for name in header[1:-1])
    if is_crosstab and not is_number(header[0]) and _sparse(head, width):
        return True
    if all(map(is_entry, labels)) and header[0]:
        return (
            (width == count or header[0] == "0")
            and (count > 4 or not vocabulary.weight_column(header))
            and _unlabelled_is_matrix(head, count, width)
        )
    if not header[0] or (width == count + 1 > 4 and all(name.isdecimal() for name in header[1:])):
        # pandas and R write an edge list with row numbers under an empty name.
        numbered_rows = all(label.isdecimal() for label in labels)
        if numbered_rows and width <= 4:
            # A matrix in long form has loops, but no pair twice.
            untidy = table.evidence.loops(1, 2) and (table.evidence.repeats(1, 2) or count < 9)
            like_links = table.evidence.nodes(1, 2) > 2 and not untidy
            return distinct and _sparse(head, width) and (count + 1 == width or not like_links)
        return distinct
    if not distinct or vocabulary.plain(header[0]) == "id" or vocabulary.label_columns(header[1:]):
        return False
    return _sparse(head, width) or _ask_if_two_mode(table, header)


def _ask_if_two_mode(table: Table, header: list[str]) -> bool:
    """Names down the side and numbers everywhere else may be a full matrix, or links with many values."""
    kinds = [vocabulary.names_kind_of_node(name) for name in header[1:3]]
    has_values = (
        vocabulary.weight_column(header) is not None or vocabulary.time_column(header[2:]) is not None
    )
    if len(header) < 4 or kinds == [True, False] or has_values or not table.holds_numbers(1):
        return False
    raise Ambiguous(
        f"The table has a name and then numbers in each row, under {listed(header[1:], limit=4)}. If those "
        "are properties, link the rows by their similarity instead (From a table, or markov.table_network).",
        "layout",
        {"two-mode": "link each row to each column", "links": "the first two columns are the link"},
    )


def _repeats_first_column(table: Table) -> bool:
    """Whether the first row lists the labels of the rows below, as numbers or words."""
    labels = [row[0] for row in table.head[1:]]
    first = table.head[0]
    fits = len(first) - (len(table.rows) - 1) in (0, 1) and len(set(labels)) == len(labels) > 2
    widths = {len(row) for row in table.head[1:]}
    fits = fits and max(widths) == len(table.rows) and (table.sheet.separator != " " or len(widths) == 1)
    return fits and first[len(first) - len(table.rows) + 1 :][: len(labels)] == labels


def _sparse(head: list[list[str]], width: int) -> bool:
    zeros = sum(sum(map(_is_zero, row[1:])) + width - len(row) for row in head)
    first_zeros = sum(len(row) < 2 or _is_zero(row[1]) for row in head)
    return zeros >= 0.2 * len(head) * (width - 1) and first_zeros > 0 and (width > 3 or first_zeros > 1)


def _unlabelled_is_matrix(head: list[list[str]], count: int, width: int) -> bool:
    ends = [[*row, "", ""][:2] for row in head]
    if count == width:
        diagonal = {[*row, *[""] * width][position] for position, row in enumerate(head)}
        if (
            count > 4
            or diagonal <= {"inf", "Inf", "nan", "NaN"}
            or all(map(_is_zero, diagonal))
            or any(map(_is_zero, (row[-1] for row in head)))
        ):
            return True
    if {cell.rstrip("0").rstrip(".,") for row in head for cell in row} <= {"", "1"}:
        return True
    fractions = any(is_fraction(cell) for pair in ends for cell in pair)
    loops = sum(_is_zero(first) and _is_zero(second) for first, second in ends)
    return (fractions and count == width) or (width > 3 and loops > 1 and 5 * loops >= len(ends))


def read_matrix(table: Table, options: ReadOptions, account: Account) -> Links:
    rows, header = table.rows, table.header
    row_labels = _has_row_labels(table)
    row, column, cells = _entries(rows, int(row_labels), options)
    column = column - int(row_labels)
    column_names = None
    if header is not None:
        if row_labels and header[0] and column.max(initial=0) + 1 == len(header):
            table.header = header = ["", *header]
            table.replace_rows(rows)
        table.refuse_long_rows(len(header))
        used = np.array([_is_node_column(table, each) for each in range(row_labels, len(header))], bool)
        column_names = unescaped(texts(header[int(row_labels) :]).filter(used))
        if not used.all():
            ignored = [table.names[each + row_labels] for each in np.flatnonzero(~used)]
            account.notes.append(f"Columns of totals or of words are ignored: {listed(ignored)}.")
            kept = used[column]
            row, column, cells = row[kept], (np.cumsum(used) - 1)[column[kept]], cells.filter(kept)
    count = len(column_names) if column_names is not None else int(column.max(initial=0)) + 1
    if header is None and rows.widths.max() - row_labels >= len(rows) >= count:
        count = len(rows)
    # A large matrix has few distinct entries, or is all numbers.
    entry, words = distinct_cells(cells)
    present = ~matches(words, f"{_NO_LINK}|{NO_TICK}")[entry]
    cells = pc.if_else(matches(words, TICK), pa.scalar("1", cells.type), words).take(entry[present])
    matrix = Matrix(
        row=row[present],
        column=column[present],
        values=parse_numbers(cells, options.decimal, table.sheet.separator),
        cells=cells,
        shape=(len(rows), count),
        row_names=unescaped(rows.column(0)) if row_labels else None,
        column_names=column_names,
        row_lines=rows.lines,
    )
    account.columns = tuple(table.names)
    account.roles = (("labels",) * row_labels + ("entries",) * table.width)[: table.width]
    return matrix_links(matrix.entries(matrix.values != 0), options, account)


def _entries(rows: Rows, first: int, options: ReadOptions) -> tuple[Array, Array, pa.Array]:
    """`rows.filled(first)` without most of the zeros: a few stay to show the width and the decimal mark.

    It takes a batch of rows at a time, so that memory grows with the links and not with the cells.
    """
    zeros, parts = texts(["0"] if options.decimal == "comma" else ["0", "0.0"]), []
    batch = _CELLS_PER_BATCH // int(rows.widths.max()) + 1
    for start in range(0, len(rows), batch):
        report(start / len(rows), "Reading entries")
        row, column, cells = rows[start : start + batch].filled(first)
        kept = ~is_among(cells, zeros) | (column == column.max(initial=0)) | (row == 0)
        parts.append((row[kept] + start, column[kept], cells.filter(kept)))
    row_parts, column_parts, cell_parts = zip(*parts, strict=True)
    return np.concatenate(row_parts), np.concatenate(column_parts), pa.concat_arrays(cell_parts)


def _is_node_column(table: Table, column: int) -> bool:
    name = table.names[column]
    if name in table.sample(0):
        return True
    total = column == table.width - 1 and vocabulary.is_total(name)
    return not total and (_holds_entries(table, column) or not _holds_entries(table, table.width // 2))


def _has_row_numbers(table: Table) -> bool:
    return table.width != len(table.rows) > 3 and counts_up(table.sample(0))


def _has_row_labels(table: Table) -> bool:
    labels, header = [row[0] for row in table.head], table.header
    if not all(map(is_entry, labels)):
        return True
    if header is None:
        return _has_row_numbers(table)
    widest = max(map(len, table.head))
    counted = len(set(labels)) == len(labels) and len(header) != len(table.rows)
    return not header[0] or widest > len(header) or counted
