"""A table's rows and columns, as the readers look at them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from netloupe.core.arrays import Array, Mask
from netloupe.io.cells import is_among, texts
from netloupe.io.messages import Advice, ReadingError, listed, shown
from netloupe.io.tables.evidence import Evidence
from netloupe.io.tables.rows import Rows, Sheet
from netloupe.io.values import MISSING, is_number


@dataclass
class Table:
    """The data rows of a sheet, their header, and the lines left out, by reason.

    Finding the table may settle its `layout` and whether it is `directed`, and may find `nodes` declared.
    """

    sheet: Sheet
    rows: Rows
    header: list[str] | None = None
    header_line: int | None = None
    skipped: dict[str, Array] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    least_width: int = 1
    layout: str | None = None
    directed: bool | None = None
    nodes: list[str] = field(default_factory=list)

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

    def all_match(self, column: int, pattern: str) -> bool:
        cells = self.sample(column)
        return bool(cells) and all(re.fullmatch(pattern, cell) for cell in cells)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.rows, self.width)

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
        for derived in ("head", "_usual_width", "samples", "names", "evidence"):
            self.__dict__.pop(derived, None)

    def take_header(self) -> None:
        self.header, self.header_line = self.head[0], int(self.rows.lines[0])
        self.keep(slice(1, None))

    @property
    def first_row_stands_alone(self) -> bool:
        """Whether neither of the first row's first two cells comes up again."""
        names = self.head[0][:2]
        if any(cell in names for row in self.head[1:] for cell in row[:2]):
            return False
        return not any(is_among(self.rows[1:].column(end), texts(names)).any() for end in (0, 1))

    def could_number_rows(self, column: int) -> bool:
        """Whole numbers, each once. An index that was sorted or filtered no longer counts up."""
        return self.all_match(column, r"\d+") and len(set(self.sample(column))) == len(self.head)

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

    def answer_for(self, column: int) -> str:
        """How an option refers to this column: by its name if that is its own, and otherwise by number."""
        name = self.names[column]
        return name if self.header and self.names.count(name) == 1 else str(column + 1)

    def position(self, wanted: str | int, option: str) -> int:
        return column_position(self.names, wanted, option)

    def refuse_long_rows(self, width: int, *advice: Advice) -> None:
        """A row with more cells than the table has columns holds a name that was split in two."""
        longer = self.rows[np.flatnonzero(self.rows.widths > width)]
        rows = longer.filled(width)[0]
        if len(rows):
            cells = longer.row(rows[0])
            spaced = self.sheet.separator == " "
            fix = (
                "spaces need quotes, or tabs between them" if spaced else "the separator in them need quotes"
            )
            raise ReadingError(
                f"Line {longer.lines[rows[0]]:,} has {len(cells)} fields where the table has {width}: "
                f"{shown((self.sheet.separator or ', ').join(cells))}. This is no regular table; "
                f"names with {fix}.",
                *advice,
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
    raise ReadingError(
        f"There is no column {shown(wanted)}. The file has {listed(names) or 'none to choose from'}.",
        Advice("To choose among them", (option,)),
    )


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], -width), default=1)
