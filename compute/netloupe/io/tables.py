"""Where a table starts and ends in a sheet, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from netloupe.arrays import Array, Mask
from netloupe.errors import InputError
from netloupe.io import vocabulary
from netloupe.io.options import ReadOptions, listed, option_name, shown
from netloupe.io.rows import Rows, Sheet, as_mask, is_number, split_line, texts
from netloupe.io.values import MISSING, NO_TICK, TICK

_LONGEST_PREAMBLE = 30


@dataclass
class Table:
    """The data rows of a sheet, their header, and the lines left out, by reason."""

    sheet: Sheet
    rows: Rows
    header: list[str] | None = None
    header_line: int | None = None
    skipped: dict[str, Array] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    least_width: int = 1

    @cached_property
    def head(self) -> list[list[str]]:
        return self.rows.head()

    @property
    def width(self) -> int:
        return max(len(self.header or ()), self._usual_width, self.least_width)

    @cached_property
    def _usual_width(self) -> int:
        return usual_width(self.head)

    @cached_property
    def samples(self) -> dict[int, list[str]]:
        return {}

    def sample(self, column: int) -> list[str]:
        """The column's filled cells in the first rows."""
        if column not in self.samples:
            self.samples[column] = [row[column] for row in self.head if column < len(row) and row[column]]
        return self.samples[column]

    @cached_property
    def names(self) -> list[str]:
        header = [*(self.header or ()), *[""] * self.width][: self.width]
        return [name or f"column {number}" for number, name in enumerate(header, 1)]

    def skip(self, which: Mask | Sequence[int], reason: str) -> None:
        dropped = np.zeros(len(self.rows), bool)
        dropped[which] = True
        if dropped.any():
            self.skipped[reason] = np.union1d(self.skipped.get(reason, []), self.rows.lines[dropped])
            self.keep(~dropped)

    def keep(self, which: Mask | slice) -> None:
        self.replace_rows(self.rows[which])

    def replace_rows(self, rows: Rows) -> None:
        self.rows = rows
        for derived in ("head", "_usual_width", "samples", "names"):
            self.__dict__.pop(derived, None)

    def take_header(self) -> None:
        self.header, self.header_line = self.head[0], int(self.rows.lines[0])
        self.keep(slice(1, None))

    def holds_numbers(self, column: int, start: int = 0) -> bool:
        """Judged from the first rows; a stray word or two doesn't change the answer."""
        cells = self.sample(column)[start:]
        numbers = [is_number(cell) for cell in cells if not re.fullmatch(MISSING, cell)]
        return bool(numbers) and sum(numbers) > 0.6 * len(numbers)

    @cached_property
    def opening_comments(self) -> str:
        """Those above the table, though a title may come before them."""
        last = self.sheet.rows.lines[:3].max(initial=0)
        return "\n".join(text for line, text in self.sheet.comments.items() if line < last).lower()

    @property
    def opens_with_direction(self) -> bool:
        """SNAP's and KONECT's files do, and their links start right below the comments."""
        return re.search(r"(?m)^\s*[#%]+ *((un)?directed|a?sym|bip)\b", self.opening_comments) is not None

    def position(self, wanted: str | int, option: str) -> int:
        return column_position(self.names, wanted, option)

    def refuse_long_rows(self, width: int, advice: str = "") -> None:
        """A row with more cells than the table has columns holds a name that was split in two."""
        longer = self.rows[np.flatnonzero(self.rows.widths > width)]
        rows = longer.filled(width)[0]
        if len(rows):
            cells = longer.row(rows[0])
            spaced = self.sheet.separator == " "
            fix = (
                "spaces need quotes, or tabs between them" if spaced else "the separator in them need quotes"
            )
            raise InputError(
                f"Line {longer.lines[rows[0]]:,} has {len(cells)} fields where the table has {width}: "
                f"{shown((self.sheet.separator or ', ').join(cells))}. This is no regular table; "
                f"names with {fix}.{advice}"
            )


def column_position(names: Sequence[str], wanted: str | int, option: str) -> int:
    """The column of that name, in any letter case, or of that number."""
    folded = [name.casefold() for name in names]
    if wanted in names:
        return names.index(wanted)
    if isinstance(wanted, str) and wanted.strip().casefold() in folded:
        return folded.index(wanted.strip().casefold())
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(
        f"There is no column {shown(wanted)} for {option_name(option)}. "
        f"The file has {listed(names) or 'none to choose from'}."
    )


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], -width), default=1)


