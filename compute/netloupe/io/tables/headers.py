"""Whether a table has a header, and which row or comment it is."""

import re

from netloupe.io import vocabulary
from netloupe.io.options import ReadOptions
from netloupe.io.tables.numbered_header import numbers_the_columns
from netloupe.io.tables.splitting import split_line
from netloupe.io.tables.table import Table, usual_width
from netloupe.io.values import ARROW, MISSING, NO_TICK, TICK, is_number

# Comments above a table that are tried as its header.
_NEAREST_COMMENTS = 30


def find_header(table: Table, options: ReadOptions, expect_header: bool) -> None:
    if options.layout in ("lists", "sif") and not options.header:
        return
    found = _commented_header(table)
    # Under a comment that names the ends, only a row that names them too, and is no link, is a header.
    settled = found and vocabulary.named_ends(found[1]) and not _is_second_header(table)
    if not settled and (_is_header(table) or (options.header is None and numbers_the_columns(table))):
        table.take_header()
    elif found:
        table.header_line, table.header = found
    elif options.header or (expect_header and _could_be_names(table)):
        table.take_header()


def _is_second_header(table: Table) -> bool:
    first = table.head[0]
    return (
        bool(vocabulary.named_ends(first))
        and not any(map(is_number, first))
        and not table.opens_with_direction
    )


def _could_be_names(table: Table) -> bool:
    """Words, or a word above a column of numbers, as in 'country, 2019, 2020'."""
    first = table.head[0]
    years = all(re.fullmatch(r"(1[89]|20)\d\d", cell) for cell in first[1:])
    return not is_number(first[0]) and (years or not any(map(is_number, first)))


def _is_header(table: Table) -> bool:
    first, below = table.head[0], table.head[1:]
    if vocabulary.named_ends(first) or re.fullmatch(vocabulary.SAVED_INDEX, first[0]):
        return True
    if len(first) > 2 and re.fullmatch(ARROW, first[1]):
        return False
    if not first[0] and len(first) > 2:
        return all(row[0] for row in below[1:]) or not any(map(is_number, first))
    ticks = [all(re.fullmatch(f"|{TICK}|{NO_TICK}", cell) for cell in row[1:]) for row in table.head]
    if len(first) > 2 and below and not ticks[0] and all(ticks[1:]) and max(map(len, below)) > 2:
        return True
    words = [cell and not is_number(cell) and not re.fullmatch(MISSING, cell) for cell in first]
    over_numbers = [column for column, word in enumerate(words) if word and table.holds_numbers(column, 1)]
    if not any(map(is_number, first[:2])) and any(column > 1 for column in over_numbers):
        # Unless it is a link whose weight is mistyped.
        named = vocabulary.weight_column(first[2:]) is not None
        return named or len(over_numbers) > 1 or table.first_row_stands_alone
    if len(first) < 2 or any(map(is_number, first[:2])):
        crosstab = (
            0 in over_numbers and len(set(first)) == len(first) > 4 and all(map(str.isdecimal, first[1:-1]))
        )
        return bool(below) and (crosstab or first[0].casefold() == "id")
    if vocabulary.weight_column(first[2:]) is not None or first[0].casefold() == "id":
        return table.first_row_stands_alone or len(over_numbers) > 1
    shapes = {_shape(cell) for row in below for cell in row[:2]}
    unlike_the_rest = len(below) >= 5 and len(shapes) <= 2 and shapes.isdisjoint(map(_shape, first[:2]))
    stems = {cell.rstrip("0123456789") for row in below for cell in row[:2]}
    paired = vocabulary.paired_ends(first) and first[0].rstrip("0123456789") not in stems
    short_names = all(len(cell) == 1 for row in below for cell in row[:2])
    kinds = any(vocabulary.names_kind_of_node(name) or vocabulary.names_nominee(name) for name in first[:2])
    kinds = kinds and stems.isdisjoint(name.rstrip("0123456789") for name in first[:2])
    # A column of a few kinds, none of which is in the first row.
    kinds = kinds or (
        len(first) > 2
        and any(2 * len(set(cells[1:])) <= len(cells) > 3 for cells in map(table.sample, range(len(first))))
        and all(cells[0] not in cells[1:] for cells in map(table.sample, range(len(first))) if cells)
    )
    evidence = over_numbers or unlike_the_rest or kinds or (paired and below and not short_names)
    return bool(evidence) and table.first_row_stands_alone


def _shape(name: str) -> tuple[bool, bool, bool]:
    return name.islower(), name.isupper(), any(map(str.isdigit, name))


def _commented_header(table: Table) -> tuple[int, list[str]] | None:
    above = [line for line in table.sheet.comments if line < table.rows.lines[0]]
    widest = max(map(len, table.head))
    for line in reversed(above[-_NEAREST_COMMENTS:]):
        text = re.sub(r"(?i)^\s*[#%]+ *((columns|fields|format) *: *)?", "", table.sheet.comments[line])
        for separator in dict.fromkeys([table.sheet.separator or "\t", "\t", ",", " "]):
            names = split_line(text.rstrip(separator), separator)
            if len(names) < 2 or ": " in text or not usual_width(table.head) <= len(names):
                continue
            ends = vocabulary.named_ends(names) or vocabulary.paired_ends(names)
            fits = len(names) <= max(widest, table.rows.widths[0])
            first_is_id = vocabulary.id_column(names[:1]) is not None
            adjacent = line == above[-1] and separator == table.sheet.separator != " "
            labels = adjacent and any(map(is_number, table.head[0])) and not any(map(is_number, names))
            if fits and (ends or first_is_id or labels or vocabulary.weight_column(names[2:]) is not None):
                return line, names
    return None
