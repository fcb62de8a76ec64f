"""Delimited text as rows of trimmed cells that remember their line numbers.

Arrow splits the text, a block per thread, with rows of any length. Only text whose quotes hide
separators or line ends goes through the slower csv module.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.arrays import Array, Counts, Indices, Mask
from netloupe.errors import InputError
from netloupe.io.limits import check_limit
from netloupe.io.options import SEPARATORS
from netloupe.memory import require_memory
from netloupe.progress import Progress, silent
from netloupe.threads import map_threads

TEXT = pa.large_string()
HEAD_ROWS = 200
_BLOCK = 1 << 21
_BYTES_PER_CELL = 48


def texts(values: Sequence[str | None] | Array) -> pa.Array:
    return pa.array(values, TEXT)


def as_mask(flags: pa.Array) -> Mask:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False), bool)


def is_empty(cells: pa.Array) -> Mask:
    offsets = np.frombuffer(cells.buffers()[1], np.int64)[cells.offset :][: len(cells) + 1]
    return np.asarray(offsets[1:] == offsets[:-1])


def matches(cells: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


@dataclass(frozen=True)
class Rows:
    """Row i is `cells[starts[i] : starts[i] + widths[i]]`, and began on line `lines[i]`."""

    cells: pa.Array
    starts: Counts
    widths: Indices
    lines: Indices

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], lines: Sequence[int]) -> Rows:
        cells = pc.utf8_trim_whitespace(texts([cell for row in rows for cell in row]))
        return cls.packed(cells, np.array([len(row) for row in rows]), np.array(lines))

    @classmethod
    def packed(cls, cells: pa.Array, widths: Array, lines: Array) -> Rows:
        widths = widths.astype(np.int32, copy=False)
        starts = widths.astype(np.int64)
        np.cumsum(starts, out=starts)
        starts -= widths
        return cls(cells, starts, widths, lines.astype(np.int32, copy=False))

    @classmethod
    def joined(cls, blocks: Sequence[Rows]) -> Rows:
        return cls.packed(
            pa.concat_arrays([block.cells for block in blocks]),
            np.concatenate([block.widths for block in blocks]),
            np.concatenate([block.lines for block in blocks]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: slice | Array) -> Rows:
        return Rows(self.cells, self.starts[which], self.widths[which], self.lines[which])

    def column(self, position: int) -> pa.Array:
        """Each row's cell at this position; empty where the row is shorter."""
        short = self.widths <= position
        if not short.any():
            return self.cells.take(self.starts + position)
        return self.cells.take(pa.array(self.starts + position, mask=short)).fill_null("")

    def blank(self, position: int) -> Mask:
        """Whether each row's cell at this position is empty or absent."""
        short = self.widths <= position
        return short | self._empty[np.where(short, 0, self.starts + position)] if self._empty.any() else short

    @cached_property
    def _empty(self) -> Mask:
        return is_empty(self.cells)

    def filled(self, first: int = 0) -> tuple[Indices, Indices, pa.Array]:
        """Row, column and text of every cell that is not empty, from column `first` on."""
        counts = np.maximum(self.widths - first, 0)
        row = np.repeat(np.arange(len(self), dtype=np.int32), counts)
        column = (np.arange(len(row)) - (np.cumsum(counts) - counts)[row] + first).astype(np.int32)
        cells = self.cells.take(self.starts[row] + column)
        kept = ~is_empty(cells)
        return row[kept], column[kept], cells.filter(kept)

    def without_first_column(self) -> Rows:
        return replace(self, starts=self.starts + 1, widths=self.widths - 1)

    def row(self, position: int) -> list[str]:
        """One row, without its trailing empty cells."""
        cells: list[str] = self.cells.slice(self.starts[position], self.widths[position]).to_pylist()
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def head(self) -> list[list[str]]:
        """The first rows, from which the layout is judged; fewer of them when they are very wide."""
        count = int(np.searchsorted(np.cumsum(self.widths[:HEAD_ROWS]), 20_000)) + 3
        return [self.row(position) for position in range(min(count, HEAD_ROWS, len(self)))]


@dataclass(frozen=True)
class Sheet:
    """The rows that hold something, and the comments, from a text or a worksheet."""

    rows: Rows
    comments: dict[int, str]
    separator: str | None = None
    encoding: str | None = None