def find_table(sheet: Sheet, options: ReadOptions, *, expect_header: bool = False) -> Table:
    """Leave out titles, units, totals and footnotes, and take the header.

    With `expect_header`, a first row of words is the header; otherwise it needs evidence.
    """
    table = Table(sheet, sheet.rows)
    if options.first_line:
        table.skip(table.rows.lines < options.first_line, "above the table")
    elif table.opens_with_direction:
        table.skip(range(_rows_above_comments(table)), "above the table")
    elif options.layout not in ("lists", "sif"):
        table.skip(list(range(_preamble_length(table))), "above the table")
    if not len(table.rows):
        raise InputError("The file has no rows of data, only comments or empty lines.")
    while all(not row[0] for row in table.head) and table.rows.blank(0).all():
        table.replace_rows(table.rows.without_first_column())
    if options.header is not False:
        _find_header(table, options, expect_header)
    if table.header and len(table.rows) and not table.opens_with_direction and _is_units_row(table):
        table.skip([0], "units")
    _skip_footer(table)
    if table.header and len(table.rows) and _has_unnamed_row_names(table, table.header):
        table.header.insert(0, "")
        table.replace_rows(table.rows)
    if not len(table.rows):
        raise InputError(f"The file has a header, {shown(', '.join(table.header or ()))}, but no rows below.")
    return table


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
    if len(filled) == 1 or (row[0].endswith(":") and not below[-1][0].endswith(":")):
        return True
    if any(map(is_number, row[:2])) or len(below) < 2:
        return False
    # A header above rows of numbers has their width, or lacks the corner cell of a matrix.
    if all(map(is_number, below[-1])) and len(row) > max(map(len, below)):
        return True
    next_is_header = not any(map(is_number, below[0])) and any(map(is_number, below[1]))
    return next_is_header and len(set(filled)) < len(set(filter(None, below[0])))


def _find_header(table: Table, options: ReadOptions, expect_header: bool) -> None:
    first = table.head[0]
    if options.layout in ("lists", "sif") and not options.header:
        return
    found = _commented_header(table)
    # Under a comment that names the ends, only a row that names them too, and is no link, is a header.
    settled = found and vocabulary.named_ends(found[1]) and not _is_second_header(table)
    if not settled and _is_header(table):
        table.take_header()
    elif found:
        table.header_line, table.header = found
    elif options.header or (expect_header and _could_be_names(table)):
        table.take_header()
    elif len(first) > 1 and not any(map(is_number, first)) and len(table.rows) > 9 and _stands_alone(table):
        table.notes.append(
            f"Line {table.rows.lines[0]} was read as a link, though {shown(first[0])} and {shown(first[1])} "
            "appear nowhere else. If it is the header, say so with the header option."
        )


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
    if vocabulary.named_ends(first):
        return True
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
        return named or len(over_numbers) > 1 or _stands_alone(table)
    if len(first) < 2 or any(map(is_number, first[:2])):
        return bool(below) and first[0].casefold() == "id"
    if vocabulary.weight_column(first[2:]) is not None or first[0].casefold() == "id":
        return _stands_alone(table) or len(over_numbers) > 1
    shapes = {_shape(cell) for row in below for cell in row[:2]}
    unlike_the_rest = len(below) >= 5 and len(shapes) <= 2 and shapes.isdisjoint(map(_shape, first[:2]))
    stems = {cell.rstrip("0123456789") for row in below for cell in row[:2]}
    paired = vocabulary.paired_ends(first) and first[0].rstrip("0123456789") not in stems
    short_names = all(len(cell) == 1 for row in below for cell in row[:2])
    kinds = all(map(vocabulary.names_kind_of_node, first[:2]))
    # A column of a few kinds, none of which is in the first row.
    kinds = kinds or (
        len(first) > 2
        and any(2 * len(set(cells[1:])) <= len(cells) > 3 for cells in map(table.sample, range(len(first))))
        and all(cells[0] not in cells[1:] for cells in map(table.sample, range(len(first))) if cells)
    )
    evidence = over_numbers or unlike_the_rest or kinds or (paired and below and not short_names)
    return bool(evidence) and _stands_alone(table)


def _shape(name: str) -> tuple[bool, bool, bool]:
    return name.islower(), name.isupper(), any(map(str.isdigit, name))


def _stands_alone(table: Table) -> bool:
    """Whether neither of the first row's first two cells comes up again."""
    names = table.head[0][:2]
    if any(cell in names for row in table.head[1:] for cell in row[:2]):
        return False
    return not any(as_mask(pc.is_in(table.rows[1:].column(end), texts(names))).any() for end in (0, 1))


def _commented_header(table: Table) -> tuple[int, list[str]] | None:
    above = [line for line in table.sheet.comments if line < table.rows.lines[0]]
    widest = max(map(len, table.head))
    for line in reversed(above[-_LONGEST_PREAMBLE:]):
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


def _has_unnamed_row_names(table: Table, header: list[str]) -> bool:
    """R writes a name or a number before each row, and nothing above those."""
    if not header[0] or any(len(row) != len(header) + 1 for row in table.head):
        return False
    labels = table.sample(0)
    counted = labels == [str(number) for number in range(1, len(labels) + 1)]
    over_numbers = not table.holds_numbers(0) and table.holds_numbers(1)
    return len(labels) > 2 and (counted or (over_numbers and len(set(labels)) == len(labels)))


def _is_units_row(table: Table) -> bool:
    row = table.head[0]
    filled = [cell for cell in row if cell]
    if len(table.head) < 2 or any(map(is_number, filled)):
        return False
    bracketed = r"[(\[].*[)\]]|:?-{3,}:?"
    if all(re.fullmatch(bracketed, cell) for cell in filled):
        return not any(re.fullmatch(bracketed, cell) for later in table.head[1:] for cell in later[:2])
    numeric = [column for column in range(len(row)) if table.holds_numbers(column, bool(row[column]))]
    numeric = [column for column in numeric if row[column]]
    in_words = set(filled) == {"-"} or any(not re.fullmatch(MISSING, row[column]) for column in numeric)
    return in_words and not (row[0] and (len(row) < 2 or row[1]))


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
