"""Where a table starts and ends in a sheet, among titles, units, totals and footnotes."""

import re

import pyarrow.compute as pc

from netloupe.core.errors import InputError
from netloupe.io import vocabulary
from netloupe.io.cells import as_mask
from netloupe.io.messages import shown
from netloupe.io.options import ReadOptions
from netloupe.io.tables.headers import find_header
from netloupe.io.tables.keywords import keep_keyword_links
from netloupe.io.tables.matrix_tables import find_bare_matrix
from netloupe.io.tables.rows import Sheet
from netloupe.io.tables.table import Table, usual_width
from netloupe.io.tables.triangles import square_triangle
from netloupe.io.values import MISSING, counts_up, is_number

_LONGEST_PREAMBLE = 30


def find_table(sheet: Sheet, options: ReadOptions, *, expect_header: bool = False) -> Table:
    """Leave out titles, units, totals and footnotes, and take the header.

    With `expect_header`, a first row of words is the header; otherwise it needs evidence.
    """
    table = Table(sheet, sheet.rows, sheet.header or None)
    if sheet.header is not None:
        if not len(table.rows):
            raise InputError("The table has no rows.")
        return table
    if _is_sideways(table):
        return table
    if options.first_line:
        table.skip(table.rows.lines < options.first_line, "above the table")
    elif table.opens_with_direction:
        table.skip(range(_rows_above_comments(table)), "above the table")
    _skip_footer(table)
    if not expect_header and (square_triangle(table, options) or keep_keyword_links(table, options)):
        return table
    if not (options.first_line or table.opens_with_direction) and options.layout not in (
        "lists",
        "sif",
        "transposed",
    ):
        table.skip(list(range(_preamble_length(table))), "above the table")
    if not len(table.rows):
        raise InputError("The file has no rows of data, only comments or empty lines.")
    if options.layout in (None, "matrix") and not expect_header and find_bare_matrix(table, options):
        return table
    while all(not row[0] for row in table.head) and table.rows.blank(0).all():
        table.replace_rows(table.rows.without_first_column())
    if options.header is not False:
        find_header(table, options, expect_header)
    if table.header and len(table.rows) and not table.opens_with_direction and _is_units_row(table):
        table.skip([0], "units")
    _skip_footer(table)
    if table.header and len(table.rows) and _has_unnamed_row_names(table, table.header):
        table.header.insert(0, "")
        table.replace_rows(table.rows)
    if not len(table.rows):
        raise InputError(f"The file has a header, {shown(', '.join(table.header or ()))}, but no rows below.")
    return table


def _is_sideways(table: Table) -> bool:
    """A few long rows, with the header down their side, or with names that repeat as a header's don't."""
    if not 1 < len(table.rows) <= 3 < len(first := table.head[0]):
        return False
    repeating = all(first) and len(set(first)) < 0.7 * len(first)
    return repeating or vocabulary.named_ends([row[0] for row in table.head]) is not None


def _rows_above_comments(table: Table) -> int:
    """Lone cells, and words above the opening comments of a file of numbers."""
    head, lines = table.head, table.rows.lines
    last = max(line for line in table.sheet.comments if line < lines[:3].max())
    for position, row in enumerate(head[:3]):
        in_words = lines[position] < last and not is_number(row[0]) and is_number(head[-1][0])
        if position == len(head) - 1 or not (len(row) == 1 or in_words):
            return position
    return 0