def split_text(
    text: str, separator: str | None = None, *, comments: bool = True, progress: Progress = silent
) -> Sheet:
    """Split at `separator`, or at the one that the first lines use. A space means any run of blanks."""
    markers = ("#", "%") if comments else ()
    separator = separator or _find_separator(text, markers)
    bounds = list(_block_bounds(text))
    lines = bounds[-1][2] + text.count("\n", bounds[-1][0])
    check_limit(lines, "lines")
    cells = lines + text.count(separator)
    check_limit(cells, "cells")
    require_memory(_BYTES_PER_CELL * cells + 3 * len(text), task="Reading", size=lines, unit="lines")
    blocks = []
    notes: dict[int, str] = {}
    split = partial(_split_block, text, separator, markers)
    for block in map_threads(split, bounds):
        if block is None:
            return _split_quoted(text, separator, markers, progress)
        blocks.append(block.rows)
        notes |= block.comments
        progress(min(1, len(blocks) * _BLOCK / max(len(text), 1)), "Reading rows")
    return Sheet(Rows.joined(blocks), notes, separator)


def _block_bounds(text: str) -> Iterator[tuple[int, int, int]]:
    start, line = 0, 1
    while (stop := text.find("\n", start + _BLOCK)) >= 0:
        yield start, stop, line
        start, line = stop + 1, line + text.count("\n", start, stop) + 1
    yield start, len(text), line


def _split_block(
    text: str, separator: str, markers: tuple[str, ...], bounds: tuple[int, int, int]
) -> Sheet | None:
    """None when a quote does more than wrap a whole cell."""
    start, stop, first_line = bounds
    block = text[start:stop]
    lines = pc.split_pattern(texts([block]), "\n").flatten()
    lines = pc.ascii_trim_whitespace(lines) if separator == " " else lines
    numbers = np.arange(first_line, first_line + len(lines), dtype=np.int32)
    comments = {}
    if any(marker in block for marker in markers):
        marked = as_mask(pc.match_substring_regex(lines, "^ *[#%]"))
        comments = dict(zip(numbers[marked].tolist(), lines.filter(marked).to_pylist(), strict=True))
        lines, numbers = lines.filter(~marked), numbers[~marked]
    rows = pc.ascii_split_whitespace(lines) if separator == " " else pc.split_pattern(lines, separator)
    cells = rows.flatten()
    if not block.isascii() or (separator != " " and (" " in block or "\t" in block)):
        cells = pc.utf8_trim_whitespace(cells)
    if '"' in block:
        quoted = as_mask(pc.starts_with(cells, '"'))
        wrapped = as_mask(pc.ends_with(cells, '"'))[quoted] & (pc.binary_length(cells).to_numpy()[quoted] > 1)
        if not wrapped.all() or block.count('"') != 2 * len(wrapped):
            return None
        cells = pc.if_else(quoted, pc.utf8_trim_whitespace(pc.ascii_trim(cells, '"')), cells)
    return Sheet(without_empty(Rows.packed(cells, np.diff(rows.offsets.to_numpy()), numbers)), comments)


def without_empty(rows: Rows) -> Rows:
    """Drop the rows of a packed block whose cells are all empty."""
    empty = is_empty(rows.cells)
    if not empty.any() and rows.widths.all():
        return rows
    filled_before = np.concatenate([[0], np.cumsum(~empty)])
    kept = filled_before[rows.starts + rows.widths] > filled_before[rows.starts]
    return Rows.packed(rows.cells.filter(np.repeat(kept, rows.widths)), rows.widths[kept], rows.lines[kept])


def _split_quoted(text: str, separator: str, markers: tuple[str, ...], progress: Progress) -> Sheet:
    lines = text.split("\n")
    blocks, rows, numbers, comments = [], [], [], {}
    position = 0
    while position < len(lines):
        line, used = lines[position], 1
        if line.lstrip(" ").startswith(markers):
            comments[position + 1] = line
        else:
            row, used = _record(lines, position, separator)
            rows.append(row)
            numbers.append(position + 1)
        position += used
        if len(rows) == 20_000 or position >= len(lines):
            blocks.append(without_empty(Rows.of(rows, numbers)))
            rows, numbers = [], []
            progress(position / len(lines), "Reading rows")
    return Sheet(Rows.joined(blocks), comments, separator)


