"""What network a pair of columns would give, judged from rows drawn evenly from the whole table."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Indices, Mask
from netloupe.io.cells import matches, texts
from netloupe.io.names import distinct_cells
from netloupe.io.tables.rows import Rows
from netloupe.io.values import MISSING, parse_numbers

# In a sparse network, names only come up again among a good share of the rows.
_FEWEST_ROWS, _SHARE_OF_ROWS = 100_000, 0.1
_COLUMNS, _MOST_CELLS, _EXAMPLES = 40, 4_000_000, 1000
_GAP = re.compile(MISSING)
_WHOLE = re.compile(r"\d+(\.0*|\.\d+e\+\d\d)?")
_LIST_OF_IDS = re.compile(r"\[.*\]|\d+([;|] ?\d+)+|\d+(, \d+)+|\d+(,\d+){2,}")
_HAS_LETTER = re.compile(r"[^\W\d_]")
_DATE_OR_NUMBER = re.compile(r"[\d.,:/ +-]+([eET][\d.:+Z-]+)?")


class Evidence:
    """Counts and shares are of the `count` rows drawn. `cells` and `values` are fewer, as examples."""

    def __init__(self, rows: Rows, width: int) -> None:
        self.columns = range(min(width, _COLUMNS))
        wanted = min(max(_FEWEST_ROWS, int(_SHARE_OF_ROWS * len(rows))), _MOST_CELLS // len(self.columns))
        self._rows = rows[:: len(rows) // wanted + 1]
        self.count = len(self._rows)

    @cached_property
    def cells(self) -> list[list[str]]:
        examples = self._rows[:: self.count // _EXAMPLES + 1]
        return [examples.column(column).to_pylist() for column in self.columns]

    @cached_property
    def values(self) -> list[set[str]]:
        return [{cell for cell in set(cells) if not _GAP.fullmatch(cell)} for cells in self.cells]

    @cached_property
    def _numbered(self) -> tuple[Indices, pa.Array]:
        """For each column, the position of each cell's text among all texts, or −1 for a gap."""
        codes, words = distinct_cells(pa.concat_arrays([self._rows.column(each) for each in self.columns]))
        return np.where(matches(words, MISSING)[codes], -1, codes).reshape(len(self.columns), -1), words

    @cached_property
    def _holds(self) -> Mask:
        """For each column, whether it has each text."""
        codes, words = self._numbered
        holds = np.zeros((len(codes), len(words) + 1), bool)
        np.put_along_axis(holds, codes, True, axis=1)
        return holds[:, :-1]

    def found_in(self, columns: Iterable[int], items: Iterable[str]) -> set[str]:
        """Those of the items that any of these columns has."""
        sought, words = texts(list(items)), self._numbered[1].filter(self._holds[list(columns)].any(axis=0))
        return set(sought.filter(pc.is_in(sought, words)).to_pylist())

    @cached_property
    def _words(self) -> list[int]:
        """How many of each column's values have a letter, and are no dates or numbers."""
        return [
            sum(not _DATE_OR_NUMBER.fullmatch(cell) for cell in filter(_HAS_LETTER.search, values))
            for values in self.values
        ]

    def in_words(self, column: int) -> bool:
        return 2 * self._words[column] > len(self.values[column])

    def in_whole_numbers(self, column: int) -> bool:
        return bool(self.values[column]) and all(map(_WHOLE.fullmatch, self.values[column]))

    def lists_ids(self, column: int) -> bool:
        return any(map(_LIST_OF_IDS.fullmatch, self.values[column]))

    def is_unique(self, column: int) -> bool:
        return self.distinct(column) == self.count

    def distinct(self, column: int) -> int:
        return int(np.count_nonzero(self._holds[column]))

    def nodes(self, first: int, second: int) -> int:
        return int(np.count_nonzero(self._holds[first] | self._holds[second]))

    def overlap(self, first: int, second: int) -> float:
        """The share of the richer column's values that are in the other too."""
        return self._shared(first, second) / max(self.distinct(first), self.distinct(second), 1)

    def containment(self, first: int, second: int) -> float:
        """The share of the poorer column's values that are in the other too."""
        return self._shared(first, second) / max(min(self.distinct(first), self.distinct(second)), 1)

    def _shared(self, first: int, second: int) -> int:
        return int(np.count_nonzero(self._holds[first] & self._holds[second]))

    def _pairs(self, first: int, second: int) -> tuple[int, int]:
        """How many rows have both cells, and how many distinct pairs those make."""
        sources, targets = self._numbered[0][[first, second]].astype(np.int64)
        pairs = np.sort((sources << 32 | targets)[(sources >= 0) & (targets >= 0)])
        return len(pairs), len(pairs) - int(np.count_nonzero(pairs[1:] == pairs[:-1]))

    def loops(self, first: int, second: int) -> float:
        """The share of rows that would link a node to itself."""
        sources, targets = self._numbered[0][[first, second]]
        return int(np.count_nonzero((sources == targets) & (sources >= 0))) / self.count

    def repeats(self, first: int, second: int) -> float:
        """The share of rows that would repeat a link."""
        rows, distinct = self._pairs(first, second)
        return (rows - distinct) / self.count

    def fixes(self, first: int, second: int) -> bool:
        """Whether each value of the first nearly always comes with the same value of the second."""
        return 0 < self._pairs(first, second)[1] <= 1.05 * self.distinct(first)

    def are_aliases(self, first: int, second: int) -> bool:
        """As a name and its id are."""
        return self.fixes(first, second) and self.fixes(second, first)

    def never_falls(self, first: int, second: int) -> bool:
        """Whether no example has a smaller number in the second column, as with the bounds of a range."""
        low, high = (parse_numbers(texts(self.cells[column]), "point") for column in (first, second))
        return not (high < low).any()

    def echoes(self, column: int, others: tuple[int, ...]) -> bool:
        """Whether the column mostly repeats one of the row's other cells, as a match's winner does."""
        codes = self._numbered[0]
        filled = codes[column] >= 0
        return bool(2 * (codes[list(others)] == codes[column]).any(axis=0)[filled].sum() > filled.sum())