def _preamble_length(table: Table) -> int:
    head, lines = table.head, table.rows.lines
    for position, row in enumerate(head[:_LONGEST_PREAMBLE]):
        if vocabulary.named_ends(row) and _fits_below(row, head[position + 1 :]):
            above = {cell for earlier in head[:position] for cell in earlier[:2] if cell}
            below = {cell for later in head[position + 1 :] for cell in later[:2]}
            if above.isdisjoint(below) and position + 1 < len(head):
                return position
    width, start = usual_width(head[len(head) // 3 :]), 0
    for position in range(1, min(len(head), _LONGEST_PREAMBLE)):
        gap = any(
            line not in table.sheet.comments for line in range(lines[position - 1] + 1, lines[position])
        )
        if gap and _is_preamble(head[:position], head[position:], table.sheet.separator == " "):
            start = position
    while start < len(head) - 1 and _is_title(head[start], head[start + 1 :], width):
        start += 1
    return start


def _fits_below(header: list[str], rows: list[list[str]]) -> bool:
    """A title such as 'Flights from A to B' has the words of a header, but not the table's width."""
    return len(header) <= max(map(len, rows), default=0) or not {"from", "to"} <= set(header[1:])


def _is_preamble(above: list[list[str]], below: list[list[str]], spaced: bool) -> bool:
    """Rows set off by an empty line, of another shape than the table, whose words don't come up in it."""
    width = len(below[0])
    other_shape = all(
        sum(map(bool, row)) < width or (spaced and len(row) > width) or row[0].endswith(":") for row in above
    )
    words = {cell for row in above for cell in row[:2] if cell}
    starts_like_data = any(len(row) > 1 and is_number(row[0]) and is_number(row[1]) for row in above)
    is_header = len(above) == 1 and not above[0][0] and len(above[0]) == width
    recurs = any(cell in words for row in below for cell in row[:2])
    return other_shape and not (starts_like_data or is_header or recurs)


def _is_title(row: list[str], below: list[list[str]], width: int) -> bool:
    filled = [cell for cell in row if cell]
    if width == 1:
        return row[0].startswith("```")
    # pandas repeats the name of a pivot table's values above its columns.
    if not row[0] and len(set(filled)) == 1 and not is_number(filled[0]):
        return True
    if len(filled) == 1 or (row[0].endswith(":") and not below[-1][0].endswith(":")):
        return True
    if any(map(is_number, row[:2])) or len(below) < 2:
        return False
    # A header above rows of numbers has their width, or lacks the corner cell of a matrix.
    if row[0] and all(map(is_number, below[-1])) and len(row) > max(map(len, below)):
        return True
    next_is_header = not any(map(is_number, below[0])) and any(map(is_number, below[1]))
    return next_is_header and len(set(filled)) < len(set(filter(None, below[0])))


def _has_unnamed_row_names(table: Table, header: list[str]) -> bool:
    """R and pandas print a name or a number before each row, and nothing above those."""
    if not header[0] or any(len(row) != len(header) + 1 for row in table.head):
        return False
    labels = table.sample(0)
    over_numbers = not table.holds_numbers(0) and table.holds_numbers(1)
    if len(labels) < 3 or len(set(labels)) < len(labels):
        return False
    # Otherwise, the column without a name may be the last: the weights of a tree.
    return counts_up(labels) or over_numbers or (table.could_number_rows(0) and _are_ends(table, 1, 2))


def _are_ends(table: Table, first: int, second: int) -> bool:
    """Two columns that share names. Any numbers do that, so those must also give a tidy network."""
    evidence = table.evidence
    if second >= table.width or evidence.containment(first, second) <= 0.3:
        return False
    if evidence.in_words(first):
        return True
    tidy = evidence.loops(first, second) + evidence.repeats(first, second) < evidence.loops(0, first) + 0.02
    is_tree = evidence.nodes(0, first) == evidence.count + 1 and not evidence.loops(0, first)
    return tidy and not is_tree


def _is_units_row(table: Table) -> bool:
    row = table.head[0]
    filled = [cell for cell in row if cell]
    if len(table.head) < 2 or any(map(is_number, filled)):
        return False
    # Or the name of a pivot table's index, which pandas puts on a row of its own.
    if (
        len(row) == 1
        and row[0] not in table.names
        and 2 * len(set(table.sample(0)) & set(table.names)) > len(table.head)
    ):
        return True
    if all(re.fullmatch(r"-{3,}(\+-+)+", cell) for cell in filled):
        return True
    bracketed = r"[(\[].*[)\]]|:?-{3,}:?"
    if all(re.fullmatch(bracketed, cell) for cell in filled):
        return not any(re.fullmatch(bracketed, cell) for later in table.head[1:] for cell in later[:2])
    numeric = [column for column in range(len(row)) if table.holds_numbers(column, bool(row[column]))]
    numeric = [column for column in numeric if row[column]]
    in_words = set(filled) == {"-"} or any(not re.fullmatch(MISSING, row[column]) for column in numeric)
    is_link = all(cell not in ("", "-") or cell in table.sample(0)[1:] for cell in row[:2])
    return in_words and not is_link


def _skip_footer(table: Table) -> None:
    lines = table.rows.lines
    last = len(lines) - 1
    start = len(lines)
    for position in range(last, max(last - 10, 0), -1):
        row = table.rows.row(position)
        total = vocabulary.is_total(row[0])
        total = total and all(not cell or is_number(cell) for cell in row[1:]) and table.header is not None
        if total and (ends := vocabulary.named_ends(table.header or ())):
            total = not all(end < len(row) and row[end] for end in ends)
        lone = len(row) == 1 and table.width > 1
        remark = lone and (row[0].startswith(("```", "* ")) or ": " in row[0])
        after_gap = lone and " " in row[0] and lines[position] - lines[position - 1] > 1
        if total and not as_mask(pc.equal(table.rows[:position].column(0), row[0])).any():
            # In a matrix, a last row named like one column but not the last is a node's.
            start = position if row[0] not in (table.header or ())[:-1] else start
        elif remark or after_gap:
            start = position
        elif not lone:
            break
    table.skip(range(start, last + 1), "below the table")