def _record(lines: Sequence[str], position: int, separator: str) -> tuple[list[str], int]:
    """The cells of the record that starts at this line, and how many lines it takes."""
    line = lines[position]
    if '"' not in line:
        return split_line(line, separator), 1
    if separator != " ":
        # Netzschleuder puts a backslash before a quote, where CSV doubles it.
        for escape in (None, "\\") if '\\"' in line else (None,):
            following = (lines[index] + "\n" for index in range(position, len(lines)))
            reader = csv.reader(
                following, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True
            )
            with suppress(csv.Error, ValueError):
                return next(reader), reader.line_num
    if line.count('"') % 2:
        opened = [cell for cell in split_line(line, separator) if cell.startswith('"')]
        if any(cell.count('"') % 2 for cell in opened):
            raise InputError(f"Line {position + 1:,} opens a quote that is never closed.")
    return split_line(line, separator), 1


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells. A quote that does not wrap a whole cell is part of the name."""
    if '"' not in line:
        return line.split() if separator == " " else [cell.strip() for cell in line.split(separator)]
    if separator == " ":
        found = re.findall(r'"((?:[^"]|"")*)"(?=\s|$)|(\S+)', line)
    else:
        mark = re.escape(separator)
        found = re.findall(rf'{mark}(?: *"((?:[^"]|"")*)" *(?={mark}|$)|([^{mark}]*))', separator + line)
    return [(quoted.replace('""', '"') or plain).strip() for quoted, plain in found]


def is_number(cell: str) -> bool:
    """Loosely, in any convention. This judges layouts; `parse_numbers` reads values."""
    pattern = r"[+\-−]?(\d([\d.,．'’\u00a0\u202f]| (?=\d{3}\b))*|[.,]\d+)([eE][+-]?\d+)?"
    return re.fullmatch(pattern, cell.strip("$€£¥% \u00a0")) is not None


def is_fraction(cell: str) -> bool:
    """A number that is not whole."""
    if not re.fullmatch(r"-?\d*[.,]\d+([eE][+-]?\d{1,2})?", cell):
        return False
    return not float(cell.replace(",", ".")).is_integer()


def _find_separator(text: str, markers: tuple[str, ...]) -> str:
    lines = _first_lines(text, markers)
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE)):
        return declared[1]
    # What stands in quotes can't be a separator.
    lines = [re.sub(r'"[^"]*"', "q", line) for line in lines]
    agreeing, using = {}, {}
    for separator in SEPARATORS.values():
        trimmed = (line.strip(" ").rstrip(separator + "\t") for line in lines)
        widths = Counter(len(split_line(line, separator)) for line in trimmed)
        counts = [count for width, count in widths.items() if width > 1]
        agreeing[separator], using[separator] = max(counts, default=0), sum(counts)
    recent = lines[len(lines) // 2 :]
    if all(is_number(word) for line in recent for word in line.split()) and any(
        re.search(r"\d +[-\d]", line) for line in recent
    ):
        return " " if not any(re.search(r", ", line) for line in recent) else ","
    only_in_numbers = not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in recent)
    if only_in_numbers and 2 * max(using["\t"], using[";"], using["|"]) > using[","]:
        agreeing[","] = using[","] = 0
    if (
        only_in_numbers
        and using[","]
        and all(re.fullmatch(r"([^\s,]+ +){2,}-?[\d,]+", row) for row in recent)
    ):
        return " "
    best = max("\t;,|", key=lambda separator: using[separator] + agreeing[separator])
    if not using[best] and not using[" "]:
        return next((mark for mark in "\t;,|" if any(mark in line for line in lines)), " ")
    return best if 2 * using[best] >= using[" "] else " "


def _first_lines(text: str, markers: tuple[str, ...]) -> list[str]:
    lines: list[str] = []
    size = 0
    for found in re.finditer(r"[^\n]+", text):
        line = found[0][:20_000]
        if line.strip() and not line.lstrip(" ").startswith(markers):
            lines.append(line)
            size += len(line)
            if len(lines) == HEAD_ROWS or size > 200_000:
                break
    return lines
