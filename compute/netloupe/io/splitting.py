"""Splitting delimited text into rows.

Arrow splits the text, a block per thread. The CSV readers of Arrow and pandas need rows of one length and
lose the line numbers. Only text whose quotes hide separators or line ends goes through the slower csv module.
"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, chain

import numpy as np
import pyarrow.compute as pc

from netloupe.errors import InputError
from netloupe.io.limits import check_limit
from netloupe.io.options import SEPARATORS
from netloupe.io.rows import HEAD_ROWS, Rows, Sheet, as_mask, texts, without_empty
from netloupe.io.values import is_number
from netloupe.memory import require_memory
from netloupe.progress import Progress, silent
from netloupe.threads import map_threads

_BYTES_PER_CELL = 48


def split_text(
    blocks: Sequence[str], separator: str | None = None, *, comments: bool = True, progress: Progress = silent
) -> Sheet:
    """Split at `separator`, or at the one that the first lines use. A space means any run of blanks."""
    markers = ("#", "%") if comments else ()
    separator = separator or _find_separator(_first_lines(blocks, markers))
    first_lines = list(accumulate((block.count("\n") for block in blocks), initial=1))
    lines = first_lines.pop()
    check_limit(lines, "lines")
    cells = lines + sum(block.count(separator) for block in blocks)
    check_limit(cells, "cells")
    require_memory(
        _BYTES_PER_CELL * cells + 3 * sum(map(len, blocks)), task="Reading", size=lines, unit="lines"
    )
    parts, notes = [], dict[int, str]()
    split = partial(_split_block, separator, markers)
    for sheet in map_threads(split, zip(first_lines, blocks, strict=True)):
        if sheet is None:
            return _split_quoted(blocks, separator, markers, progress)
        parts.append(sheet.rows)
        notes |= sheet.comments
        progress(len(parts) / len(blocks), "Reading rows")
    return Sheet(Rows.joined(parts), notes, separator)


def _split_block(separator: str, markers: tuple[str, ...], numbered: tuple[int, str]) -> Sheet | None:
    """None when a quote does more than wrap a whole cell."""
    first_line, block = numbered[0], numbered[1].removesuffix("\n")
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


def _split_quoted(
    blocks: Sequence[str], separator: str, markers: tuple[str, ...], progress: Progress
) -> Sheet:
    lines = [line for block in blocks for line in block.removesuffix("\n").split("\n")]
    parts, rows, numbers, comments = [], [], [], {}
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
            parts.append(without_empty(Rows.of(rows, numbers)))
            rows, numbers = [], []
            progress(position / len(lines), "Reading rows")
    return Sheet(Rows.joined(parts), comments, separator)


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


def _find_separator(lines: list[str]) -> str:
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


def _first_lines(blocks: Sequence[str], markers: tuple[str, ...]) -> list[str]:
    lines: list[str] = []
    size = 0
    for found in chain.from_iterable(re.finditer(r"[^\n]+", block) for block in blocks):
        line = found[0][:20_000]
        if line.strip() and not line.lstrip(" ").startswith(markers):
            lines.append(line)
            size += len(line)
            if len(lines) == HEAD_ROWS or size > 200_000:
                break
    return lines
