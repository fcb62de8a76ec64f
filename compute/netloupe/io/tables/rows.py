"""Rows of trimmed cells that remember their line numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Array, Counts, Indices, Mask
from netloupe.io.cells import TEXT, is_empty, texts

HEAD_ROWS = 200
# Tables up to this width are stored column by column, so that taking a column copies nothing.
_NARROW = 50


@dataclass(frozen=True)
class Rows:
    """Row i began on line `lines[i]`, and has `widths[i]` cells, at `starts[i] + steps[i] * column`.

    So the same array holds whole columns from Arrow's reader and ragged rows from the csv module.
    """

    cells: pa.Array
    starts: Counts
    steps: Indices
    widths: Indices
    lines: Indices

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], lines: Sequence[int]) -> Rows:
        """Without the rows that are empty."""
        cells = pc.utf8_trim_whitespace(texts(list(chain.from_iterable(rows))))
        widths = np.fromiter(map(len, rows), np.int32, len(rows))
        starts = np.cumsum(widths) - widths
        filled_before = np.concatenate([[0], np.cumsum(~is_empty(cells))])
        found = cls(cells, starts, np.ones_like(widths), widths, np.array(lines, np.int32))
        return found[filled_before[starts + widths] > filled_before[starts]]

    @classmethod
    def of_columns(cls, columns: Sequence[pa.Array], lines: Array) -> Rows:
        """From trimmed columns, without the rows that are empty."""
        count = len(lines)
        found = cls._of_grid(pa.concat_arrays(columns), len(columns), lines.astype(np.int32))
        if not is_empty(columns[0]).any():
            return found
        return found[np.flatnonzero(~is_empty(found.cells).reshape(len(columns), count).all(axis=0))]

    @classmethod
    def _of_grid(cls, cells: pa.Array, width: int, lines: Indices) -> Rows:
        """From the first column's cells, then the second's, and so on."""
        steps, widths = (np.broadcast_to(np.int32(size), len(lines)) for size in (len(lines), width))
        return cls(cells, np.arange(len(lines), dtype=np.int32), steps, widths, lines)

    @classmethod
    def joined(cls, blocks: Sequence[Rows]) -> Rows:
        widths = {
            int(width) for block in blocks if len(block) for width in (block.widths.min(), block.widths.max())
        }
        if len(widths) == 1 and (width := widths.pop()) <= _NARROW:
            cells = pa.concat_arrays([block.column(column) for column in range(width) for block in blocks])
            return cls._of_grid(cells, width, np.concatenate([block.lines for block in blocks]))
        offsets = np.cumsum([0, *(len(block.cells) for block in blocks[:-1])])
        return cls(
            pa.concat_arrays([block.cells for block in blocks]),
            np.concatenate([block.starts + offset for block, offset in zip(blocks, offsets, strict=True)]),
            *(
                np.concatenate([vars(block)[name] for block in blocks])
                for name in ("steps", "widths", "lines")
            ),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: slice | Array) -> Rows:
        return Rows(self.cells, self.starts[which], self.steps[which], self.widths[which], self.lines[which])

    def column(self, position: int) -> pa.Array:
        """Each row's cell at this position; empty where the row is shorter."""
        if self._is_grid and position < self.widths[0]:
            return self.cells.slice(int(self.starts[0]) + int(self.steps[0]) * position, len(self))
        places, short = self.starts + self.steps * position, self.widths <= position
        if not short.any():
            return self.cells.take(places)
        return self.cells.take(pa.array(places, mask=short)).fill_null("")

    @cached_property
    def _is_grid(self) -> bool:
        """Whether each column's cells lie side by side."""
        if not len(self) or self.starts[-1] - self.starts[0] != len(self) - 1:
            return False
        return all(np.ptp(values) == 0 for values in (self.steps, self.widths)) and bool(
            (self.starts[1:] > self.starts[:-1]).all()
        )

    def blank(self, position: int) -> Mask:
        """Whether each row's cell at this position is empty or absent."""
        return is_empty(self.column(position))

    def filled(self, first: int = 0) -> tuple[Indices, Indices, pa.Array]:
        """Row, column and text of every cell that is not empty, from column `first` on."""
        counts = np.maximum(self.widths - first, 0)
        row = np.repeat(np.arange(len(self), dtype=np.int32), counts)
        column = (np.arange(len(row)) - (np.cumsum(counts) - counts)[row] + first).astype(np.int32)
        cells = self.cells.take(self.starts[row] + self.steps[row] * column)
        kept = ~is_empty(cells)
        return row[kept], column[kept], cells.filter(kept)

    def without_first_column(self) -> Rows:
        return replace(self, starts=self.starts + self.steps, widths=self.widths - 1)

    def row(self, position: int) -> list[str]:
        """One row, without its trailing empty cells."""
        places = self.starts[position] + self.steps[position] * np.arange(self.widths[position])
        cells: list[str] = self.cells.take(places).to_pylist()
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def head(self) -> list[list[str]]:
        """The first rows, from which the layout is judged; fewer of them when they are very wide."""
        count = int(np.searchsorted(np.cumsum(self.widths[:HEAD_ROWS]), 20_000)) + 3
        return [self.row(position) for position in range(min(count, HEAD_ROWS, len(self)))]


@dataclass(frozen=True)
class Sheet:
    """The rows that hold something, and the comments by line.

    Some formats state the `header`, which is empty if they have none. Those hold nothing but the table.
    """

    rows: Rows
    comments: dict[int, str] = field(default_factory=dict)
    separator: str | None = None
    header: list[str] | None = None

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> Sheet:
        """Its cells as text, so that every rule for tables holds for it. Rows count from 1.

        An index comes first, unless it only counts the rows. Numbered columns have no header.
        """
        numbers = all(kind.kind in "biuf" for kind in frame.dtypes)
        counts_rows = frame.index.names == [None] and frame.index.dtype.kind in "iu"
        levels = (
            [] if counts_rows else [frame.index.get_level_values(at) for at in range(frame.index.nlevels)]
        )
        is_matrix = len(levels) == 1 and numbers and frame.shape[1] > 1
        names = [""] if is_matrix else [level.name for level in levels]
        names += [name[-1] if isinstance(name, tuple) else name for name in frame.columns]
        columns = [*map(pd.Series, levels), *(column for _, column in frame.items())]
        cells = [_cells(column) for column in columns] or [texts([""] * len(frame))]
        header = (
            [] if names == list(range(len(names))) else [str("" if name is None else name) for name in names]
        )
        return cls(Rows.of_columns(cells, np.arange(1, len(frame) + 1)), header=header)


def _cells(column: pd.Series) -> pa.Array:
    """Whole numbers have no decimals, and a list has semicolons between its items."""
    if column.dtype.kind in "iuf":
        column = column.sparse.to_dense() if isinstance(column.dtype, pd.SparseDtype) else column
        return pa.table({"cells": column.convert_dtypes()})[0].combine_chunks().cast(TEXT).fill_null("")
    if column.dtype == object:
        column = column.map(
            lambda cell: ";".join(map(str, cell)) if pd.api.types.is_list_like(cell) else cell
        )
    return pc.utf8_trim_whitespace(texts(column.astype("str")).fill_null(""))
